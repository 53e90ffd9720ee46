// A tournament's standings, and its podium.

import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { language, t } from "../ui/texts.js";
import { nameIn } from "./words.js";

/** @import {Tournament} from "./types.js" */
/** @import {Club} from "./words.js" */

const STEPS = [1, 2, 3];

/** @param {number} number */
const formatted = (number) => number.toLocaleString(language);

/** @type {(tournament: Tournament, place: number) => Tournament["standings"]} Nobody gets onto the podium without a point. */
export const onStep = ({ standings }, place) => standings.filter((row) => row.place === place && row.points > 0);

/**
 * @param {Club} club
 * @param {Tournament} tournament
 */
export function drawStandings(club, tournament, withTieBreaks = false) {
  const headings = ["#", t("club.player"), t("club.points"), ...(withTieBreaks ? ["B", "SB", "+"] : [])];
  const rows = tournament.standings.map((row) => {
    const { player, place, points, withdrawn } = row;
    const numbers = [points, ...(withTieBreaks ? [row.buchholz, row.sonneborn_berger, row.wins] : [])];
    return h(
      "tr",
      { key: player, class: player === club.me?.player && "mine" },
      h("td", `${place}`),
      h("th", { scope: "row" }, nameIn(club, player, tournament), withdrawn && h("small", t("club.withdrawn"))),
      numbers.map((number) => h("td", formatted(number))),
    );
  });
  const head = headings.map((words) => h("th", { scope: "col" }, words));
  return h("table.standings", h("thead", h("tr", head)), h("tbody", rows));
}

/**
 * The podium, on which players who are tied share a step.
 * @param {Club} club
 * @param {Tournament} tournament
 */
export function drawPodium(club, tournament) {
  const steps = STEPS.flatMap((place) => {
    const rows = onStep(tournament, place);
    if (!rows.length) return [];
    const names = rows.map(({ player }) => h("strong", nameIn(club, player, tournament)));
    const step = h(".block", h("b", `${place}`), h("span", `${t("club.points")}: ${formatted(rows[0].points)}`));
    return h("li", { class: `place-${place}` }, place === 1 && picture("cup", { class: "hop" }), names, step);
  });
  const style = { "--names": Math.max(...STEPS.map((place) => onStep(tournament, place).length)) };
  return steps.length > 0 && h("ol.podium", { style }, steps);
}
