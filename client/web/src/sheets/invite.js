// A room's links: to play, to watch, and the host's recovery link.

import { openPushQuestion } from "../screens/attention.js";
import { button, choice, toggle } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { fileName, saveFile } from "../ui/files.js";
import { picture } from "../ui/pictures.js";
import { openSheet } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";
import { drawLink, linkButtons, linkTo } from "./link.js";
import { addDeviceButton } from "./settings.js";

/** @import {Table} from "../net/table.js" */
/** @typedef {keyof typeof ICONS} Kind */

const ICONS = { play: "people", watch: "eye", recovery: "crown" };

/** @param {Table<any>} table */
export const lockToggle = (table) =>
  toggle("lock", t("host.lock"), table.view.locked, (locked) => table.act({ type: "lock", locked }, table.host));

/**
 * @param {Table<any>} table
 * @param {Kind} first
 */
export function openInvite(table, first) {
  const { connection } = table.primary;
  const wasLocked = table.view.locked;
  let kind = first;
  /** @type {import("./link.js").Code} */
  let code;
  /** @param {Kind} wanted */
  const show = async (wanted) => {
    kind = wanted;
    code = undefined;
    const { codes, recovery } = await table.invitation(wanted === "recovery" ? table.host : undefined);
    if (kind === wanted) code = { ...codes, recovery }[kind];
  };
  attempt(() => show(first));
  // A link may be sent now, so a room that was only a trial joins "My rooms".
  if (table.host && !table.others.length) attempt(() => table.act({ type: "prefer" }, table.host));

  const footer = () => {
    const passedOn = () => {
      // The guest may come hours later, when this page is closed.
      if (kind === "play" && (table.view.phase === "waiting" || !table.others.length)) openPushQuestion(connection);
    };
    const save = () => {
      const name = fileName(Date.now(), "Shorewalk", t("invite.recovery"), ...table.others.map(nameOf));
      saveFile(name, `${t("invite.recovery-about")}\n${linkTo(connection, code)}\n`);
    };
    return [
      kind === "recovery" && button("save", t("save-file"), save, { disabled: !code }),
      linkButtons(connection, code, passedOn),
    ];
  };

  const body = () => {
    const kinds = /** @type {Kind[]} */ (Object.keys(ICONS)).filter((each) => each !== "recovery" || table.host);
    const options = kinds.map((value) => ({ value, label: t(`invite.${value}`), drawing: picture(ICONS[value]) }));
    const isShut = kind === "play" && table.view.locked;
    return [
      choice(t("invite.kind"), options, kind, show, "no-legend"),
      kind === "recovery" && table.keyWithheld
        ? h("p.question", picture("clock"), t("error.new-host"))
        : drawLink(connection, code, t(`invite.${isShut ? "locked" : kind}-about`)),
      kind === "play" && table.host && (isShut || wasLocked) && lockToggle(table),
      addDeviceButton(connection),
    ];
  };
  openSheet({ title: "invite.title", body, footer });
}
