// The first screen: the games, and my rooms.

import { GAMES, gameNamed } from "../game-registry.js";
import { Channel } from "../net/channel.js";
import { connectionOf } from "../net/connection.js";
import { chosenName } from "../net/person.js";
import { openImport } from "../sheets/records.js";
import { openRules } from "../sheets/rules.js";
import { muteButton, openMe, openSettings } from "../sheets/settings.js";
import { openSetup } from "../sheets/setup.js";
import { button, iconButton, titled } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { drawShore, picture } from "../ui/pictures.js";
import { formatDate, formatList, nameOf, t } from "../ui/texts.js";
import { navigate } from "./address.js";
import { codeForm } from "./cards.js";

/** @import {GameName, RoomSummary} from "../types.js" */

const REFRESH_MS = 15_000;

/** @returns {import("../main.js").Screen} */
export function homeScreen() {
  const connection = connectionOf("owner");
  const channel = new Channel(connection);
  const drawCodeForm = codeForm();
  /** @type {RoomSummary[]} */
  let rooms = [];
  const refresh = async () => {
    rooms = await listRooms(channel);
  };
  channel.onWelcome = refresh;
  if (connection.online) attempt(refresh);
  const refreshing = setInterval(() => connection.online && !document.hidden && attempt(refresh), REFRESH_MS);

  /** @type {(game: GameName, options: object) => Promise<void>} */
  const create = async (game, options) => navigate((await channel.request("create", { game, options })).codes.play);

  const covers = () =>
    GAMES.map((game) =>
      h(
        "button.cover",
        { type: "button", onclick: () => openSetup(game.name, channel, create) },
        h(".scene", { class: game.scene, "aria-hidden": true }, game.cover?.()),
        h(
          "span.cover-words",
          titled(t(`game.${game.name}`), t(`about.${game.name}`)),
          h("span.button.round.go", picture("play")),
        ),
      ),
    );

  const drawGames = () =>
    h("section", h("h2", { class: !rooms.length && "visually-hidden" }, t("setup.title")), h(".covers", covers()));

  function drawWhomToAsk() {
    const name = connection.access.owner_name;
    const words = titled(t("private.title"), name ? t("private.ask", { name }) : t("error.not-invited"));
    return h("p.verdict.entry", picture("crab", { class: "loose" }), words);
  }

  return {
    draw: () =>
      h(
        "main.home.sand",
        { key: "home", tabindex: -1 },
        h(
          ".home-top",
          h("h1", picture("starfish"), "Shorewalk"),
          muteButton(),
          iconButton("sliders", t("settings.title"), () => openSettings(connection)),
        ),
        h(
          ".home-me.row",
          button("device", [chosenName("owner"), t("me.title")].filter(Boolean).join(" · "), () => openMe(connection)),
          connection.access.owner && button("key", t("owner.title"), () => (location.hash = "owner")),
        ),
        rooms.length > 0 && h("section", h("h2", t("home.rooms")), h("ul.rooms", rooms.map(drawRoom))),
        connection.access.uninvited ? drawWhomToAsk() : drawGames(),
        h(
          "section.home-more",
          h("div", drawCodeForm(), !rooms.length && h("p.aside", t("home.lost"))),
          h(
            ".row",
            button("book", t("rules.title"), () => openRules(GAMES[0].name)),
            button("folder", t("import.title"), () => openImport(channel)),
          ),
        ),
        drawShore(),
      ),
    warning: () => connection.unreachable && t("connection.lost"),
    close() {
      clearInterval(refreshing);
      channel.close();
    },
  };
}

/**
 * All my rooms: first where it is my turn, and then the latest.
 * @param {Channel} channel
 */
async function listRooms(channel) {
  let page = await channel.request("list-rooms", {});
  const rooms = page.rooms;
  while (page.after) {
    page = await channel.request("list-rooms", { after: page.after });
    rooms.push(...page.rooms);
  }
  return rooms.sort((a, b) => Number(b.my_turn) - Number(a.my_turn) || b.active - a.active);
}

/** @param {RoomSummary} room */
function drawRoom({ room, code, game, members, my_turn, active }) {
  const name = t(`game.${gameNamed(game).name}`);
  return h(
    "li",
    { key: room },
    h(
      "a.entry",
      { href: `#${code}`, class: my_turn && "mine" },
      picture(gameNamed(game).mascot, { class: ["loose", my_turn && "hop"] }),
      titled(formatList(members.map(nameOf)) || name, `${name} · ${my_turn ? t("turn.mine") : formatDate(active)}`),
      picture("next"),
    ),
  );
}
