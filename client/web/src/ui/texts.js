// The page's words, in the reader's language. Only that language is fetched.

import { fetchPatiently } from "../net/parts.js";
import { isolated } from "./direction.js";

/** @typedef {keyof Texts} TextKey */

export let language = "en";
/** @type {Record<string, string>} */
let texts = {};
/** @type {Set<string>} */
const addedFolders = new Set();

/** @param {string} folder The folder of a part of the page that is loaded only when needed. */
export function addTexts(folder) {
  addedFolders.add(folder);
  return loadLanguage(language);
}

/** @param {string} code */
export async function loadLanguage(code) {
  const names = ["", ...[...addedFolders].map((folder) => `${folder}/`)].map((path) => `${path}texts/${code}.json`);
  const files = await Promise.all(names.map(async (name) => (await fetchPatiently(name)).json()));
  setLanguage(code, Object.assign({}, ...files));
}

/**
 * @param {string} code
 * @param {Record<string, string>} itsTexts
 */
export function setLanguage(code, itsTexts) {
  texts = itsTexts;
  language = code;
  document.documentElement.lang = code;
}

/**
 * A text, with its `{placeholders}` filled in.
 * @param {TextKey} key
 * @param {Record<string, string | number>} placeholders
 */
export function t(key, placeholders = {}) {
  return (texts[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => isolated(String(placeholders[name])));
}

/**
 * Check a key that is made from a server's code: a newer server may send one that this page does not know.
 * @param {string} key
 * @returns {key is TextKey}
 */
export function hasText(key) {
  return key in texts;
}

/** @param {string[]} words */
export function formatList(words) {
  return new Intl.ListFormat(language).format(words.map(isolated));
}

/** @type {(...facts: unknown[]) => string} Short facts in one line. Those that are false or empty are left out. */
export const formatFacts = (...facts) => facts.filter(Boolean).map(String).map(isolated).join(" · ");

/** @param {import("../types.js").Score} score Only its draws and solved challenges are put into words. */
export const sharedScoreWords = ({ draws, solved }) => [
  draws > 0 && t("people.draws", { count: draws }),
  solved.length > 0 && t("people.solved", { count: solved.length }),
];

/** @param {number} milliseconds Since 1970. */
export function formatDate(milliseconds) {
  return new Date(milliseconds).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

export const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/**
 * A duration in the largest unit that divides it evenly: "5 days", "90 minutes".
 * @param {number} seconds
 */
export function formatDuration(seconds) {
  const [unit, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}

/** @param {number} milliseconds How long ago. Less than a minute is "now". */
export function formatAgo(milliseconds) {
  const seconds = Math.max(0, milliseconds / 1000);
  const units = /** @type {const} */ (["day", "hour", "minute"]);
  const unit = units.find((each) => seconds >= SECONDS_IN[each]);
  // Say "1 day ago" and not "yesterday": 30 hours ago may have been the day before.
  const format = new Intl.RelativeTimeFormat(language, { numeric: unit ? "always" : "auto" });
  return unit ? format.format(-Math.floor(seconds / SECONDS_IN[unit]), unit) : format.format(0, "second");
}

/** @param {import("../types.js").Member | undefined} member */
export function nameOf(member) {
  if (!member) return t("people.nobody");
  return member.level ? robotName(member.level) : shownName(member.shown ?? member.name);
}

/**
 * The server calls someone who was forgotten `?`. A record names a house bot in English, and does not give its level.
 * @param {string} name
 */
export function shownName(name) {
  const level = /^House bot \((\w+)\)$/.exec(name)?.[1];
  if (level && hasText(`bot.${level}`)) return robotName(level);
  return isolated(name.replace(/^\?(?=( \d+)?$)/, t("people.forgotten")));
}

/** @param {string} level */
export const robotName = (level) => t(/** @type {TextKey} */ (`robot.${level}`));
