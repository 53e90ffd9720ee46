// Walk the Dog in words and sounds.

import { connectionOf } from "../net/connection.js";
import { lettersOf } from "../ui/board.js";
import { announce } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { formatFacts, language, nameOf, t } from "../ui/texts.js";
import { hintPages } from "./hints.js";
import { figureOn, leashesOn, PIECES, samePlace, WALKER_CLUES } from "./leash.js";

/** @import {Level, Pieces, Problem, Step, WalkTheDogView} from "./types.js" */
/** @typedef {import("../net/table.js").Table<WalkTheDogView>} Table */
/** @typedef {"C" | "T" | "D" | "W" | "B" | "Y" | "R" | "L"} Letter */

/** The date in this device's time zone, like 2026-12-25. It goes by the server's clock, as a tablet's may be wrong. */
export function today() {
  const now = connectionOf().serverTime;
  return new Date(now - new Date(now).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** @param {string} day */
export const dayWords = (day) =>
  new Date(`${day}T12:00`).toLocaleDateString(language, { day: "numeric", month: "long" });

/** @param {{number?: number | null, level?: Level | null, day?: string | null}} challenge */
export function challengeWords({ number, level, day }) {
  const date = day && (day === today() ? t("setup.daily") : dayWords(day));
  return formatFacts(number && t("park.number", { number }), date, level && t(`level.${level}`));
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
 * @param {{challenge: string, pieces: Pieces}} park
 */
export function problemWords({ rule, cells: [cell, other] }, park) {
  const letters = lettersOf(park.challenge);
  if (rule === "A") return t(letters.get(other) === "C" ? "problem.cat" : "problem.dog", { cell, other });
  if (rule === "E") return t("problem.leash", { cell });
  const shown = WALKER_CLUES[letters.get(cell) ?? ""];
  if (other && shown) return t("reason.walker-shown", { cells: cell, piece: t(`piece.${shown}`) });
  return t(figureOn(park.pieces, cell) || leashesOn(park, cell).length ? "problem.clue" : "problem.bare", { cell });
}

/**
 * All that a cell holds, for a screen reader.
 * @param {{challenge: string, pieces: Pieces}} park
 * @param {string} cell
 */
export function cellWords({ challenge, pieces }, cell) {
  const letter = /** @type {Letter | "."} */ (lettersOf(challenge).get(cell));
  const standing = figureOn(pieces, cell);
  const leashes = leashesOn({ challenge, pieces }, cell);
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
 * Who has started over, if that was not on this device, and what can be done about it.
 * @param {Table} table
 */
export function clearedWords(table) {
  const { cleared_by } = table.view;
  if (!cleared_by || table.channelOf(cleared_by)) return null;
  const member = table.member(cleared_by);
  return {
    who: t("park.cleared", { name: member ? nameOf(member) : t("people.forgotten") }),
    remedy: table.seated.length > 0 && t("park.cleared-undo", { undo: t("tool.undo") }),
  };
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
  const cleared = view.cleared_by !== before.cleared_by && clearedWords(table);
  if (cleared) announce(`${cleared.who} ${cleared.remedy || ""}`);
  const known = before.problems.map((problem) => problemWords(problem, before));
  const fresh = view.problems.filter((problem) => !known.includes(problemWords(problem, view)));
  for (const problem of fresh) announce(problemWords(problem, view));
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
