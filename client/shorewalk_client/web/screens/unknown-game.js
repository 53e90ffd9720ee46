// Stands in for a game that this page does not know. It says so, and the rest of the room goes on working.

import { addGame } from "../game-registry.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { status } from "./prompt.js";

const nothing = () => null;
const words = () => t("about.unknown");
const message = () => h("p.question", {}, picture("ask"), words());

addGame({
  name: "unknown",
  scene: "sand",
  mascot: "ask",
  cover: nothing,
  rules: message,
  setup: () => ({ body: message, footer: nothing }),
  play: () => ({
    status: () => status(picture("ask"), words(), { wordy: true }),
    players: nothing,
    board: nothing,
    prompt: nothing,
    tools: nothing,
    menu: nothing,
    myTurn: () => false,
  }),
  predict: (view) => view,
  announceChanges() {},
  announcement: words,
  summary: () => [t("game.unknown"), words()],
  replay: () => ({ board: nothing, caption: words, analysis: nothing }),
});
