// What the engine can prove of a game: where its outcome changed, which moves were better, and what each leads to.

import { moverOf } from "../four-shore/beach.js";
import { nameInRecord } from "../four-shore/words.js";
import { spot } from "../ui/board.js";
import { button, titled, toggle } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { t } from "../ui/texts.js";
import { drawBulbs, drawMark } from "./marks.js";
import { verdicts } from "./verdicts.js";

/** @import {FourShoreRecord, FourShoreView, Outcome, Replayed, Requests} from "./types.js" */

/** @type {Record<Outcome, string>} */
const SIGNS = { win: "cup", draw: "equal", loss: "close", unknown: "ask" };

/**
 * @param {Replayed<FourShoreView, FourShoreRecord>} replayed
 * @param {import("../net/channel.js").Channel} channel
 * @param {(step: number) => void} go
 */
export function exactVerdict({ record, views }, channel, go) {
  const { moves, options } = record;
  let showVerdict = false;
  /** @type {Requests["review"][1] | "asked" | null} */
  let review = null;

  /** @param {boolean} on */
  async function setVerdict(on) {
    showVerdict = on;
    if (!on || review) return;
    review = "asked";
    review = await channel.request("review", { moves, options }).catch(() => null);
  }

  let showValues = false;
  let waiting = false;
  /** @type {Map<number, Requests["analyse"][1]["values"]>} */
  const values = new Map();
  /**
   * One request at a time: someone who skips through a game should not queue up a search for every step.
   * @param {number} step
   */
  function valuesAt(step) {
    if (views[step].result) return [];
    if (!values.has(step) && !waiting) {
      waiting = true;
      values.set(step, {});
      const answer = channel.request("analyse", { moves: moves.slice(0, step), options });
      attempt(async () => values.set(step, (await answer.finally(() => (waiting = false))).values));
    }
    return Object.entries(values.get(step) ?? {});
  }

  /** @param {number} step */
  function marks(step) {
    if (showValues)
      return valuesAt(step).map(([cell, { outcome }]) =>
        spot(cell, { class: ["value", outcome] }, picture(SIGNS[outcome])),
      );
    const turnings = showVerdict && review !== "asked" ? review?.turnings : [];
    const turning = turnings?.find(({ move }) => move === step);
    return turning && [drawMark(turning.cell, false), drawBulbs(turning.held)];
  }

  function drawVerdicts() {
    if (!review || review === "asked") return h("p.aside", t(review ? "review.thinking" : "error.unavailable"));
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
  const draw = (step) => [
    toggle("robot", t("review.exact"), showVerdict, setVerdict),
    showVerdict && drawVerdicts(),
    toggle("lens", t("review.values"), showValues, (on) => (showValues = on)),
    showValues && drawMeanings(step),
  ];

  return { marks, draw };
}
