// Choosing 4 Shore's rules, with Flotsam's area drawn by a finger.

import { button, choice, dropDown, field, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { AreaCanvas } from "./area.js";
import { drawBeach } from "./beach.js";
import { clockWords } from "./words.js";

/** @import {FourShoreOptions} from "./types.js" */

const SAMPLES = {
  waves: { area: "..../..../....", moves: ["b1", "c1", "b2"] },
  windless: { area: "..../..../....", moves: ["b2", "d3", "a1"], options: { waves: false } },
  flotsam: { area: "#..#/..../#..#", moves: ["b1", "a2", "b2"] },
};
const LINES = [3, 4, 5, 6];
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
export function setup(_channel, start, view) {
  /** @type {FourShoreOptions} */
  const last = view?.game === "four-shore" ? view.options : device.get("beach", { hints: true });
  const { rules = "waves", line, waves, diagonals, line_loses } = last;
  const chosen = { rules, hints: last.hints ?? false, free_takebacks: last.free_takebacks ?? false };
  const house = {
    line: line ?? 4,
    waves: waves ?? true,
    diagonals: diagonals ?? true,
    line_loses: line_loses ?? false,
  };
  const canvas = new AreaCanvas(last.area ?? undefined);
  let timed = Boolean(last.clock);
  const each = durationField("clock.each", last.clock?.seconds ?? 300);
  const added = durationField("clock.increment", last.clock?.increment ?? 0);

  function begin() {
    const options = {
      ...chosen,
      early_move: true,
      ...(chosen.rules === "flotsam" && { ...house, area: canvas.area }),
      ...(timed && { clock: { seconds: each.seconds, increment: added.seconds } }),
    };
    return Promise.resolve(start(options)).then(() => device.set("beach", options));
  }

  function houseRules() {
    const lines = LINES.map((value) => ({ value, label: `${value}` }));
    return h(
      ".stack",
      canvas.draw(),
      choice(t("flotsam.line"), lines, house.line, (length) => (house.line = length)),
      toggle("up", t("rules.waves"), house.waves, (on) => (house.waves = on)),
      toggle("pencil", t("flotsam.diagonals"), house.diagonals, (on) => (house.diagonals = on)),
      toggle("swap", t("flotsam.line-loses"), house.line_loses, (on) => (house.line_loses = on)),
    );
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

  function body() {
    const kinds = /** @type {(keyof typeof SAMPLES)[]} */ (Object.keys(SAMPLES)).map((value) => ({
      value,
      label: t(`rules.${value}`),
      drawing: h("span.scene.sand.sample", drawBeach(SAMPLES[value])),
    }));
    return h(
      ".stack",
      { key: "four-shore" },
      choice(t("rules.title"), kinds, chosen.rules, (kind) => (chosen.rules = kind), "no-legend pictured"),
      h("p.aside", t(`rules.${chosen.rules}-about`)),
      chosen.rules === "flotsam" && houseRules(),
      toggle("bulb", t("setup.hints"), chosen.hints, (on) => (chosen.hints = on)),
      toggle("undo", t("setup.free-takebacks"), chosen.free_takebacks, (on) => (chosen.free_takebacks = on)),
      toggle("clock", t("clock.title"), timed, (on) => (timed = on)),
      timed && clockFields(),
    );
  }

  return { body, footer: () => button("play", t("play"), begin, { class: "go huge" }) };
}
