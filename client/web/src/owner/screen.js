// The owner's page. Nothing in this folder is fetched until someone opens it.

import { gameNamed } from "../game-registry.js";
import { Channel } from "../net/channel.js";
import { connectionOf, Refusal } from "../net/connection.js";
import { errorText, outageWords } from "../net/errors.js";
import { navigate } from "../screens/address.js";
import { cardScreen } from "../screens/cards.js";
import { meButton } from "../sheets/settings.js";
import { button, field, iconButton, inlineForm, oneAtATime, titled } from "../ui/controls.js";
import { attempt, h, redraw } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets } from "../ui/sheets.js";
import { addTexts, formatDate, hasText, language, t } from "../ui/texts.js";
import { pagedList } from "./paged-list.js";
import { letInButton, nameOrId, namesOf, openInvitation, openRoom } from "./sheets.js";

/** @import {Child} from "../ui/dom.js" */
/** @import {NamedPlayer, ServerInvitation, ServerStatus, StoredRoom} from "./types.js" */

const NOTE_LENGTH = 64;

/** @returns {Promise<import("../main.js").Screen>} */
export async function ownerScreen() {
  await addTexts("owner");
  const connection = connectionOf();
  const channel = new Channel(connection);
  /** @type {ServerStatus | undefined} */
  let status;
  /** @type {Refusal | undefined} */
  let refusal;
  let note = "";

  /** @type {import("./sheets.js").Change} */
  async function change(request) {
    closeSheets();
    try {
      await request;
      notify(t("settings.saved"), "yes");
    } finally {
      await refresh();
    }
  }

  const rooms = pagedList(
    async (after) => {
      const page = await channel.request("owner-rooms", { after });
      return [page.rooms.sort((a, b) => (b.active ?? 0) - (a.active ?? 0)), page.after];
    },
    (/** @type {StoredRoom} */ room) =>
      drawRoom(
        room,
        oneAtATime(() => openRoom(channel, change, room)),
      ),
  );
  const invitations = pagedList(
    async (after) => {
      const page = await channel.request("owner-invitations", { after });
      return [page.invitations.sort((a, b) => b.made - a.made), page.after];
    },
    (/** @type {ServerInvitation} */ each) => {
      const details = `${formatDate(each.made)} · ${t("owner.used-by", { names: namesOf(each.people) })}`;
      const open = oneAtATime(() => openInvitation(channel, change, each));
      return drawEntry(each.invitation, "people", titled(each.note || t("owner.invitation"), details), open);
    },
  );
  const shutOut = pagedList(
    async (after) => {
      const page = await channel.request("owner-people-shut-out", { after });
      return [page.people, page.after];
    },
    (/** @type {NamedPlayer} */ person) => {
      const words = h(".entry", titled(nameOrId(person), person.player));
      return h("li.row", { key: person.player }, words, letInButton(channel, change, person.player));
    },
  );

  async function refresh() {
    try {
      await Promise.all([rooms.load(), invitations.load(), shutOut.load()]);
      refusal = undefined;
      // The status counts every room, so the lists do not wait for it.
      redraw();
      ({ status } = await channel.request("owner-status", {}));
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "not-owner")) throw error;
      refusal = error;
    }
  }
  channel.onWelcome = refresh;
  if (connection.online) attempt(refresh);

  const invite = oneAtATime(async () => {
    const made = await channel.request("owner-invite", { note });
    note = "";
    await openInvitation(channel, change, made.invitations[0]);
    attempt(invitations.load);
  });

  const homeButton = () => button("play", t("play"), () => navigate(), { class: "go" });
  /** @type {(title: import("../ui/texts.js").TextKey, ...children: Child[]) => Child} */
  const section = (title, ...children) => h("section.stack", { "aria-label": t(title) }, h("h2", t(title)), children);
  const noteField = () => field(t("owner.note"), note, (typed) => (note = typed), { maxlength: NOTE_LENGTH });

  function draw() {
    if (refusal) return cardScreen("owner.title", picture("shell"), h("p", errorText(refusal)), homeButton());
    return h(
      "main.home.sand",
      { key: "owner", tabindex: -1 },
      h(".home-top", h("h1", t("owner.title")), iconButton("again", t("owner.refresh"), refresh), homeButton()),
      h(".home-me.row", meButton()),
      status && drawStatus(status),
      section("owner.invitations", inlineForm(invite, noteField(), "share", t("invite.title")), invitations.draw()),
      section("owner.rooms", rooms.draw()),
      section("owner.people-shut-out", shutOut.draw()),
      drawCommand("owner.people", "people"),
      drawCommand("owner.device-link", "device-link PLAYER"),
      drawCommand("owner.replace", "owner --replace"),
    );
  }

  return {
    draw,
    title: () => t("owner.title"),
    warning: () => connection.unreachable && outageWords(),
    close: () => channel.close(),
  };
}

/**
 * A task that only the command line can do.
 * @type {(about: import("../ui/texts.js").TextKey, command: string) => Child}
 */
const drawCommand = (about, command) =>
  h("p.aside", t(about), " ", h("code", { translate: false }, `shorewalk-server ${command}`));

/** @param {ServerStatus} status */
function drawStatus({ problems, rooms, records, bytes, last_backup, backup_failure }) {
  const [amount, unit] = bytes < 1e6 ? [bytes / 1e3, "kilobyte"] : [bytes / 1e6, "megabyte"];
  const size = amount.toLocaleString(language, { style: "unit", unit, maximumSignificantDigits: 3 });
  const counts = { rooms: rooms.toLocaleString(language), records: records.toLocaleString(language), size };
  /** @param {string} problem */
  const drawProblem = (problem) => {
    const key = `owner.${problem}`;
    const why = problem === "backup-failed" && h("small", { lang: "en" }, backup_failure);
    return h("p.verdict.wrong", { role: "alert" }, picture("oops"), h("span", hasText(key) ? t(key) : problem, why));
  };
  return h(
    ".stack",
    problems.length ? problems.map(drawProblem) : h("p.verdict", picture("yes"), t("owner.well")),
    h("p", t("owner.size", counts)),
    h("p", last_backup ? t("owner.backup", { when: formatDate(last_backup) }) : t("owner.no-backup")),
  );
}

/**
 * @param {StoredRoom} room
 * @param {() => void} open
 */
function drawRoom({ room, game, active, people = [] }, open) {
  if (!game || !active) return h("li.entry", { key: room }, picture("oops"), titled(t("owner.damaged"), room));
  const { name, mascot } = gameNamed(game);
  const [icon, kind] = game === "club" ? ["castle", t("club.title")] : [mascot, t(`game.${name}`)];
  return drawEntry(room, icon, titled(namesOf(people), `${kind} · ${formatDate(active)}`), open);
}

/** @type {(key: string, icon: string, words: Child, onclick: () => void) => Child} */
const drawEntry = (key, icon, words, onclick) =>
  h(
    "li",
    { key },
    h("button.entry", { type: "button", onclick }, picture(icon, { class: "loose" }), words, picture("next")),
  );
