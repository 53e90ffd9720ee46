// The rules, in pictures.

import { gameNamed } from "../game-registry.js";
import { h } from "../ui/dom.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { gameChoice } from "./setup.js";

/** @param {import("../types.js").GameName} first */
export function openRules(first) {
  let chosen = first;
  const body = () => {
    const { rules, scene } = gameNamed(chosen);
    const figures = rules().map(([caption, drawing]) =>
      h("figure", h(".scene", { class: scene }, drawing), h("figcaption", t(caption))),
    );
    return [gameChoice(chosen, (game) => (chosen = game)), h(".rules", { key: chosen }, figures)];
  };
  openSheet({ title: "rules.title", size: "wide", body });
}
