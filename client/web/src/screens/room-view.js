// What the playing screen shows: the board, whose turn it is, and little else. Each game fills in its own parts.

import { gameNamed } from "../game-registry.js";
import { muteButton } from "../sheets/settings.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { sharedScoreWords, t } from "../ui/texts.js";
import { pushPrompt } from "./attention.js";
import { status } from "./prompt.js";
import { claimPrompt, knockButton } from "./seat-prompts.js";

/** @import {Table} from "../net/table.js" */
/** @import {Child} from "../ui/dom.js" */

/**
 * @param {object} room
 * @param {Table} room.table
 * @param {import("../game-registry.js").Play} room.play
 * @param {() => unknown} room.onMenu
 * @param {import("./gestures.js").Gestures} room.gestures
 * @param {import("./big-screen.js").BigScreen} room.bigScreen
 * @param {Child} room.back The way back to the club, at one of its tables.
 * @param {Child} room.notice
 */
export function drawRoom({ table, play, onMenu, gestures, bigScreen, back, notice }) {
  const game = gameNamed(table.view.game);
  // The big screen has no button that returns from an earlier position.
  if (bigScreen.on) play.stopLookingBack?.();
  const prompt = claimPrompt(table) || play.prompt?.() || pushPrompt(table, play.myTurn?.());
  const isCutShort = table.view.club?.closed && table.view.phase !== "over";
  const state = isCutShort ? status(picture("flag"), t("error.table-closed")) : play.status();
  const menu = bigScreen.on
    ? iconButton("close", t("close"), () => bigScreen.close())
    : iconButton("menu", t("menu.title"), onMenu);
  const { score } = table.view;
  const counts =
    bigScreen.on &&
    sharedScoreWords({ ...score, draws: score.between?.draws ?? 0 }).map((words) => words && h("p.pill", words));
  const classes = [
    game.scene,
    (prompt || table.view.phase === "over") && "asking",
    play.lookingBack?.() && "looking-back",
    play.mood?.(),
    bigScreen.on && "big-screen",
  ];
  return h(
    "main.room",
    { key: game.name, class: classes, tabindex: -1 },
    h("h1.visually-hidden", t(`game.${game.name}`)),
    h(".room-top", menu, state, knockButton(table, iconButton, "yellow hop"), back),
    h(".players", play.players?.(), counts, drawWatchers(table)),
    play.board?.(),
    h(
      ".toolbar",
      prompt,
      h(
        ".tools",
        { class: prompt && "second" },
        !isCutShort && play.tools?.(),
        h(".extra-tools", gestures.button(), muteButton()),
      ),
      gestures.tray(),
    ),
    gestures.reactions(),
    notice,
  );
}

/**
 * The number of onlookers: those with the watch link, and members without a seat who are no house robots.
 * @param {Table} table
 */
function drawWatchers(table) {
  const unseated = table.presence.here.filter((player) => !table.member(player)?.seat && !table.member(player)?.level);
  const count = table.presence.watchers + unseated.length;
  const label = t("people.watching", { count });
  return count > 0 && h(".watchers", { role: "img", "aria-label": label, title: label }, picture("eye"), `${count}`);
}
