// The rules, in pictures.

import { GAMES } from "../games.js";
import { h } from "../ui/dom.js";
import { openSheet } from "../ui/sheets.js";
import { gameChoice } from "./setup.js";

/** @param {import("../wire.js").GameName} first */
export function openRules(first) {
  let chosen = first;
  openSheet({
    title: "rules.title",
    size: "wide",
    body: () => [gameChoice(chosen, (game) => (chosen = game)), h(".rules", { key: chosen }, GAMES[chosen].rules())],
  });
}
