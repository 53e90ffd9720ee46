// The first screen: the games, and my rooms.

import { GAMES } from "../game-registry.js";
import { Channel } from "../net/channel.js";
import { connectionOf } from "../net/connection.js";
import { outageWords } from "../net/errors.js";
import { doneButton, keyOffer, meButton, muteButton, openMe, openSettings } from "../sheets/settings.js";
import { openSetup } from "../sheets/setup.js";
import { button, iconButton, oneAtATime, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawShore, picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { beginning } from "./begin.js";
import { codeForm } from "./cards.js";
import { myRooms } from "./my-rooms.js";

/** @returns {import("../main.js").Screen} */
export function homeScreen() {
  const connection = connectionOf();
  const channel = new Channel(connection);
  const drawCodeForm = codeForm();
  const rooms = myRooms(channel);

  const begin = beginning(channel, rooms);
  const carryOn = () =>
    GAMES.map((game) =>
      game.carryOn?.(rooms.latest, channel.player, (options, room) => begin(game.name, options, room)),
    );
  const saveGames = oneAtATime(async () => (await import("../sheets/records.js")).saveMyGames(channel));

  const covers = () =>
    GAMES.map((game) =>
      h(
        "button.cover",
        { type: "button", onclick: () => openSetup(game.name, channel, begin, undefined, rooms.latest) },
        h(".scene", { class: game.scene, "aria-hidden": true }, game.cover?.()),
        h(
          "span.cover-words",
          titled(t(`game.${game.name}`), t(`about.${game.name}`)),
          h("span.button.round.go", picture("play")),
        ),
      ),
    );

  const drawGames = () =>
    h("section", h("h2", { class: rooms.isEmpty() && "visually-hidden" }, t("setup.title")), h(".covers", covers()));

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
          iconButton("sliders", t("settings.title"), openSettings),
        ),
        h(
          ".home-me.row",
          meButton(),
          doneButton(),
          button("device", t("me.title"), () => openMe(connection)),
          connection.access.owner && button("crown", t("owner.title"), () => (location.hash = "owner")),
        ),
        !connection.unreachable && keyOffer(),
        !rooms.isEmpty() && rooms.draw(carryOn()),
        connection.access.uninvited ? drawWhomToAsk() : drawGames(),
        h(
          "section.home-more",
          h("div", drawCodeForm(), rooms.isEmpty() && h("p.aside", t("home.lost"))),
          h(
            ".row",
            button("book", t("rules.title"), async () => (await import("../sheets/rules.js")).openRules(GAMES[0].name)),
            button("folder", t("import.title"), async () => (await import("../sheets/import.js")).openImport(channel)),
            !rooms.isEmpty() && button("save", t("records.save-mine"), saveGames),
            !connection.access.uninvited &&
              button("people", t("club.make"), async () => (await import("../club/make.js")).openMakeClub(channel)),
          ),
        ),
        drawShore(),
      ),
    warning: () => connection.unreachable && outageWords(),
    close() {
      rooms.close();
      channel.close();
    },
  };
}
