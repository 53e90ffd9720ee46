// Flotsam's beach and rules in the setup sheet, and keeping the beaches that I draw.

import { ownKey } from "../net/person.js";
import { progressOf } from "../net/progress.js";
import { drawingsButton, openDrawings } from "../sheets/drawings.js";
import { sizeOf } from "../ui/board.js";
import { choice, toggle } from "../ui/controls.js";
import { attempt, h, reveal } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { drawSmallBeach } from "./beach.js";
import { houseRulesWords } from "./words.js";

/** @import {FourShoreOptions} from "./types.js" */

const ISLAND = "##...##/#.....#/......./......./#.....#/##...##";
const LINES = [3, 4, 5, 6];
const USUAL = { area: ISLAND, line: 4, waves: true, diagonals: true, line_loses: false };

/**
 * @param {object} given An option that is missing here, or has the wrong type, is taken from `otherwise`.
 * @param {typeof USUAL} otherwise
 */
function completed(given, otherwise) {
  const entries = Object.entries(otherwise).map(([name, value]) => {
    const theirs = Reflect.get(given, name);
    return [name, typeof theirs === typeof value ? theirs : value];
  });
  return /** @type {typeof USUAL} */ (Object.fromEntries(entries));
}

/** @param {string} area */
function drawSample(area) {
  const props = { style: { "--side": Math.max(...sizeOf(area)) }, "aria-hidden": true };
  return h("span.scene.sand", props, drawSmallBeach({ area, moves: [] }));
}

/**
 * Each change is remembered at once, so a drawing outlasts a closed sheet and games by other rules.
 * @param {import("../net/channel.js").Channel} channel
 * @param {FourShoreOptions} last The table's options, or else those that were last played with.
 * @param {boolean} atTable
 */
export function houseRules(channel, last, atTable) {
  const progress = progressOf(channel.connection);
  attempt(() => progress.refresh());
  const usual = completed(last, USUAL);
  // A table that plays Flotsam shows its own options. Changes to those are remembered apart from my draft.
  const from = atTable && last.area ? JSON.stringify(usual) : "";
  const draft = ownKey(from ? "flotsam at a table" : "flotsam");
  const remembered = device.get(draft, { from, options: usual });
  const options = { ...(!from || from === remembered.from ? remembered.options : usual) };
  /** @param {Partial<typeof usual>} changed */
  const set = (changed) => device.set(draft, { from, options: Object.assign(options, changed) });

  const isMine = () => options.area !== ISLAND && !(from && options.area === usual.area);
  const isKept = () =>
    progress.drawings("four-shore").some((kept) => Reflect.get(kept.options, "area") === options.area);
  const bareArea = () => ({ game: "four-shore", options: { rules: "flotsam", area: options.area } });
  const keepArea = () => void (isMine() && !isKept() && progress.keep(bareArea()));

  /** A beach that is played is kept with its rules, in place of the area alone. */
  function keepPlayed() {
    if (isMine()) progress.keep({ game: "four-shore", options: { rules: "flotsam", ...options } }, bareArea());
  }

  const drawArea = async () => (await import("./area.js")).openArea(options.area, (area) => set({ area }), keepArea);

  function openMine() {
    /** @param {object} kept */
    const describe = (kept) => {
      const rules = completed(kept, options);
      return {
        scene: drawSample(rules.area),
        details: ("line" in kept && houseRulesWords({ rules: "flotsam", ...rules })) || "",
      };
    };
    openDrawings(channel, "four-shore", describe, (kept) => {
      keepArea();
      set(completed(kept, options));
    });
  }

  /** @param {boolean} justChosen Whether Flotsam was just tapped, which scrolls its rules into view. */
  function draw(justChosen) {
    const { area } = options;
    const lines = LINES.map((value) => ({ value, label: `${value}` }));
    return h(
      ".stack.house-rules",
      { ref: justChosen ? reveal : undefined },
      h(
        "button.entry.area-button",
        { type: "button", onclick: drawArea },
        drawSample(area),
        h("span", h("strong", t("flotsam.area"))),
        picture("pencil"),
      ),
      choice(t("flotsam.line"), lines, options.line, (line) => set({ line })),
      toggle("up", t("rules.waves"), options.waves, (waves) => set({ waves })),
      toggle("pencil", t("flotsam.diagonals"), options.diagonals, (diagonals) => set({ diagonals })),
      toggle("swap", t("flotsam.line-loses"), options.line_loses, (line_loses) => set({ line_loses })),
      drawingsButton(channel, "four-shore", openMine),
    );
  }
  return { options, draw, keepPlayed };
}
