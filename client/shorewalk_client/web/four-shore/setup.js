// Choosing 4 Shore's rules, with Flotsam's area drawn by a finger.

import { button, choice, dropDown, field, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { AreaCanvas } from "./area.js";
import { drawBeach } from "./beach.js";

/** @import {FourShoreOptions} from "./types.js" */

const SAMPLES = {
  waves: { area: "..../..../....", moves: ["b1", "c1", "b2"] },
  windless: { area: "..../..../....", moves: ["b2", "d3", "a1"], options: { waves: false } },
  flotsam: { area: "#..#/..../#..#", moves: ["b1", "a2", "b2"] },
};
const LINES = [3, 4, 5, 6];
const UNITS = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };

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
  const { seconds = 300, increment = 0 } = last.clock ?? {};
  const unit = Math.max(...Object.values(UNITS).filter((each) => each === 1 || seconds % each === 0));
  const clock = { on: Boolean(last.clock), amount: `${seconds / unit}`, unit: `${unit}`, increment: `${increment}` };

  function begin() {
    const time = { seconds: Number(clock.amount) * Number(clock.unit), increment: Number(clock.increment) };
    const options = {
      ...chosen,
      ...(chosen.rules === "flotsam" && { ...house, area: canvas.area }),
      ...(clock.on && { clock: time }),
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
    const number = { type: "number", inputmode: "decimal", min: 0, step: "any" };
    const names = /** @type {(keyof typeof UNITS)[]} */ (Object.keys(UNITS));
    /** @type {[string, string][]} */
    const units = names.map((name) => [`${UNITS[name]}`, t(`clock.${name}`)]);
    return h(
      ".clock-fields",
      field(t("clock.each"), clock.amount, (typed) => (clock.amount = typed), number),
      dropDown(t("clock.unit"), units, clock.unit, (size) => (clock.unit = size)),
      field(t("clock.increment"), clock.increment, (typed) => (clock.increment = typed), number),
    );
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
      toggle("clock", t("clock.title"), clock.on, (on) => (clock.on = on)),
      clock.on && clockFields(),
    );
  }

  return { body, footer: () => button("play", t("play"), begin, { class: "go huge" }) };
}
