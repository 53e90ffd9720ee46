// The sheet of a class's cards, to print and cut up.

import { drawOnlyHere } from "../sheets/link.js";
import { drawCard } from "../ui/card.js";
import { button } from "../ui/controls.js";
import { withoutIsolates } from "../ui/direction.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, confirmButton, confirmFirst, openSheet } from "../ui/sheets.js";
import { formatList, nameOf, t } from "../ui/texts.js";
import { cardsToPrint, dropOrder, forgetCards, isUnderWay, orderCards, sendOrder, unprinted } from "./unprinted.js";

/** @import {Member} from "./types.js" */
/** @import {Club} from "./words.js" */

/**
 * A reminder in the host's lobby, shown until the cards are printed.
 * @param {Club} club
 */
export function drawCardsReminder(club) {
  const count = cardsToPrint(club).length + (unprinted(club).order?.names.length ?? 0);
  return count > 0 && button("key", t("cards.unprinted", { count }), () => openCards(club), { class: "reminder" });
}

/** @type {(club: Club, member: Member) => import("../ui/dom.js").Child} */
export function newCardButton(club, member) {
  const name = nameOf(member);
  return confirmButton("cards.new", "key", [t("cards.new-sure", { name })], async () => {
    openCards(club);
    try {
      await orderCards(club, { names: [withoutIsolates(name)], player: member.player });
    } catch (error) {
      if (!unprinted(club).order) closeSheets();
      throw error;
    }
  });
}

/**
 * An order from before a reload is sent again only on a tap: the host may have made those cards elsewhere since.
 * @param {Club} club
 */
function drawOrder(club) {
  const { order } = unprinted(club);
  if (!order) return null;
  if (isUnderWay(club)) return h("p.verdict", { role: "status" }, picture("clock"), t("connection.entering"));
  const cancel = () => {
    dropOrder(club);
    if (!cardsToPrint(club).length) closeSheets();
  };
  return [
    h("p.verdict.wrong", picture("oops"), t("cards.missing", { names: formatList(order.names) })),
    h(
      ".row",
      confirmButton("cancel", "close", [t("cards.forget-sure")], cancel),
      button("again", t("knock.again"), () => sendOrder(club), { class: "go" }),
    ),
  ];
}

/** @param {Club} club */
export function openCards(club) {
  /** @type {Map<string, import("../ui/dom.js").Child>} Each card is drawn once, as its QR code is slow to make. */
  const drawn = new Map();
  /** @param {import("./types.js").Card} card */
  const drawOnce = ({ player, code }) => {
    const name = nameOf(club.member(player));
    const key = `${code} ${name}`;
    if (!drawn.has(key)) drawn.set(key, drawCard({ player, code, name }, club.primary.connection.address));
    return drawn.get(key);
  };
  const body = () => {
    const cards = cardsToPrint(club);
    return [
      h(
        ".stack.not-printed",
        drawOrder(club),
        cards.length > 0 && h("p", t("cards.about")),
        drawOnlyHere(club.primary.connection),
      ),
      // The keyboard can scroll only what takes the focus.
      h(".class-cards", { tabindex: 0 }, cards.map(drawOnce)),
    ];
  };
  // A browser does not tell whether it printed or was cancelled, so the host says when the cards can go.
  const footer = () => {
    const cards = cardsToPrint(club);
    const forget = () => {
      forgetCards(club, cards);
      closeSheets();
    };
    const done = () => confirmFirst("cards.printed", "key", t("cards.forget-sure"), forget);
    const disabled = !cards.length;
    return [
      button("yes", t("cards.printed"), done, { disabled }),
      button("save", t("cards.print"), () => print(), { class: "go", disabled }),
    ];
  };
  closeSheets();
  openSheet({ title: "cards.title", size: "wide", body, footer });
}
