// A game's booklet: 80 challenges or exercises in four levels, with a tick on each that a person has solved.

import { progressOf } from "../net/progress.js";
import { button, choice, pips } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { nameOf, t } from "../ui/texts.js";

/** @import {Channel} from "../net/channel.js" */

const LEVELS = /** @type {const} */ (["starter", "junior", "expert", "master"]);
const PER_LEVEL = 20;
export const NUMBERS = Array.from({ length: LEVELS.length * PER_LEVEL }, (_, nth) => nth + 1);

/** @param {number} number */
const rankOf = (number) => Math.floor((number - 1) / PER_LEVEL);
/** @param {number} rank */
const numbersOf = (rank) => NUMBERS.filter((number) => rankOf(number) === rank);

/**
 * Where two share the device, each has a tab.
 * @param {Channel[]} people
 * @param {import("../types.js").View | undefined} view
 * @param {Channel} reader
 * @param {(reader: Channel) => unknown} choose
 */
export function readerTabs(people, view, reader, choose) {
  const nameAt = (/** @type {string} */ id) => nameOf(view?.members.find(({ player }) => player === id));
  const tabs = people.map((value) => ({ value, label: nameAt(value.player), drawing: picture("book") }));
  return tabs.length > 1 && choice(t("setup.booklet"), tabs, reader, choose, "no-legend tabs");
}

/**
 * @param {Channel[]} people
 * @param {import("../types.js").View | undefined} view
 * @param {object} book
 * @param {"solved" | "exercises"} book.ticks Which list of a person's progress holds the ticks.
 * @param {string} book.pip The picture that is repeated to show a level.
 * @param {import("../ui/texts.js").TextKey} book.label The text that names an entry by its number.
 * @param {(solved: number[]) => number[]} book.due The numbers to offer, the best first.
 * @param {(number: number, reader: Channel) => unknown} book.start
 */
export function booklet(people, view, { ticks, pip, label, due, start }) {
  /** @type {number | undefined} */
  let chosenRank;
  let [reader] = people;
  const refresh = () => Promise.all(people.map(({ connection }) => progressOf(connection).refresh()));
  attempt(refresh);

  /** My progress and my rooms may still be on their way when the sheet opens, so this is worked out for each drawing. */
  function standing() {
    const progress = progressOf(reader.connection);
    const offered = due(progress[ticks]);
    const rank = chosenRank ?? rankOf(offered[0] ?? 1);
    const number = offered.find((each) => rankOf(each) === rank) ?? numbersOf(rank)[0];
    return { progress, rank, level: LEVELS[rank], number };
  }

  function draw() {
    const { progress, rank, number } = standing();
    const solved = progress[ticks];
    const levels = LEVELS.map((name, value) => {
      const share = numbersOf(value).filter((each) => solved.includes(each)).length / PER_LEVEL;
      const bar = solved.length > 0 && h("span.progress", { style: { "--solved": `${share * 100}%` } });
      return { value, label: t(`level.${name}`), drawing: [pips(pip, value + 1), bar] };
    });
    const pages = numbersOf(rank).map((each) => {
      const done = solved.includes(each);
      const words = [t(label, { number: each }), done && t("park.solved")].filter(Boolean).join(", ");
      const props = { type: "button", "aria-label": words, class: [done && "done", each === number && "due"] };
      return h("button.button", { ...props, onclick: () => start(each, reader) }, `${each}`, done && picture("yes"));
    });
    return [
      readerTabs(people, view, reader, (to) => (reader = to)),
      choice(t("setup.level"), levels, rank, (to) => (chosenRank = to), "no-legend"),
      h(".booklet", { role: "group", "aria-label": t("setup.booklet") }, pages),
    ];
  }

  function footer() {
    const { progress, number } = standing();
    if (progress.known) return button("play", t(label, { number }), () => start(number, reader), { class: "go huge" });
    const onceKnown = () => refresh().then(() => start(standing().number, reader));
    return button("play", t("play"), onceKnown, { class: "go huge" });
  }

  return { standing, draw, footer };
}
