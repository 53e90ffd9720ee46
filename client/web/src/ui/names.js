// What people are called on the screen.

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

/**
 * A second Sam is "Sam 2", as in the terminal. It follows from the order alone, so every viewer sees the same.
 * @param {string[]} names
 */
export function distinctNames(names) {
  const taken = new Set();
  return names.map((name) => {
    let distinct = name;
    for (let number = 2; taken.has(folded(distinct)); number++) distinct = `${name} ${number}`;
    taken.add(folded(distinct));
    return distinct;
  });
}

/**
 * Each view and each listed room passes through this as it arrives, so no screen has to tell two members apart.
 * @template {{members: Member[], played_by?: Member[]}} T
 * @param {T} room
 * @returns {T}
 */
export function withDistinctNames(room) {
  const { members, played_by } = room;
  const gone = played_by?.filter(({ player }) => !members.some((member) => member.player === player)) ?? [];
  const everyone = [...members, ...gone];
  const names = distinctNames(everyone.map(({ name }) => name));
  const rename = (/** @type {Member} */ member) => {
    const name = names[everyone.findIndex(({ player }) => player === member.player)];
    return { ...member, name };
  };
  return { ...room, members: members.map(rename), played_by: played_by?.map(rename) };
}

/** @type {(name: string) => string} */
export const withoutNumber = (name) => name.replace(/ \d+$/, "");

/**
 * A sentence on the playing screen, where a long name would push out the rest. An ellipsis shortens such a name.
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
  return parts.map((part, nth) => [nth > 0 && h("span.name.cut", { translate: false }, name), part]);
}

/**
 * A name where space is short. An ellipsis shortens the name, and leaves its number.
 * @param {string} name
 */
export function drawName(name) {
  const start = withoutNumber(name);
  return h("span.numbered", { translate: false }, h("span.name", start), name.slice(start.length));
}
