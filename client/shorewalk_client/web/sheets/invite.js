// A room's links: to play, to watch, to move my seat, and the host's spare key.

import { button, choice, field } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { copy, saveFile } from "../ui/files.js";
import { picture } from "../ui/pictures.js";
import { qrCode } from "../ui/qr.js";
import { openSheet } from "../ui/sheets.js";
import { device } from "../ui/storage.js";
import { nameOf, t } from "../ui/texts.js";

/** @import {Table} from "../net/table.js" */
/** @typedef {keyof typeof ICONS} Kind */

const ICONS = { play: "people", watch: "eye", seat: "device", recovery: "key" };
const QUIET_ZONE = 4;

/**
 * Whether I am the host, and have not yet put the spare key somewhere safe.
 * @param {Table} table
 */
export const isKeyUnsaved = (table) => Boolean(table.host) && !device.get(`key kept for ${table.room}`, false);

/**
 * @param {Table} table
 * @param {boolean} kept
 */
export const rememberKeySaved = (table, kept) => device.set(`key kept for ${table.room}`, kept);

/**
 * @param {Table} table
 * @param {() => unknown} show
 */
export function keyReminder(table, show = () => openInvite(table, "recovery")) {
  return isKeyUnsaved(table) && button("key", t("invite.keep-key"), show, { class: "reminder" });
}

/**
 * @param {Table<any>} table
 * @param {Kind} first
 * @param {import("../net/channel.js").Channel} [mover] Whose seat is to move. Where two share the device, they are asked.
 */
export function openInvite(table, first, mover) {
  let kind = first;
  /** @type {string | null | undefined} */
  let code;
  const isAskingWho = () => kind === "seat" && !mover && table.member(table.secondary?.player);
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

  const link = () => `${table.primary.connection.address}#${code}`;

  const footer = () => {
    /** @param {() => unknown} work Once the spare key is copied, saved or shared, the reminder ends. */
    const thenMarkSaved = (work) => async () => {
      await work();
      if (kind === "recovery") rememberKeySaved(table, true);
    };
    const copyLink = thenMarkSaved(() => copy(link()));
    const save = thenMarkSaved(() => saveFile("shorewalk-key.txt", `${t("invite.recovery-about")}\n${link()}\n`));
    // Closing the share sheet without sharing is no error.
    const share = () => thenMarkSaved(() => navigator.share({ url: link() }))().catch(() => {});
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
    const select = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
    const kindChoice = choice(t("invite.kind"), options, kind, show, "no-legend paired");
    if (isAskingWho()) {
      const people = table.channels.map((channel) =>
        button("device", nameOf(table.member(channel.player)), () => {
          mover = channel;
          return show("seat");
        }),
      );
      return [kindChoice, h(".stack", { key: "who" }, h("p", t("invite.whose-seat")), people)];
    }
    return [
      kindChoice,
      h(
        ".invitation",
        h(".qr", code && drawQr(link()), h("strong", { translate: "no" }, code)),
        h(
          ".stack",
          h("p", t(`invite.${kind}-about`)),
          field(t("invite.link"), code ? link() : "", () => {}, { readonly: true, onfocus: select }),
        ),
      ),
      /^(localhost|127\.|\[::1\])/.test(new URL(link()).hostname) && h("p.aside", t("invite.only-here")),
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
