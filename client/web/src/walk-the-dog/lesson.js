// In someone's first challenge, a hand points at each tap that puts their first piece.

import { isFirstTime, notePlayed } from "../screens/first-time.js";
import { lettersOf } from "../ui/board.js";
import { attempt } from "../ui/dom.js";
import { freeCells, PIECES, WALKER_CLUES } from "./leash.js";

/** @import {Piece, Pieces} from "./types.js" */

/**
 * @param {import("./words.js").Table} table
 * @param {import("./hand.js").Hand} hand
 * @returns {() => {slot?: Piece, cell?: string} | null} What to point at now.
 */
export function lesson(table, hand) {
  let learning = isFirstTime("walk-the-dog");
  /** @type {Pieces | undefined} */
  let solution;

  // The hand must not teach a wrong move. Above the first level, and in a club, it gives nothing away.
  function askSolution() {
    solution = {};
    const { challenge, level, club } = table.view;
    if (level !== "starter" || club) return;
    attempt(async () => {
      const checked = await table.primary.request("check", { challenge }).catch(() => null);
      solution = checked?.solutions[0] ?? {};
    });
  }

  return () => {
    const { view } = table;
    if (learning && table.seated.some(({ player }) => Object.values(view.put_by).includes(player))) {
      learning = false;
      notePlayed("walk-the-dog");
    }
    if (!learning || !table.seated.length || view.phase !== "playing" || view.club?.closed) return null;
    if (!solution) askSolution();
    if (!hand.piece) {
      // A walker who is shown in colour makes plain why the piece goes there.
      const shown = [...lettersOf(view.challenge).values()].map((letter) => WALKER_CLUES[letter]);
      const waiting = PIECES.filter((piece) => !view.pieces[piece]);
      const slot = waiting.find((piece) => shown.includes(piece)) ?? waiting[0];
      return slot ? { slot } : null;
    }
    const place = solution?.[hand.piece];
    if (!place || (hand.walker && hand.walker !== place.walker)) return null;
    const cell = hand.walker ? place.dog : (place.walker ?? place.dog);
    return freeCells(view, hand.piece).includes(cell) ? { cell } : null;
  };
}
