// What people are called on the screen.

import { withoutIsolates } from "./direction.js";
import { h } from "./dom.js";

/** @import {Member} from "../types.js" */

const LONGEST_WHOLE_NAME = 14;

/** @param {string} name */
const folded = (name) =>
  name
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .trim()
    .replace(/\s+/g, " ")
    .toLowerCase();

/** @type {(a: string, b: string) => boolean} */
export const areAlike = (a, b) => folded(a) === folded(b);

/** @type {(name: string) => string} Drops the number that tells two namesakes apart, as in "Sam 2". */
const withoutNumber = (name) => name.replace(/ \d+$/, "");

/**
 * Shorten the long names in a sentence with an ellipsis, so that they do not push the rest off the playing screen.
 * @param {string} sentence
 * @param {{members: Member[], played_by?: Member[]}} room
 * @returns {import("./dom.js").Child}
 */
export function withNamesCut(sentence, { members, played_by = [] }) {
  const names = [...members, ...played_by].map(({ name }) => withoutNumber(name));
  const name = names
    .sort((a, b) => b.length - a.length)
    .find((each) => each.length > LONGEST_WHOLE_NAME && sentence.includes(each));
  if (!name) return sentence;
  const parts = sentence.split(name).map((part) => withNamesCut(part, { members, played_by }));
  return parts.map((part, nth) => [nth > 0 && h("span.name.cut", { translate: false, dir: "auto" }, name), part]);
}

/**
 * Draw a name where space is short. An ellipsis shortens the name, but never a namesake's number.
 * @param {string} shown
 */
export function drawName(shown) {
  const name = withoutIsolates(shown);
  const start = withoutNumber(name);
  return h("span.numbered", { translate: false }, h("span.name", { dir: "auto" }, start), name.slice(start.length));
}
