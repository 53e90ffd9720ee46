// How a game ended, for someone who cannot read: a cup, a passing cloud, or both creatures side by side.

import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";

/** @import {Creature, Result} from "./types.js" */

/**
 * In a club, a game without a winner may also be lost by both, or count for nothing.
 * @param {Result} result
 */
export const isDraw = ({ winner, reason }) => !winner && reason !== "forfeit" && reason !== "cancelled";

/**
 * The creature of the one person on this device who played. Watchers, and two who share a device, have none.
 * @param {import("../net/table.js").Table<import("./types.js").FourShoreView>} table
 */
export function myCreature(table) {
  // Others may sit in the seats by now.
  const { played_by, members } = table.view;
  const ours = (played_by ?? members).filter(({ seat, player }) => seat && table.channelOf(player));
  return ours.length === 1 ? /** @type {Creature} */ (ours[0].seat) : null;
}

/** @param {Parameters<typeof myCreature>[0]} table */
export function haveILost(table) {
  const [winner, mine] = [table.view.result?.winner, myCreature(table)];
  return Boolean(winner && mine && winner !== mine);
}

/**
 * A creature with a cup if it won, or under a shower if it lost.
 * @param {Result | null} result
 * @param {Creature} creature
 */
export function drawFate(result, creature) {
  if (!result?.winner) return picture(creature);
  const won = result.winner === creature;
  return h("span.picture.fate", picture(creature, { class: won && "hop" }), picture(won ? "cup" : "shower"));
}

export const drawDraw = () => h("span.picture.fate.even", picture("starfish"), picture("crab"), picture("equal"));
