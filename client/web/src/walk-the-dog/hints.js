// Turns the server's hint into pages. Each page is one step of the reasoning, with its own marks on the park.

import { spot } from "../ui/board.js";
import { formatList, hasText, t } from "../ui/texts.js";
import { drawPiece } from "./park.js";

/** @import {Reason, Step, WalkTheDogView} from "./types.js" */
/** @typedef {{words: string, cells: string[], ghosts?: Step[], ruledOut?: Step}} Page */

const LAST_STAGE = 3;

/**
 * The pages up to the hint's stage: where to look, each reason, what follows, and then the piece.
 * @param {WalkTheDogView} view
 * @returns {Page[]}
 */
export function hintPages({ hint }) {
  if (!hint) return [];
  const { cells, piece, deduction, placement, reasons = [] } = hint;
  const look = cells.length > 4 ? t("hint.look-free") : t("hint.look", { cells: formatList(cells) });
  /** @type {Page[]} */
  const pages = [{ words: look, cells }];
  const conclusion = `hint.${deduction}`;
  if (!piece || !hasText(conclusion)) return pages;
  const name = t(`piece.${piece}`);
  pages.push(...reasons.flatMap((reason) => reasonPages(reason, [])), {
    words: t(conclusion, { piece: name, cells: formatList(cells) }),
    cells,
  });
  if (hint.stage < LAST_STAGE) return pages;
  if (!placement) return [...pages, { words: t("hint.lift", { piece: name }), cells }];
  return [
    ...pages,
    { words: t("hint.put", { way: wayWords({ piece, placement }) }), cells: [], ghosts: [{ piece, placement }] },
  ];
}

/**
 * The pages for a reason. A plain reason has one. A reason that tries a placement has pages for each step that it
 * forces, for its dead end, and then for its cases.
 * @param {Reason} reason
 * @param {Step[]} supposed What was tried on the way to this case.
 * @returns {Page[]}
 */
function reasonPages(reason, supposed) {
  const { deduction, cells = [], piece, tried, forced = [], cases = [], because = [] } = reason;
  if (!tried) return [{ words: plainWords(reason), cells }];
  /** @type {Page[]} */
  const pages = [];
  /** @type {Reason[]} */
  let plain = [];
  let known = 0;
  /** @type {(conclusion: string, about: string[], ghosts: Step[]) => void} A small phone has room for one plain reason. */
  const conclude = (conclusion, about, ghosts) => {
    const premise = [
      t("reason.suppose", { way: formatList([...supposed, tried].map(wayWords)) }),
      known > 0 && t("reason.forced", { ways: formatList(forced.slice(0, known).map(wayWords)) }),
    ];
    const said = plain.map((each) => [plainWords(each)]);
    said.push([...(said.pop() ?? []), conclusion]);
    const marked = [...new Set([...about, ...plain.flatMap((each) => each.cells ?? [])])];
    for (const sentences of said) {
      const words = [...premise, ...sentences].filter(Boolean).join(" ");
      pages.push({ words, cells: marked, ghosts: [...supposed, ...ghosts], ruledOut: tried });
    }
    plain = [];
  };
  for (const each of because) {
    if (each.tried) {
      const words = t(each.piece ? "hint.last-place" : "hint.one-way", { ...named(each), piece: wayWords(each.tried) });
      conclude(words, each.cells ?? [], forced.slice(0, known + 1));
      known += 1;
    } else plain.push(each);
  }
  known = forced.length;
  const deadEnd = t(`reason.${deduction === "cases" ? "cases" : "stuck"}-${piece ? "piece" : "clue"}`, named(reason));
  conclude(deadEnd, cells, forced);
  return [...pages, ...cases.flatMap((each) => reasonPages(each, [...supposed, tried]))];
}

/** @param {Reason} reason */
const named = ({ cells = [], piece }) => ({ cells: formatList(cells), piece: piece ? t(`piece.${piece}`) : "" });

/** @param {Reason} reason */
function plainWords(reason) {
  const key = `reason.${reason.deduction}`;
  return t(hasText(key) ? key : "hint.look", named(reason));
}

/** @param {Step} step */
function wayWords({ piece, placement }) {
  return `${t(`piece.${piece}`)} (${[placement?.walker, placement?.dog].filter(Boolean).join("–")})`;
}

/**
 * @param {Page} page
 * @param {string} challenge
 */
export function drawHint({ cells, ghosts = [], ruledOut }, challenge) {
  return [
    cells.map((cell) => spot(cell, { class: "hinted" })),
    ghosts.map(({ piece, placement }) => placement && drawPiece(challenge, piece, placement, "ghost")),
    ruledOut?.placement && drawPiece(challenge, ruledOut.piece, ruledOut.placement, "ruled-out"),
  ];
}
