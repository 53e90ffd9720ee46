// Reloads an open tab once the server has a new page, at a moment when nothing is lost: never over a dialog or typed
// text. The browser caches index.html, so the tab checks for a new one whenever it connects or becomes visible.

import { isSheetOpen } from "../ui/sheets.js";
import { tab } from "../ui/storage.js";
import { Channel } from "./channel.js";
import { fetchPage } from "./files.js";

const TICK_MS = 1000;
const UNTOUCHED_MS = 10_000;
// While a cluster is upgraded its nodes have different pages, and a tab must not keep reloading between them.
const BETWEEN_RELOADS_MS = 60_000;

/**
 * @param {import("./connection.js").Connection} connection An upgrade restarts the server, so it ends in a reconnect.
 * @param {() => boolean | undefined} isBusy Whether the screen waits for its user.
 */
export function followUpgrades(connection, isBusy) {
  /** @type {Awaited<ReturnType<typeof fetchPage>> | "asking"} */
  let served = null;
  let touchedAt = 0;

  function isCalm() {
    const typed = [...document.querySelectorAll("input")].some(({ type, value }) => type === "text" && value);
    if (typed || isSheetOpen() || Math.abs(Date.now() - tab.get("upgraded at", 0)) < BETWEEN_RELOADS_MS) return false;
    if (document.hidden) return true;
    const justOpened = !touchedAt && performance.now() < UNTOUCHED_MS;
    return justOpened || (Date.now() - touchedAt > UNTOUCHED_MS && !isBusy() && !document.fullscreenElement);
  }

  async function ask() {
    if (!connection.online || served === "asking") return;
    served = "asking";
    served = await fetchPage();
    if (served !== "other" || !isCalm()) return;
    tab.set("upgraded at", Date.now());
    location.reload();
  }

  new Channel(connection).onWelcome = () => void ask();
  addEventListener("visibilitychange", () => document.hidden || ask());
  for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => (touchedAt = Date.now()), true);
  // Ask once more just before reloading, since without a network a reload would end on the browser's error page.
  setInterval(() => (served === null || (served === "other" && isCalm())) && ask(), TICK_MS);
}
