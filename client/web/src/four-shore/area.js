// Flotsam's playing area, drawn with a finger or cell by cell from the keyboard.

import { cellName, cellPlace, cellUnder, Grid, lettersOf } from "../ui/board.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isSecondTap } from "../ui/double-taps.js";
import { closeSheet, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

const SIDE = 10;
const STEP_PIXELS = 6;

/**
 * The canvas has a sheet to itself, which needs no scrolling, since every swipe over it draws.
 * @param {string} area
 * @param {(area: string) => void} changed Never called for an empty canvas, so Back after "Clear" leaves the area as it was.
 * @param {() => void} keep Called before the canvas is cleared, and when it closes.
 */
export function openArea(area, changed, keep) {
  const canvas = new AreaCanvas(area, changed);
  const keepOnClosing = () => keep;
  const clear = () => {
    keep();
    canvas.clear();
  };
  openSheet({
    title: "flotsam.area",
    body: () => h(".canvas", { ref: keepOnClosing }, canvas.draw(), h("p.aside", t("flotsam.draw"))),
    footer: () => [button("bin", t("clear"), clear), button("yes", t("flotsam.done"), closeSheet, { class: "go" })],
  });
}

class AreaCanvas {
  /** @type {Set<string>} */
  #sand = new Set();
  #grid = new Grid();
  #changed;
  /** @type {{adding: boolean, clientX: number, clientY: number} | null} */
  #stroke = null;

  /**
   * @param {string} area The area to start from, which is laid in the middle of the canvas.
   * @param {(area: string) => void} changed
   */
  constructor(area, changed) {
    this.#changed = changed;
    const rows = area.split("/");
    const [left, top] = [(SIDE - rows[0].length) >> 1, (SIDE - rows.length) >> 1];
    for (const [cell, letter] of lettersOf(area)) {
      const [column, row] = cellPlace(cell);
      if (letter === ".") this.#sand.add(cellName(column + left, row + top));
    }
  }

  /** The sand, without the empty rows and columns round it. */
  get area() {
    const places = [...this.#sand].map(cellPlace);
    /** @param {number[]} values */
    const span = (values) => {
      const least = Math.min(...values);
      return Array.from({ length: Math.max(...values) - least + 1 }, (_, at) => least + at);
    };
    const columns = span(places.map(([column]) => column));
    const rows = span(places.map(([, row]) => row));
    return rows.map((row) => columns.map((x) => (this.#sand.has(cellName(x, row)) ? "." : "#")).join("")).join("/");
  }

  draw() {
    /** @param {string} cell */
    const propsOf = (cell) => ({
      "aria-label": cell,
      "aria-pressed": this.#sand.has(cell),
      onpointerdown: (/** @type {PointerEvent} */ { clientX, clientY }) => {
        if (isSecondTap()) return;
        this.#stroke = { adding: !this.#sand.has(cell), clientX, clientY };
        this.#setSand(cell, this.#stroke.adding);
      },
      // This is for the keyboard, whose clicks have a `detail` of 0. A pointer was handled on pointerdown.
      onclick: (/** @type {MouseEvent} */ event) => !event.detail && this.#setSand(cell, !this.#sand.has(cell)),
    });
    const end = () => (this.#stroke = null);
    const onpointermove = (/** @type {PointerEvent} */ event) => this.#drawTo(event);
    // Otherwise a quick stroke counts as a fling, and the browser swallows the tap that follows it.
    const ontouchmove = (/** @type {Event} */ event) => event.preventDefault();
    const props = { onpointermove, ontouchmove, onpointerup: end, onpointercancel: end, onpointerleave: end };
    return this.#grid.draw(t("flotsam.area"), SIDE, SIDE, propsOf, props);
  }

  clear() {
    this.#sand.clear();
  }

  /**
   * A quick finger skips cells between two events, so fill in the line between them.
   * @param {PointerEvent} event
   */
  #drawTo({ clientX, clientY }) {
    const stroke = this.#stroke;
    if (!stroke) return;
    const [across, down] = [clientX - stroke.clientX, clientY - stroke.clientY];
    const steps = Math.ceil(Math.hypot(across, down) / STEP_PIXELS);
    for (let step = 0; step < steps; step++) {
      const back = step / steps;
      const cell = cellUnder({ clientX: clientX - across * back, clientY: clientY - down * back });
      if (cell) this.#setSand(cell, stroke.adding);
    }
    Object.assign(stroke, { clientX, clientY });
  }

  /**
   * @param {string} cell
   * @param {boolean} sand
   */
  #setSand(cell, sand) {
    if (sand === this.#sand.has(cell)) return;
    if (sand) this.#sand.add(cell);
    else this.#sand.delete(cell);
    if (this.#sand.size) this.#changed(this.area);
  }
}
