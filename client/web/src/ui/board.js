// What all boards share: cell names, a container that the board is scaled to, and a grid for touch and keyboard.

import { h } from "./dom.js";

/** @import {Child, Props} from "./dom.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CONFETTI = 36;

/**
 * @param {number} column
 * @param {number} row
 */
export const cellName = (column, row) => `${String.fromCharCode(97 + column)}${row + 1}`;

/**
 * @param {string} cell
 * @returns {[column: number, row: number]}
 */
export const cellPlace = (cell) => [cell.charCodeAt(0) - 97, Number(cell.slice(1)) - 1];

/**
 * Each cell of a text such as `.C./..T`, with its letter.
 * @param {string} rows
 * @returns {Map<string, string>}
 */
export function lettersOf(rows) {
  return new Map(rows.split("/").flatMap((row, y) => [...row].map((letter, x) => [cellName(x, y), letter])));
}

/** @type {(rows: string) => [columns: number, rows: number]} The size of a board, from its text. */
export const sizeOf = (rows) => [rows.split("/")[0].length, rows.split("/").length];

/**
 * A board's text with one cell's letter changed.
 * @param {string} rows
 * @param {string} cell
 * @param {string} letter
 */
export function withLetter(rows, cell, letter) {
  const [x, y] = cellPlace(cell);
  const at = y * (rows.indexOf("/") + 1) + x;
  return rows.slice(0, at) + letter + rows.slice(at + 1);
}

/**
 * Something drawn on a cell.
 * @param {string} cell
 * @param {Props} props
 * @param {Child[]} children
 */
export function spot(cell, props, ...children) {
  const [x, y] = cellPlace(cell);
  return h(".spot", { key: cell, "data-at": cell, ...props, style: { "--x": x, "--y": y, ...props.style } }, children);
}

/**
 * The space that a board may fill. It passes its size to the CSS as --width and --height, as Safari 15 has no container units.
 * @param {Child[]} children
 */
export function stage(...children) {
  return h(".stage", { ref: watchSize }, children);
}

/** @param {HTMLElement} element */
function watchSize(element) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    element.style.setProperty("--width", `${contentRect.width}px`);
    element.style.setProperty("--height", `${contentRect.height}px`);
  });
  observer.observe(element);
  return () => observer.disconnect();
}

/**
 * Column letters and row numbers along a board's edges.
 * @param {number} columns
 * @param {number} rows
 */
export function coordinates(columns, rows) {
  const along = (/** @type {number} */ length, /** @type {(at: number) => string} */ word) =>
    Array.from({ length }, (_, at) => h("span", { "data-word": word(at) }));
  const letters = along(columns, (column) => cellName(column, 0)[0]);
  const numbers = along(rows, (row) => String(row + 1));
  return [h(".letters", letters), h(".numbers", numbers)];
}

/** @param {Child} [winner] A picture that falls among the confetti. */
export function confetti(winner) {
  const pieces = Array.from({ length: CONFETTI }, (_, at) =>
    h(
      "i",
      { style: { "--across": (at * 37) % 100, "--late": (at * 7) % 12, "--hue": at * 47 } },
      at % 3 === 0 && winner,
    ),
  );
  return h(".confetti", pieces);
}

/**
 * The cell under a pointer. `event.target` is of no use: a touch's events all go to the element where it began.
 * @param {{clientX: number, clientY: number}} event
 */
export function cellUnder(event) {
  return document.elementFromPoint(event.clientX, event.clientY)?.getAttribute("data-cell") ?? null;
}

/** Buttons over a board's cells. They are one stop for the Tab key, and the arrow keys move among them. */
export class Grid {
  /** The cell that has the focus, or last had it. */
  at = "a1";

  /**
   * @param {string} label
   * @param {number} columns
   * @param {number} rows
   * @param {(cell: string) => Props} propsOf Each cell's label and handlers.
   * @param {Props} props
   */
  draw(label, columns, rows, propsOf, props = {}) {
    const [atColumn, atRow] = cellPlace(this.at);
    if (atColumn >= columns || atRow >= rows) this.at = "a1";
    const cellAt = (/** @type {string} */ cell) => {
      const own = { type: "button", "data-cell": cell, tabindex: cell === this.at ? 0 : -1 };
      const onfocus = () => (this.at = cell);
      return h("div", { role: "gridcell" }, h("button.cell", { ...own, onfocus, ...propsOf(cell) }));
    };
    const rowElements = Array.from({ length: rows }, (_, row) =>
      h(
        "div",
        { role: "row", style: { "--row": row } },
        Array.from({ length: columns }, (_, column) => cellAt(cellName(column, row))),
      ),
    );
    /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
    const onkeydown = (event) => {
      const [column, row] = cellPlace(this.at);
      const step = { ...ARROWS, Home: [-column, 0], End: [columns - 1 - column, 0] }[event.key];
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      focusCell(cellName(column + step[0], row + step[1]), event.currentTarget);
    };
    return h(".grid", { role: "grid", "aria-label": label, onkeydown, ...props }, rowElements);
  }
}

/**
 * @param {string} cell
 * @param {ParentNode} within
 */
export function focusCell(cell, within = document) {
  const target = within.querySelector(`[data-cell="${cell}"]`);
  if (target instanceof HTMLElement) target.focus();
}
