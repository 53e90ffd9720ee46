// Getting a seat, and getting it back on a device that has lost its token.

import { playersAt } from "../club/words.js";
import { ownKey, recall } from "../net/person.js";
import { button, iconButton, oneAtATime } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { areAlike, withNamesCut } from "../ui/names.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { device, tab } from "../ui/storage.js";
import { nameOf, t } from "../ui/texts.js";
import { cardScreen } from "./cards.js";
import { endKnock } from "./closed.js";
import { prompt } from "./prompt.js";

/** @import {Table} from "../net/table.js" */
/** @import {Member} from "../types.js" */
/** @import {Child} from "../ui/dom.js" */

/** @param {(yes: boolean) => unknown} answer */
export function yesOrNo(answer) {
  return [
    iconButton("close", t("no"), () => answer(false), { class: "danger" }),
    iconButton("yes", t("yes"), () => answer(true), { class: "go" }),
  ];
}

/**
 * My own claim to be a member while it waits, or someone else's that I can answer.
 * @param {Table} table
 */
export function claimPrompt(table) {
  const { primary, decider, view } = table;
  const mine = view.claims.find((claim) => claim.player === primary.player);
  if (mine && !table.host) {
    const cancel = () => table.act({ type: "vouch", player: primary.player, yes: false });
    const words = whoCanAgree(table, mine);
    return prompt("my-claim", picture("chair"), words, iconButton("close", t("cancel"), cancel));
  }
  const claim = view.claims[0];
  if (!claim || !decider) return null;
  const [name, of] = [claim.player, claim.of].map((player) => nameOf(table.member(player)));
  const asks = t("claim.asks", { name, of });
  const host = claim.of === view.host;
  const words = host ? `${asks} ${t("claim.host")}` : asks;
  const answer = (/** @type {boolean} */ yes) => table.act({ type: "vouch", player: claim.player, yes, host }, decider);
  return prompt(`claim ${claim.player} ${claim.of}`, picture("chair"), withNamesCut(words, view), yesOrNo(answer));
}

/**
 * @param {Table} table
 * @param {import("../types.js").Claim} claim
 */
function whoCanAgree(table, claim) {
  const { members, host, game } = table.view;
  // A club has no seats, so only its host can agree.
  const able = members.filter(({ player, seat, bot }) => !bot && player !== claim.player && (seat || player === host));
  if (able.some(({ player }) => !table.isAway(player)))
    return t(game === "club" ? "club.claim-waiting" : "claim.waiting");
  const other = able.find(({ player }) => player !== claim.of);
  return other ? t("claim.away", { name: nameOf(other) }) : `${t("claim.nobody")} ${t("key.help")}`;
}

/** @param {Table} table */
const absentPeople = (table) => table.others.filter(({ player, bot }) => !bot && table.isAway(player));

/** @type {(table: import("../net/table.js").Table<any>, member: Member, justCame?: boolean) => Promise<void>} */
export const sayIAm = oneAtATime(async (table, member, justCame = false) =>
  (await import("./claim.js")).becomeMember(table, member, justCame),
);

/**
 * @param {Member[]} members
 * @param {(member: Member) => unknown} claim
 */
const claimButtons = (members, claim) =>
  members.map((member) =>
    button("chair", t("claim.i-am", { name: nameOf(member) }), () => claim(member), {
      key: member.player,
      class: "yellow named",
    }),
  );

/**
 * "Played here before?", in place of the board, for a newcomer who may be an absent member in a browser that has lost
 * its token. Whether to ask is decided once, on arrival, so the question never interrupts a game.
 * @param {Table} table
 * @returns {() => Child}
 */
export function newcomerQuestion(table) {
  /** @type {Member[] | undefined} The absent members, fixed on arrival so that no button moves under a finger. */
  let absent;
  const key = () => `asked ${table.primary.player} in ${table.room}`;
  const answered = () => {
    absent = [];
    device.set(key(), true);
  };
  return () => {
    const { me, primary, view } = table;
    if (!me || !table.presence.here.length) return null;
    if (!absent) {
      // "I am Gran" was tapped while this tab was someone else.
      const claimed = table.member(tab.get(ownKey(`claims in ${table.room}`), ""));
      tab.remove(ownKey(`claims in ${table.room}`));
      if (claimed) attempt(async () => (await import("./claim.js")).askForPlace(table, claimed));
      // Someone who was let into a locked room has said who they are.
      const admitted = endKnock(table.room) && view.locked;
      const isKnown = claimed || admitted || view.club || recall(primary.who, "came") || device.get(key(), false);
      absent = primary.newcomer && !isKnown ? absentPeople(table) : [];
      const sameName = absent.some(({ name }) => areAlike(name, me.name));
      // The first guest of a new room is only following an invitation.
      const firstGuest = me.seat && !view.records && table.others.length === 1 && !sameName;
      if (primary.newcomer && (firstGuest || !absent.length)) answered();
    }
    if (!absent.length) return null;
    // A pupil whom a table waits for stays in the club, whoever has their tablet now.
    const atTable = view.game === "club" && view.tables.some((listed) => playersAt(listed).includes(me.player));
    /** @param {Member} member */
    const claim = async (member) => {
      await sayIAm(table, member, !atTable);
      if (table.ready && !table.ended) answered();
    };
    return cardScreen(
      "claim.been-here",
      picture("pair"),
      h("p", t("claim.about")),
      claimButtons(absent, claim),
      // This is not green, since whoever is in a hurry taps the green button without reading.
      button("next", t("claim.new"), answered),
    );
  };
}

/**
 * "Played here before?" in the menu, for someone who skipped it on arrival.
 * @param {Table} table
 */
export function beenHereButton(table) {
  const body = () => [h("p", t("claim.about")), claimButtons(table.others, (member) => sayIAm(table, member))];
  const open = () => openSheet({ title: "claim.been-here", size: "small", body });
  return (
    table.me &&
    !table.host &&
    !table.view.club &&
    absentPeople(table).length > 0 &&
    button("chair", t("claim.been-here"), open)
  );
}

/**
 * The button that tells those at the table that someone knocks.
 * @param {Table} table
 * @param {typeof iconButton} draw
 * @param {string} className
 */
export function knockButton(table, draw, className) {
  const open = async () => (await import("../sheets/admit.js")).openAdmit(table);
  return Boolean(table.view.knocks) && table.decider && draw("enter", t("knock.waits"), open, { class: className });
}
