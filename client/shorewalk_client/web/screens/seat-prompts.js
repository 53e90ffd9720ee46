// Getting a seat, and getting it back on a device that has lost its token.

import { button, iconButton } from "../ui/controls.js";
import { picture } from "../ui/pictures.js";
import { device } from "../ui/storage.js";
import { nameOf, t } from "../ui/texts.js";
import { prompt } from "./prompt.js";

/** @import {Table} from "../net/table.js" */

// The People sheet can claim any member, so this prompt need not list them all.
const MOST_OFFERED = 3;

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
    const words = t(mine.of === view.host ? "claim.waiting-host" : "claim.waiting");
    return prompt("my-claim", picture("chair"), words, iconButton("close", t("cancel"), cancel));
  }
  const claim = view.claims[0];
  if (!claim || !decider) return null;
  const words = t("claim.asks", { name: nameOf(table.member(claim.player)), of: nameOf(table.member(claim.of)) });
  const answer = (/** @type {boolean} */ yes) => table.act({ type: "vouch", player: claim.player, yes }, decider);
  return prompt(`claim ${claim.player} ${claim.of}`, picture("chair"), words, yesOrNo(answer));
}

/**
 * Ask "Played here before?" of a newcomer who may be an earlier member in a browser that lost its token. The signs are
 * that a member is away who has the same name, or who has a seat while the newcomer has none.
 * @param {Table} table
 */
export function seatPrompt(table) {
  const { me, primary, view } = table;
  const asked = `asked in ${table.room}`;
  if (!me || table.host === primary || device.get(asked, false)) return null;
  const likely = view.members.filter(
    ({ player, name, seat, bot }, place) =>
      !bot &&
      place < view.members.indexOf(me) &&
      table.isAway(player) &&
      ((seat && !me.seat) || name.toLowerCase() === me.name.toLowerCase()),
  );
  if (!likely.length) return null;
  const claims = likely.slice(0, MOST_OFFERED).map(({ player, name }) =>
    button("chair", t("claim.i-am", { name }), async () => {
      await table.act({ type: "claim", player });
      device.set(asked, true);
    }),
  );
  const decline = iconButton("close", t("no"), () => device.set(asked, true));
  return prompt("been-here", null, t("claim.been-here"), claims, decline);
}
