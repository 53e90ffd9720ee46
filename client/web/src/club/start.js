// The host starts a tournament or a puzzle for all. Each game's own form gives the options.

import { gameNamed } from "../game-registry.js";
import { isStale } from "../net/errors.js";
import { button, choice, dropDown, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { formatList, nameOf, t } from "../ui/texts.js";

/** @import {Club} from "./words.js" */
/** @import {Action, Tournament} from "./types.js" */

const MOST_SWISS_ROUNDS = 20;
/** @type {Tournament["system"][]} */
const SYSTEMS = ["swiss", "round-robin"];

/**
 * @param {Club} club
 * @param {"club.tournament" | "club.puzzle"} title
 * @param {string} game
 * @param {() => import("../ui/dom.js").Child} drawOwn What comes before the game's form.
 * @param {(options: Record<string, unknown>) => Action} action
 */
function openStart(club, title, game, drawOwn, action) {
  /** @param {object} options */
  const start = async (options) => {
    await club.act(action({ ...options })).catch((error) => {
      // Something was started on another device, and this sheet hides it.
      if (isStale(error)) closeSheets();
      throw error;
    });
    closeSheets();
  };
  const setup = gameNamed(game).setup(club.primary, start, club.view, () => []);
  openSheet({ title, body: () => [drawOwn(), setup.body()], footer: setup.footer });
}

/** @param {Club} club */
export function openStartTournament(club) {
  let system = SYSTEMS[0];
  let chosenRounds = 0;
  let held = false;
  let twice = false;
  /** @type {Map<string, boolean>} Unless the host says otherwise, everyone else who is here plays, also if they have just come. */
  const picked = new Map();
  const players = () =>
    club.view.members
      .filter(
        (member) => picked.get(member.player) ?? (member.player !== club.view.host && !club.isAway(member.player)),
      )
      .map(({ player }) => player);

  function rounds() {
    const count = Math.max(2, players().length);
    const most = count - 1 + (count % 2);
    if (system !== "swiss") return { most, chosen: twice ? 2 * most : most };
    const limit = Math.min(most, MOST_SWISS_ROUNDS);
    return { most: limit, chosen: Math.min(limit, chosenRounds || Math.ceil(Math.log2(count))) };
  }

  function draw() {
    const [playing, { most, chosen }] = [players(), rounds()];
    const systems = SYSTEMS.map((value) => ({ value, label: t(`club.${value}`) }));
    /** @type {[string, string][]} */
    const numbers = Array.from({ length: most }, (_, nth) => [`${nth + 1}`, `${nth + 1}`]);
    const boxes = club.view.members.map((member) => {
      const checked = playing.includes(member.player);
      const input = h("input", { type: "checkbox", checked, onchange: () => picked.set(member.player, !checked) });
      const asleep = member.bot && club.isAway(member.player) && h("small", t("standing.asleep"));
      const card = h("span.card", h("span", nameOf(member), asleep), picture("yes", { class: "tick" }));
      return h("label.option", { key: member.player }, input, card);
    });
    return [
      choice(t("club.tournament"), systems, system, (value) => (system = value), "no-legend"),
      h("p.aside", t(`club.${system}-about`)),
      h("fieldset.choice", h("legend", t("club.players", { count: playing.length })), h(".name-cards", boxes)),
      system === "swiss"
        ? dropDown(t("club.rounds"), numbers, `${chosen}`, (value) => (chosenRounds = Number(value)))
        : [toggle("swap", t("club.twice"), twice, (on) => (twice = on)), h("p", `${t("club.rounds")}: ${chosen}`)],
      toggle("clock", t("club.hold"), held, (on) => (held = on)),
    ];
  }

  openStart(club, "club.tournament", "four-shore", draw, (options) => ({
    type: "start-tournament",
    system,
    players: players(),
    rounds: rounds().chosen,
    held,
    twice: twice && system !== "swiss",
    options,
  }));
}

/** @param {Club} club */
export function openStartPuzzle(club) {
  /** @type {string[][]} */
  let made = [];
  /** The first of a pair, until the second is tapped. */
  let first = "";
  const pairs = () => made.filter((pair) => pair.every((player) => club.member(player)));
  const pairOf = (/** @type {string} */ player) => pairs().find((pair) => pair.includes(player));
  const people = () => club.view.members.filter(({ bot }) => !bot);

  /** @param {string} player */
  function tap(player) {
    const pair = pairOf(player);
    if (pair) made = made.filter((each) => each !== pair);
    else if (first && first !== player) made = [...pairs(), [first, player]];
    first = pair || first ? "" : player;
  }

  /** Pair the rest at random. If their number is odd, the last three work together. */
  function pairEveryone() {
    const free = people().filter(
      (each) => each.player !== club.view.host && !club.isAway(each.player) && !pairOf(each.player),
    );
    const left = free.map(({ player }) => player);
    const draw = () => left.splice(Math.floor(Math.random() * left.length), 1)[0];
    while (left.length > 1) made.push(Array.from({ length: left.length === 3 ? 3 : 2 }, draw));
    first = "";
  }

  function draw() {
    const names = people().map((member) => {
      const { player } = member;
      const pair = pairOf(player);
      const partners = pair?.filter((each) => each !== player).map((each) => nameOf(club.member(each)));
      const chosen = Boolean(pair) || first === player;
      const props = { key: player, type: "button", "aria-pressed": chosen, onclick: () => tap(player) };
      const words = h("span", nameOf(member), partners && h("small", `+ ${formatList(partners)}`));
      return h("button.button", { ...props, class: chosen && (pair ? "paired" : "yellow") }, words);
    });
    return [
      h("p.aside", t("club.pairs-about")),
      h(".name-cards.slim", names),
      h(".row.slim", button("dice", t("club.pair-all"), pairEveryone)),
    ];
  }

  openStart(club, "club.puzzle", "walk-the-dog", draw, (options) => ({
    type: "start-puzzle",
    pairs: /** @type {any} */ (pairs()),
    options,
  }));
}
