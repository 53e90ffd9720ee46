// A club on the screen: its lobby, its wall or one of its tables. It takes a member to their table, and back.

import { Refusal } from "../net/connection.js";
import { errorText } from "../net/errors.js";
import { ownKey } from "../net/person.js";
import { listRooms } from "../net/room-list.js";
import { skipWhoFor } from "../screens/address.js";
import { drawEntering } from "../screens/cards.js";
import { iconButton } from "../ui/controls.js";
import { attempt, redraw } from "../ui/dom.js";
import { loadFolder } from "../ui/folders.js";
import { notify, notifyError } from "../ui/notices.js";
import { isSheetOpen } from "../ui/sheets.js";
import { sound } from "../ui/sounds.js";
import { device } from "../ui/storage.js";
import { t } from "../ui/texts.js";
import { drawLobby } from "./lobby.js";
import { enterClub, goBack, goToTable, isAtWall, leaveClub, openedTable } from "./places.js";
import { wall } from "./wall.js";
import { clubName, isMine, isOver } from "./words.js";

/** @import {Screen} from "../main.js" */
/** @import {Table} from "../net/table.js" */
/** @import {Club} from "./words.js" */
/** @typedef {ReturnType<typeof import("../screens/attention.js").attend>} Attention */
/** @typedef {typeof import("../screens/room.js").roomScreen} RoomScreen */

// How long a finished game stays on the screen before its players go to their next table, or back.
const RESULT_MS = 4000;
// Someone who has just got their place back is in the club's list a moment before their table knows them.
const JOIN_AGAIN_MS = 600;
const MOST_JOINS = 3;
// A new table takes a player away from an unfinished game of a lower rank.
const RANKS = { challenge: 0, puzzle: 1, tournament: 2 };

export async function prepare() {
  await loadFolder("club");
  /** @type {(table: Table<any>, attention: Attention, roomScreen: RoomScreen) => Screen} */
  return (table, attention, roomScreen) =>
    table.view.club ? throughTheClub(table) : clubScreen(table, attention, roomScreen);
}

/**
 * A table's own code, as in "My rooms" or behind a notification, leads to that table within its club.
 * @param {Table} table
 * @returns {Screen}
 */
function throughTheClub(table) {
  attempt(async () => {
    const rooms = await listRooms(table.primary, { room: table.view.club?.room });
    if (rooms.length) skipWhoFor(rooms[0].code);
    location.replace(rooms.length ? `#${rooms[0].code}&table=${table.room}` : "#");
  });
  return { draw: drawEntering };
}

/**
 * @param {Club} club
 * @param {Attention} attention
 * @param {RoomScreen} roomScreen
 * @returns {Screen}
 */
function clubScreen(club, attention, roomScreen) {
  /** @type {{room: string, watch: boolean, screen: ReturnType<RoomScreen>, joins: number, since: number, overAt?: number, wasOpen?: boolean} | undefined} */
  let visit;
  /** @type {ReturnType<typeof wall> | undefined} */
  let shownWall;
  /** @type {Set<string>} The tables that I was told of, since I could not be taken there. */
  const told = new Set();
  let claiming = false;
  const key = ownKey(`tables visited in ${club.room}`);
  let visited = device.get(key, /** @type {string[]} */ ([]));
  const isHostNeeded = () => Boolean(club.host && (club.view.claims.length || club.view.knocks));
  const back = () =>
    iconButton("people", t("club.back"), goBack, {
      class: [visit?.overAt !== undefined && "go", isHostNeeded() && "has-dot"],
    });
  const listed = (/** @type {string} */ room) => club.view.tables.find((each) => each.room === room);

  /** @type {(room: string, watch: boolean, joins?: number) => void} */
  function openTable(room, watch, joins = 1) {
    visit?.screen.close?.();
    visit = { room, watch, joins, since: performance.now(), screen: roomScreen({ room, watch, back }) };
    if (watch) return;
    visited = [...visited.filter((each) => each !== room && listed(each)), room];
    device.set(key, visited);
  }

  /** Someone who claims their old place goes to the lobby, since the tables of their new place are about to close. */
  function followClaim() {
    const was = claiming;
    claiming = club.view.claims.some(({ player }) => player === club.me?.player);
    if (claiming && !was && openedTable()) goBack();
  }

  /** Open the place that this tab is at, and close the rest. */
  function followPlace() {
    const room = openedTable();
    if (!isAtWall()) {
      shownWall?.close();
      shownWall = undefined;
    }
    if (visit && visit.room !== room) {
      visit.screen.close?.();
      visit = undefined;
    }
    if (isAtWall()) shownWall ??= wall(club);
    // The wall is sent the most views, and a watcher's come without the past tournaments.
    club.primary.askForWatchersViews(isAtWall());
    const table = listed(room);
    const plays = Boolean(table && isMine(club, table));
    if (room && (!visit || (visit.watch && plays))) openTable(room, !plays);
    const why = visit?.screen.table.ended;
    if (!visit || !why || visit.joins > MOST_JOINS) return;
    if (table && why instanceof Refusal && visit.joins < MOST_JOINS) {
      if (performance.now() - visit.since >= JOIN_AGAIN_MS) openTable(room, !plays, visit.joins + 1);
      else setTimeout(redraw, JOIN_AGAIN_MS);
      return;
    }
    visit.joins = Infinity;
    if (why instanceof Refusal) notifyError(errorText(why));
    goBack();
  }

  /** Open each new table of mine once, but never over a dialog, the wall, or a game that matters more. */
  function takeMe() {
    const table = visit?.screen.table;
    const view = table?.ready ? table.view : undefined;
    const over = view && (view.phase === "over" || view.club?.closed);
    if (visit && view) {
      visit.wasOpen ||= !view.club?.closed;
      if (over && visit.overAt === undefined) setTimeout(redraw, RESULT_MS + 1);
      visit.overAt = over ? (visit.overAt ?? performance.now()) : undefined;
    }
    // A bot may have declined before I came, and then there is no result to look at.
    const isDeclined = view?.club?.kind === "challenge" && view.declined;
    const lingering =
      !(isDeclined && !view.records) && visit?.overAt !== undefined && performance.now() - visit.overAt < RESULT_MS;
    if (document.hidden || lingering || claiming || (visit && !view)) return;

    const fresh = club.view.tables.filter(
      (each) => isMine(club, each) && !isOver(club.view, each) && !visited.includes(each.room),
    );
    const [next] = fresh.sort((a, b) => RANKS[b.kind] - RANKS[a.kind]);
    const here = view?.club?.kind ?? "challenge";
    const mayInterrupt =
      next && (RANKS[next.kind] > RANKS[here] || (here === "challenge" && next.by === club.me?.player));
    const playing = visit && !visit.watch && !over && !mayInterrupt;
    const free = !isSheetOpen() && !isAtWall();
    if (next && !told.has(next.room)) {
      told.add(next.room);
      sound("chime");
      if (!free || playing) notify(t("news.invited"), "play");
    }
    if (!free) return;
    if (next && !playing) goToTable(next.room);
    else if ((visit?.wasOpen || isDeclined) && view?.club?.closed) goBack();
  }

  enterClub(club);
  return {
    placesNotice: () => !visit?.screen.table.ended && Boolean(visit?.screen.placesNotice?.()),
    draw(notice) {
      followClaim();
      followPlace();
      takeMe();
      if (visit) return visit.screen.table.ended ? drawEntering() : visit.screen.draw(notice);
      if (!isSheetOpen()) club.markSeen();
      attention.drawn(false);
      return shownWall ? shownWall.draw() : drawLobby(club);
    },
    title: () => visit?.screen.title?.() || clubName(club.view),
    busy: () => visit?.screen.busy?.() ?? false,
    warning: () => visit?.screen.warning?.() ?? false,
    close() {
      leaveClub();
      visit?.screen.close?.();
      shownWall?.close();
    },
  };
}
