// A room's links: to play, to watch, to move my seat, and the host's spare key.

import { button, choice, field } from "../kit/controls.js";
import { attempt, h } from "../kit/dom.js";
import { copy, saveFile } from "../kit/files.js";
import { picture } from "../kit/pictures.js";
import { qrCode } from "../kit/qr.js";
import { openSheet } from "../kit/sheets.js";
import { device } from "../kit/shelf.js";
import { nameOf, t } from "../kit/texts.js";

/** @import {Table} from "../net/table.js" */
/** @typedef {keyof typeof ICONS} Kind */

const ICONS = { play: "people", watch: "eye", seat: "device", recovery: "key" };
const QUIET_ZONE = 4;

/**
 * Whether I am the host, and have not yet put the spare key somewhere safe.
 * @param {Table} table
 */
export const needsKeeping = (table) => Boolean(table.host) && !device.get(`key kept for ${table.room}`, false);

/**
 * @param {Table} table
 * @param {boolean} kept
 */
export const noteKeyKept = (table, kept) => device.set(`key kept for ${table.room}`, kept);

/**
 * @param {Table} table
 * @param {() => unknown} show
 */
export function keyReminder(table, show = () => openInvite(table, "recovery")) {
  return needsKeeping(table) && button("key", t("invite.keep-key"), show, { class: "reminder" });
}

/**
 * @param {Table<any>} table
 * @param {Kind} first
 * @param {import("../net/visit.js").Visit} [mover] Whose seat is to move. Where two share the device, they are asked.
 */
export function openInvite(table, first, mover) {
  let kind = first;
  /** @type {string | undefined} */
  let code;
  const isAskingWho = () => kind === "seat" && !mover && table.member(table.guest?.player);
  /** @param {Kind} wanted */
  const show = async (wanted) => {
    kind = wanted;
    code = undefined;
    if (isAskingWho()) return;
    if (wanted === "seat") await table.act({ type: "move-seat" }, mover);
    const { codes, seat, recovery } = await table.invitation(wanted === "recovery" ? table.host : mover);
    if (kind === wanted) code = { ...codes, seat, recovery }[kind];
  };
  attempt(() => show(first));

  const link = () => `${table.link.address}#${code}`;

  const footer = () => {
    const url = link();
    /** @param {() => unknown} pass */
    const passing = (pass) => async () => {
      await pass();
      if (kind === "recovery") noteKeyKept(table, true);
    };
    const copyLink = passing(() => copy(url));
    const save = passing(() => saveFile("shorewalk-key.txt", `${t("invite.recovery-about")}\n${url}\n`));
    // Closing the share sheet without sharing is no error.
    const share = () => passing(() => navigator.share({ url }))().catch(() => {});
    const disabled = !code;
    return [
      kind === "recovery" && button("save", t("save-file"), save, { disabled }),
      "share" in navigator && button("share", t("invite.share"), share, { disabled }),
      button("copy", t("invite.copy"), copyLink, { class: "go", disabled }),
    ];
  };

  const body = () => {
    const kinds = /** @type {Kind[]} */ (Object.keys(ICONS)).filter((each) => each !== "recovery" || table.host);
    const options = kinds.map((value) => ({ value, label: t(`invite.${value}`), drawing: picture(ICONS[value]) }));
    const url = link();
    const select = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
    const kindChoice = choice(t("invite.kind"), options, kind, show, "bare paired");
    if (isAskingWho()) {
      const people = [table.owner, table.guest ?? []].flat().map((visit) =>
        button("device", nameOf(table.member(visit.player)), () => {
          mover = visit;
          return show("seat");
        }),
      );
      return [kindChoice, h(".stack", { key: "who" }, h("p", {}, t("invite.whose-seat")), people)];
    }
    return [
      kindChoice,
      h(
        ".invitation",
        {},
        h(".qr", {}, code && drawQr(url), h("strong", { translate: "no" }, code)),
        h(
          ".stack",
          {},
          h("p", {}, t(`invite.${kind}-about`)),
          field(t("invite.link"), code ? url : "", () => {}, { readonly: true, onfocus: select }),
        ),
      ),
      /^(localhost|127\.|\[::1\])/.test(new URL(url).hostname) && h("p.aside", {}, t("invite.only-here")),
      kind !== "recovery" && keyReminder(table, () => show("recovery")),
    ];
  };
  openSheet({ title: "invite.title", body, footer });
}

/** @param {string} url */
function drawQr(url) {
  const rows = qrCode(url);
  if (!rows) return null;
  const d = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return h("svg", { viewBox, role: "img", "aria-label": t("invite.qr") }, h("path", { d }));
}
