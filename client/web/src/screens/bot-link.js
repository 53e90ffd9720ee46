// A standing bot's link: one tap makes a room with it. Nothing is made without that tap, so a chat app's preview makes none.

import { GAMES } from "../game-registry.js";
import { ask, Channel } from "../net/channel.js";
import { connectionOf, Refusal } from "../net/connection.js";
import { outageWords } from "../net/errors.js";
import { chosenName } from "../net/person.js";
import { languageList, nameField } from "../sheets/settings.js";
import { drawBot } from "../sheets/standing-bots.js";
import { button, form, oneAtATime, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { navigate } from "./address.js";
import { cardScreen } from "./cards.js";
import { refusedScreen } from "./closed.js";

/**
 * @param {string} code
 * @returns {Promise<import("../main.js").Screen>}
 */
export async function botLinkScreen(code) {
  const connection = connectionOf();
  const reply = await ask(connection, "list-bots", { code }).catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  if (reply instanceof Refusal) return refusedScreen(reply);
  const [bot] = reply.bots;
  const channel = new Channel(connection);
  const name = chosenName() ? null : nameField();
  const known = bot.accepts?.find(({ game }) => GAMES.some((each) => each.name === game));
  const { game = GAMES[0].name, rules = undefined } = known ?? {};
  /** @type {object} */
  const options = rules ? { rules } : {};
  const play = oneAtATime(async () => {
    name?.save();
    navigate((await channel.request("create", { game, options, bot: code })).codes.play);
  });

  return {
    draw: () =>
      cardScreen(
        "bot.title",
        picture("robot", { class: ["loose", bot.awake && "hop"] }),
        h("p.entry", drawBot(bot)),
        !bot.awake && h("p", t("standing.asleep-about", { name: bot.name })),
        form(play, name?.draw(), submitButton("play", t("play"), "go huge")),
        name ? languageList() : button("home", t("home"), () => navigate()),
      ),
    warning: () => connection.unreachable && outageWords(),
    close: () => channel.close(),
  };
}
