// Adding a device by a code. A page on an iPad's home screen, or outside a chat app, counts as another device too.

import { ask } from "../net/channel.js";
import { chooseName, chosenName } from "../net/person.js";
import { attempt, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { drawLink, linkButtons } from "./link.js";

/** @import {Connection} from "../net/connection.js" */

const POLL_MS = 2000;
// A code is valid for ten minutes, so it is replaced a little sooner.
const NEW_CODE_AFTER_MS = 9 * 60_000;

export const listDevices = async (/** @type {Connection} */ connection) =>
  (await ask(connection, "list-devices", {})).devices;

/**
 * A code that adds a device. It is renewed while its sheet is open, and the sheet closes once the code has been used.
 * @param {Connection} connection
 * @param {() => unknown} onAdded
 */
function deviceCode(connection, onAdded) {
  const link = { code: "", ref: (/** @type {Element | null} */ element) => element && attempt(() => follow(element)) };
  /** @param {Element} element */
  async function follow(element) {
    // The new device would not list a person who has no name.
    if (!chosenName(connection.who)) chooseName(connection.who, "");
    connection.refreshName();
    const before = await listDevices(connection);
    if (!connection.renamed) await ask(connection, "rename", { name: chosenName(connection.who) });
    for (let madeAt = 0; element.isConnected; ) {
      if (
        madeAt &&
        (await listDevices(connection)).some(({ device }) => before.every((old) => old.device !== device))
      ) {
        if (element.isConnected) closeSheet();
        notify(t("device.added"), "yes");
        return onAdded();
      }
      if (Date.now() - madeAt > NEW_CODE_AFTER_MS) {
        const { code } = await ask(connection, "link-device", {});
        attempt(() => (link.code = code));
        madeAt = Date.now();
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
  return link;
}

/** @param {Connection} connection */
export function openAddDevice(connection, onAdded = () => {}) {
  const link = deviceCode(connection, onAdded);
  const about = () => t("device.about", { name: chosenName(connection.who) });
  openSheet({
    title: "device.add",
    body: () => h(".stack", { ref: link.ref }, drawLink(connection, link.code, about())),
    footer: () => linkButtons(connection, link.code),
  });
}

/**
 * A chat app's browser has storage of its own, so the real browser is another device.
 * @param {Connection} connection
 */
export function openWayOutOfApp(connection) {
  const link = deviceCode(connection, () => {});
  openSheet({
    title: "push.title",
    size: "small",
    body: () => h("p.question", { key: "in-app", ref: link.ref }, picture("bell"), t("push.in-app")),
    footer: () => linkButtons(connection, link.code),
  });
}

/**
 * The installed page has storage of its own. Newer systems copy the cookie to it, and the code is for the others.
 * @param {Connection} connection
 */
export function openHomeScreen(connection) {
  const link = deviceCode(connection, () => {});
  openSheet({
    title: "push.title",
    size: "small",
    body: () => [
      h("p.question", { key: "install", ref: link.ref }, picture("share"), t("push.install")),
      h("p.question", picture("key"), t("push.install-code")),
      h("h2", { translate: false }, link.code || "…"),
    ],
  });
}
