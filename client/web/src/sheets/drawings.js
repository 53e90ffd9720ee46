// My own challenges or beaches, to use again or to throw away.

import { drawingKey, progressOf } from "../net/progress.js";
import { button, iconButton, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { closeSheet, confirmFirst, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

/** @import {Channel} from "../net/channel.js" */
/** @import {Child} from "../ui/dom.js" */

/** @type {(channel: Channel, game: string, open: () => unknown) => Child} Shown once I have a drawing. */
export const drawingsButton = ({ connection }, game, open) =>
  progressOf(connection).drawings(game).length > 0 && h(".row.slim", button("folder", t("drawings.title"), open));

/**
 * @param {Channel} channel
 * @param {string} game
 * @param {(options: Record<string, unknown>) => {scene: Child, details: string}} describe It must check the options, which any program may have stored.
 * @param {(options: Record<string, unknown>) => unknown} use
 */
export function openDrawings({ connection }, game, describe, use) {
  const progress = progressOf(connection);
  /** @type {(drawing: import("../types.js").Drawing, nth: number, all: unknown[]) => Child} */
  function drawEntry(drawing, nth, all) {
    const { scene, details } = describe(drawing.options);
    const title = t("drawings.number", { number: all.length - nth });
    const choose = () => {
      closeSheet();
      return use(drawing.options);
    };
    const ask = () =>
      confirmFirst("drawings.throw", "bin", t("drawings.throw-sure"), () => progress.throwAway(drawing));
    return h(
      "li.with-button",
      { key: drawingKey(drawing) },
      h("button.entry", { type: "button", onclick: choose }, scene, titled(title, details)),
      iconButton("bin", `${t("drawings.throw")}: ${title}`, ask),
    );
  }
  openSheet({ title: "drawings.title", body: () => h("ul.stack.drawings", progress.drawings(game).map(drawEntry)) });
}
