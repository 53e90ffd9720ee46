// How far someone has come in the booklet, and which of their rooms a challenge belongs in.

/** @import {RoomSummary, View, WalkTheDogOptions, WalkTheDogView} from "./types.js" */

export const PER_LEVEL = 20;
export const NUMBERS = Array.from({ length: 4 * PER_LEVEL }, (_, nth) => nth + 1);

/** @type {(view: View | null | undefined) => view is WalkTheDogView} */
const isPark = (view) => view?.game === "walk-the-dog";

/**
 * @param {View[]} views One room's, or those of all my rooms with the latest first.
 * @returns `due` has the unsolved numbers: first those that I am on, and then the others from where I left off.
 */
export function progressIn(views) {
  const solved = views.flatMap(({ score }) => score.solved);
  const dailies = views.flatMap(({ score }) => score.dailies ?? []);
  const parks = views.filter(isPark).filter(({ number }) => number);
  const open = parks.slice(0, 1).flatMap(({ number, phase }) => (number && phase !== "over" ? [number] : []));
  const putAway = views.flatMap(({ unfinished = [] }) =>
    unfinished.map(({ options }) => /** @type {WalkTheDogOptions} */ (options).number),
  );
  const from = parks[0]?.number ?? putAway.find(Boolean) ?? 1;
  const rest = [...NUMBERS.slice(from - 1), ...NUMBERS.slice(0, from - 1)];
  return { solved, dailies, due: [...open, ...rest.filter((number) => !solved.includes(number))] };
}

/**
 * The room of mine in which to play a challenge. One that others are in is never taken away from what they are doing.
 * @param {RoomSummary[]} rooms The latest first.
 * @param {WalkTheDogOptions} wanted
 * @param {string} me
 * @returns {{room: RoomSummary, ready: boolean} | undefined} `ready` if the challenge is on its table already.
 */
export function roomFor(rooms, wanted, me) {
  const parks = rooms.flatMap((room) => {
    const seated = room.members.some(({ player, seat }) => player === me && seat);
    return seated && !room.archived && !room.club && isPark(room.view) ? [{ room, view: room.view }] : [];
  });
  /** @param {Pick<WalkTheDogOptions, "number" | "day" | "level" | "challenge">} it */
  const isWanted = ({ number, day, level, challenge }) =>
    wanted.number
      ? number === wanted.number
      : wanted.day
        ? day === wanted.day && level === wanted.level
        : Boolean(challenge) && challenge === wanted.challenge;
  const current = parks.find(({ view }) => view.phase !== "over" && isWanted(view));
  if (current) return { room: current.room, ready: true };
  const free = parks.filter(({ view }) => view.members.length === 1 || view.phase === "over");
  const found =
    free.find(({ view }) => view.unfinished?.some(({ options }) => isWanted(options))) ??
    free.find(({ view }) => view.members.length === 1 || (view.number && view.next === wanted.number));
  return found && { room: found.room, ready: false };
}
