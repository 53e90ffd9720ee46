// Choosing 4 Shore's rules and clock.

import { ownKey } from "../net/person.js";
import { button, choice, dropDown, field, tile, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { drawBeach } from "./beach.js";
import { houseRules } from "./house-rules.js";
import { clockWords } from "./words.js";

/** @import {FourShoreOptions} from "./types.js" */

const SAMPLES = {
  waves: { area: "..../..../....", moves: ["b1", "c1", "b2"] },
  windless: { area: "..../..../....", moves: ["b2", "d3", "a1"], options: { waves: false } },
  flotsam: { area: "#..#/..../#..#", moves: ["b1", "a2", "b2"] },
};
const UNITS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };
const USUAL_CLOCKS = [
  { seconds: 5 * UNITS.minutes, increment: 0 },
  { seconds: 15 * UNITS.minutes, increment: 0 },
  { seconds: 5 * UNITS.days, increment: 0 },
  { seconds: 3 * UNITS.days, increment: UNITS.days },
];

/**
 * A number and its unit.
 * @param {import("../ui/texts.js").TextKey} label
 * @param {number} initial In seconds.
 */
function durationField(label, initial) {
  let amount = "";
  let unit = "";
  const duration = {
    get seconds() {
      return Number(amount) * Number(unit);
    },
    set seconds(seconds) {
      const size = Math.max(1, ...Object.values(UNITS).filter((each) => seconds && seconds % each === 0));
      [amount, unit] = [`${seconds / size}`, `${size}`];
    },
    draw() {
      const names = /** @type {(keyof typeof UNITS)[]} */ (Object.keys(UNITS));
      /** @type {[string, string][]} */
      const units = names.map((name) => [`${UNITS[name]}`, t(`clock.${name}`)]);
      const number = { type: "number", inputmode: "decimal", min: 0, step: "any" };
      return [
        field(t(label), amount, (typed) => (amount = typed), number),
        dropDown(t("clock.unit"), units, unit, (size) => (unit = size)),
      ];
    },
  };
  duration.seconds = initial;
  return duration;
}

/** @type {import("../game-registry.js").Game<any, any>["setup"]} */
export function setup(channel, start, view, _, people = [channel]) {
  /** @type {FourShoreOptions} */
  const last = view?.game === "four-shore" ? view.options : device.get(ownKey("beach"), { hints: true });
  const { rules = "waves" } = last;
  const chosen = { rules, hints: last.hints ?? false, free_takebacks: last.free_takebacks ?? false };
  let rulesTapped = false;
  const house = houseRules(channel, last, view?.game === "four-shore");
  // A new room starts without clocks. Only their times are remembered.
  let timed = Boolean(view?.game === "four-shore" && last.clock);
  const each = durationField("clock.each", last.clock?.seconds ?? 300);
  const added = durationField("clock.increment", last.clock?.increment ?? 0);

  function begin() {
    const options = {
      ...chosen,
      early_move: true,
      ...(chosen.rules === "flotsam" && house.options),
      ...(timed && { clock: { seconds: each.seconds, increment: added.seconds } }),
    };
    return Promise.resolve(start(options)).then(() => {
      device.set(ownKey("beach"), options);
      if (chosen.rules === "flotsam") house.keepPlayed();
    });
  }

  function clockFields() {
    const usual = USUAL_CLOCKS.map((value) => ({ value, label: clockWords(value) }));
    const current = USUAL_CLOCKS.find(
      ({ seconds, increment }) => seconds === each.seconds && increment === added.seconds,
    );
    const choose = (/** @type {typeof current} */ clock) => {
      each.seconds = clock?.seconds ?? 0;
      added.seconds = clock?.increment ?? 0;
    };
    return [
      choice(t("clock.usual"), usual, current, choose, "no-legend usual-clocks"),
      h(".clock-fields", each.draw(), added.draw()),
    ];
  }

  const club = view?.game === "club" ? view : view?.club;
  const practice = () =>
    !club &&
    h(
      ".tiles.two.practice",
      tile("book", t("exercise.title"), async () =>
        (await import("../coach/booklet.js")).openExercises(people, start, view),
      ),
      tile("lens", t("coach.mine"), async () => (await import("../coach/tries.js")).openMyMistakes(people, view)),
    );

  function body() {
    const kinds = /** @type {(keyof typeof SAMPLES)[]} */ (Object.keys(SAMPLES)).map((value) => ({
      value,
      label: t(`rules.${value}`),
      drawing: h("span.scene.sand.sample", drawBeach(SAMPLES[value])),
    }));
    /** @param {keyof typeof SAMPLES} kind */
    const chooseRules = (kind) => {
      chosen.rules = kind;
      rulesTapped = true;
    };
    return h(
      ".stack",
      { key: "four-shore" },
      practice(),
      choice(t("rules.title"), kinds, chosen.rules, chooseRules, "no-legend pictured"),
      h("p.aside", t(`rules.${chosen.rules}-about`)),
      chosen.rules === "flotsam" && house.draw(rulesTapped),
      club?.hints === false
        ? h("p.aside", t("club.no-hints"))
        : toggle("bulb", t("setup.hints"), chosen.hints, (on) => (chosen.hints = on)),
      toggle("undo", t("setup.free-takebacks"), chosen.free_takebacks, (on) => (chosen.free_takebacks = on)),
      toggle("clock", t("clock.title"), timed, (on) => (timed = on)),
      timed && clockFields(),
    );
  }

  const footer = () => [
    // The clock's switch may be scrolled out of view.
    timed &&
      each.seconds > 0 &&
      h("p.chosen-clock", picture("clock"), clockWords({ seconds: each.seconds, increment: added.seconds })),
    button("play", t("play"), begin, { class: "go huge" }),
  ];
  return { body, footer };
}
