// A hint is data. Here it becomes pages, each one sentence with its own marks on the park.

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
 * A reason's page, and then one for each case that it rules out.
 * @param {Reason} reason
 * @param {Step[]} supposed What was tried on the way to this case.
 * @returns {Page[]}
 */
function reasonPages({ deduction, cells = [], piece, tried, forced = [], cases = [] }, supposed) {
  const placeholders = { cells: formatList(cells), piece: piece ? t(`piece.${piece}`) : "" };
  if (!tried) {
    const key = `reason.${deduction}`;
    return [{ words: t(hasText(key) ? key : "hint.look", placeholders), cells }];
  }
  const sentences = [
    t("reason.suppose", { way: formatList([...supposed, tried].map(wayWords)) }),
    forced.length > 0 && t("reason.forced", { ways: formatList(forced.map(wayWords)) }),
    t(`reason.${deduction === "cases" ? "cases" : "stuck"}-${piece ? "piece" : "clue"}`, placeholders),
  ];
  return [
    { words: sentences.filter(Boolean).join(" "), cells, ghosts: [...supposed, ...forced], ruledOut: tried },
    ...cases.flatMap((each) => reasonPages(each, [...supposed, tried])),
  ];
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
