// The room's members, with the buttons for each, and the host's controls.

import { gameNamed, isUnderWay, shownMembers } from "../game-registry.js";
import { sayIAm } from "../screens/seat-prompts.js";
import { button, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { hasPicture, picture } from "../ui/pictures.js";
import { confirmButton, openSheet } from "../ui/sheets.js";
import { formatFacts, nameOf, sharedScoreWords, t } from "../ui/texts.js";
import { lockToggle, openInvite } from "./invite.js";
import { addDeviceButton } from "./settings.js";
import { openStandingBots } from "./standing-bots.js";

/** @import {Table} from "../net/table.js" */
/** @import {Member} from "../types.js" */

/** @param {Table} table */
export function openPeople(table) {
  const body = () => {
    const { score, game } = table.view;
    const { watchers } = table.presence;
    const counts = formatFacts(watchers > 0 && t("people.watching", { count: watchers }), ...sharedScoreWords(score));
    return [
      h(
        "ul.members",
        shownMembers(table.view).map((member) => drawMember(table, member)),
      ),
      counts && h("p.aside", counts),
      gameNamed(game).seating?.(table),
      table.host &&
        !gameNamed(game).seating &&
        h(
          ".row.slim",
          button("robot", t("bot.title"), () => openStandingBots(table)),
        ),
      table.host && hostControls(table),
    ];
  };
  openSheet({ title: "people.title", body });
}

/**
 * @param {Table} table
 * @param {Member} member
 */
function drawMember(table, member) {
  const { player, seat, bot } = member;
  const { host, score, game } = table.view;
  const facts = formatFacts(
    player === table.primary.player && t("people.you"),
    player === host && t("people.host"),
    bot && t("people.bot"),
    t(table.isAway(player) ? "people.away" : "people.here"),
    !seat && t("people.no-seat"),
    player in score.wins && t("people.wins", { count: score.wins[player] }),
  );
  const figure = seat && hasPicture(seat) ? seat : gameNamed(game).mascot;
  const name = nameOf(member);
  return h(
    "li",
    { key: player },
    h(".entry", picture(bot ? "robot" : seat ? figure : "eye", { class: "loose" }), titled(name, facts)),
    table.me && h(".row.slim", { role: "group", "aria-label": name }, memberButtons(table, member)),
  );
}

/**
 * @param {Table} table
 * @param {Member} member
 */
function memberButtons(table, member) {
  const { player, seat, level } = member;
  const name = nameOf(member);
  const local = table.channelOf(player);
  const other = !local && !level;
  const removal = [t("people.remove-sure", { name }), t("people.wins-go"), t("host.watchers-go")];
  const leaving = [t("people.leave-sure", { name }), t("people.wins-go")];
  const hostAct = (/** @type {"hand-over" | "remove"} */ type) => () => table.act({ type, player }, table.host);
  const mayLeave = local && player !== table.view.host;
  const mayFreeSeat = seat && (table.host || (local && !isUnderWay(table.view)));
  const freeSeat = () => table.act({ type: "free-seat", player }, table.host ?? local);
  return [
    local && !seat && button("chair", t("people.sit"), () => table.act({ type: "sit" }, local)),
    mayFreeSeat && button("eye", t("people.free-seat"), freeSeat),
    local && addDeviceButton(local.connection),
    mayLeave && confirmButton("people.leave", "door", leaving, () => table.act({ type: "leave" }, local)),
    other && !table.host && button("chair", t("claim.i-am", { name }), () => sayIAm(table, member), { class: "named" }),
    other &&
      table.host && [
        confirmButton("people.hand-over", "crown", [t("people.hand-over-sure", { name })], hostAct("hand-over")),
        confirmButton("people.remove", "door", removal, hostAct("remove")),
      ],
  ];
}

/**
 * @param {Table} table
 * @param {import("../ui/dom.js").Child[]} more
 */
export function hostControls(table, ...more) {
  /** @param {boolean} recovery */
  const replace = async (recovery) => {
    await table.act({ type: "replace-codes", recovery }, table.host);
    notify(t("host.replaced"), "yes");
    openInvite(table, recovery ? "recovery" : "play");
  };
  const watchersGo = t("host.watchers-go");
  return h(
    "section.stack",
    h("h2", t("host.title")),
    more,
    lockToggle(table),
    h(
      ".row.slim",
      confirmButton("host.new-links", "again", [t("host.new-links-sure"), watchersGo], () => replace(false)),
      confirmButton("host.new-key", "crown", [t("host.new-key-sure"), watchersGo], () => replace(true)),
      confirmButton("host.delete", "bin", [t("host.delete-sure")], () => table.act({ type: "delete" }, table.host)),
    ),
  );
}
