// What the coach draws on a beach.

import { hasWaves, moverOf, other } from "../four-shore/beach.js";
import { cellPlace, sizeOf, spot } from "../ui/board.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";

/** @import {FourShoreView, Mistake} from "./types.js" */

// A wrong move stays for this long, so that the wave and the line that answer it can be seen.
const ANSWER_MS = 2600;

/** Whether a mistake's `key` is the other side's answer. */
export const isAnswered = (/** @type {Mistake} */ { kind }) => kind === "missed-block" || kind === "allowed-trap";

/** Whether the move let the opponent win on the next cell of its own column, rather than overlooking a threat. */
export const openedTheWay = (/** @type {FourShoreView} */ { options }, /** @type {Mistake} */ { kind, cell, key }) =>
  kind === "missed-block" && hasWaves(options) && cell[0] === key[0];

/**
 * A band under each line, and a ring on each cell that it still needs.
 * @param {FourShoreView} view
 * @param {string[][]} lines
 * @param {boolean} danger
 */
export function drawLines({ area, moves }, lines, danger) {
  const ends = lines.map((line) => `M${cellPlace(line[0])}L${cellPlace(line[line.length - 1])}`);
  const strokes = ["edge", "band"].map((part) => h("path", { class: part, d: ends.join("") }));
  const props = { key: ends.join(), class: danger && "danger", viewBox: `-.5 -.5 ${sizeOf(area).join(" ")}` };
  const gaps = [...new Set(lines.flat())].filter((cell) => !moves.includes(cell));
  return [
    h("svg.ribbon.shown", { ...props, "aria-hidden": true }, strokes),
    gaps.map((cell) => spot(cell, { class: "needed" })),
  ];
}

/** @type {(cell: string, right: boolean, ref?: () => () => void) => import("../ui/dom.js").Child} A tick or a cross. */
export const drawMark = (cell, right, ref) =>
  spot(cell, { key: `mark ${cell}`, class: ["corner", right && "right"], ref }, picture(right ? "yes" : "close"));

/** @param {string[]} cells */
export const drawBulbs = (cells) => cells.map((cell) => spot(cell, { class: "hinted" }, picture("bulb")));

/** @param {string[]} cells */
export const drawLook = (cells) => cells.map((cell) => spot(cell, { class: "hinted look" }));

/**
 * A cross on the move, and a pale piece on the cell that was overlooked, with its lines.
 * @param {FourShoreView} view The position after the mistake.
 * @param {Mistake} mistake
 */
export function drawMistake(view, mistake) {
  const { move, cell, kind, key, lines } = mistake;
  const mover = moverOf(view, move - 1);
  return [
    drawLines(view, lines, isAnswered(mistake) || kind === "own-line"),
    key !== cell && spot(key, { class: "overlooked" }, picture(isAnswered(mistake) ? other(mover) : mover)),
    drawMark(cell, false),
  ];
}

/**
 * A `ref` for the cross on a wrong move. If the cross goes first, as when the screen is left, nothing is taken back.
 * @param {() => void} takeBack
 */
export const afterAMoment = (takeBack) => () => {
  const timer = setTimeout(takeBack, ANSWER_MS);
  return () => clearTimeout(timer);
};
