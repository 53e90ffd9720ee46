// Stands in for a game that this page does not know. It says so, and the rest of the room goes on working.

import { addGame } from "../game-registry.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { status } from "./prompt.js";

const words = () => t("about.unknown");

addGame({
  name: "unknown",
  scene: "sand",
  mascot: "ask",
  rules: () => [["about.unknown", picture("ask")]],
  setup: () => ({ body: () => h("p.question", picture("ask"), words()) }),
  play: () => ({ status: () => status(picture("ask"), words(), { long: true }) }),
  announcement: words,
  summary: () => [t("game.unknown"), words()],
  replay: () => ({ board: () => null, caption: words }),
});
