// Walk the Dog in words and sounds.

import { lettersOf } from "../ui/board.js";
import { announce } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { language, nameOf, t } from "../ui/texts.js";
import { hintPages } from "./hints.js";
import { figureOn, leashCells, PIECES, samePlace, treeOf } from "./leash.js";

/** @import {Level, Pieces, Problem, Step, WalkTheDogView} from "./types.js" */
/** @typedef {import("../net/table.js").Table<WalkTheDogView>} Table */
/** @typedef {"C" | "T" | "D" | "W" | "B" | "Y" | "R" | "L"} Letter */

/** @param {{number: number | null, level: Level | null, day?: string | null}} challenge */
export function challengeWords({ number, level, day }) {
  const date = day && new Date(`${day}T12:00`).toLocaleDateString(language, { dateStyle: "medium" });
  return [number && t("park.number", { number }), date, level && t(`level.${level}`)].filter(Boolean).join(" · ");
}

/** @param {Step} step */
export function stepWords({ piece, placement }) {
  const name = t(`piece.${piece}`);
  if (!placement) return t("park.lifted", { piece: name });
  const { walker, dog } = placement;
  return walker ? t("park.put", { piece: name, walker, dog }) : t("park.put-loose", { piece: name, dog });
}

/**
 * @param {Problem} problem
 * @param {string} challenge
 */
export function problemWords({ rule, cells: [cell, other] }, challenge) {
  if (rule === "A") return t(lettersOf(challenge).get(other) === "C" ? "problem.cat" : "problem.dog", { cell, other });
  return t(rule === "E" ? "problem.leash" : "problem.clue", { cell });
}

/**
 * All that a cell holds, for a screen reader.
 * @param {{challenge: string, pieces: Pieces}} park
 * @param {string} cell
 */
export function cellWords({ challenge, pieces }, cell) {
  const letter = /** @type {Letter | "."} */ (lettersOf(challenge).get(cell));
  const standing = figureOn(pieces, cell);
  const leashes = PIECES.filter((piece) => {
    const { walker, dog } = pieces[piece] ?? {};
    return walker && dog && leashCells(walker, dog, treeOf(challenge))?.slice(1, -1).includes(cell);
  });
  const shown = letter !== "." && t(`letter.${letter}`);
  return [
    cell,
    standing && `${t(standing.figure === "dog" ? "letter.D" : "letter.W")} (${t(`piece.${standing.piece}`)})`,
    ...leashes.map((piece) => `${t("letter.L")} (${t(`piece.${piece}`)})`),
    shown && ("CT".includes(letter) ? shown : t("park.clue", { shown })),
  ]
    .filter(Boolean)
    .join(", ");
}

/**
 * @param {Table} table
 * @param {WalkTheDogView} before
 */
export function announceChanges(table, before) {
  const { view } = table;
  for (const piece of PIECES) {
    const [was, now] = [before.pieces[piece], view.pieces[piece]];
    if (samePlace(was, now)) continue;
    const by = now && table.member(view.put_by[piece]);
    sound(now ? "plop" : "lift");
    announce(`${by ? `${nameOf(by)}: ` : ""}${stepWords({ piece, placement: now ?? null })}`);
  }
  const known = before.problems.map((problem) => problemWords(problem, view.challenge));
  const fresh = view.problems.filter((problem) => !known.includes(problemWords(problem, view.challenge)));
  for (const problem of fresh) announce(problemWords(problem, view.challenge));
  if (fresh.length) sound(fresh.some(({ rule }) => rule === "A") ? "bark" : "oops");

  if (view.hint && view.hint.stage !== before.hint?.stage) {
    sound("chime");
    for (const page of hintPages(view).slice(hintPages(before).length)) announce(page.words);
  }
  if (view.phase === "over" && before.phase !== "over") {
    sound("cheer");
    announce(t("park.solved"));
  }
}
