// Starts the page, and shows the screen that the address asks for: a room for `#CODE`, `#CODE&watch` or a
// notification's `#room=ID&player=ID`, the owner's page for `#owner`, and otherwise home.

import { render } from "preact";
import { ask } from "./net/channel.js";
import { Cancelled, connectionOf, Refusal } from "./net/connection.js";
import "./games.js";
import "./screens/unknown-game.js";
import { errorText, isStale } from "./net/errors.js";
import { chosenName, loadPeople } from "./net/person.js";
import { followUpgrades } from "./net/upgrade.js";
import { registerWorker } from "./net/worker.js";
import { codeInAddress, isJustWatching } from "./screens/address.js";
import { drawTab, followRooms } from "./screens/attention.js";
import { drawEntering, welcomeScreen } from "./screens/cards.js";
import { refusedScreen } from "./screens/closed.js";
import { homeScreen } from "./screens/home.js";
import { roomScreen } from "./screens/room.js";
import { attempt, group, h, redraw, startDrawing } from "./ui/dom.js";
import { ignoreDoubleTaps } from "./ui/double-taps.js";
import { followAddress } from "./ui/history.js";
import { announce, drawNotice, notify, notifyError } from "./ui/notices.js";
import { addPictures } from "./ui/pictures.js";
import { closeSheets, drawSheets, isSheetOpen, restoreFocus } from "./ui/sheets.js";
import { unlockSound } from "./ui/sounds.js";
import { tab } from "./ui/storage.js";
import { formatFacts, setLanguage, t } from "./ui/texts.js";

/**
 * @typedef {object} Screen
 * @property {(notice?: import("./ui/dom.js").Child) => import("./ui/dom.js").Child} draw
 * @property {() => boolean} [placesNotice] Whether `draw` finds the notice a place. Otherwise it is at the top of the window.
 * @property {() => string} [title]
 * @property {() => string | false} [warning] What to say while the server is out of reach.
 * @property {() => boolean} [busy] Whether it waits for its user, who must not be interrupted by a reload.
 * @property {() => void} [close]
 */

// Until then the first screen has the line and the processor to itself.
const WORKER_AFTER_MS = 1000;

/** @type {Screen | undefined} */
let screen;
/** @type {string | false} */
let lastWarning = false;
let shutOut = false;

/** @param {boolean} returning Whether Back, Forward or a reload has led here. */
function route(returning = false) {
  closeSheets();
  screen?.close?.();
  screen = undefined;
  const [code, address] = [codeInAddress(), new URLSearchParams(location.hash.slice(1))];
  const signedOut = tab.get("signed out", "");
  if (signedOut) {
    tab.set("signed out", "");
    showLater(({ signedOutScreen }) => signedOutScreen(signedOut));
  } else if (shutOut) showLater(({ shutOutScreen }) => shutOutScreen());
  else if (location.hash === "#owner") showLater(async () => (await import("./owner/screen.js")).ownerScreen());
  else if (address.has("room")) showLater(({ followNotification }) => void followNotification(address));
  else if (!code) screen = homeScreen();
  else showCode(code, returning);
  followRooms();
  redraw();
}

/**
 * Most codes are a room's, so the room is joined while `open` finds out, and a link costs no round trip more.
 * Nobody new joins without a tap, so a chat app that opens the link for a preview takes no seat.
 * @param {string} code
 * @param {boolean} returning
 */
function showCode(code, returning) {
  const isNew = !isJustWatching() && !chosenName("owner");
  const opening = ask(connectionOf("owner"), "open", { code });
  const watching = isNew ? { watch_code_only: true } : isJustWatching() ? { watch: true } : undefined;
  const room = roomScreen(code, watching, returning);
  /** @type {Screen} */
  const trying = { ...room, draw: (notice) => (room.table.ended ? drawEntering() : room.draw(notice)) };
  screen = trying;

  /** @param {string} kind */
  function opened(kind) {
    if (kind === "bot") showLater(async () => (await import("./screens/bot-link.js")).botLinkScreen(code));
    else if (kind === "device") showLater(({ deviceLinkScreen }) => deviceLinkScreen(code));
    else if (isNew && kind !== "watch") show(welcomeScreen(route, kind === "play"));
    else if (kind === "invitation" || kind === "owner")
      showLater(({ invitationScreen }) => invitationScreen(code, kind === "owner"));
    else screen = room;
  }

  /** @param {Refusal} why A code that no longer works can still lead a member back in, or to a knock. */
  function refused(why) {
    if (isNew && why.reason === "code-replaced") show(welcomeScreen(route, false));
    else if (isNew || why.code !== "unknown-code") show(refusedScreen(why));
    else screen = room;
  }

  attempt(() =>
    opening.then(
      ({ kind }) => screen === trying && opened(kind),
      (why) => screen === trying && refused(why),
    ),
  );
}

/** @param {Screen} next */
function show(next) {
  screen?.close?.();
  screen = next;
}

/** @param {(screens: typeof import("./screens/identity.js")) => Screen | Promise<Screen> | undefined} make */
function showLater(make) {
  const waiting = {
    draw: drawEntering,
    warning: () => connectionOf("owner").unreachable && t("connection.lost"),
  };
  show(waiting);
  attempt(async () => {
    const made = await make(await import("./screens/identity.js"));
    if (screen !== waiting) made?.close?.();
    else if (made) screen = made;
  });
}

function draw() {
  const focused = document.activeElement;
  const sheetOpen = isSheetOpen();
  const { player, unreachable } = connectionOf("owner");
  // Until the first welcome, there was no connection to lose.
  const warning = player || shutOut ? (screen?.warning?.() ?? false) : unreachable && t("connection.offline");
  if (warning !== lastWarning) announce(warning || t("connection.back"));
  lastWarning = warning;
  const notice = drawNotice(warning);
  const page = group([
    h(".screen", { inert: sheetOpen, "aria-hidden": sheetOpen || undefined }, screen?.draw(!sheetOpen && notice)),
    drawSheets(),
    (sheetOpen || !screen?.placesNotice?.()) && notice,
  ]);
  render(page, /** @type {Element} */ (document.getElementById("page")));
  drawTab(formatFacts(screen?.title?.(), "Shorewalk"));
  restoreFocus(focused);
}

/** @param {unknown} error */
function failed(error) {
  if (error instanceof Cancelled) return;
  if (isStale(error)) return notify(errorText(error), "eye");
  if (!(error instanceof Refusal)) console.error(error);
  notifyError(errorText(error));
}

/** @param {Awaited<Window["loader"]["loaded"]>} loaded */
function start({ language, texts, pictures, cookie }) {
  setLanguage(language, texts);
  addPictures(pictures);
  loadPeople(cookie);
  const connection = connectionOf("owner", window.loader.socket);
  document.getElementById("loading")?.remove();
  // The service worker says which notification was tapped.
  navigator.serviceWorker?.addEventListener("message", ({ data }) => (location.hash = data));
  for (const event of ["click", "keydown"]) addEventListener(event, unlockSound, { capture: true });
  ignoreDoubleTaps();
  connection.onShutOut = () => {
    shutOut = true;
    route();
  };
  followAddress(route);
  startDrawing({ draw, failed });
  followUpgrades(connection, () => screen?.busy?.());
  // The page works without one, as it must over plain HTTP.
  setTimeout(() => registerWorker().catch(() => {}), WORKER_AFTER_MS);
}

// If the files fail, the loader reloads the page.
window.loader.loaded.then(start, () => {});
