// Notices that show for a moment, and announcements that only a screen reader hears.

import { h, redraw } from "./dom.js";
import { picture } from "./pictures.js";

const SHOWN_MS = 5000;
const SPOKEN_KEPT = 12;

/** @type {{text: string, icon: string} | null} */
let note = null;

/** @param {string} text */
export function announce(text) {
  const log = /** @type {HTMLElement} */ (document.getElementById("spoken"));
  log.appendChild(document.createElement("p")).textContent = text;
  if (log.childElementCount > SPOKEN_KEPT) log.firstElementChild?.remove();
}

/**
 * @param {string} text
 * @param {string} icon
 */
export function notify(text, icon) {
  const mine = { text, icon };
  note = mine;
  announce(text);
  redraw();
  setTimeout(() => {
    if (note === mine) note = null;
    redraw();
  }, SHOWN_MS);
}

/** @param {string | false} lasting What to show while there is no other notice. */
export function drawNotice(lasting) {
  const shown = note ?? (lasting && { text: lasting, icon: "again" });
  if (!shown) return null;
  const props = { key: shown.text, class: !note && "lasting", "aria-hidden": true };
  return h(".notice", props, picture(shown.icon), shown.text);
}
