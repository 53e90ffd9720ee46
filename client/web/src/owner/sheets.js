// What the owner can do with one room or one invitation.

import { drawLink, linkButtons } from "../sheets/link.js";
import { button, titled } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { closeSheets, confirmButton, openSheet } from "../ui/sheets.js";
import { formatFacts, formatList, t } from "../ui/texts.js";

/** @import {Channel} from "../net/channel.js" */
/** @import {NamedPlayer, ServerInvitation, StoredRoom} from "./types.js" */
/** @typedef {(request: Promise<unknown>) => Promise<void>} Change Waits for a request, and shows what it has changed. */

/** @param {NamedPlayer} person */
export const nameOrId = ({ name, player }) => name ?? player;
/** @param {NamedPlayer[]} people */
export const namesOf = (people) => formatList(people.map(nameOrId)) || t("people.nobody");

/**
 * @param {Channel} channel
 * @param {Change} change
 * @param {StoredRoom} room
 */
export async function openRoom(channel, change, { room, people = [], records = 0 }) {
  const out = await playersShutOut(channel);
  const recover = async () => {
    const { code } = await channel.request("owner-recover", { room });
    closeSheets();
    openSheet({
      title: "invite.recovery",
      body: () => drawLink(channel.connection, code, t("owner.key-about")),
      footer: () => linkButtons(channel.connection, code),
    });
  };
  const remove = () => change(channel.request("owner-delete", { room }));
  openSheet({
    title: "owner.room",
    body: () => [
      h("p.aside", `${room} · ${t("records.title")}: ${records}`),
      drawPeople(channel, change, out, people, people[0]),
      confirmButton("host.new-key", "key", [t("owner.key-sure")], recover),
      confirmButton("host.delete", "bin", [t("host.delete-sure")], remove),
    ],
  });
}

/**
 * @param {Channel} channel
 * @param {Change} change
 * @param {ServerInvitation} invitation
 */
export async function openInvitation(channel, change, { invitation, note, code, places, people }) {
  const out = people.length ? await playersShutOut(channel) : [];
  const withdraw = () => change(channel.request("owner-withdraw", { invitation }));
  const about = () => t("owner.invitation-about", { count: places - people.length });
  openSheet({
    title: "owner.invitation",
    body: () => [
      note && h("h2", note),
      code ? drawLink(channel.connection, code, about()) : h("p", t("owner.closed")),
      people.length > 0 && drawPeople(channel, change, out, people),
      confirmButton("owner.withdraw", "bin", [t("owner.withdraw-sure")], withdraw),
    ],
    footer: code ? () => linkButtons(channel.connection, code) : undefined,
  });
}

/** @param {Channel} channel */
async function playersShutOut(channel) {
  const players = [];
  /** @type {string | null} */
  let after = null;
  do {
    /** @type {import("./types.js").Requests["owner-people-shut-out"][1]} */
    const page = await channel.request("owner-people-shut-out", { after });
    players.push(...page.people.map(({ player }) => player));
    after = page.after;
  } while (after);
  return players;
}

/** @type {(channel: Channel, change: Change, player: string) => import("../ui/dom.js").Child} */
export const letInButton = (channel, change, player) =>
  button("enter", t("owner.let-in"), () => change(channel.request("owner-shut-out", { player, out: false })));

/**
 * @param {Channel} channel
 * @param {Change} change
 * @param {string[]} out Those who are shut out.
 * @param {NamedPlayer[]} people
 * @param {NamedPlayer} [host]
 */
function drawPeople(channel, change, out, people, host) {
  /** @param {NamedPlayer} person */
  const drawPerson = (person) => {
    const { player } = person;
    const isMe = player === channel.player;
    const details = formatFacts(person === host && t("people.host"), isMe && t("people.you"), player);
    const shutOut = () => change(channel.request("owner-shut-out", { player }));
    const question = [t("owner.shut-out-sure", { name: nameOrId(person) })];
    return h(
      "li",
      { key: player },
      h(".entry", titled(nameOrId(person), details)),
      out.includes(player)
        ? letInButton(channel, change, player)
        : !isMe && confirmButton("owner.shut-out", "lock", question, shutOut),
    );
  };
  return h("ul.devices", people.map(drawPerson));
}
