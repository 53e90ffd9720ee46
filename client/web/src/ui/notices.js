// Notices that show for a moment, and announcements that only a screen reader hears.

import { h, redraw } from "./dom.js";
import { picture } from "./pictures.js";
import { sound } from "./sounds.js";
import { speak } from "./speech.js";

const SHOWN_MS = 5000;
// A long notice stays for as long as a slow reader needs.
const MS_A_CHARACTER = 70;
const ANNOUNCEMENTS_KEPT = 12;

/** @type {{text: string, icon: string, isRefusal: boolean} | null} */
let current = null;

/** @param {string} text */
export function announce(text) {
  const log = /** @type {HTMLElement} */ (document.getElementById("announcements"));
  log.appendChild(document.createElement("p")).textContent = text;
  if (log.childElementCount > ANNOUNCEMENTS_KEPT) log.firstElementChild?.remove();
}

/**
 * @param {string} text
 * @param {string} icon
 */
export function notify(text, icon, isRefusal = false) {
  const notice = { text, icon, isRefusal };
  current = notice;
  announce(text);
  speak(text);
  redraw();
  setTimeout(
    () => {
      if (current === notice) current = null;
      redraw();
    },
    Math.max(SHOWN_MS, text.length * MS_A_CHARACTER),
  );
}

export function dismissNotice() {
  current = null;
}

/** A refusal is about one try, so it goes when the next begins. */
export function dismissRefusal() {
  if (current?.isRefusal) dismissNotice();
}

/** @param {string} text Why what the user tried did not work. */
export function notifyError(text) {
  sound("oops");
  notify(text, "oops", true);
}

/** @param {string | false} persistent What to show while there is no other notice. */
export function drawNotice(persistent) {
  const shown = current ?? (persistent && { text: persistent, icon: "again" });
  if (!shown) return null;
  const props = { key: shown.text, class: !current && "persistent", "aria-hidden": true };
  return h(".notice", props, picture(shown.icon), shown.text);
}
