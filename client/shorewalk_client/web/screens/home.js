// The first screen: the two games, and my rooms.

import { drawShore } from "../four-shore/beach.js";
import { GAMES } from "../games.js";
import { button, iconButton } from "../kit/controls.js";
import { attempt, h } from "../kit/dom.js";
import { picture } from "../kit/pictures.js";
import { dated, listed, nameOf, t } from "../kit/texts.js";
import { Link } from "../net/link.js";
import { openImport } from "../sheets/records.js";
import { openRules } from "../sheets/rules.js";
import { muteButton, openSettings } from "../sheets/settings.js";
import { openSetup } from "../sheets/setup.js";
import { go } from "./address.js";
import { codeForm } from "./gate.js";

/** @import {GameName, RoomSummary} from "../wire.js" */

const REFRESH_MS = 15_000;

/** @returns {import("../main.js").Screen} */
export function homeScreen() {
  const link = new Link("owner");
  const drawCodeForm = codeForm();
  /** @type {RoomSummary[]} */
  let rooms = [];
  const refresh = async () => {
    rooms = await listRooms(link);
  };
  link.onWelcome = refresh;
  const refreshing = setInterval(() => link.online && !document.hidden && attempt(refresh), REFRESH_MS);

  /** @type {(game: GameName, options: object) => Promise<void>} */
  const create = async (game, options) => go((await link.request("create", { game, options })).codes.play);

  const covers = () =>
    Object.values(GAMES).map((game) =>
      h(
        "button.cover",
        { type: "button", onclick: () => openSetup(game.name, link, create) },
        h(".scene", { class: game.scene, "aria-hidden": true }, game.cover()),
        h(
          "span.cover-words",
          {},
          h("span", {}, h("strong", {}, t(`game.${game.name}`)), h("small", {}, t(`about.${game.name}`))),
          h("span.button.round.go", {}, picture("play")),
        ),
      ),
    );

  return {
    draw: () =>
      h(
        "main.home.sand",
        { key: "home", tabindex: -1 },
        h(
          ".home-top",
          {},
          h("h1", {}, picture("starfish"), "Shorewalk"),
          muteButton(),
          iconButton("sliders", t("settings.title"), () => openSettings(link)),
        ),
        rooms.length > 0 && h("section", {}, h("h2", {}, t("home.rooms")), h("ul.rooms", {}, rooms.map(drawRoom))),
        h("section", {}, h("h2", { class: !rooms.length && "unseen" }, t("setup.title")), h(".covers", {}, covers())),
        h(
          "section.home-more",
          {},
          h("div", {}, drawCodeForm(), !rooms.length && h("p.aside", {}, t("home.lost"))),
          h(
            ".row",
            {},
            button("book", t("rules.title"), () => openRules("four-shore")),
            button("folder", t("import.title"), () => openImport(link)),
          ),
        ),
        drawShore(),
      ),
    trouble: () => link.troubled && t("link.lost"),
    close() {
      clearInterval(refreshing);
      link.close();
    },
  };
}

/**
 * All my rooms: first where it is my turn, and then the latest.
 * @param {Link} link
 */
async function listRooms(link) {
  let page = await link.request("list-rooms", {});
  const rooms = page.rooms;
  while (page.after) {
    page = await link.request("list-rooms", { after: page.after });
    rooms.push(...page.rooms);
  }
  return rooms.sort((a, b) => Number(b.my_turn) - Number(a.my_turn) || b.active - a.active);
}

/** @param {RoomSummary} room */
function drawRoom({ room, code, game, members, my_turn, active }) {
  const name = t(`game.${game}`);
  return h(
    "li",
    { key: room },
    h(
      "a.entry",
      { href: `#${code}`, class: my_turn && "mine" },
      picture(GAMES[game].mascot, { class: ["loose", my_turn && "hop"] }),
      h(
        "span",
        {},
        h("strong", {}, listed(members.map(nameOf)) || name),
        h("small", {}, `${name} · ${my_turn ? t("turn.mine") : dated(active)}`),
      ),
      picture("next"),
    ),
  );
}
