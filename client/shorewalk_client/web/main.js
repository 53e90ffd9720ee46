// Starts the page, and shows the screen that the address asks for: a room for `#CODE`, and otherwise home.

import { h, patch, redraw, startDrawing } from "./kit/dom.js";
import { ignoreDoubleTaps } from "./kit/double-taps.js";
import { announce, drawNotice, notify } from "./kit/notices.js";
import { loadPictures } from "./kit/pictures.js";
import { closeSheets, drawSheets, isSheetOpen, mendFocus } from "./kit/sheets.js";
import { carryOver } from "./kit/shelf.js";
import { sound, wakeSound } from "./kit/sounds.js";
import { loadLanguage, preferredLanguage, t } from "./kit/texts.js";
import { errorText, isStale } from "./net/errors.js";
import { Closed, Refusal } from "./net/link.js";
import { chosenName } from "./net/person.js";
import { codeInAddress } from "./screens/address.js";
import { gateScreen } from "./screens/gate.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";

/**
 * @typedef {object} Screen
 * @property {() => import("./kit/dom.js").Child} draw
 * @property {() => string} [title]
 * @property {() => string | false} [trouble] What to say while the server is out of reach.
 * @property {() => void} [close]
 */

const RETRY_MS = 3000;

/** @type {Screen | undefined} */
let screen;
/** @type {string | false} */
let lastTrouble = false;

function route() {
  carryOver();
  closeSheets();
  screen?.close?.();
  const code = codeInAddress();
  if (!code) screen = homeScreen();
  // Nobody new joins without a tap, so a chat app that opens the link for a preview takes no seat.
  else screen = chosenName("owner") ? roomScreen(code) : gateScreen(route);
  redraw();
}

function draw() {
  const focused = document.activeElement;
  const covered = isSheetOpen();
  const trouble = screen?.trouble?.() ?? false;
  if (trouble !== lastTrouble) announce(trouble || t("link.back"));
  lastTrouble = trouble;
  patch(/** @type {Element} */ (document.getElementById("page")), [
    h(".screen", { inert: covered, "aria-hidden": covered || undefined }, screen?.draw()),
    drawSheets(),
    drawNotice(trouble),
  ]);
  document.title = [screen?.title?.(), "Shorewalk"].filter(Boolean).join(" · ");
  mendFocus(focused);
}

/** @param {unknown} error */
function failed(error) {
  if (error instanceof Closed) return;
  if (isStale(error)) return notify(errorText(error), "eye");
  if (!(error instanceof Refusal)) console.error(error);
  sound("oops");
  notify(errorText(error), "oops");
}

async function start() {
  try {
    await Promise.all([loadPictures(), loadLanguage(preferredLanguage())]);
  } catch {
    setTimeout(start, RETRY_MS);
    return;
  }
  document.getElementById("loading")?.remove();
  addEventListener("hashchange", route);
  for (const event of ["click", "keydown"]) addEventListener(event, wakeSound, { capture: true });
  ignoreDoubleTaps();
  route();
  startDrawing({ draw, failed });
}

start();
