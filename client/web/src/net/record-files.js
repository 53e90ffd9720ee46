// Many games as one text: each record's text, the oldest first, with a blank line between two.

import { Refusal } from "./connection.js";
import { LINE_BREAK } from "./errors.js";
import { listRooms } from "./room-list.js";

/** @import {Channel} from "./channel.js" */
/** @import {NumberedRecord} from "../types.js" */
/** @typedef {{text: string, line: number}} Part One record of a text, and the number of its first line there. */

const RECORDS_A_PAGE = 50;
const MINUTE_MS = 60_000;

/** @type {(line: string) => string} A line without a mail's quoting, and without what editors and keyboards add. */
const plain = (line) =>
  line
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/^[>\s]+/, "")
    .replace(/\s+/g, " ")
    .trim();

/** @type {(line: string) => string | undefined} */
const headingOf = (line) => /^([a-z]+) ?:/i.exec(plain(line))?.[1].toLowerCase();

/**
 * Split a text into its records. The server parses each part, and skips a mail's greeting and signature.
 * @param {string} text
 * @returns {Part[]} At least one.
 */
export function splitRecords(text) {
  const lines = text.split(LINE_BREAK);
  const starts = [0];
  let [begun, ended, brackets] = [false, 0, 0];
  /** Whether a record's headings have come outside any record. Then its "Game:" line is missing or mistyped. */
  let stray = false;
  lines.forEach((line, at) => {
    const heading = headingOf(line);
    // Inside a remark, a line may begin with any word.
    if (heading === "game" && (ended || brackets <= 0)) {
      if (begun) starts.push(at);
      [begun, ended, brackets, stray] = [true, 0, 0, false];
    } else if (heading === "starfish" || heading === "challenge") stray = !begun || ended > 0;
    else if (heading === "result" && (stray || (begun && !ended))) {
      if (ended) starts.push(ended);
      [begun, ended, stray] = [true, at + 1, false];
    } else if (!heading || brackets > 0) brackets += line.split(/[{(]/).length - line.split(/[})]/).length;
  });
  return starts.map((start, nth) => ({ text: lines.slice(start, starts[nth + 1]).join("\n"), line: start + 1 }));
}

/**
 * A key that is equal for two texts of the same record, however they were mailed or saved.
 * @param {string} text
 */
export function recordKey(text) {
  const lines = text.split(LINE_BREAK).map(plain).filter(Boolean);
  const headings = lines.map(headingOf);
  return lines.slice(Math.max(0, headings.indexOf("game")), headings.indexOf("result") + 1 || undefined).join("\n");
}

/**
 * A room's records with their texts, the oldest first.
 * @param {Channel} channel
 * @param {string} room
 * @param {boolean} mine Whether to leave out the games of others.
 */
export async function recordsIn(channel, room, mine) {
  /** @type {NumberedRecord[]} */
  const records = [];
  /** @type {number | null} */
  let before = null;
  do {
    /** @type {import("../types.js").Records} */
    const page = await channel.request("list-records", { room, before, limit: RECORDS_A_PAGE, texts: true, mine });
    records.push(...page.records);
    before = page.before;
  } while (before !== null);
  return records.reverse();
}

/**
 * My games in all my rooms and clubs. A game that several rooms hold is listed once for each.
 * @param {Channel} channel
 */
export async function myRecords(channel) {
  const found = [];
  for (const { room } of await listRooms(channel, {})) {
    try {
      found.push(await recordsIn(channel, room, true));
    } catch (error) {
      // The room has gone since it was listed, or my place there was given away.
      if (!(error instanceof Refusal && error.reason === "not-a-member")) throw error;
    }
  }
  return found.flat();
}

/**
 * Join records into one text, each game once: a club, its table and a room that imported it can all hold the same game.
 * Games with the same text are told apart by their exact times. An imported copy has only the minute.
 * @param {NumberedRecord[]} records
 */
export function joinRecords(records) {
  const timeOf = (/** @type {NumberedRecord} */ { record }) => record.finished ?? 0;
  const exact = new Set(records.filter((each) => timeOf(each) % MINUTE_MS).map(({ text }) => text));
  const originals = records.filter((each) => timeOf(each) % MINUTE_MS || !exact.has(each.text));
  const once = new Map(originals.map((each) => [`${timeOf(each)} ${each.text}`, each]));
  return [...once.values()]
    .sort((a, b) => timeOf(a) - timeOf(b))
    .map(({ text }) => text)
    .join("\n");
}
