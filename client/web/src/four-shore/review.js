// Looking back at a game of 4 Shore: where it turned, what would have held, and what each move leads to.

import { coordinates, sizeOf, spot } from "../ui/board.js";
import { button, titled, toggle } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { drawBeach, moverOf } from "./beach.js";
import { verdicts } from "./verdicts.js";
import { moveWords, nameInRecord, reasonWords, resultWords } from "./words.js";

/** @import {FourShoreRecord, FourShoreView, Outcome, Requests} from "./types.js" */

/** @type {Record<Outcome, string>} */
const SIGNS = { win: "cup", draw: "equal", loss: "close", unknown: "ask" };

/** @type {import("../game-registry.js").Game<FourShoreView, FourShoreRecord>["replay"]} */
export function replay({ record, views }, channel, go) {
  const { moves, options } = record;
  /** @type {Requests["review"][1] | "asked" | "failed"} */
  let review = "asked";
  attempt(async () => {
    review = await channel.request("review", { moves, options }).catch(() => /** @type {const} */ ("failed"));
  });

  let showValues = false;
  let waiting = false;
  /** @type {Map<number, Requests["analyse"][1]["values"]>} */
  const values = new Map();
  /**
   * One request at a time: someone who skips through a game should not queue up a search for every step.
   * @param {number} step
   */
  function valuesAt(step) {
    if (!showValues || views[step].result) return [];
    if (!values.has(step) && !waiting) {
      waiting = true;
      values.set(step, {});
      const answer = channel.request("analyse", { moves: moves.slice(0, step), options });
      attempt(async () => values.set(step, (await answer.finally(() => (waiting = false))).values));
    }
    return Object.entries(values.get(step) ?? {});
  }

  /** @param {number} step */
  function board(step) {
    const turning = typeof review === "object" ? review.turnings.find(({ move }) => move === step) : undefined;
    const marks = showValues
      ? valuesAt(step).map(([cell, { outcome }]) => spot(cell, { class: ["value", outcome] }, picture(SIGNS[outcome])))
      : turning && [
          spot(turning.cell, { class: "value loss corner" }, picture("close")),
          turning.held.map((cell) => spot(cell, { class: "hinted" }, picture("bulb"))),
        ];
    return drawBeach(views[step], step - 1, marks, coordinates(...sizeOf(views[step].area)));
  }

  /** @param {number} step */
  function caption(step) {
    const { result } = views[step];
    const ending =
      result && `${resultWords(result, (creature) => nameInRecord(record, creature))} ${reasonWords(views[step])}`;
    return [moveWords(views[step], step - 1), ending].filter(Boolean).join(" ");
  }

  function drawVerdicts() {
    if (typeof review !== "object")
      return h("p.aside", t(review === "asked" ? "review.thinking" : "error.unavailable"));
    return verdicts(record, review).map(({ words, move }) =>
      move ? button("bulb", words, () => go(move), { class: "reminder named" }) : h("p", words),
    );
  }

  /**
   * What each sign on the board means, and where it is.
   * @param {number} step
   */
  function drawMeanings(step) {
    const name = nameInRecord(record, moverOf(views[step], step));
    const rows = /** @type {Outcome[]} */ (Object.keys(SIGNS)).map((sign) => {
      const cells = valuesAt(step).flatMap(([cell, { outcome }]) => (outcome === sign ? [cell] : []));
      const words = titled(`${cells.join(", ")}: ${t(`value.${sign}`)}`, t(`meaning.${sign}`, { name }));
      return cells.length > 0 && h("p.entry", { class: sign }, picture(SIGNS[sign]), words);
    });
    return h(".stack.meanings", rows);
  }

  /** @param {number} step */
  function analysis(step) {
    return [
      toggle("lens", t("review.values"), showValues, (on) => (showValues = on)),
      showValues && drawMeanings(step),
      h("h2", t("review.title")),
      drawVerdicts(),
    ];
  }

  return { board, caption, analysis };
}
