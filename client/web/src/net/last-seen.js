// Each person's rooms as this device last saw them, for while the server is away. They are deleted with the person.

import { device } from "../ui/storage.js";
import { me, ownKey, recall } from "./person.js";

/** @import {RoomSummary} from "../types.js" */
/** @import {Who} from "./person.js" */
/** @typedef {RoomSummary & {seenAt: number}} SeenRoom `seenAt` is the server's time. */

const MOST_ROOMS = 30;
const SEEN = "last seen ";

/** @type {(a: RoomSummary, b: RoomSummary) => number} First those where something waits, and then the latest. */
export const byUrgency = (a, b) =>
  Number(Boolean(b.waiting?.length)) - Number(Boolean(a.waiting?.length)) || b.active - a.active;

/** @type {(who?: Who) => SeenRoom[]} */
export const seenRooms = (who = me) =>
  device
    .names()
    .filter((name) => name.startsWith(ownKey(SEEN, who)))
    .flatMap((name) => device.get(name, []));

/** @type {(room: string) => SeenRoom | null} */
export const seenRoom = (room) => device.get(ownKey(SEEN + room), null);

/** @param {string} code The room of that link, if it can be played in without the server. */
export const seenByCode = (code) => seenRooms().find((each) => each.code === code && each.view);

/** @type {(room: string, who?: Who) => void} */
export const forgetSeen = (room, who = me) => device.remove(ownKey(SEEN + room, who));

/**
 * @param {import("./connection.js").Connection} connection
 * @param {RoomSummary} summary
 */
export function noteSeen({ who, serverTime }, summary) {
  const player = recall(who, "player");
  // This person has just been signed out.
  if (!player) return;
  // A club is large, and neither it nor its tables open without the server.
  const members = summary.game === "club" ? summary.members.filter((each) => each.player === player) : summary.members;
  const view = summary.game === "club" || summary.club ? null : summary.view;
  device.setIfPossible(ownKey(SEEN + summary.room, who), { ...summary, members, view, seenAt: serverTime });
}

/**
 * @param {import("./connection.js").Connection} connection
 * @param {RoomSummary[]} listed
 * @param {string} [room] The one room that was asked for, unless all were.
 */
export function noteListed(connection, listed, room) {
  const before = seenRooms(connection.who);
  const all = [...before.filter((each) => room && each.room !== room), ...listed];
  const kept = all.sort(byUrgency).slice(0, MOST_ROOMS);
  for (const each of before) if (!kept.some(({ room }) => room === each.room)) forgetSeen(each.room, connection.who);
  for (const each of kept) if (listed.includes(each)) noteSeen(connection, each);
}
