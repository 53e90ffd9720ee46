// Pointing and reacting: pictures that everyone sees for a moment.

import { focusCell, spot } from "../ui/board.js";
import { iconButton } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { drawName } from "../ui/names.js";
import { announce } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { sound } from "../ui/sounds.js";
import { nameOf, t } from "../ui/texts.js";

/** @import {Gesture, Picture} from "../types.js" */

/** @type {Picture[]} */
const PICTURES = ["wave", "smile", "laugh", "wow", "think", "oops", "clap", "heart"];
const SHOWN_MS = 3000;

/** @param {Element | null} tray */
const focusFirst = (tray) => tray?.querySelector("button")?.focus();

export class Gestures {
  /** Whether the next tap on a cell is meant to point at it. */
  armed = false;

  #table;
  #open = false;
  #count = 0;
  /** @type {Map<string, {key: number, name: string, gesture: Gesture}>} Each player's latest gesture of each type. */
  #shown = new Map();

  /** @param {import("../net/table.js").Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {string} cell */
  point(cell) {
    this.armed = false;
    this.#table.signal({ type: "point", cell });
  }

  /**
   * @param {string} player
   * @param {Gesture} gesture
   */
  show(player, gesture) {
    const slot = `${gesture.type} ${player}`;
    const entry = { key: this.#count++, name: nameOf(this.#table.member(player)), gesture };
    if (gesture.type === "point") announce(t("react.points", { name: entry.name, cell: gesture.cell }));
    else if (gesture.type === "react" && PICTURES.includes(gesture.picture)) {
      announce(`${entry.name}: ${t(`react.${gesture.picture}`)}`);
      sound("lift");
    } else return;
    this.#shown.set(slot, entry);
    setTimeout(() => {
      if (this.#shown.get(slot) === entry) this.#shown.delete(slot);
      redraw();
    }, SHOWN_MS);
  }

  /** The fingers that are pointing now. */
  draw() {
    return [...this.#shown.values()].map(
      ({ key, name, gesture }) =>
        gesture.type === "point" &&
        spot(gesture.cell, { key, class: "pointing" }, picture("finger"), h("span.tag", drawName(name))),
    );
  }

  reactions() {
    const bubbles = [...this.#shown.values()].map(
      ({ key, name, gesture }) =>
        gesture.type === "react" && h(".reaction", { key }, picture(gesture.picture), h("span.tag", drawName(name))),
    );
    return h(".reactions", { "aria-hidden": true }, bubbles);
  }

  button() {
    const toggle = () => {
      this.#open = !this.#open && !this.armed;
      this.armed = false;
    };
    const props = { id: "react", "aria-expanded": this.#open };
    return this.#table.me && iconButton(this.armed ? "finger" : "smile", t("react.title"), toggle, props);
  }

  tray() {
    if (!this.#open) return null;
    const close = () => {
      this.#open = false;
      document.getElementById("react")?.focus();
    };
    const faces = PICTURES.map((name) =>
      iconButton(name, t(`react.${name}`), () => {
        close();
        this.#table.signal({ type: "react", picture: name });
      }),
    );
    const point = () => {
      close();
      this.armed = true;
      focusCell("c3");
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && close();
    const props = { role: "group", "aria-label": t("react.title"), onkeydown, ref: focusFirst };
    return h(
      ".faces",
      props,
      faces,
      iconButton("finger", t("react.point"), point),
      iconButton("close", t("close"), close),
    );
  }
}
