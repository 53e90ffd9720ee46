// Starts the page, and shows the screen that the address asks for: a room for `#CODE`, and otherwise home.

import { Cancelled, Refusal } from "./net/connection.js";
import "./games.js";
import "./screens/unknown-game.js";
import { GAMES } from "./game-registry.js";
import { errorText, isStale } from "./net/errors.js";
import { chosenName } from "./net/person.js";
import { codeInAddress } from "./screens/address.js";
import { welcomeScreen } from "./screens/cards.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";
import { h, patch, redraw, startDrawing } from "./ui/dom.js";
import { ignoreDoubleTaps } from "./ui/double-taps.js";
import { announce, drawNotice, notify, notifyError } from "./ui/notices.js";
import { loadPictures } from "./ui/pictures.js";
import { closeSheets, drawSheets, isSheetOpen, restoreFocus } from "./ui/sheets.js";
import { unlockSound } from "./ui/sounds.js";
import { saveFallback } from "./ui/storage.js";
import { loadLanguage, preferredLanguage, t } from "./ui/texts.js";

/**
 * @typedef {object} Screen
 * @property {() => import("./ui/dom.js").Child} draw
 * @property {() => string} [title]
 * @property {() => string | false} [warning] What to say while the server is out of reach.
 * @property {() => void} [close]
 */

const RETRY_MS = 3000;

/** @type {Screen | undefined} */
let screen;
/** @type {string | false} */
let lastWarning = false;

function route() {
  saveFallback();
  closeSheets();
  screen?.close?.();
  const code = codeInAddress();
  if (!code) screen = homeScreen();
  // Nobody new joins without a tap, so a chat app that opens the link for a preview takes no seat.
  else screen = chosenName("owner") ? roomScreen(code) : welcomeScreen(route);
  redraw();
}

function draw() {
  const focused = document.activeElement;
  const sheetOpen = isSheetOpen();
  const warning = screen?.warning?.() ?? false;
  if (warning !== lastWarning) announce(warning || t("connection.back"));
  lastWarning = warning;
  patch(/** @type {Element} */ (document.getElementById("page")), [
    h(".screen", { inert: sheetOpen, "aria-hidden": sheetOpen || undefined }, screen?.draw()),
    drawSheets(),
    drawNotice(warning),
  ]);
  document.title = [screen?.title?.(), "Shorewalk"].filter(Boolean).join(" · ");
  restoreFocus(focused);
}

/** @param {unknown} error */
function failed(error) {
  if (error instanceof Cancelled) return;
  if (isStale(error)) return notify(errorText(error), "eye");
  if (!(error instanceof Refusal)) console.error(error);
  notifyError(errorText(error));
}

/** @param {{name: string}} game */
function loadStyles({ name }) {
  // `start` calls this again after a failure, so remove the earlier element.
  document.getElementById(`${name}-styles`)?.remove();
  return new Promise((onload, onerror) => {
    const props = { id: `${name}-styles`, rel: "stylesheet", href: `${name}/styles.css`, onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), props));
  });
}

async function start() {
  try {
    await Promise.all([...GAMES.map(loadStyles), loadPictures(), loadLanguage(preferredLanguage())]);
  } catch {
    setTimeout(start, RETRY_MS);
    return;
  }
  document.getElementById("loading")?.remove();
  addEventListener("hashchange", route);
  for (const event of ["click", "keydown"]) addEventListener(event, unlockSound, { capture: true });
  ignoreDoubleTaps();
  route();
  startDrawing({ draw, failed });
}

start();
