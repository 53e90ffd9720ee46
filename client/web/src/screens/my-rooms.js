// "My rooms" on the home screen: first those where something waits for me, and then the latest.

import { gameNamed, shownMembers } from "../game-registry.js";
import { byUrgency, seenRooms } from "../net/last-seen.js";
import { RoomList } from "../net/room-list.js";
import { keptMoves } from "../net/unanswered.js";
import { button, iconButton } from "../ui/controls.js";
import { attempt, h, redraw } from "../ui/dom.js";
import { hasPicture, picture } from "../ui/pictures.js";
import { formatAgo, formatFacts, formatList, nameOf, t } from "../ui/texts.js";
import { closeOutdatedNotifications } from "./attention.js";

/** @import {RoomSummary} from "../types.js" */
/** @import {TextKey} from "../ui/texts.js" */

const ROWS_AT_A_TIME = 12;
// Rows keep their places until the screen has been left alone for so long.
const STILL_MS = 1500;
// A press so soon after a row has moved was aimed at the row that was there before.
const REACTION_MS = 500;
const REDRAW_MS = 30_000;
const INPUT_EVENTS = ["pointerdown", "pointermove", "pointerup", "pointercancel", "scroll", "keydown"];
/** @type {Record<string, [words: TextKey, icon: string]>} */
const WAITING = {
  invited: ["news.invited", "play"],
  turn: ["turn.mine", "finger"],
  offer: ["rooms.offer", "ask"],
  claim: ["knock.waits", "enter"],
};
/** @type {[words: TextKey, icon: string]} */
const REPLACED = ["rooms.taken", "crown"];

/** @param {import("../net/channel.js").Channel} channel */
export function myRooms(channel) {
  const list = new RoomList(channel, () => {
    arrange();
    // The user did not ask for this, and the next listing tries again.
    closeOutdatedNotifications(channel).catch(() => {});
  });
  /** @type {RoomSummary[][]} The rooms in use and those put away, each in the order that is on the screen. */
  let lists = [[], []];
  const limits = [ROWS_AT_A_TIME, 0];
  /** @type {Set<string>} The rooms whose rows came to a new place at `movedAt`. */
  let moved = new Set();
  let movedAt = -Infinity;
  let touchedAt = -Infinity;
  let pressedAt = -Infinity;
  let pressing = false;
  let arranging = 0;
  let recalled = false;

  /** If the server does not answer, the list begins as this device last saw it. */
  function isEmpty() {
    if (channel.connection.unreachable && !list.complete && !recalled) {
      recalled = true;
      for (const each of seenRooms()) list.rooms.set(each.room, each);
      arrange(true);
    }
    return !lists.flat().length;
  }

  /** What a row shows changes at once. Its place changes only while no finger, mouse or key is at work. */
  function arrange(now = false) {
    clearTimeout(arranging);
    const first = !lists.flat().length;
    // Safari before 15.4 does not know `:focus-visible`, and would throw on it outside `:is()`.
    const focused = document.querySelector(".rooms :is(:focus-visible)");
    const busy = pressing || performance.now() - touchedAt < STILL_MS || focused;
    if (busy && !now && !first) {
      lists = lists.map((rows) => rows.map((row) => list.rooms.get(row.room) ?? row));
      arranging = setTimeout(arrange, STILL_MS / 3);
    } else {
      const sorted = [...list.rooms.values()].sort(byUrgency);
      const before = lists;
      lists = [sorted.filter(({ archived }) => !archived), sorted.filter(({ archived }) => archived)];
      const displaced = lists.flatMap((rows, nth) => rows.filter(({ room }, at) => before[nth][at]?.room !== room));
      if (displaced.length && !now && !first)
        [moved, movedAt] = [new Set(displaced.map(({ room }) => room)), performance.now()];
    }
    redraw();
  }

  /** @param {Event} event */
  function onInput({ type, timeStamp }) {
    touchedAt = performance.now();
    if (type === "pointerdown") [pressing, pressedAt] = [true, timeStamp];
    if (type === "pointerup" || type === "pointercancel") pressing = false;
  }
  const refresh = () => channel.connection.online && !document.hidden && attempt(() => list.refresh());
  const closing = new AbortController();
  for (const type of INPUT_EVENTS) addEventListener(type, onInput, { capture: true, signal: closing.signal });
  addEventListener("visibilitychange", refresh, { signal: closing.signal });
  const ticking = setInterval(redraw, REDRAW_MS);
  if (channel.connection.online) attempt(() => list.refresh());

  /** @param {RoomSummary} summary */
  function drawRow(summary) {
    const { room, code, members, host, label, view, phase, active } = summary;
    const isUnsent = keptMoves(room).length > 0;
    const waiting = (summary.waiting ?? []).filter((what) => !isUnsent || what !== "turn");
    const game = gameNamed(summary.game);
    const me = members.find(({ player }) => player === channel.player);
    // A former host's room is listed for as long as they can take their place back.
    const replaced = !me && host !== channel.player;
    const isClub = summary.game === "club";
    const exercise = view && game.exerciseName?.(view);
    const gameName = formatFacts(t(isClub ? "club.title" : `game.${game.name}`), exercise);
    const others = isClub
      ? summary.name || gameName
      : formatList((view ? shownMembers(view) : members).filter(({ player }) => player !== channel.player).map(nameOf));
    const title = label || others || (phase === "waiting" ? t("turn.waiting") : gameName);
    const reasons = replaced ? [REPLACED] : waiting.flatMap((what) => (WAITING[what] ? [WAITING[what]] : []));
    const words = reasons.map(([key]) => t(key)).join(" · ");
    const icon = reasons[0]?.[1];
    const remark = isUnsent ? t("connection.unsent") : phase === "over" && !exercise && t("news.over");
    const state = words ? h("b", words) : remark && h("small", remark);
    // For my turn, the sign is the one on the playing screen: my own creature.
    const sign = waiting[0] === "turn" && me?.seat && hasPicture(me.seat) ? me.seat : icon;
    const facts = [
      label && others,
      summary.club && summary.name,
      title !== gameName && gameName,
      formatAgo(channel.connection.serverTime - active),
    ];
    const isMisaimed = () => moved.has(room) && pressedAt >= movedAt && pressedAt - movedAt < REACTION_MS;
    const openOptions = async () => {
      const { openRoomOptions } = await import("../sheets/room-options.js");
      openRoomOptions(summary, title, async (preferences) => {
        await channel.request("act", { room, action: { type: "prefer", ...preferences } });
        await list.refresh(room);
        arrange(true);
      });
    };
    return h(
      "li",
      { key: room, class: words && "waits" },
      h(
        "a.entry",
        { href: `#${code}`, onclick: (/** @type {Event} */ event) => isMisaimed() && event.preventDefault() },
        h(
          "span.scene",
          { class: game.scene, "aria-hidden": true },
          (view && game.thumbnail?.(view)) ?? picture(isClub ? "castle" : game.mascot),
        ),
        h("span", h("strong", title), state, h("small", formatFacts(...facts))),
        sign && h("span.sign.hop", picture(sign)),
      ),
      !replaced && iconButton("pencil", `${t("rooms.options")}: ${title}`, () => isMisaimed() || openOptions()),
    );
  }

  /** @param {number} nth */
  function drawList(nth) {
    const shown = lists[nth].slice(0, limits[nth]);
    const more = () => (limits[nth] += ROWS_AT_A_TIME * 4);
    return (
      shown.length > 0 && [
        h("ul.rooms", shown.map(drawRow)),
        shown.length < lists[nth].length && h(".row.slim", button("next", t("rooms.more"), more)),
      ]
    );
  }

  return {
    latest: () => [...list.rooms.values()].sort((a, b) => b.active - a.active),
    /** Settles once my rooms have been listed. */
    listed: async () => void (list.complete || (await list.refresh())),
    isEmpty,
    /** @param {import("../ui/dom.js").Child} carryOn The games' buttons for what is half done in these rooms. */
    draw(carryOn) {
      const count = lists[1].length;
      const toggle = () => (limits[1] = limits[1] ? 0 : ROWS_AT_A_TIME);
      const archived = button("folder", t("rooms.archived", { count }), toggle, { "aria-expanded": limits[1] > 0 });
      return h(
        "section.stack.my-rooms",
        h(".my-rooms-top", h("h2", t("home.rooms")), carryOn),
        channel.connection.unreachable && h("p.aside", t("rooms.last-seen")),
        drawList(0),
        count > 0 && h(".row.slim", archived),
        drawList(1),
      );
    },
    close() {
      closing.abort();
      clearInterval(ticking);
      clearTimeout(arranging);
    },
  };
}
