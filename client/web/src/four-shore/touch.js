// A beach to move on, in a game, an exercise or another try.

import { cellPlace, Grid, lettersOf, sizeOf, spot } from "../ui/board.js";
import { notifyError } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { drawBeach, hasWaves, moverOf } from "./beach.js";

/** @import {FourShoreView} from "./types.js" */

/**
 * The cell that a tap means: with waves, anywhere in a column will do. If there is none, the page says why.
 * @param {FourShoreView} view
 * @param {string} cell
 */
export function landing({ legal, options }, cell) {
  const open = legal.find((each) => (hasWaves(options) ? each[0] === cell[0] : each === cell));
  if (!open) notifyError(t(hasWaves(options) ? "error.column-full" : "error.cell-taken"));
  return open;
}

/**
 * @param {number} animateFrom How many pieces are on the beach already, and so are not animated.
 * @param {(cell: string) => unknown} tap
 * @returns {(view: FourShoreView, canMove: unknown, ...marks: import("../ui/dom.js").Child[]) => import("../ui/dom.js").Child}
 */
export function touchableBeach(animateFrom, tap) {
  const grid = new Grid();
  let drawn = animateFrom;
  return (view, canMove, ...marks) => {
    const [columns, rows] = sizeOf(view.area);
    const letters = lettersOf(view.area);
    const waves = hasWaves(view.options);
    // After a takeback, the pieces that stay must not be animated again.
    if (view.moves.length < drawn) animateFrom = view.moves.length;
    drawn = view.moves.length;
    /** @param {string} cell */
    const propsOf = (cell) => {
      const move = view.moves.indexOf(cell);
      const empty = letters.get(cell) === "." ? "beach.sand" : "beach.outside";
      const label = [cell, t(move < 0 ? empty : moverOf(view, move)), view.line.includes(cell) && t("result.line")];
      // A child reaches for the water where the creatures are, so the bottom row's touch targets extend into it.
      const classes = [
        waves && cellPlace(cell)[1] === rows - 1 && "wading",
        !waves && view.legal.includes(cell) && "open",
      ];
      return { "aria-label": label.filter(Boolean).join(", "), onclick: () => tap(cell), class: classes };
    };
    const turn = canMove ? view.turn : null;
    const ghosts = turn && view.legal.map((cell) => spot(cell, { class: "landing" }, waves && picture(turn)));
    const cells = grid.draw(t("beach.label"), columns, rows, propsOf, { class: turn && "playable" });
    return drawBeach(view, animateFrom, ghosts, marks, cells);
  };
}
