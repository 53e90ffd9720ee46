// A room, from joining it to leaving it: follows its changes, and chooses what is on the screen. `room-view.js` draws the game.

import { gameNamed, shownMembers } from "../game-registry.js";
import { splitFragment } from "../net/addresses.js";
import { outageWords } from "../net/errors.js";
import { chosenName } from "../net/person.js";
import { noteGameOver } from "../net/progress.js";
import { Table } from "../net/table.js";
import { openMenu } from "../sheets/menu.js";
import { attempt } from "../ui/dom.js";
import { announce, notify } from "../ui/notices.js";
import { closeSheets, isSheetOpen } from "../ui/sheets.js";
import { sound } from "../ui/sounds.js";
import { hasText, nameOf, t } from "../ui/texts.js";
import { attend } from "./attention.js";
import { BigScreen } from "./big-screen.js";
import { drawEntering } from "./cards.js";
import { closedScreen } from "./closed.js";
import { Gestures } from "./gestures.js";
import { drawRoom } from "./room-view.js";
import { newcomerQuestion } from "./seat-prompts.js";

/** @import {View} from "../types.js" */

/**
 * One of a club's tables, as the club's screen opens it.
 * @typedef {import("../net/channel.js").ByRoom & {back: () => import("../ui/dom.js").Child}} AtClub
 */

/**
 * @param {string | AtClub} target A code may turn out to be a club's, whose screens are then loaded.
 * @param {import("../net/table.js").Watching} [watching]
 * @param {boolean} [returning] Whether Back, Forward or a reload has led here, and not a link.
 * @returns {import("../main.js").Screen & {table: Table}}
 */
export function roomScreen(target, watching, returning) {
  const [code, atClub] = typeof target === "string" ? [target] : ["", target];
  /** @type {import("../main.js").Screen | undefined} */
  let club;
  let loadingClub = false;
  let isClosed = false;
  /** @type {import("../game-registry.js").Play} */
  let play;
  /** @type {ReturnType<typeof closedScreen> | undefined} */
  let closed;
  const sameRound = (/** @type {View} */ before, /** @type {View} */ after) =>
    before.game === after.game && before.round === after.round;

  /** @type {import("../net/table.js").Listener} */
  const listener = {
    predict: (view, action, player) => gameNamed(view.game).predict?.(view, action, player) ?? view,
    animationDelay: (before, after) =>
      sameRound(before, after) ? (gameNamed(after.game).animationDelay?.(before, after) ?? 0) : 0,
    left() {
      closeSheets();
      club?.close?.();
      club = undefined;
      bigScreen.close();
    },
    signalled: (player, gesture) => gestures.show(player, gesture),
    changed(before, after) {
      const game = gameNamed(after.game);
      if (before) announceMembers(table, before);
      followName(table, before);
      if (after.phase === "over" && before?.phase !== "over")
        for (const { connection } of table.channels) noteGameOver(connection);
      if (after.declined && !before?.declined) tellDeclined(after.declined);
      // A new host learns from this whether they get a recovery link.
      if (before && before.host !== after.host && table.host) attempt(() => table.invitation(table.host));
      if (after.game === "club" || (after.club && !atClub)) return void attempt(loadClub);
      if (before && sameRound(before, after)) return game.announceChanges?.(table, before);
      play = game.play(table, gestures);
      announce(`${t(`game.${game.name}`)}. ${game.announcement(table)}`);
    },
  };
  /** @type {Table} */
  const table = new Table(atClub ? { room: atClub.room, watch: atClub.watch } : code, listener, watching, returning);
  const gestures = new Gestures(table);
  const bigScreen = new BigScreen(Boolean(returning));
  const attention = attend(table);
  const drawQuestion = newcomerQuestion(table);

  /** Load the club's screens. If that fails, the room's next change tries again. */
  async function loadClub() {
    if (loadingClub || club) return;
    loadingClub = true;
    try {
      const clubScreen = await (await import("../club/screen.js")).prepare();
      if (!isClosed && !table.ended) club = clubScreen(table, attention, roomScreen);
    } finally {
      loadingClub = false;
    }
  }

  let showsTable = false;

  /** @param {import("../ui/dom.js").Child} notice */
  function drawTable(notice) {
    showsTable = true;
    // An open sheet hides the board, so an act chosen in it carries the version from before it opened.
    if (!isSheetOpen()) table.markSeen();
    attention.drawn(Boolean(play.myTurn?.()));
    const onMenu = () =>
      openMenu(
        table,
        () => play,
        () => bigScreen.open(),
      );
    return drawRoom({ table, play, onMenu, gestures, bigScreen, back: atClub?.back(), notice });
  }

  return {
    table,
    placesNotice: () => club?.placesNotice?.() ?? showsTable,
    draw(notice) {
      showsTable = false;
      if (table.ended) closed ??= closedScreen(code, table);
      if (closed) return closed.draw();
      if (club || play) return drawQuestion() || (club ? club.draw(notice) : drawTable(notice));
      return drawEntering();
    },
    title: () =>
      club?.title?.() ??
      (play && !table.ended ? t(play.myTurn?.() ? "turn.mine" : `game.${gameNamed(table.view.game).name}`) : ""),
    busy: () =>
      club?.busy?.() ??
      (Boolean(play) &&
        !table.ended &&
        table.seated.length > 0 &&
        table.view.phase === "playing" &&
        play.myTurn?.() !== false),
    warning() {
      const inClub = club?.warning?.();
      if (inClub) return inClub;
      if (table.ended) return table.primary.connection.unreachable && outageWords();
      if (!(table.late || table.channels.some(({ connection }) => connection.unreachable))) return false;
      if (!table.ready) return outageWords();
      const timed = "clock" in table.view && table.view.clock?.running;
      const unsent = table.view.unsent;
      return [outageWords(), unsent && t("connection.unsent"), timed && t("connection.clock")]
        .filter(Boolean)
        .join(" ");
    },
    close() {
      isClosed = true;
      club?.close?.();
      bigScreen.close();
      attention.close();
      table.close();
      closed?.close();
    },
  };
}

/** @param {import("../wire.js").Declination} declined */
function tellDeclined({ name, reason }) {
  const key = `declined.${reason}`;
  notify(t(hasText(key) ? key : "declined.game", { name }), "robot");
}

/**
 * If my name in the room changes and differs from this device's, ask the server which is right.
 * @param {Table} table
 * @param {View | null | undefined} before
 */
function followName({ me, primary }, before) {
  if (!me || me.name === before?.members.find(({ player }) => player === me.player)?.name) return;
  if (me.name !== chosenName(primary.who)) primary.connection.refreshName();
}

/**
 * @param {Table} table
 * @param {View} before
 */
function announceMembers(table, before) {
  const { claims } = table.view;
  // Use a notice where the prompt cannot be seen: behind a dialog, or at a club's table.
  const isHidden = table.decider && (isSheetOpen() || splitFragment().place.startsWith("table"));
  const tell = (/** @type {string} */ words) => (isHidden ? notify(words, "chair") : announce(words));
  for (const member of shownMembers(table.view)) {
    if (before.members.some(({ player }) => player === member.player)) continue;
    sound("chime");
    announce(t("people.arrived", { name: nameOf(member) }));
  }
  for (const { player, of } of claims) {
    if (before.claims.some((claim) => claim.player === player && claim.of === of)) continue;
    sound("chime");
    tell(t("claim.asks", { name: nameOf(table.member(player)), of: nameOf(table.member(of)) }));
  }
  if (table.decider && table.view.knocks && !before.knocks) {
    sound("chime");
    tell(t("knock.waits"));
  }
  const asked = before.claims.find((claim) => claim.player === table.primary.player);
  if (asked && !claims.some((claim) => claim.player === asked.player)) {
    const granted = !table.member(asked.of)?.seat && (table.me?.seat || !table.member(asked.of));
    notify(t(granted ? "claim.granted" : "claim.ended"), "chair");
  }
}
