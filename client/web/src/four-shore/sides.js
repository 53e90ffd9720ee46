// The two sides of a 4 Shore table: name, score and clock.

import { h, redraw } from "../ui/dom.js";
import { drawName } from "../ui/names.js";
import { picture } from "../ui/pictures.js";
import { formatDuration, nameOf, SECONDS_IN, t } from "../ui/texts.js";
import { CREATURES, other } from "./beach.js";
import { drawFate } from "./ending.js";
import { robotPicture } from "./robots.js";
import { memberAt, playerAt } from "./words.js";

/** @import {Clock, Creature} from "./types.js" */

const HURRY_SECONDS = 10;
const SLOW_SECONDS = 3 * SECONDS_IN.hour;

let nextTick = 0;

/** @param {import("./words.js").Table} table */
export function drawSides(table) {
  const { view } = table;
  // Until the server has my move, it is still my turn.
  const turn = view.turn && table.late ? other(view.turn) : view.turn;
  return CREATURES.map((creature) => {
    const member = memberAt(view, creature) ?? playerAt(view, creature);
    const wins = (member && view.score.between?.wins[member.player]) ?? 0;
    /** @type {(drawing: import("../ui/dom.js").Child, label: string, text?: string) => import("../ui/dom.js").Child} */
    const badge = (drawing, label, text) =>
      h("span.badge", { role: "img", "aria-label": label, title: label }, drawing, text);
    return h(
      ".side",
      { class: [creature, turn === creature && "on-turn", !member && "vacant"] },
      drawFate(view.result, creature),
      h("span.visually-hidden", `${t(creature)}: `),
      h(
        "span.who",
        { class: view.clock && "timed" },
        drawName(nameOf(member)),
        h(
          "span.facts",
          view.clock && drawClock(view.clock, creature, table.primary.connection),
          member?.bot && badge(member.level ? robotPicture(member.level) : picture("robot"), t("people.bot")),
          member && table.isAway(member.player) && badge(picture("moon"), t("people.away")),
          member &&
            h(
              "span.score",
              { class: !wins && "big-only" },
              badge(picture("cup"), t("people.wins", { count: wins }), `${wins}`),
            ),
        ),
      ),
    );
  });
}

/**
 * @param {Clock} clock
 * @param {Creature} creature
 * @param {import("../net/connection.js").Connection} connection
 */
function drawClock(clock, creature, { now, outdated }) {
  const running = clock.running === creature;
  const left = Math.max(0, clock[creature] - (running ? Math.max(0, now - clock.since) : 0));
  if (running && left && !outdated) {
    clearTimeout(nextTick);
    nextTick = setTimeout(redraw, (left % 1000) + 1);
  }
  // A running clock never shows 0:00: only the server decides that time is up, and it then stops the clock.
  const seconds = Math.max(Number(running), Math.ceil(left / 1000));
  const className = running && (outdated ? "unknown" : seconds <= HURRY_SECONDS && "hurry");
  return h("span.time", { role: "timer", class: className }, timeLeft(seconds));
}

/**
 * Days are rounded, so that five do not turn into four after a second. The last two are counted in hours, rounded down.
 * @param {number} seconds
 */
function timeLeft(seconds) {
  const { day, hour } = SECONDS_IN;
  if (seconds >= 2 * day) return formatDuration(Math.round(seconds / day) * day);
  if (seconds >= SLOW_SECONDS) return formatDuration(Math.floor(seconds / hour) * hour);
  const parts = [Math.floor(seconds / hour), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < hour ? 1 : 0);
  return parts.map((part, place) => String(part).padStart(place ? 2 : 1, "0")).join(":");
}
