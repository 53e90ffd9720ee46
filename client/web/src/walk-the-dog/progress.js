// Where someone is in the booklet, what they have half done, and which of their rooms a challenge belongs in.

import { toDo } from "../net/progress.js";
import { NUMBERS } from "../sheets/booklet.js";

/** @import {RoomSummary, View, WalkTheDogOptions, WalkTheDogView} from "./types.js" */
/** @typedef {{options: WalkTheDogOptions, placed: number, onTable?: boolean, room?: RoomSummary}} HalfDone */

/** @type {(view: View | null | undefined) => view is WalkTheDogView} */
const isPark = (view) => view?.game === "walk-the-dog";

/** @param {WalkTheDogView} view */
const placedIn = ({ pieces }) => Object.values(pieces).filter(Boolean).length;

/** @type {(view: WalkTheDogView) => WalkTheDogOptions} The options that ask for this park, as in a view's `unfinished`. */
const optionsOf = ({ number, day, level, challenge }) =>
  day ? { level, daily: true, day } : number ? { number } : { challenge };

/** @type {(view: View) => HalfDone[]} */
export const putAsideIn = ({ unfinished = [] }) => unfinished.filter(({ game }) => game === "walk-the-dog");

/**
 * Every park with a piece in it, whether it is on a table or put aside, and whatever its room does now.
 * @param {RoomSummary[]} rooms
 * @param {string} me
 * @returns {(HalfDone & {room: RoomSummary})[]}
 */
export const halfDoneIn = (rooms, me) =>
  rooms.flatMap((room) => {
    const { view } = room;
    // A club's table is a race, which the club begins and ends.
    if (!view || room.club || !room.members.some(({ player }) => player === me)) return [];
    const isBegun = isPark(view) && view.phase !== "over" && placedIn(view) > 0;
    const onTable = isBegun ? [{ options: optionsOf(view), placed: placedIn(view), onTable: true }] : [];
    return [...onTable, ...putAsideIn(view)].map((each) => ({ ...each, room }));
  });

/**
 * The numbers to offer: first the one that I am on, and then the unsolved ones from where I left off.
 * @param {View[]} views One room's view, or the views of all my rooms with the latest first.
 * @param {number[]} solved
 */
export function dueIn(views, solved) {
  const park = views.filter(isPark).find(({ number }) => number);
  const putAside = views.flatMap(putAsideIn).map(({ options }) => options.number);
  const due = toDo(NUMBERS, solved, park?.number ?? putAside.find(Boolean) ?? 1);
  return park?.number && park.phase !== "over" && placedIn(park) ? [park.number, ...due] : due;
}

/**
 * The first challenge after this one that none of these people has solved, or else that one of them has not.
 * @param {number} number
 * @param {{solved: number[]}[]} people
 * @returns {number | undefined}
 */
export function nextAfter(number, people) {
  const each = people.map(({ solved }) => solved);
  return [each.flat(), ...each].flatMap((solved) => toDo(NUMBERS, [...solved, number], number))[0];
}

/**
 * Whether a switch would take something from others, or end a game.
 * @param {RoomSummary} room
 * @param {string} me
 */
function isBusy({ view, members }, me) {
  if (!view || view.phase === "over") return false;
  const shared = members.some(({ player, level }) => player !== me && !level);
  // The server knows whether a game against a house bot has begun for me, and refuses the switch if so.
  return isPark(view)
    ? shared && placedIn(view) > 0
    : "moves" in view && view.moves.length > 0 && (shared || view.phase === "waiting");
}

/**
 * The room of mine in which to play a challenge. A shared room is never switched while others are busy in it.
 * @param {RoomSummary[]} rooms The latest first.
 * @param {WalkTheDogOptions} wanted
 * @param {string} me
 * @param {{solved: number[]}} progress
 * @returns {import("../game-registry.js").Found | undefined}
 */
export function roomFor(rooms, wanted, me, progress) {
  /** @param {Pick<WalkTheDogOptions, "number" | "day" | "level" | "challenge">} it */
  const isWanted = ({ number, day, level, challenge }) =>
    wanted.number
      ? number === wanted.number
      : wanted.day
        ? day === wanted.day && level === wanted.level
        : Boolean(challenge) && challenge === wanted.challenge;
  const begun = halfDoneIn(rooms, me)
    .filter(({ options }) => isWanted(options))
    .map(({ room, onTable = false }) => ({ room, ready: onTable, begun: true, busy: !onTable && isBusy(room, me) }));
  if (begun.length) return begun.find(({ busy }) => !busy) ?? begun[0];

  const parks = rooms.flatMap((room) => {
    const seated = room.members.some(({ player, seat }) => player === me && seat);
    return seated && !room.archived && !room.club && isPark(room.view) ? [{ room, view: room.view }] : [];
  });
  const current = parks.find(({ view }) => view.phase !== "over" && isWanted(view));
  if (current) return { room: current.room, ready: true };
  /** @param {WalkTheDogView} view */
  const leadsThere = ({ phase, number }) =>
    phase === "over" && number && wanted.number && nextAfter(number, [progress]) === wanted.number;
  const free = parks.find(({ view }) => view.members.length === 1 || leadsThere(view));
  return free && { room: free.room, ready: false };
}
