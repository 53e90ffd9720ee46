// Who plays on this device. The server knows each person by a random token. A tab plays as one of them, the "owner", and
// where two share a room, also as the owner's "guest". All that is stored about a person has a key that begins with their slot.

import { device, tab } from "../ui/storage.js";
import { askForCookie, isStorageEmpty } from "./addresses.js";

/** @typedef {"owner" | "guest" | `+${string}`} Who One of this tab's two people, or the slot of one who is being added. */
/** @typedef {[slot: string, token: string, name: string, player: string]} Entry */

export const NAME_LENGTH = 24;
// As many as the cookie can hold.
export const MOST_PEOPLE = 8;
// The default names, for children who cannot write yet.
const ANIMALS = [..."🐢🐬🐳🐧🐙🦊🐼🐸🦉🐝🐰🦁"];

/** The slot of this tab's owner. It changes only with a reload, so nothing that is under way passes to someone else. */
let me = "owner";
/** @type {Entry[]} The people as this tab last saw them, in case the storage is emptied while it is open. */
let known = [];
/** @type {Promise<unknown>} */
let savingCookie = Promise.resolve();
/** @type {Set<() => void>} Called when a name has been chosen. */
export const nameListeners = new Set();

/** Not `crypto.randomUUID`, which is missing on a page served over plain HTTP. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(18));
  return btoa(String.fromCharCode(...bytes))
    .replace(/\+/g, "-")
    .replace(/\//g, "_");
}

/** @returns {Who} */
export const newSlot = () => `+${randomId().slice(0, 6)}`;

/** The first owner's keys have no prefix, as in the first release. */
export const ownKey = (/** @type {string} */ name) => (me === "owner" ? name : `${me} ${name}`);

/** @param {Who} who */
export const slotOf = (who) => (who === "owner" ? me : who === "guest" ? ownKey("guest") : who);

const slots = () => device.get("people", ["owner", "guest"]);

/** @type {(who: Who, what: string) => string} */
export function recall(who, what) {
  if (known.length && isStorageEmpty()) restore(known);
  return device.get(`${slotOf(who)} ${what}`, "");
}

/** @type {(who: Who, what: string, value: string) => void} */
export function remember(who, what, value) {
  if (recall(who, what) === value) return;
  if (!slots().includes(slotOf(who))) device.set("people", [...slots(), slotOf(who)]);
  device.set(`${slotOf(who)} ${what}`, value);
  saveCookie();
}

/** Everyone on this device who has a name, beginning with the one whom a new tab would play as. */
export function people() {
  const entryOf = (/** @type {string} */ slot) =>
    /** @type {Entry} */ ([slot, ...["token", "name", "player"].map((what) => device.get(`${slot} ${what}`, ""))]);
  return [...new Set([device.get("me", "owner"), ...slots()])].map(entryOf).filter(([, token, name]) => token && name);
}

/** @param {Entry[]} entries */
function restore(entries) {
  for (const [slot, token, name, player] of entries) {
    for (const [what, value] of Object.entries({ token, name, player })) device.set(`${slot} ${what}`, value);
  }
  device.set("me", entries[0][0]);
  device.set(
    "people",
    entries.map(([slot]) => slot),
  );
}

/**
 * Call this first.
 * @param {string | null} cookie What it holds. It is asked for only if the browser has stored nobody.
 */
export function loadPeople(cookie) {
  try {
    if (cookie && isStorageEmpty()) restore(JSON.parse(decodeURIComponent(cookie)));
  } catch {
    // There is nobody in it.
  }
  const latest = device.get("me", "owner");
  me = tab.get("me", latest);
  // This tab's person was signed out while it slept. It must not go on in their room as someone else.
  if (me !== latest && !slots().includes(me)) me = newSlot();
  tab.set("me", me);
  saveCookie();
}

/** Bring the cookie up to date, and renew it once a day. Nothing waits for this. */
function saveCookie() {
  known = people();
  savingCookie = savingCookie.then(async () => {
    const short = (/** @type {string} */ name) => [...name].slice(0, NAME_LENGTH).join("");
    const entries = known
      .slice(0, MOST_PEOPLE)
      .map(([slot, token, name, player]) => [slot, token, short(name), player]);
    const value = encodeURIComponent(JSON.stringify(entries));
    const saved = `${new Date().toDateString()} ${value}`;
    if (saved === device.get("cookie", entries.length || device.get("me", "") ? "" : saved)) return;
    const answer = await askForCookie({ "Shorewalk-People": value }).catch(() => null);
    if (answer) device.set("cookie", saved);
  });
}

/**
 * Start the page again as another person.
 * @param {string} slot
 * @param {string} hash
 */
export function switchTo(slot, hash = "") {
  for (const storage of [device, tab]) storage.set("me", slot);
  history.replaceState(history.state, "", location.pathname + hash);
  location.reload();
}

/**
 * The token is no longer this person. Drop it and their unanswered acts, and start again on a screen that says so.
 * @param {Who} who
 */
export function dropPerson(who) {
  const slot = slotOf(who);
  tab.set("signed out", known.find(([each]) => each === slot)?.[2] ?? "?");
  for (const what of ["token", "name", "player", "typed", "push", "subscribed"]) device.remove(`${slot} ${what}`);
  device.set(
    "people",
    slots().filter((each) => each !== slot),
  );
  if (who === "owner") tab.remove(ownKey("acts in "));
  known = people();
  switchTo(who === "owner" ? newSlot() : me);
}

/**
 * The token is stored before its first use, so two tabs opened together are one player.
 * @param {Who} who
 */
export function tokenOf(who) {
  if (!recall(who, "token")) remember(who, "token", randomId());
  return recall(who, "token");
}

/**
 * The default name. An owner and their guest never get the same one.
 * @param {Who} who
 */
export const animalOf = (who) => ANIMALS[(tokenOf("owner").charCodeAt(0) + Number(who === "guest")) % ANIMALS.length];

/**
 * The name that was chosen, or none yet.
 * @param {Who} who
 */
export const chosenName = (who) => recall(who, "name");

/**
 * @param {Who} who
 * @param {string} typed If it has no visible character, the name is the animal.
 */
export function chooseName(who, typed) {
  const name = typed.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim();
  const visible = /[\p{L}\p{N}\p{P}\p{S}]/u.test(name);
  if (name !== chosenName(who)) remember(who, "typed", visible ? name : "");
  remember(who, "name", visible ? name : animalOf(who));
  for (const listener of nameListeners) listener();
}

/**
 * The name that the server has yet to get by `rename`, if any. An animal is never sent: it would keep the server from
 * giving back the chosen name along with a seat.
 * @param {Who} who
 * @param {boolean} renamed Whether the server has a chosen name.
 */
export const unsentName = (who, renamed) =>
  recall(who, "typed") || (renamed || ANIMALS.includes(chosenName(who)) ? "" : chosenName(who));

/** What the list of devices calls this one, such as "Safari, iPad". */
export function deviceLabel() {
  // An iPad says that it is a Mac. Each browser also names those that it descends from, so the order matters.
  const agent = navigator.userAgent.replace("Macintosh", navigator.maxTouchPoints > 1 ? "iPad" : "Mac");
  const named = agent.replace("Edg", "Edge").replace("CriOS", "Chrome").replace("FxiOS", "Firefox");
  const kinds = ["Edge Firefox Samsung Chrome Safari", "iPad iPhone Android Windows CrOS Mac Linux"];
  const words = kinds.map((kind) => kind.split(" ").find((word) => named.includes(word)));
  return words.filter(Boolean).join(", ") || undefined;
}
