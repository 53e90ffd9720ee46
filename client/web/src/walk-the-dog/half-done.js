// "Carry on": the parks that have pieces in them, and are not solved.

import { button, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { formatFacts, formatList, nameOf, t } from "../ui/texts.js";
import { PIECES } from "./leash.js";
import { drawPark } from "./park.js";
import { halfDoneIn } from "./progress.js";
import { challengeWords } from "./words.js";

/** @import {HalfDone} from "./progress.js" */
/** @import {Start} from "../game-registry.js" */

// More would push the booklet out of sight.
const SHOWN_ABOVE_BOOKLET = 2;

/**
 * A half-done park's entry. A challenge that is not from the booklet is shown by its picture.
 * @param {HalfDone} park
 * @param {string} me
 * @param {Start} start
 */
function drawEntry({ options, placed, room }, me, start) {
  const { challenge, number, level, day } = options;
  const title = challengeWords({ number, level, day }) || t("setup.unnumbered");
  const others = room?.members.filter(({ player, level }) => player !== me && !level) ?? [];
  const where = room?.label || formatList(others.map(nameOf));
  return h(
    "button.entry",
    { type: "button", key: JSON.stringify([room?.room, options]), onclick: () => start(options, room?.room) },
    h("span.scene.grass", { "aria-hidden": true }, challenge ? drawPark({ challenge }) : picture(day ? "sun" : "book")),
    titled(title, formatFacts(t("setup.placed", { count: placed, of: PIECES.length }), where)),
    picture("next"),
  );
}

/** @type {(parks: () => HalfDone[], me: string, start: Start) => void} */
function openHalfDone(parks, me, start) {
  const entries = () => parks().map((park) => drawEntry(park, me, start));
  openSheet({ title: "setup.unfinished", body: () => h(".unfinished", entries()) });
}

/** @type {(parks: () => HalfDone[], me: string, start: Start) => import("../ui/dom.js").Child} For the setup sheet. */
export function drawHalfDone(parks, me, start) {
  const all = parks();
  const entries = all.slice(0, SHOWN_ABOVE_BOOKLET).map((park) => drawEntry(park, me, start));
  const more =
    all.length > entries.length &&
    h(
      ".row.slim",
      button("next", t("setup.all", { count: all.length }), () => openHalfDone(parks, me, start)),
    );
  return all.length > 0 && h("section.unfinished", h("h2", t("setup.unfinished")), entries, more);
}

/** @type {NonNullable<import("../game-registry.js").Game<any, any>["carryOn"]>} */
export function carryOn(myRooms, me, start) {
  const parks = () => halfDoneIn(myRooms(), me);
  const dog = [picture("dog", { class: "loose" })];
  return parks().length > 0 && button(dog, t("setup.unfinished"), () => openHalfDone(parks, me, start));
}
