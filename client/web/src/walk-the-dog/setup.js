// Choosing a challenge: from the booklet, a fresh one, today's, or one's own.

import { progressOf } from "../net/progress.js";
import { drawingsButton } from "../sheets/drawings.js";
import { button, choice, pips, tile } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { nameOf, t } from "../ui/texts.js";
import { drawHalfDone } from "./half-done.js";
import { dueIn, halfDoneIn, NUMBERS, PER_LEVEL, putAsideIn } from "./progress.js";
import { dayWords, today } from "./words.js";

/** @type {import("./types.js").Level[]} */
const LEVELS = ["starter", "junior", "expert", "master"];

/** @param {number} number */
const rankOf = (number) => Math.floor((number - 1) / PER_LEVEL);
/** @param {number} rank */
const numbersOf = (rank) => NUMBERS.filter((number) => rankOf(number) === rank);

/** @type {import("../game-registry.js").Game<any, any>["setup"]} */
export function setup(channel, start, view, myRooms, people = [channel]) {
  /** @type {number | undefined} */
  let chosenRank;
  /** Whose booklet is open, where two share the device. */
  let reader = channel;
  const refresh = () => Promise.all(people.map(({ connection }) => progressOf(connection).refresh()));
  attempt(refresh);
  const halfDone = () => (view ? putAsideIn(view) : halfDoneIn(myRooms(), channel.player));

  /** My progress and my rooms may still be on their way when the sheet opens, so this is worked out for each drawing. */
  function standing() {
    const progress = progressOf(reader.connection);
    const due = dueIn(view ? [view] : myRooms().flatMap((room) => room.view ?? []), progress.solved);
    const rank = chosenRank ?? rankOf(due[0] ?? 1);
    return { progress, rank, number: due.find((each) => rankOf(each) === rank) ?? numbersOf(rank)[0] };
  }

  function drawReaders() {
    const nameAt = (/** @type {string} */ id) => nameOf(view?.members.find(({ player }) => player === id));
    const names = people.map((value) => ({ value, label: nameAt(value.player), drawing: picture("book") }));
    return names.length > 1 && choice(t("setup.booklet"), names, reader, (to) => (reader = to), "no-legend tabs");
  }

  function body() {
    const { progress, rank, number } = standing();
    const { solved, dailies } = progress;
    const level = LEVELS[rank];
    const levels = LEVELS.map((name, value) => {
      const share = numbersOf(value).filter((each) => solved.includes(each)).length / PER_LEVEL;
      const bar = solved.length > 0 && h("span.progress", { style: { "--solved": `${share * 100}%` } });
      return { value, label: t(`level.${name}`), drawing: [pips("paw", value + 1), bar] };
    });
    const day = today();
    const dailyDone = dailies.includes(`${day} ${level}`);
    const daily = h(
      "button.button.tile.daily",
      { type: "button", class: dailyDone && "done", onclick: () => start({ level, daily: true, day: today() }) },
      picture(dailyDone ? "yes" : "sun"),
      h("span", t("setup.daily")),
      h("small", dailyDone ? t("park.solved") : dayWords(day)),
    );
    const pages = numbersOf(rank).map((each) => {
      const done = solved.includes(each);
      const label = [t("park.number", { number: each }), done && t("park.solved")].filter(Boolean).join(", ");
      const props = { type: "button", "aria-label": label, class: [done && "done", each === number && "due"] };
      return h(
        "button.button",
        { ...props, onclick: () => start({ number: each }) },
        `${each}`,
        done && picture("yes"),
      );
    });
    return h(
      ".stack",
      { key: "walk-the-dog" },
      drawHalfDone(halfDone, channel.player, start),
      drawReaders(),
      choice(t("setup.level"), levels, rank, (to) => (chosenRank = to), "no-legend"),
      h(".booklet", { role: "group", "aria-label": t("setup.booklet") }, pages),
      h(
        ".tiles",
        tile("dice", t("setup.fresh"), () => start({ level })),
        daily,
        tile("pencil", t("editor.title"), async () => (await import("./editor.js")).openEditor(channel, start)),
      ),
      drawingsButton(channel, "walk-the-dog", async () => (await import("./editor.js")).openMine(channel, start)),
    );
  }

  function footer() {
    const { progress, number } = standing();
    if (progress.known)
      return button("play", t("park.number", { number }), () => start({ number }), { class: "go huge" });
    const onceKnown = () => refresh().then(() => start({ number: standing().number }));
    return button("play", t("play"), onceKnown, { class: "go huge" });
  }

  return { body, footer };
}
