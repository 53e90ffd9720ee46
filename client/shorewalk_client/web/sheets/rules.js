// The rules, in pictures.

import { gameNamed } from "../game-registry.js";
import { h } from "../ui/dom.js";
import { openSheet } from "../ui/sheets.js";
import { gameChoice } from "./setup.js";

/** @param {import("../types.js").GameName} first */
export function openRules(first) {
  let chosen = first;
  openSheet({
    title: "rules.title",
    size: "wide",
    body: () => [
      gameChoice(chosen, (game) => (chosen = game)),
      h(".rules", { key: chosen }, gameNamed(chosen).rules()),
    ],
  });
}
