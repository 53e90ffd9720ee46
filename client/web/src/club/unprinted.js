// The cards that a club's host has yet to print. The server shows a key only once, so this device keeps them.
// A request is stored before it is sent. If its answer is lost, the same id gets the same keys, and adds nobody twice.

import { Channel } from "../net/channel.js";
import { Refusal } from "../net/connection.js";
import { ownKey, randomId } from "../net/person.js";
import { device } from "../ui/storage.js";

/** @import {Card} from "./types.js" */
/** @import {Club} from "./words.js" */
/** @typedef {{names: string[], player?: string}} Order New members' cards or, with `player`, a new one for that member. */
/** @typedef {{cards: Card[], order?: Order & {id: string}}} Unprinted `order` has not been answered. */

/** @type {Set<string>} The ids of the orders that this tab is waiting for. */
const underWay = new Set();

const keyOf = (/** @type {Club} */ club) => ownKey(`cards in ${club.room}`);

/** @type {(club: Club) => Unprinted} */
export const unprinted = (club) => device.get(keyOf(club), { cards: [] });

/** @type {(club: Club, change: Partial<Unprinted>) => void} */
function store(club, change) {
  const next = { ...unprinted(club), ...change };
  if (next.cards.length || next.order) device.set(keyOf(club), next);
  else device.remove(keyOf(club));
}

/** @type {(club: Club) => Card[]} A member who was removed needs no card. */
export const cardsToPrint = (club) => unprinted(club).cards.filter(({ player }) => club.member(player));

export const isUnderWay = (/** @type {Club} */ club) => underWay.has(unprinted(club).order?.id ?? "");

export const dropOrder = (/** @type {Club} */ club) => store(club, { order: undefined });

/** @type {(club: Club, printed: Card[]) => void} Cards that have come since, as in another tab, stay. */
export function forgetCards(club, printed) {
  store(club, { cards: cardsToPrint(club).filter(({ code }) => !printed.some((card) => card.code === code)) });
}

/**
 * There is one order at a time, so an old answer never overwrites a newer key. An unanswered one is not replaced.
 * @param {Club} club
 * @param {Order} order
 */
export async function orderCards(club, order) {
  if (unprinted(club).order) return;
  store(club, { order: { ...order, id: randomId() } });
  await sendOrder(club);
}

/** @param {Club} club */
export async function sendOrder(club) {
  const [{ order }, { room }] = [unprinted(club), club];
  if (!order || underWay.has(order.id)) return;
  const { id, names, player } = order;
  const isCurrent = () => unprinted(club).order?.id === id;
  // The order has its own channel, which stays open when the host leaves the club's screen.
  const channel = new Channel(club.primary.connection);
  underWay.add(id);
  try {
    const made = player
      ? [{ player, name: names[0], code: (await channel.request("member-key", { room, player }, id)).code }]
      : (await channel.request("add-members", { room, names: [names[0], ...names.slice(1)] }, id)).members;
    const others = unprinted(club).cards.filter((card) => !made.some((each) => each.player === card.player));
    if (isCurrent()) store(club, { cards: [...others, ...made], order: undefined });
  } catch (error) {
    // After any other failure the cards may have been made, so the order stays, to be sent again.
    const refused = error instanceof Refusal && !["slow-down", "unavailable"].includes(error.code);
    if (refused && isCurrent()) dropOrder(club);
    throw error;
  } finally {
    underWay.delete(id);
    channel.close();
  }
}
