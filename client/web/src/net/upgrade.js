// Moves an open tab to the server's new page, at a moment when nothing is lost by a reload.

import { isSheetOpen } from "../ui/sheets.js";
import { tab } from "../ui/storage.js";
import { Channel } from "./channel.js";
import { fetchPage } from "./files.js";

const TICK_MS = 1000;
const UNTOUCHED_MS = 10_000;
// While a cluster is upgraded, its nodes have different pages.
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
  // It asks once more just before the reload, which without a network would end on the browser's error page.
  setInterval(() => (served === null || (served === "other" && isCalm())) && ask(), TICK_MS);
}
