// In someone's first challenge, a hand points at each tap until it is solved.

import { progressOf } from "../net/progress.js";
import { isFirstTime, notePlayed } from "../screens/first-time.js";
import { lettersOf } from "../ui/board.js";
import { attempt } from "../ui/dom.js";
import { freeCells, PIECES, samePlace, WALKER_CLUES } from "./leash.js";
import { clearedWords } from "./words.js";

/** @import {Piece, Pieces} from "./types.js" */

/**
 * @param {import("./words.js").Table} table
 * @param {import("./hand.js").Hand} hand
 * @returns {() => {slot?: Piece, cell?: string} | null} What to point at now.
 */
export function lesson(table, hand) {
  /** @type {Pieces | undefined} */
  let solution;

  // The hand must not teach a wrong move. So it needs the solution. It gets none above the first level, in a club, or
  // for someone who has solved challenges on another device.
  function askSolution() {
    solution = {};
    const { challenge, level, club } = table.view;
    if (level !== "starter" || club) return;
    const progress = progressOf(table.seated[0].connection);
    attempt(async () => {
      const asked = Promise.all([table.primary.request("check", { challenge }), progress.refresh()]);
      const [checked] = await asked.catch(() => []);
      if (!progress.solved.length) solution = checked?.solutions[0] ?? {};
    });
  }

  return () => {
    const { view } = table;
    if (!isFirstTime("walk-the-dog") || !table.seated.length) return null;
    const hasPut = table.seated.some(({ player }) => Object.values(view.put_by).includes(player));
    if (view.phase === "over" && hasPut) notePlayed("walk-the-dog");
    if (view.phase !== "playing" || view.club?.closed) return null;
    if (!solution) askSolution();
    const isKnown = Boolean(solution?.loose);
    if (!hand.piece) {
      // After a partner has started over, the screen leads to Undo instead.
      if ((hasPut && !isKnown) || clearedWords(table)) return null;
      // A tap on its place in the tray lifts a wrong piece.
      const wrong =
        isKnown && PIECES.find((piece) => view.pieces[piece] && !samePlace(view.pieces[piece], solution?.[piece]));
      // Start with a piece whose walker is a clue in colour, as it is then obvious where it goes.
      const shown = [...lettersOf(view.challenge).values()].map((letter) => WALKER_CLUES[letter]);
      const waiting = PIECES.filter((piece) => !view.pieces[piece]);
      const slot = wrong || (waiting.find((piece) => shown.includes(piece)) ?? waiting[0]);
      return slot ? { slot } : null;
    }
    const place = solution?.[hand.piece];
    if (!place) return null;
    const cell = hand.walker ? place.dog : (place.walker ?? place.dog);
    const leadsThere = hand.walker
      ? hand.walker === place.walker && hand.paws.includes(cell)
      : freeCells(view, hand.piece).includes(cell);
    // Otherwise the piece goes back to the tray.
    return leadsThere ? { cell } : { slot: hand.piece };
  };
}
