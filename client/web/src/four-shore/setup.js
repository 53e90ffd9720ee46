// Choosing 4 Shore's rules and clock.

import { sizeOf } from "../ui/board.js";
import { button, choice, dropDown, field, toggle } from "../ui/controls.js";
import { h, reveal } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { drawBeach, drawSmallBeach } from "./beach.js";
import { clockWords } from "./words.js";

/** @import {FourShoreOptions} from "./types.js" */

const SAMPLES = {
  waves: { area: "..../..../....", moves: ["b1", "c1", "b2"] },
  windless: { area: "..../..../....", moves: ["b2", "d3", "a1"], options: { waves: false } },
  flotsam: { area: "#..#/..../#..#", moves: ["b1", "a2", "b2"] },
};
const ISLAND = "##...##/#.....#/......./......./#.....#/##...##";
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

/**
 * Flotsam's options. Each change is remembered at once, so a drawing outlasts a closed sheet and games by other rules.
 * @param {FourShoreOptions} last The table's options, or else those that were last played with.
 * @param {boolean} atTable
 */
function houseRules(last, atTable) {
  const usual = {
    area: last.area ?? ISLAND,
    line: last.line ?? 4,
    waves: last.waves ?? true,
    diagonals: last.diagonals ?? true,
    line_loses: last.line_loses ?? false,
  };
  // A table that plays Flotsam shows its own options, unless the remembered ones are a change to those.
  const from = atTable && last.area ? JSON.stringify(usual) : "";
  const remembered = device.get("flotsam", { from, options: usual });
  const options = !from || from === remembered.from ? remembered.options : usual;
  /** @param {Partial<typeof usual>} changed */
  const set = (changed) => device.set("flotsam", { from, options: Object.assign(options, changed) });
  const drawArea = async () => (await import("./area.js")).openArea(options.area, (area) => set({ area }));

  /** @param {boolean} justChosen Otherwise the sheet has just opened, and stays at its top. */
  function draw(justChosen) {
    const { area } = options;
    const lines = LINES.map((value) => ({ value, label: `${value}` }));
    const sample = { style: { "--side": Math.max(...sizeOf(area)) }, "aria-hidden": true };
    return h(
      ".stack.house-rules",
      { ref: justChosen ? reveal : undefined },
      h(
        "button.entry.area-button",
        { type: "button", onclick: drawArea },
        h("span.scene.sand", sample, drawSmallBeach({ area, moves: [] })),
        h("span", h("strong", t("flotsam.area"))),
        picture("pencil"),
      ),
      choice(t("flotsam.line"), lines, options.line, (line) => set({ line })),
      toggle("up", t("rules.waves"), options.waves, (waves) => set({ waves })),
      toggle("pencil", t("flotsam.diagonals"), options.diagonals, (diagonals) => set({ diagonals })),
      toggle("swap", t("flotsam.line-loses"), options.line_loses, (line_loses) => set({ line_loses })),
    );
  }
  return { options, draw };
}

/** @type {import("../game-registry.js").Game<any, any>["setup"]} */
export function setup(_channel, start, view) {
  /** @type {FourShoreOptions} */
  const last = view?.game === "four-shore" ? view.options : device.get("beach", { hints: true });
  const { rules = "waves" } = last;
  const chosen = { rules, hints: last.hints ?? false, free_takebacks: last.free_takebacks ?? false };
  let rulesTapped = false;
  const house = houseRules(last, view?.game === "four-shore");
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
    return Promise.resolve(start(options)).then(() => device.set("beach", options));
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
    /** @param {keyof typeof SAMPLES} kind */
    const chooseRules = (kind) => {
      chosen.rules = kind;
      rulesTapped = true;
    };
    return h(
      ".stack",
      { key: "four-shore" },
      choice(t("rules.title"), kinds, chosen.rules, chooseRules, "no-legend pictured"),
      h("p.aside", t(`rules.${chosen.rules}-about`)),
      chosen.rules === "flotsam" && house.draw(rulesTapped),
      toggle("bulb", t("setup.hints"), chosen.hints, (on) => (chosen.hints = on)),
      toggle("undo", t("setup.free-takebacks"), chosen.free_takebacks, (on) => (chosen.free_takebacks = on)),
      toggle("clock", t("clock.title"), timed, (on) => (timed = on)),
      timed && clockFields(),
    );
  }

  const footer = () => [
    // The clock's switch may be scrolled out of view.
    timed && h("p.chosen-clock", picture("clock"), clockWords({ seconds: each.seconds, increment: added.seconds })),
    button("play", t("play"), begin, { class: "go huge" }),
  ];
  return { body, footer };
}
