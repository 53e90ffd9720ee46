// A refusal in the reader's language, from its reason or else from its code.

import { h, reveal } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { hasText, language, t } from "../ui/texts.js";
import { Refusal } from "./connection.js";

/** Reasons that use the text of another reason or code. */
const REASON_ALIASES = {
  astray: "stale",
  "challenge-row-length": "challenge-rows",
  "code-character": "unknown-code",
  "code-length": "unknown-code",
  "engine-failed": "unavailable",
  "just-withdrawn": "slow-down",
  "name-control": "name-empty",
  "no-claim": "stale",
  "no-code": "unknown-code",
  "no-offer": "stale",
  "no-puzzle": "stale",
  "no-such-invitation": "no-such-room",
  "no-such-member": "stale",
  "no-such-player": "no-such-room",
  "no-such-table": "stale",
  "no-tournament": "stale",
  "not-in-park": "stale",
  "not-over": "under-way",
  "not-playing": "stale",
  "nothing-to-take-back": "nothing-to-undo",
  "other-game": "stale",
  "too-many-cats": "too-many-figures",
  "too-many-trees": "too-many-figures",
  "too-many-watchers": "room-full",
  unreadable: "unavailable",
};

// These are the line breaks of Python's `splitlines`, by which the server counts lines.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are line breaks
export const LINE_BREAK = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/;
const MOST_QUOTED = 80;

/** @param {unknown} error */
export function errorText(error) {
  if (!(error instanceof Refusal)) return t("error.unavailable");
  const reason = Reflect.get(REASON_ALIASES, error.reason ?? "") ?? error.reason;
  const seconds = Math.ceil(error.retryAfter || 1);
  const wait = new Intl.RelativeTimeFormat(language);
  const when = seconds < 60 ? wait.format(seconds, "second") : wait.format(Math.ceil(seconds / 60), "minute");
  return t([`error.${reason}`, `error.${error.code}`].find(hasText) ?? "error.unavailable", { when });
}

/**
 * Whether an act was refused only because the table had changed, which is nobody's mistake.
 * @param {unknown} error
 */
export const isStale = (error) =>
  error instanceof Refusal && (error.code === "stale" || Reflect.get(REASON_ALIASES, error.reason ?? "") === "stale");

/**
 * A refusal of a typed or pasted text. Only the server's own sentence names the row, so it is shown too.
 * @param {unknown} error
 */
export function drawTextError(error) {
  return drawError(errorText(error), error instanceof Refusal ? [error.message] : [], "en");
}

/**
 * A refusal of a record. The server's own sentence says the most, but only to a reader of English.
 * @param {unknown} error
 * @param {string} text The record as it was sent.
 * @param {{number: number, line: number}} [place] Where it stands in a text of several, whose lines are then named.
 */
export function drawRecordError(error, text, place) {
  const title = place && t("import.wrong", place);
  if (!(error instanceof Refusal) || error.code !== "bad-record")
    return title ? drawError(title, [errorText(error)]) : drawError(errorText(error));
  const above = (place?.line ?? 1) - 1;
  const message = error.message.replace(
    /(^Line|on line) (\d+)/g,
    (_, words, line) => `${words} ${above + Number(line)}`,
  );
  return drawError(title ?? t("error.bad-record"), language === "en" ? [message] : recordDetails(error, text, above));
}

/**
 * @param {Refusal} refusal
 * @param {string} text
 * @param {number} above How many lines come before the text.
 */
function recordDetails({ message, reason }, text, above) {
  if (reason === "not-a-record" || reason === "record-cut") return [t(`import.${reason}`)];
  // A refusal has no field for the line and the move, but its message begins with them.
  const [, ownLine, move] = /^Line (\d+)(?:, (?:move|step) (\d+))?/.exec(message) ?? [];
  if (!ownLine) return [];
  const line = above + Number(ownLine);
  // The field has no line numbers, so the line is quoted too.
  const quoted = (text.split(LINE_BREAK)[Number(ownLine) - 1] ?? "").trim().slice(0, MOST_QUOTED);
  if (!move) return [`${t("import.line", { line })} ${quoted}`];
  // REASON_ALIASES is not used here, as its texts are about a game in progress.
  const why = [`error.${reason}`].find(hasText) ?? "error.illegal-move";
  return [`${t("import.move", { line, move })} ${quoted}`, t(why)];
}

/**
 * @param {string} words
 * @param {string[]} details
 * @param {string} [lang] Their language, if it is not the page's.
 */
function drawError(words, details = [], lang = undefined) {
  const small = details.map((detail) => h("small", { lang }, detail));
  return h("p.verdict.wrong", { role: "alert", ref: reveal }, picture("oops"), h("span", words, small));
}

/** A browser knows when it has no network at all. Any other fault lies between here and the server. */
export const outageWords = () => t(navigator.onLine ? "connection.lost" : "connection.no-network");
