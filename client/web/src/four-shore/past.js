// Stepping back through the game under way, on this screen alone.

import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { t } from "../ui/texts.js";
import { moverOf } from "./beach.js";
import { moveWords } from "./words.js";

/** @import {FourShoreView} from "./types.js" */

export class Past {
  /** @type {string[] | null} The moves on the screen, or null while the current position is shown. */
  #moves = null;
  #waitedFor = "";
  #table;

  /** @param {import("./words.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** Whether an earlier position is on the screen. A takeback can end that, as do my turn, an offer and the result. */
  get shown() {
    const { moves } = this.#table.view;
    const waitedFor = this.#whatWaitsForMe();
    const gone =
      this.#moves && (this.#moves.length >= moves.length || this.#moves.some((cell, at) => cell !== moves[at]));
    if (gone || (waitedFor && waitedFor !== this.#waitedFor)) this.#moves = null;
    this.#waitedFor = waitedFor;
    return this.#moves !== null;
  }

  /** @returns {FourShoreView} The view to draw. */
  get view() {
    const { view } = this.#table;
    const moves = this.shown && this.#moves;
    if (!moves) return view;
    return { ...view, moves, turn: moverOf(view, moves.length), legal: [], line: [], hint: null, result: null };
  }

  /** @param {number} count How many moves to show. With all of them, the current position is shown again. */
  go(count) {
    const { view } = this.#table;
    this.#moves = count < view.moves.length ? view.moves.slice(0, Math.max(0, count)) : null;
    announce(this.shown ? this.words().join(" ") : t("past.now"));
  }

  /** @param {number} by */
  step(by) {
    this.go(this.view.moves.length + by);
  }

  /** Which move this is, and what it was. */
  words() {
    const move = this.view.moves.length;
    return [t("past.move", { move, moves: this.#table.view.moves.length }), move ? moveWords(this.view, move - 1) : ""];
  }

  /** The buttons keep their places, so that one can be tapped again and again. */
  draw() {
    const { shown } = this;
    const atStart = !this.view.moves.length;
    /** @type {(name: "back" | "next", by: number, disabled: boolean) => import("../ui/dom.js").Child} */
    const stepper = (name, by, disabled) =>
      iconButton(name, t(`replay.${name}`), () => disabled || this.step(by), {
        "aria-disabled": disabled,
        "data-repeats": true,
      });
    return h(
      ".steps",
      { key: "steps" },
      stepper("back", -1, atStart),
      stepper("next", 1, !shown),
      shown && button("last", t("past.now"), () => this.go(Infinity), { class: "go lead" }),
    );
  }

  #whatWaitsForMe() {
    const { view, seated } = this.#table;
    const waits = seated.length && (view.result || view.offer || this.#table.channelAt(view.turn));
    return waits ? [view.phase, view.moves.length, view.offer?.what].join() : "";
  }
}
