// The exact verdict in sentences. What decided the game comes first.

import { moverOf, other } from "../four-shore/beach.js";
import { nameInRecord } from "../four-shore/words.js";
import { formatList, t } from "../ui/texts.js";

/** @import {FourShoreRecord, Outcome, Requests} from "./types.js" */

/**
 * @param {FourShoreRecord} record
 * @param {Requests["review"][1]} review
 * @returns {{words: string, move?: number}[]} A sentence about a move has its number.
 */
export function verdicts(record, { mistakes, turnings, unproved, start = "unknown", end = "unknown" }) {
  const { first, result } = record;
  const winnerBy = (/** @type {Outcome} */ outcome) =>
    outcome === "win" ? first : outcome === "loss" ? other(first) : null;
  const [favourite, leader] = [winnerBy(start), winnerBy(end)];
  // A clock, a resignation or an agreement can give a result that the position would not. No move is to blame then.
  const offTheBeach = end !== "unknown" && leader !== result.winner;
  const ending = leader ? t("review.still-won", { name: nameInRecord(record, leader) }) : t("review.still-even");
  const slips = [...turnings].reverse().map(({ move, cell, had, left, held }, nth) => {
    const name = nameInRecord(record, moverOf({ ...record, area: "" }, move - 1));
    const slip = had === "draw" ? "draw-loss" : left === "draw" ? "win-draw" : "win-loss";
    const words = t(`slip.${slip}`, { move, name, cell, held: formatList(held) });
    return { move, words: nth || offTheBeach ? words : `${t("review.turned")} ${words}` };
  });
  const names = favourite && { name: nameInRecord(record, favourite), other: nameInRecord(record, other(favourite)) };
  const background = [
    names && t(unproved ? "review.from-move" : "review.from-start", { ...names, move: unproved }),
    !turnings.length && !mistakes.length && t("review.clean"),
    unproved > 0 && t("review.unproved", { count: unproved }),
  ];
  return [
    ...(offTheBeach ? [{ words: ending }] : []),
    ...slips,
    ...background.flatMap((words) => (words ? [{ words }] : [])),
  ];
}
