// Finding someone to play 4 Shore with, and choosing who plays what.

import { openInvite } from "../sheets/invite.js";
import { button, choice, dropDown, tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";
import { CREATURES, other } from "./beach.js";
import { openRobots, seatedRobot } from "./robots.js";
import { memberAt } from "./words.js";

/** @import {Table} from "./words.js" */

/**
 * Whether the server now refuses other players and other games. A house robot's first move does not count.
 * @param {Table["view"]} view
 */
export function underWay(view) {
  const { phase, turn, moves, options, exercise } = view;
  const played = moves.length - (options.opening?.length ?? 0);
  return phase === "playing" && !exercise && played > (turn && memberAt(view, other(turn))?.level ? 1 : 0);
}

/**
 * The ways to fill an empty seat.
 * @param {Table} table
 */
export function opponentTiles(table) {
  return [
    !table.me?.seat && tile("chair", t("people.sit"), () => table.act({ type: "sit" })),
    tile("letter", t("invite.title"), () => openInvite(table, "play"), { class: table.view.moves.length > 0 && "go" }),
    table.host && tile("robot", t("bot.title"), () => openRobots(table)),
    table.me?.seat && tile("pair", t("guest.title"), () => openGuest(table)),
  ];
}

/** @param {Table} table */
export function seating(table) {
  if (!table.decider || table.view.exercise) return null;
  const bot = seatedRobot(table.view);
  const vacant = CREATURES.some((creature) => !memberAt(table.view, creature));
  const between = !underWay(table.view);
  return h(
    ".row.slim",
    between && button("swap", t("arrange.title"), () => openArrange(table)),
    between && table.host && (bot || vacant) && button("robot", t("bot.title"), () => openRobots(table)),
    !table.secondary && button("pair", t("guest.title"), () => openGuest(table)),
  );
}

/** @param {Table} table */
const openGuest = async (table) => (await import("../sheets/who.js")).openSecondPerson(table);

/** @param {Table} table */
function openArrange(table) {
  const { view } = table;
  const chosen = { starfish: memberAt(view, "starfish")?.player, crab: memberAt(view, "crab")?.player };
  let starts = view.result ? other(view.first) : view.first;
  const lists = () =>
    CREATURES.map((creature) => {
      /** @type {[string, string][]} */
      const names = table.view.members.map((member) => [member.player, nameOf(member)]);
      if (!chosen[creature]) names.unshift(["", t("people.nobody")]);
      /** @param {string} player */
      const choose = (player) => {
        if (chosen[other(creature)] === player) chosen[other(creature)] = chosen[creature];
        chosen[creature] = player;
      };
      const list = dropDown(t(creature), names, chosen[creature] ?? "", choose);
      return h(".inline", { key: `${creature}` }, picture(creature), list);
    });
  const sides = () => CREATURES.map((value) => ({ value, label: t(value), drawing: picture(value) }));
  const arrange = async () => {
    await table.act({ type: "arrange", ...chosen, starts }, table.decider);
    closeSheets();
  };
  openSheet({
    title: "arrange.title",
    size: "small",
    body: () => [lists(), choice(t("arrange.starts"), sides(), starts, (creature) => (starts = creature), "tabs")],
    footer: () => button("play", t("play"), arrange, { class: "go" }),
  });
}
