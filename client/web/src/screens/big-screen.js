// The view for a television: the board, the names, the clocks and the score, on a screen that stays awake.

import { attempt, redraw } from "../ui/dom.js";
import { addLayer } from "../ui/history.js";
import { notify } from "../ui/notices.js";
import { closeSheets } from "../ui/sheets.js";
import { tab } from "../ui/storage.js";
import { t } from "../ui/texts.js";

/** The tab remembers that it is on, since nobody attends a television when the page reloads after an upgrade. */
export class BigScreen {
  /** @type {(() => void) | null} */
  #stop = null;

  /** @param {boolean} returning Whether a reload may have led here. */
  constructor(returning) {
    if (returning && tab.get("big screen", false)) this.#start();
    else tab.set("big screen", false);
  }

  get on() {
    return this.#stop !== null;
  }

  open() {
    closeSheets();
    this.#start();
    // An iPhone has no full-screen API, so there the view only fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
  }

  close() {
    this.#stop?.();
    this.#stop = null;
    tab.set("big screen", false);
    redraw();
  }

  #start() {
    if (this.on) return;
    tab.set("big screen", true);
    const stopping = new AbortController();
    const { signal } = stopping;
    const removeLayer = addLayer(() => this.close());
    this.#stop = () => {
      stopping.abort();
      removeLayer();
      if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), { signal });
    addEventListener("fullscreenchange", () => document.fullscreenElement || this.close(), { signal });
    // The browser lets go of the lock whenever the page is hidden.
    addEventListener("visibilitychange", () => keepAwake(signal), { signal });
    attempt(() => keepAwake(signal));
  }
}

/** @param {AbortSignal} until */
async function keepAwake(until) {
  if (document.hidden) return;
  const lock = await navigator.wakeLock?.request("screen").catch(() => null);
  if (until.aborted) lock?.release();
  else if (lock) until.addEventListener("abort", () => lock.release());
  else notify(t("big.may-sleep"), "moon");
}
