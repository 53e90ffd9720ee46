// What waits for me, and what I have looked at: the tab's title and icon, `seen`, and the question about notifications.

import { Channel } from "../net/channel.js";
import { connectionOf } from "../net/connection.js";
import { fileUrl } from "../net/files.js";
import { recall, remember } from "../net/person.js";
import { listRooms } from "../net/room-list.js";
import { keepPageSoon } from "../net/worker.js";
import { button, toggle } from "../ui/controls.js";
import { attempt, h, redraw } from "../ui/dom.js";
import { isInApp } from "../ui/in-app.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, isSheetOpen, openSheet } from "../ui/sheets.js";
import { language, t } from "../ui/texts.js";
import { prompt } from "./prompt.js";

/** @import {Connection} from "../net/connection.js" */
/** @import {Table} from "../net/table.js" */

// This is shorter than the server holds a notification back, and longer than a quick move takes.
const SEEN_AFTER_MS = 15_000;
// These come only as `news`, and not in the list of rooms. They count as waiting until the room is opened.
const UNLISTED = ["arrived", "over"];

/** @type {Map<string, string>} What waits for me in each room. */
const waiting = new Map();
/** @type {Set<string>} */
const mutedRooms = new Set();
/** @type {Channel | undefined} */
let channel;
/** The room that is on the screen. */
let shown = { room: "", myTurn: false };
let subscribedIn = "";

const subscriptions = () => import("../net/subscription.js");

/** Follow the news of all my rooms, from now on. */
export function followRooms() {
  if (channel) return;
  const connection = connectionOf();
  // Whoever has put the page on an iPad's home screen was most likely led there for the notifications.
  let justInstalled = Reflect.get(navigator, "standalone");
  channel = new Channel(connection);
  channel.onWelcome = async () => {
    subscribedIn = "";
    const rooms = await refreshWaiting();
    if (justInstalled && rooms?.length && !isSheetOpen()) openPushQuestion(connection);
    justInstalled = false;
  };
  channel.onNews = (push) => {
    if (push.type === "changed") return waiting.has(push.room) && refreshWaiting(push.room);
    return mutedRooms.has(push.room) || waiting.set(push.room, push.what);
  };
  if (connection.online) channel.onWelcome();
  addEventListener("visibilitychange", redraw);
}

/** @param {string} [room] Without one, all rooms are refreshed. */
export async function refreshWaiting(room) {
  // The user did not ask for this, and after a failure the next news or reconnect puts it right.
  const listed = channel && (await listRooms(channel, { room }).catch(() => null));
  if (!listed) return;
  const stillMine = new Set(listed.map((each) => each.room));
  for (const [each, what] of waiting) {
    if ((!room || each === room) && !(UNLISTED.includes(what) && stillMine.has(each))) waiting.delete(each);
  }
  for (const each of listed) {
    mutedRooms[each.muted ? "add" : "delete"](each.room);
    if (each.muted || each.archived) waiting.delete(each.room);
    else if (each.waiting?.length) waiting.set(each.room, each.waiting[0]);
  }
  redraw();
  return listed;
}

/**
 * Called after each drawing. It sets the tab's title and icon, and keeps the subscription and the page's copy in the page's language.
 * @param {string} title
 */
export function drawTab(title) {
  if (!document.hidden) waiting.delete(shown.room);
  document.title = waiting.size ? `(${waiting.size}) ${title}` : title;
  const icon = fileUrl(waiting.size || shown.myTurn ? "icon-waiting.svg" : "icon.svg");
  const link = document.querySelector("link[rel=icon]");
  if (link?.getAttribute("href") !== icon) link?.setAttribute("href", icon);

  const connection = channel?.connection;
  if (!connection?.online || subscribedIn === language) return;
  subscribedIn = language;
  keepPageSoon();
  // A failure is tried again after the next reconnect.
  if (isPushOn(connection))
    subscriptions().then(({ subscribe }) => subscribe(connection).catch(() => {}), console.warn);
}

/**
 * Whether notifications can work here, or would in a real browser or from the home screen of an iPad or iPhone.
 * @param {Connection} connection
 */
export function pushSupport({ pushKey }) {
  if (!pushKey || !isSecureContext) return false;
  if ("PushManager" in window && "Notification" in window) return "here";
  if (isInApp) return "browser";
  // Only Safari on an iPad or iPhone has `standalone`. It got `userActivation` in 16.4, as it did Web Push.
  return Reflect.get(navigator, "standalone") === false && "userActivation" in navigator && "home-screen";
}

/** @param {Connection} connection */
export const isPushOn = (connection) =>
  pushSupport(connection) === "here" &&
  Notification.permission === "granted" &&
  recall(connection.who, "push") === "on";

/** @param {Connection} connection */
export async function switchPushOn(connection) {
  if (!recall(connection.who, "push")) remember(connection.who, "push", "off");
  if (pushSupport(connection) === "browser")
    return (await import("../sheets/add-device.js")).openWayOutOfApp(connection);
  if (pushSupport(connection) === "home-screen")
    return (await import("../sheets/add-device.js")).openHomeScreen(connection);
  // Safari asks only straight after a tap, so this comes before any wait.
  const permission = await Notification.requestPermission();
  await (await subscriptions()).switchOn(connection, permission);
}

/**
 * A room's own switch. It is on only if this device would show the room's notifications.
 * @param {Table} table
 */
export function roomPushSwitch(table) {
  const { connection } = table.primary;
  /** @param {boolean} on */
  async function set(on) {
    if (on && !isPushOn(connection)) await switchPushOn(connection);
    if (on !== mutedRooms.has(table.room)) return;
    await table.act({ type: "prefer", muted: !on });
    mutedRooms[on ? "delete" : "add"](table.room);
  }
  const isOn = isPushOn(connection) && !mutedRooms.has(table.room);
  return table.me && pushSupport(connection) && toggle("bell", t("push.room"), isOn, set);
}

/**
 * Each person on a device is asked about notifications once, at the first moment when they would be of use.
 * @param {Connection} connection
 */
function mayAsk(connection) {
  const support = pushSupport(connection);
  return support && !recall(connection.who, "push") && !(support === "here" && Notification.permission === "denied");
}

/** @param {Connection} connection */
function pushAnswers(connection, then = () => {}) {
  const answer = (/** @type {boolean} */ yes) => {
    then();
    return yes ? switchPushOn(connection) : remember(connection.who, "push", "off");
  };
  return [
    button("close", t("push.later"), () => answer(false)),
    button("yes", t("yes"), () => answer(true), { class: "go" }),
  ];
}

/**
 * Ask about notifications in a sheet, for when the playing screen is not in front.
 * @param {Connection} connection
 */
export function openPushQuestion(connection) {
  if (!mayAsk(connection)) return;
  remember(connection.who, "push", "off");
  const body = () => h("p.question", picture("bell"), t("push.ask"));
  openSheet({ title: "push.title", size: "small", body, footer: () => pushAnswers(connection, closeSheet) });
}

/**
 * Ask about notifications on the playing screen: after my move, when the other person is not here.
 * @param {Table} table
 * @param {boolean | undefined} myTurn Undefined in a game that has no turns.
 */
export function pushPrompt(table, myTurn) {
  const { connection, actedAt } = table.primary;
  if (myTurn !== false || !actedAt || !table.me?.seat || table.view.phase !== "playing") return null;
  if (!table.view.members.some(({ player, seat, bot }) => seat && !bot && table.isAway(player))) return null;
  return mayAsk(connection) && prompt("push", picture("bell"), t("push.ask"), pushAnswers(connection));
}

/**
 * Tells the server what the people at this table have looked at, so that they get no notification about it.
 * @param {Table} table
 */
export function attend(table) {
  /** @type {Map<Channel, {at: number, shown: boolean}>} Each person's oldest news that the server may still send. */
  const unseen = new Map();
  /** The last versions that were drawn while the tab was visible, and while it was hidden. */
  let [version, checked] = [0, 0];
  let cleared = false;

  /** @param {number} after How long ago the news must have come. */
  const sendSeen = (after) => {
    for (const [each, news] of unseen) {
      if (each.actedAt > news.at) unseen.delete(each);
      else if (news.shown && each.connection.online && performance.now() - news.at >= after) {
        each.connection.send("seen", { room: table.room, version });
        unseen.delete(each);
      }
    }
  };
  const onVisibility = () => document.hidden && sendSeen(0);
  addEventListener("visibilitychange", onVisibility);

  return {
    /** @param {boolean} myTurn */
    drawn(myTurn) {
      const { room } = table;
      shown = { room, myTurn };
      for (const each of table.channels) {
        each.onNews = (push) => {
          if (push.type !== "news" || push.room !== room || !each.connection.pushKey) return;
          cleared = false;
          if (each.actedAt < (unseen.get(each)?.at ?? 0)) return;
          unseen.set(each, { at: performance.now(), shown: false });
          setTimeout(redraw, SEEN_AFTER_MS + 1);
        };
      }
      if (document.hidden) {
        // I may have answered on another device, and a joined room gets no `changed`.
        if (waiting.has(room) && checked !== table.version) refreshWaiting(room);
        checked = table.version;
        cleared = false;
        return;
      }
      version = table.version;
      for (const news of unseen.values()) news.shown = true;
      sendSeen(SEEN_AFTER_MS);
      if (!cleared) attempt(() => closeNotifications(room));
      cleared = true;
    },
    close() {
      removeEventListener("visibilitychange", onVisibility);
      sendSeen(0);
      if (shown.room) refreshWaiting(shown.room);
      shown = { room: "", myTurn: false };
    },
  };
}

/** @param {Channel} mine */
export async function closeOutdatedNotifications(mine) {
  if (pushSupport(mine.connection) !== "here" || Notification.permission !== "granted") return;
  const registration = await navigator.serviceWorker.getRegistration();
  if (registration && (await registration.getNotifications()).length)
    await (await import("../net/outdated.js")).closeOutdated(registration, mine);
}

/** @param {string} tag */
async function closeNotifications(tag) {
  if (!isPushOn(connectionOf())) return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications({ tag })) ?? []) notification.close();
}
