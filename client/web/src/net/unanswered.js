// Where acts wait for their answer. A move waits on the device, so that it outlasts its tab while the server is away.
// Any other act waits only in its tab: nobody expects a room to be deleted by a tap of last week.

import { attempt, redraw } from "../ui/dom.js";
import { notifyError } from "../ui/notices.js";
import { device, tab } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { rebase } from "./acts.js";
import { ask, Channel } from "./channel.js";
import { connectionOf, Refusal } from "./connection.js";
import { chosenName, me, ownKey, people } from "./person.js";
import { listRooms } from "./room-list.js";

/** @import {Act} from "./acts.js" */
/** @import {Who} from "./person.js" */

// Where storage is blocked, the device and the tab share one fallback, so these differ.
const [MOVES, OTHERS] = ["unanswered moves in ", "unanswered in "];

/** @type {Set<{room: string}>} The tables that are open in this tab. They send their own acts. */
export const openTables = new Set();
/** @type {Set<string>} */
const sending = new Set();

/** @type {(room: string, who?: Who) => Act[]} */
export const keptMoves = (room, who = me) => device.get(ownKey(MOVES + room, who), []);

/** @type {(room: string) => Act[]} */
export const unansweredIn = (room) => [...keptMoves(room), ...tab.get(ownKey(OTHERS + room), [])];

/**
 * Tabs share the moves, so each changes only those that it knows, in what is stored just now.
 * @param {string} room
 * @param {(stored: Act[]) => Act[]} change
 */
export function changeUnanswered(room, change) {
  const acts = change(unansweredIn(room));
  store(
    device,
    ownKey(MOVES + room),
    acts.filter(({ foreseen }) => foreseen),
  );
  store(
    tab,
    ownKey(OTHERS + room),
    acts.filter(({ foreseen }) => !foreseen),
  );
}

/** @type {(storage: typeof device, name: string, acts: Act[]) => void} */
const store = (storage, name, acts) => (acts.length ? storage.set(name, acts) : storage.remove(name));

/** Send the moves that anyone on this device has left behind in a room that is not open. */
export function sendKeptMoves() {
  if (!connectionOf().online) return;
  for (const { who } of people()) {
    const start = ownKey(MOVES, who);
    for (const name of device.names().filter((each) => each.startsWith(start) && !sending.has(each))) {
      sending.add(name);
      attempt(() => sendMovesIn(name.slice(start.length), who).finally(() => sending.delete(name)));
    }
  }
}

/**
 * @param {string} room
 * @param {Who} who
 */
async function sendMovesIn(room, who) {
  const keep = (/** @type {Act[]} */ moves) => store(device, ownKey(MOVES + room, who), moves);
  const isOpen = () => [...openTables].some((table) => table.room === room);
  let newest = 0;
  while (!isOpen()) {
    const [move, ...later] = keptMoves(room, who);
    if (!move) break;
    move.since ??= Math.max(newest, move.version ?? 0);
    keep([move, ...later]);
    move.done = await send(room, move);
    newest = Math.max(newest, move.done ?? 0);
    // An undo of a refused move would take back an older step.
    const rest = keptMoves(room, who).filter(({ id, undoes }) => id !== move.id && (move.done || undoes !== move.id));
    for (const each of rest) if (each.since === undefined) rebase(each, move);
    keep(rest);
    redraw();
  }
  if (!newest || who === me) return;
  // Nothing else brings up to date what this person would see if the server went away again.
  const channel = new Channel(connectionOf(who));
  await listRooms(channel, { room, views: true }).finally(() => channel.close());
}

/**
 * @param {string} room
 * @param {Act} move
 * @returns The version that it made, if it was played.
 */
async function send(room, { id, who, action, version, since }) {
  // The second of "Two on this device" may have been signed out since.
  if (!people().some((person) => person.who === who)) return undefined;
  try {
    return (await ask(connectionOf(who), "act", { room, action, version, since }, id)).version;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // This refusal leaves open whether it was played.
    if (error.reason !== "receipt-gone") notifyError(t("connection.dropped", { name: chosenName(who) }));
    return undefined;
  }
}
