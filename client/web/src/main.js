// Starts the page, and shows the screen that the address asks for: a room for `#CODE`, `#CODE&watch` or a
// notification's `#room=ID&player=ID`, the owner's page for `#owner`, and otherwise home.

import { render } from "preact";
import { ask, Channel } from "./net/channel.js";
import { Cancelled, connectionOf, Refusal } from "./net/connection.js";
import "./games.js";
import "./screens/unknown-game.js";
import { errorText, isStale, outageWords } from "./net/errors.js";
import { forgetSeen, seenByCode, seenRooms } from "./net/last-seen.js";
import { chosenName, dropPerson, loadPeople, me, nobody, otherPeople, switchTo } from "./net/person.js";
import { roomEnteredBy } from "./net/table.js";
import { sendKeptMoves } from "./net/unanswered.js";
import { followUpgrades } from "./net/upgrade.js";
import { followTaps } from "./net/worker.js";
import { codeInAddress, isJustWatching, navigate, skipWhoFor, takeIsMeant } from "./screens/address.js";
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
 * @property {() => boolean} [placesNotice] Whether `draw` places the notice itself. Otherwise it is at the top of the window.
 * @property {() => string} [title]
 * @property {() => string | false} [warning] What to say while the server is out of reach.
 * @property {() => boolean} [busy] Whether it waits for its user, who must not be interrupted by a reload.
 * @property {() => void} [close]
 */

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
  tab.remove("signed out");
  const isMeant = takeIsMeant();
  if (signedOut) showLater(({ afterSignOut }) => afterSignOut(signedOut, code));
  else if (shutOut) showLater(({ shutOutScreen }) => shutOutScreen());
  else if (location.hash === "#owner") showLater(async () => (await import("./owner/screen.js")).ownerScreen());
  else if (address.has("room")) showLater(({ followNotification }) => void followNotification(address));
  else if (code) showCode(code, isMeant, returning && !isMeant);
  else if (!chosenName() && otherPeople().length) showLater(({ whoScreen }) => whoScreen());
  else screen = homeScreen();
  followRooms();
  redraw();
}

/**
 * If it is clear whom the link is for, its room is joined while `open` finds out what the code is, which saves a round trip.
 * Nobody new joins without a tap, so a chat app that opens the link for a preview takes no seat.
 * @param {string} code
 * @param {boolean} isMeant Whether the page itself opened this link, so that it is for the current person.
 * @param {boolean} returning
 */
function showCode(code, isMeant, returning) {
  const isNew = !isJustWatching() && !chosenName();
  const isKnown = (returning && roomEnteredBy(code)) || (!otherPeople().length && seenByCode(code));
  const isMine = isMeant || isJustWatching() || isKnown;
  const isShared = !isMine && otherPeople().length > 0;
  const opening = ask(connectionOf(), "open", { code });
  const watching = isNew ? { watch_code_only: true } : isJustWatching() ? { watch: true } : undefined;
  const join = () => roomScreen(code, watching, returning);
  const room = isMine || isNew ? join() : undefined;
  /** @type {Screen} */
  const trying = room
    ? { ...room, draw: (notice) => (room.table.ended ? drawEntering() : room.draw(notice)) }
    : enteringScreen();
  screen = trying;
  const welcome = (/** @type {boolean} */ mayWatch) => show(welcomeScreen(() => navigate(code), mayWatch));

  /** @param {import("./types.js").Opened} opened */
  function opened({ kind }) {
    // A recovery link gives away the host's place, so ask who opens it even if the device has only one person.
    const asksWho = isShared || (kind === "recovery" && !isMine && !isNew);
    if (kind === "key") showLater(({ keyScreen }) => keyScreen(code));
    else if (kind === "device") showLater(({ deviceLinkScreen }) => deviceLinkScreen(code));
    else if (asksWho && kind !== "watch") showLater(({ whoseLinkScreen }) => whoseLinkScreen(code, kind));
    else if (kind === "bot") showLater(async () => (await import("./screens/bot-link.js")).botLinkScreen(code));
    else if (isNew && kind !== "watch") welcome(kind === "play");
    else if (kind === "invitation" || kind === "owner")
      showLater(({ invitationScreen }) => invitationScreen(code, kind === "owner"));
    else screen = room ?? join();
  }

  /** @param {Refusal} why A code that no longer works can still lead a member back in, or to a knock. */
  function refused(why) {
    const isReplaced = why.reason === "code-replaced";
    if (isShared && isReplaced) showLater(({ whoseLinkScreen }) => whoseLinkScreen(code, "replaced"));
    else if (isNew && isReplaced) welcome(false);
    else if (isNew || why.code !== "unknown-code") show(refusedScreen(why));
    else screen = room ?? join();
  }

  attempt(() =>
    opening.then(
      (reply) => screen === trying && opened(reply),
      (why) => screen === trying && why instanceof Refusal && refused(why),
    ),
  );
}

/** @returns {Screen} */
const enteringScreen = () => ({
  draw: drawEntering,
  warning: () => connectionOf().unreachable && outageWords(),
});

/** @param {Screen} next */
function show(next) {
  screen?.close?.();
  screen = next;
}

/** @param {(screens: typeof import("./screens/identity.js")) => Screen | undefined | Promise<Screen | undefined>} make */
function showLater(make) {
  const waiting = enteringScreen();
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
  const { player, unreachable, blocked } = connectionOf();
  // Until the first welcome, there was no connection to lose.
  const trouble = player || shutOut ? (screen?.warning?.() ?? false) : unreachable && outageWords();
  const warning = trouble && blocked ? t("connection.blocked") : trouble;
  if (warning !== lastWarning) announce(warning || t("connection.back"));
  lastWarning = warning;
  const notice = drawNotice(warning);
  const page = group([
    h(".screen", { inert: sheetOpen, "aria-hidden": sheetOpen || undefined }, screen?.draw(!sheetOpen && notice)),
    drawSheets(),
    (sheetOpen || !screen?.placesNotice?.()) && notice,
  ]);
  const main = document.querySelector("main");
  render(page, /** @type {Element} */ (document.getElementById("page")));
  // A new screen starts at its top, however far the last one was scrolled.
  if (main && !main.isConnected) scrollTo(0, 0);
  document.getElementById("loading")?.remove();
  drawTab(formatFacts(screen?.title?.(), "Shorewalk"));
  restoreFocus(focused);
}

/** @param {unknown} error */
function failed(error) {
  if (error instanceof Cancelled) return;
  if (isStale(error)) return notify(errorText(error), "eye", true);
  if (!(error instanceof Refusal)) console.error(error);
  notifyError(errorText(error));
}

/** @param {Awaited<Window["loader"]["loaded"]>} loaded */
function start({ language, texts, pictures, cookie }) {
  setLanguage(language, texts);
  addPictures(pictures);
  loadPeople(cookie);
  const connection = connectionOf(me, window.loader.socket);
  followTaps();
  for (const event of ["click", "keydown"]) addEventListener(event, unlockSound, { capture: true });
  ignoreDoubleTaps();
  connection.onShutOut = () => {
    shutOut = true;
    for (const { room } of seenRooms()) forgetSeen(room);
    route();
  };
  connection.onSignedOut = () => {
    tab.set("signed out", chosenName() || "?");
    dropPerson(me);
    switchTo(nobody(), location.hash);
  };
  // The page's own links, as in "My rooms", are for the person whom it shows.
  addEventListener(
    "click",
    ({ target }) => {
      const link = target instanceof Element && target.closest("a")?.hash;
      if (link) skipWhoFor(link);
    },
    { capture: true },
  );
  followAddress(route);
  startDrawing({ draw, failed });
  followUpgrades(connection, () => screen?.busy?.());
  new Channel(connection).onWelcome = sendKeptMoves;
}

// If the files fail, the loader reloads the page.
window.loader.loaded.then(start, () => {});
