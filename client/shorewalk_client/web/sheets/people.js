// Who is in the room, what each can do about it, and the host's controls.

import { gameNamed } from "../game-registry.js";
import { button, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { hasPicture, picture } from "../ui/pictures.js";
import { closeSheets, confirmFirst, openSheet } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";
import { noteKeySaved, openInvite } from "./invite.js";

/** @import {Table} from "../net/table.js" */
/** @import {Member} from "../types.js" */

/** @param {Table} table */
export function openPeople(table) {
  const body = () => {
    const { members, score, game } = table.view;
    const counts = [
      table.presence.watchers > 0 && t("people.watching", { count: table.presence.watchers }),
      score.draws > 0 && t("people.draws", { count: score.draws }),
      score.solved.length > 0 && t("people.solved", { count: score.solved.length }),
    ].filter(Boolean);
    return [
      h("ul.members", {}, ...members.map((member) => drawMember(table, member))),
      counts.length > 0 && h("p.aside", {}, counts.join(" · ")),
      gameNamed(game).seating?.(table),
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
  const facts = [
    player === table.primary.player && t("people.you"),
    player === host && t("people.host"),
    bot && t("people.bot"),
    t(table.isAway(player) ? "people.away" : "people.here"),
    !seat && t("people.no-seat"),
    player in score.wins && t("people.wins", { count: score.wins[player] }),
  ].filter(Boolean);
  const figure = seat && hasPicture(seat) ? seat : gameNamed(game).mascot;
  const name = nameOf(member);
  return h(
    "li",
    { key: player },
    h(
      ".entry",
      {},
      picture(bot ? "robot" : seat ? figure : "eye", { class: "loose" }),
      h("span", {}, h("strong", {}, name), h("small", {}, facts.join(" · "))),
    ),
    table.me && h(".row.slim", { role: "group", "aria-label": name }, memberButtons(table, member)),
  );
}

/**
 * @param {Table} table
 * @param {Member} member
 */
function memberButtons(table, { player, name, seat, level }) {
  const local = table.channelOf(player);
  const other = !local && !level;
  const claim = async () => {
    await table.act({ type: "claim", player });
    closeSheets();
  };
  /** @type {(what: "hand-over" | "remove" | "leave", icon: string, agreed: () => unknown) => import("../ui/dom.js").Child} */
  const confirmButton = (what, icon, agreed) => {
    const question = [
      t(`people.${what}-sure`, { name }),
      what !== "hand-over" && t("people.wins-go"),
      what === "remove" && t("host.watchers-go"),
    ];
    return button(icon, t(`people.${what}`), () =>
      confirmFirst(`people.${what}`, icon, question.filter(Boolean).join(" "), agreed),
    );
  };
  // "My rooms" lists only the first person's rooms, so the second would not find this one there.
  const mayLeave =
    local && player !== table.view.host && !(local === table.primary && table.member(table.secondary?.player));
  const freeSeat = () => table.act({ type: "free-seat", player }, table.host ?? local);
  return [
    local && !seat && button("chair", t("people.sit"), () => table.act({ type: "sit" }, local)),
    seat && (local || table.host) && button("eye", t("people.free-seat"), freeSeat),
    local && button("device", t("invite.seat"), () => openInvite(table, "seat", local)),
    mayLeave && confirmButton("leave", "door", () => table.act({ type: "leave" }, local)),
    other && !table.host && button("chair", t("claim.i-am", { name }), claim),
    other &&
      table.host &&
      confirmButton("hand-over", "crown", () => table.act({ type: "hand-over", player }, table.host)),
    other && table.host && confirmButton("remove", "door", () => table.act({ type: "remove", player }, table.host)),
  ];
}

/** @param {Table} table */
function hostControls(table) {
  /** @param {boolean} recovery */
  const replace = async (recovery) => {
    await table.act({ type: "replace-codes", recovery }, table.host);
    if (recovery) noteKeySaved(table, false);
    notify(t("host.replaced"), "yes");
    openInvite(table, recovery ? "recovery" : "play");
  };
  /** @type {(what: "new-links" | "new-key" | "delete", icon: string, agreed: () => unknown) => import("../ui/dom.js").Child} */
  const confirmButton = (what, icon, agreed) => {
    const question = [t(`host.${what}-sure`), what !== "delete" && t("host.watchers-go")].filter(Boolean).join(" ");
    return button(icon, t(`host.${what}`), () => confirmFirst(`host.${what}`, icon, question, agreed));
  };
  return h(
    "section.stack",
    {},
    h("h2", {}, t("host.title")),
    toggle("lock", t("host.lock"), table.view.locked, (locked) => table.act({ type: "lock", locked }, table.host)),
    h(
      ".row.slim",
      {},
      confirmButton("new-links", "again", () => replace(false)),
      confirmButton("new-key", "key", () => replace(true)),
      confirmButton("delete", "bin", () => table.act({ type: "delete" }, table.host)),
    ),
  );
}
