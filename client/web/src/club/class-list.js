// Reads a class's names from whatever a teacher pastes: cells of a spreadsheet, a mail's recipients, or typed lines.
// Much of this is a guess, so no line is dropped: one that seems not to be a pupil is marked, and the teacher decides.

import { areAlike } from "../ui/names.js";
import { isHeading, isTitle, namedColumns } from "./list-headings.js";

/**
 * @typedef {object} ClassList
 * @property {{cells: string[], heading: boolean}[]} rows
 * @property {{column: number, label: string}[]} columns The columns that could hold a name, labelled by heading or first cell.
 * @property {number[]} chosen The columns that seem to hold the name, in the order in which a name is said.
 */

export const LONGEST_LIST = 100_000;
// One `add-members` request takes no more names than this.
export const MOST_ROWS = 500;

const ADDRESS = /[<([]?(?:mailto:)?[^\s<>()[\],;"@]{1,64}@[^\s<>()[\],;"]+[>)\]]?/g;
const BRACKETED = /<[^<>@\s]+@[^<>\s]+>/;
// The label of a mail's field, such as "To:".
const MAIL_FIELD = /^ *\p{L}+ ?: +/gmu;
// Bullets (Word's are private characters), and numbers such as "1.", "(2)", "3 -" or "a)".
const MARKERS = /^(?:[*+•◦▪▫■□●○‣⁃·・☐✓\p{Pd}\p{Co}] *|[(#]?\p{Nd}{1,3}(?:[.):、．]+| |$) *|[a-z]\) +)+/u;
// A date or a telephone number.
const LONG_NUMBER = /\(?\+?\d[\d ./-]{4,}\d\)?/g;
const WITHOUT_SPACES = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー]+$/u;

/** @type {<T>(all: T[], test: (each: T) => unknown) => boolean} */
const most = (all, test) => all.filter(test).length * 2 > all.length;

/** @param {string} pasted */
const tidy = (pasted) =>
  pasted
    .normalize("NFC")
    .replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, "\n")
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|[^\P{Cc}\t\n]/gu, "")
    .replace(/\p{Zs}+/gu, " ")
    .replace(/[“”„«»]/g, '"')
    .replace(/[，،]/g, ", ")
    .replace(/；/g, ";")
    // Drop the ">" before each line of a quoted mail.
    .replace(/^(?:> ?)+/gm, "");

/**
 * Rows of cells. A cell in quotes may hold the separator, line breaks and doubled quotes, as spreadsheets write them.
 * @param {string} text
 * @param {string} separator
 */
function split(text, separator) {
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${separator}\\n]*))([${separator}\\n]|$)`, "gy");
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(cell)) {
    rows[rows.length - 1].push((quoted?.replaceAll('""', '"') ?? bare).replace(/\s+/g, " ").trim());
    if (!end) break;
    if (end === "\n") rows.push([]);
  }
  return rows.filter((cells) => cells.some(Boolean));
}

/**
 * One row for each of a mail's recipients. "Lee, Ann <ann@…>" is one, since only an address ends a recipient.
 * @param {string} text
 */
function recipients(text) {
  // A mail program wraps a long line anywhere, also within a name.
  const wrapped = /@[^\s,;]+ ?[,;] *[^\s,;]/.test(text);
  const lines = text.replace(MAIL_FIELD, "");
  const parted = (wrapped ? lines.replace(/([^:])\n/g, "$1 ") : lines).replace(/(@[^\s,;]+) ?[,;]|;|(>) /g, "$1$2\n");
  return split(parted, "\t");
}

/** @type {(cell: string) => string} What is left of a cell without its numbering, addresses and quotes. */
const bare = (cell) =>
  cell
    .replace(ADDRESS, "")
    .replace(LONG_NUMBER, "")
    .trim()
    .replace(MARKERS, "")
    .replace(/^[\s,;]+|[\s,;:\p{Pd}]+$/gu, "")
    .replace(/^["']+([^"]*?)["']+$/, "$1")
    .replace(/ +/g, " ")
    .trim();

/** @type {(cell: string) => boolean} False for cells such as "4b", "m" or an address. */
const looksLikeName = (cell) => /^(?!\p{Nd})(?:.*\p{L}\p{M}*\p{L}|\p{Lo}|\p{Extended_Pictographic})/u.test(bare(cell));

/** @type {(cell: string) => boolean} False for a remark such as "needs glasses". */
const isCapitalised = (cell) => /[\p{Lu}\p{Lo}]/u.test(cell) && !/ \p{Ll}\S*$/u.test(cell);

/**
 * @param {string} text
 * @returns {{rows: string[][], lastFirst?: boolean}}
 */
function tabulate(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const unquoted = text.replace(/"[^"]*"/g, "").split("\n");
  const isCommon = (/** @type {string} */ separator) => {
    const count = unquoted.filter((line) => line.includes(separator)).length;
    return count > 0 && count * 2 >= lines.filter((line) => !isTitle(line.trim())).length - 1;
  };
  const mailed = BRACKETED.test(text) && !/\t *[^\s<]/.test(text.replace(/^\s+/gm, ""));
  if (mailed) return { rows: recipients(text.replaceAll("\t", " ")) };
  const separator = text.includes("\t") ? "\t" : ([";", ",", "、"].find(isCommon) ?? "\t");
  const rows = split(text, separator);
  const body = rows.filter((cells) => !isTitle(cells.join("")));
  const filled = body.map((cells) => cells.filter(Boolean));
  const hasHeader = rows.some((cells) => cells.some(isHeading) && cells.length > 1);
  const pairs = separator === "," && most(filled, (cells) => cells.length <= 2) && text.includes(", ");
  const areNames = filled.flat().every((cell) => looksLikeName(cell) || cell.includes("@"));
  const areAddresses = filled.flat().every((cell) => !bare(cell));
  // A table's rows are equally long. Names that run on from line to line are not.
  const runsOn =
    separator !== "\t" && (separator === "、" || filled.some((cells) => cells.length !== filled[0].length));
  const mixed = !areAddresses && text.includes("@") && filled.length > 1;
  if (!hasHeader && areNames && !mixed && (areAddresses || (!pairs && (filled.length === 1 || runsOn))))
    return { rows: rows.flat().flatMap((cell) => (cell ? [[cell]] : [])) };
  return { rows, lastFirst: pairs };
}

/**
 * @param {string} pasted
 * @returns {ClassList}
 */
export function readClassList(pasted) {
  const { rows: table, lastFirst } = tabulate(tidy(pasted));
  const width = Math.max(0, ...table.map((cells) => cells.length));
  // A header has only titles above it. So in a single column, a pupil called Kind is no header.
  const headerAt = table.findIndex(
    (cells, nth) =>
      cells.some(isHeading) &&
      !cells.some((cell) => cell.includes("@")) &&
      table.slice(0, nth).every((above) => above.filter(Boolean).length < cells.length || isTitle(above.join(""))),
  );
  const header = table[headerAt] ?? [];
  const rows = table.map((cells, nth) => {
    const [first, ...others] = cells.filter(Boolean);
    return { cells, heading: nth <= headerAt || `${cells}` === `${header}` || (!others.length && isTitle(first)) };
  });
  const pupils = rows.filter(({ heading }) => !heading).map(({ cells }) => cells);
  const cellsIn = (/** @type {number} */ column) => pupils.map((cells) => cells[column]).filter(Boolean);
  const columns = Array.from({ length: width }, (_, column) => column)
    .filter((column) => most(cellsIn(column), looksLikeName))
    .map((column) => ({ column, label: header[column] || bare(cellsIn(column)[0]) }));
  const possible = columns.map(({ column }) => column);

  const named = headerAt < 0 ? [] : namedColumns(header).filter((column) => possible.includes(column));
  // Without a header, a second column may be last names or allergies, so it is left for the teacher to choose.
  const turned = lastFirst && `${possible.slice(0, 2)}` === "0,1" && most(cellsIn(1), isCapitalised);
  const chosen = named.length ? named : turned ? [1, 0] : [possible[0] ?? 0];
  const familyFirst = chosen.every((column) => most(cellsIn(column), (cell) => WITHOUT_SPACES.test(cell)));
  return { rows, columns, chosen: familyFirst ? chosen.reverse() : chosen };
}

/**
 * A row's name, which is empty if it has only an address or a number.
 * @param {string[]} cells
 * @param {number[]} chosen
 */
export function nameInRow(cells, chosen) {
  const parts = chosen.map((column) => bare(cells[column] ?? "").replace(/^([^,]+), ?([^,]+)$/, "$2 $1"));
  const name = parts.filter(Boolean).join(" ");
  return /[\p{L}\p{Extended_Pictographic}]/u.test(name) ? name : "";
}

/**
 * For each name, the member who has it. No member is given twice, so a second Ben is new if the club has one.
 * @template {{name: string}} M
 * @param {string[]} names
 * @param {M[]} members
 */
export function findMembers(names, members) {
  const free = [...members];
  return names.map((name) => {
    const at = free.findIndex((member) => areAlike(member.name, name));
    return at < 0 ? undefined : free.splice(at, 1)[0];
  });
}
