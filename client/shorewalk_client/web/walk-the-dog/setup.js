// Choosing a challenge: from the booklet, a fresh one, today's, or one's own.

import { button, choice, pips, tile, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { PIECES } from "./leash.js";
import { drawPark } from "./park.js";
import { challengeWords } from "./words.js";

/** @type {import("./types.js").Level[]} */
const LEVELS = ["starter", "junior", "expert", "master"];
const PER_LEVEL = 20;

/** @type {import("../game-registry.js").Game<any, any>["setup"]} */
export function setup(channel, start, view) {
  const solved = view?.score.solved ?? [];
  /** @param {number} rank */
  const numbersOf = (rank) => Array.from({ length: PER_LEVEL }, (_, nth) => rank * PER_LEVEL + nth + 1);
  const unsolved = (/** @type {number[]} */ numbers) => numbers.find((number) => !solved.includes(number));
  const next =
    (view?.game === "walk-the-dog" && view.number && view.next) ||
    unsolved(LEVELS.flatMap((_, rank) => numbersOf(rank)));
  let number = next ?? 1;
  const rank = () => Math.floor((number - 1) / PER_LEVEL);

  function body() {
    const level = LEVELS[rank()];
    const levels = LEVELS.map((name, value) => ({ value, label: t(`level.${name}`), drawing: pips("paw", value + 1) }));
    const chooseLevel = (/** @type {number} */ to) => (number = unsolved(numbersOf(to)) ?? numbersOf(to)[0]);
    const pages = numbersOf(rank()).map((each) => {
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
      choice(t("setup.level"), levels, rank(), chooseLevel, "no-legend"),
      h(".booklet", { role: "group", "aria-label": t("setup.booklet") }, pages),
      h(
        ".tiles",
        tile("dice", t("setup.fresh"), () => start({ level })),
        tile("sun", t("setup.daily"), () => start({ level, daily: true })),
        tile("pencil", t("editor.title"), async () => (await import("./editor.js")).openEditor(channel, start)),
      ),
    );
  }

  const footer = () => button("play", t("park.number", { number }), () => start({ number }), { class: "go huge" });
  return { body, footer };
}

/**
 * Buttons for the room's unfinished parks. One that is not from the booklet is shown by its picture.
 * @param {import("./types.js").Unfinished[]} unfinished
 * @param {(options: object) => unknown} start
 */
function drawUnfinished(unfinished, start) {
  const entries = unfinished.map(({ options, placed }) => {
    const { challenge, number = null, level = null } = /** @type {import("./types.js").WalkTheDogOptions} */ (options);
    const title = challengeWords({ number, level }) || t("setup.unnumbered");
    return h(
      "button.entry",
      { type: "button", onclick: () => start(options) },
      h("span.scene.grass", { "aria-hidden": true }, challenge ? drawPark({ challenge }) : picture("book")),
      titled(title, t("setup.placed", { count: placed, of: PIECES.length })),
      picture("next"),
    );
  });
  return entries.length > 0 && h("section.unfinished", h("h2", t("setup.unfinished")), entries);
}
