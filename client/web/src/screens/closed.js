// Why a room cannot be entered, and the ways back in: a knock, or a former host's taking their place back.

import { Channel } from "../net/channel.js";
import { Refusal } from "../net/connection.js";
import { errorText } from "../net/errors.js";
import { listRooms } from "../net/room-list.js";
import { button } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { device } from "../ui/storage.js";
import { hasText, t } from "../ui/texts.js";
import { navigate, openLink } from "./address.js";
import { cardScreen, codeForm } from "./cards.js";

/** @import {Child} from "../ui/dom.js" */

/** @typedef {{code: string, player: string, room: string, number: string | null}} Knock */

/** The last knock is stored, so that a reload shows its number without knocking again. */
const lastKnock = () => device.get("knock", /** @type {Knock | null} */ (null));

/**
 * On entering a room, forget my knock at it, and say whether there was one.
 * @param {string} room
 */
export function endKnock(room) {
  if (lastKnock()?.room !== room) return false;
  device.set("knock", null);
  return true;
}

/**
 * @param {string} code
 * @param {import("../net/table.js").Table} table One that has `ended`.
 * @returns {{draw: () => Child, close: () => void}}
 */
export function closedScreen(code, { ended, primary }) {
  const channel = new Channel(primary.connection);
  const drawCodeForm = codeForm();
  const mayKnock = ended instanceof Refusal && ["locked", "code-replaced"].includes(ended.reason ?? "");
  const stored = lastKnock();
  let knock = mayKnock && stored?.code === code && stored.player === channel.player ? stored : null;
  /** @type {string | undefined} The room's play code, for a former host who can still take their place back. */
  let takeBackBy;

  /** @param {string} room The server lists it only if I can join it as myself. */
  const listed = async (room) => (await listRooms(channel, { room }))[0];

  async function check() {
    if (ended === "moved") takeBackBy = (await listed(primary.room))?.code;
    else if (knock && (await listed(knock.room))) navigate(code);
  }
  channel.onWelcome = check;
  channel.onNews = ({ room }) => room === knock?.room && check();
  attempt(check);

  async function ask() {
    const { room, number } = await channel.request("knock", { code });
    knock = { code, player: channel.player, room, number };
    device.set("knock", knock);
    if (number === null) navigate(code);
  }

  function draw() {
    if (knock?.number) {
      const digits = h("p.digits", { role: "status", translate: false }, knock.number);
      // Someone who is turned away is not told, and their number stops working, so they need a way to knock again.
      const again = button("again", t("knock.again"), ask);
      const home = button("home", t("home"), () => navigate());
      return cardScreen(
        "knock.title",
        picture("letter"),
        digits,
        h("p", t("knock.about")),
        h("p.aside", t("key.help")),
        again,
        home,
      );
    }
    const key = takeBackBy ? "claim.given-away" : `left.${ended}`;
    const words = typeof ended !== "string" ? errorText(ended) : t(hasText(key) ? key : "left.gone");
    if (ended instanceof Refusal && ended.reason === "would-merge") {
      const again = button("people", t("who.title"), () => openLink(code), { class: "go" });
      return drawClosed(words, drawCodeForm, again);
    }
    const wayBack = mayKnock
      ? button("chair", t("knock.ask"), ask, { class: "go huge" })
      : takeBackBy && button("crown", t("claim.take-back"), () => navigate(takeBackBy));
    const mayJoin = !wayBack && (ended === "left" || ended === "moved" || ended === "gone");
    const joinAgain = mayJoin && button("enter", t("left.join-again"), () => navigate(code));
    return drawClosed(words, () => [joinAgain, drawCodeForm()], wayBack, mayJoin ? "left.title" : undefined);
  }

  return { draw, close: () => channel.close() };
}

/**
 * @param {unknown} refusal Why the server refused the code.
 * @returns {import("../main.js").Screen}
 */
export function refusedScreen(refusal) {
  const drawCodeForm = codeForm();
  return { draw: () => drawClosed(errorText(refusal), drawCodeForm) };
}

/**
 * @param {string} why
 * @param {() => Child} drawCodeForm
 * @param {Child} [wayBack]
 * @param {import("../ui/texts.js").TextKey} [title]
 */
function drawClosed(why, drawCodeForm, wayBack, title = "closed.title") {
  return cardScreen(
    title,
    [picture("bucket"), picture("crab"), picture("shell")],
    h("p", { role: "alert" }, why),
    wayBack,
    drawCodeForm(),
    button("home", t("home"), () => navigate(), { class: !wayBack && "go" }),
  );
}
