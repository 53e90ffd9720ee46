// Choosing a challenge: from the booklet, a fresh one, today's, or one's own.

import { button, choice, pips, tile, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { PIECES } from "./leash.js";
import { drawPark } from "./park.js";
import { NUMBERS, PER_LEVEL, progressIn } from "./progress.js";
import { challengeWords, dayWords, today } from "./words.js";

/** @type {import("./types.js").Level[]} */
const LEVELS = ["starter", "junior", "expert", "master"];

/** @param {number} number */
const rankOf = (number) => Math.floor((number - 1) / PER_LEVEL);
/** @param {number} rank */
const numbersOf = (rank) => NUMBERS.filter((number) => rankOf(number) === rank);

/** @type {import("../game-registry.js").Game<any, any>["setup"]} */
export function setup(channel, start, view, myViews) {
  /** @type {number | undefined} */
  let chosenRank;

  /** My rooms may still be on their way when the sheet opens, so this is worked out for each drawing. */
  function standing() {
    const progress = progressIn(view ? [view] : myViews());
    const rank = chosenRank ?? rankOf(progress.due[0] ?? 1);
    return { ...progress, rank, number: progress.due.find((each) => rankOf(each) === rank) ?? numbersOf(rank)[0] };
  }

  function body() {
    const { solved, dailies, rank, number } = standing();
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
      drawUnfinished(view?.unfinished ?? [], start),
      choice(t("setup.level"), levels, rank, (to) => (chosenRank = to), "no-legend"),
      h(".booklet", { role: "group", "aria-label": t("setup.booklet") }, pages),
      h(
        ".tiles",
        tile("dice", t("setup.fresh"), () => start({ level })),
        daily,
        tile("pencil", t("editor.title"), async () => (await import("./editor.js")).openEditor(channel, start)),
      ),
    );
  }

  function footer() {
    const { number } = standing();
    return button("play", t("park.number", { number }), () => start({ number }), { class: "go huge" });
  }

  return { body, footer };
}

/**
 * Buttons for the room's unfinished parks. One that is not from the booklet is shown by its picture.
 * @param {import("./types.js").Unfinished[]} unfinished
 * @param {(options: object) => unknown} start
 */
function drawUnfinished(unfinished, start) {
  const entries = unfinished.map(({ options, placed }) => {
    const { challenge, number, level, day } = /** @type {import("./types.js").WalkTheDogOptions} */ (options);
    const title = challengeWords({ number, level, day }) || t("setup.unnumbered");
    return h(
      "button.entry",
      { type: "button", onclick: () => start(options) },
      h(
        "span.scene.grass",
        { "aria-hidden": true },
        challenge ? drawPark({ challenge }) : picture(day ? "sun" : "book"),
      ),
      titled(title, t("setup.placed", { count: placed, of: PIECES.length })),
      picture("next"),
    );
  });
  return entries.length > 0 && h("section.unfinished", h("h2", t("setup.unfinished")), entries);
}
