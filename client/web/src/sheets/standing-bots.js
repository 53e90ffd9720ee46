// The host seats a standing bot: one that they have played, or one whose link they have.

import { codeIn } from "../screens/address.js";
import { field, inlineForm, titled } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";

/** @import {Table} from "../net/table.js" */
/** @import {StandingBot} from "../wire.js" */

/** @param {StandingBot} bot */
export const drawBot = ({ name, awake }) => [
  picture(awake ? "sun" : "moon"),
  titled(name, t(awake ? "standing.awake" : "standing.asleep")),
];

/**
 * The body of a sheet: the standing bots that I have played, and a field for another's link.
 * @param {Table} table
 * @param {(action: {type: "invite-bot", code: string}) => Promise<unknown>} seat
 */
export function standingBots(table, seat = (action) => table.act(action, table.host)) {
  const channel = table.host ?? table.primary;
  /** @type {StandingBot[]} */
  let played = [];
  let typed = "";
  attempt(async () => ({ bots: played } = await channel.request("list-bots", {})));

  /** @param {StandingBot} bot */
  async function invite({ code, name, awake }) {
    await seat({ type: "invite-bot", code });
    closeSheets();
    if (!awake) notify(t("standing.asleep-about", { name }), "moon");
  }
  const inviteTyped = async () => invite((await channel.request("list-bots", { code: codeIn(typed) })).bots[0]);
  /** @param {StandingBot} bot */
  const entry = (bot) =>
    h("button.entry", { key: bot.code, type: "button", onclick: () => invite(bot) }, picture("robot"), drawBot(bot));
  const input = () => field(t("standing.link"), typed, (text) => (typed = text), { required: true });
  return () => [
    played.length > 0 && h(".stack", played.map(entry)),
    inlineForm(inviteTyped, input(), "next", t("play")),
  ];
}

/** @param {Table} table For a game that has no house robots. */
export const openStandingBots = (table) => openSheet({ title: "bot.title", size: "small", body: standingBots(table) });
