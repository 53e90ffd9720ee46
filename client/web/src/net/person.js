// The people who play on this device. The server knows each by a random token. The device knows each by an id, which
// prefixes their storage keys. A tab plays as one of them: `me`.

import { ANIMALS, animalOf } from "../ui/animals.js";
import { areAlike } from "../ui/names.js";
import { device, tab } from "../ui/storage.js";
import { askForCookie, isStorageEmpty } from "./addresses.js";
import { upgradeStorage } from "./old-storage.js";

/** @typedef {string & {isPerson: true}} Who A person's id. */
/**
 * @typedef {object} Person
 * @property {Who} who
 * @property {string} token
 * @property {string} name
 * @property {string} player
 * @property {string} animal The one that they chose, if any.
 * @property {string} came "by key", if their key brought them here, and so can do it again.
 */

export const NAME_LENGTH = 24;
// The cookie has room for no more people than this.
export const MOST_PEOPLE = 8;
// The cookie stores each person as their id, followed by these fields.
const FIELDS = /** @type {const} */ (["token", "name", "player", "animal", "came"]);

/** The person whom this tab plays as. Only a reload changes it, so no work in progress passes to someone else. */
export let me = newId();
/** @type {Person[]} The people as this tab last saw them, in case the storage is emptied while it is open. */
let known = [];
/** @type {Promise<unknown>} */
let savingCookie = Promise.resolve();
/** @type {Set<() => void>} Called when a name or an animal has been chosen. */
export const nameListeners = new Set();

/** `crypto.randomUUID` will not do, as it is missing on a page served over plain HTTP. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(18));
  return btoa(String.fromCharCode(...bytes))
    .replace(/\+/g, "-")
    .replace(/\//g, "_");
}

export function newId() {
  return /** @type {Who} */ (`+${randomId().slice(0, 6)}`);
}

export const ownKey = (/** @type {string} */ name, who = me) => `${who} ${name}`;

const ids = () => device.get("people", /** @type {Who[]} */ ([]));

/** @type {(who: Who, what: string) => string} */
export function recall(who, what) {
  if (known.length && isStorageEmpty()) restore(known.map(asRow));
  return device.get(ownKey(what, who), "");
}

/** @type {(who: Who, what: string, value: string) => void} */
export function remember(who, what, value) {
  if (recall(who, what) === value) return;
  if (!ids().includes(who)) device.set("people", [...ids(), who]);
  device.set(ownKey(what, who), value);
  saveCookie();
}

/** Everyone on this device who has a name, in the order in which they came. */
export function people() {
  const fieldsOf = (/** @type {Who} */ who) => FIELDS.map((what) => [what, device.get(ownKey(what, who), "")]);
  const all = ids().map((who) => /** @type {Person} */ ({ who, ...Object.fromEntries(fieldsOf(who)) }));
  return all.filter(({ token, name }) => token && name);
}

export const otherPeople = () => people().filter(({ who }) => who !== me);

/** @param {string} name If several have this name and I am one of them, I am returned. */
export function personNamed(name) {
  const named = people().filter((person) => areAlike(person.name, name));
  return named.find(({ who }) => who === me) ?? named[0];
}

/** Whom a tab plays as while nobody has said who they are. */
export const nobody = () => ids().find((who) => recall(who, "player") && !chosenName(who)) ?? newId();

/** @param {Person} person */
const asRow = (person) => [person.who, ...FIELDS.map((what) => person[what])];

/** @param {string[][]} rows A new tab plays as the person in the first row. */
function restore(rows) {
  for (const [who, ...values] of rows) {
    for (const [nth, what] of FIELDS.entries()) device.set(`${who} ${what}`, values[nth] ?? "");
  }
  device.set("me", rows[0][0]);
  device.set(
    "people",
    rows.map(([who]) => who),
  );
}

/**
 * Load the people from storage or from the cookie. Call this before anything else in this file.
 * @param {string | null} cookie The cookie's value, which is fetched only if the browser has stored nobody.
 */
export function loadPeople(cookie) {
  try {
    if (cookie && isStorageEmpty()) restore(JSON.parse(decodeURIComponent(cookie)));
  } catch {
    // The cookie is empty or unreadable.
  }
  upgradeStorage();
  const latest = device.get("me", me);
  device.set("me", latest);
  me = tab.get("me", latest);
  // This tab's person was signed out while it slept. It must not go on in their room as someone else.
  if (me !== latest && !ids().includes(me)) me = nobody();
  tab.set("me", me);
  saveCookie();
}

/** Bring the cookie up to date, and renew it once a day. Nothing waits for this. */
function saveCookie() {
  const latest = device.get("me", me);
  known = people().sort((a, b) => Number(b.who === latest) - Number(a.who === latest));
  savingCookie = savingCookie.then(async () => {
    // If not all fit, those whose key can bring them back are left out.
    const fitting = [...known].sort((a, b) => a.came.length - b.came.length).slice(0, MOST_PEOPLE);
    const shortened = (/** @type {Person} */ person) => ({
      ...person,
      name: [...person.name].slice(0, NAME_LENGTH).join(""),
      animal: ANIMALS.includes(person.animal) ? person.animal : "",
    });
    const rows = known.filter((person) => fitting.includes(person)).map((person) => asRow(shortened(person)));
    const value = encodeURIComponent(JSON.stringify(rows));
    const saved = `${new Date().toDateString()} ${value}`;
    if (saved === device.get("cookie", rows.length ? "" : saved)) return;
    const answer = await askForCookie({ "Shorewalk-People": value }).catch(() => null);
    if (answer) device.set("cookie", saved);
  });
}

/**
 * Start the page again as another person.
 * @param {Who} who
 * @param {string} hash
 */
export function switchTo(who, hash = "") {
  for (const storage of [device, tab]) storage.set("me", who);
  history.replaceState(history.state, "", location.pathname + hash);
  location.reload();
}

/**
 * Delete all that is stored about a person, including their token and their unanswered acts.
 * @param {Who} who
 */
export function dropPerson(who) {
  const rest = ids().filter((each) => each !== who);
  // In old storage, one person's id can begin with another's.
  const isTheirs = (/** @type {string} */ name) =>
    name.startsWith(`${who} `) && !rest.some((other) => other.startsWith(`${who} `) && name.startsWith(`${other} `));
  for (const storage of [device, tab]) for (const name of storage.names().filter(isTheirs)) storage.remove(name);
  device.set("people", rest);
  saveCookie();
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
 * A person's animal, which is also their name until they type one.
 * @param {Who} who
 */
export function animalFor(who) {
  const animal = recall(who, "animal") || ANIMALS.find((each) => each === chosenName(who));
  return animalOf({ player: recall(who, "player") || who, animal });
}

/** A person's chosen name, or "" if they have none yet. */
export const chosenName = (who = me) => recall(who, "name");

/** @param {string} typed A name with no visible character becomes "". */
export const cleanName = (typed) =>
  /[\p{L}\p{N}\p{P}\p{S}]/u.test(typed) ? typed.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim() : "";

/**
 * @param {Who} who
 * @param {string} typed If this is empty, the person's animal becomes their name.
 */
export function chooseName(who, typed) {
  const name = cleanName(typed);
  if (name !== chosenName(who)) remember(who, "typed", name);
  remember(who, "name", name || animalFor(who));
  for (const listener of nameListeners) listener();
}

/**
 * @param {Who} who
 * @param {string} animal
 */
export function chooseAnimal(who, animal) {
  for (const what of ["animal", "unsent animal"]) remember(who, what, animal);
  if (ANIMALS.includes(chosenName(who))) chooseName(who, animal);
  else for (const listener of nameListeners) listener();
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
