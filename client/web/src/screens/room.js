// The playing screen: the board, whose turn it is, and little else. Each game fills in its own parts.

import { gameNamed } from "../game-registry.js";
import { Refusal } from "../net/connection.js";
import { chosenName } from "../net/person.js";
import { Table } from "../net/table.js";
import { isKeyUnsaved } from "../sheets/invite.js";
import { openMenu } from "../sheets/menu.js";
import { muteButton } from "../sheets/settings.js";
import { iconButton, tile } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { withoutNumber } from "../ui/names.js";
import { announce, notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, isSheetOpen } from "../ui/sheets.js";
import { sound } from "../ui/sounds.js";
import { hasText, nameOf, sharedScoreWords, t } from "../ui/texts.js";
import { attend, pushPrompt } from "./attention.js";
import { BigScreen } from "./big-screen.js";
import { drawEntering } from "./cards.js";
import { closedScreen } from "./closed.js";
import { Gestures } from "./gestures.js";
import { drawMerge, wouldMerge } from "./merge.js";
import { claimPrompt, knockButton, newcomerQuestion } from "./seat-prompts.js";

/** @import {View} from "../types.js" */

/** @param {unknown} why */
const isOtherCode = (why) =>
  why instanceof Refusal && ["redeem-instead", "bot-link", "not-watch-code"].includes(why.reason ?? "");

/**
 * One of a club's tables, as the club's screen opens it.
 * @typedef {import("../net/channel.js").ByRoom & {back: () => import("../ui/dom.js").Child}} AtClub
 */

/**
 * @param {string | AtClub} target A code may turn out to be a club's, whose screens are then loaded.
 * @param {(why: unknown) => void} onOtherCode Called if the code is no room's, or not the watch code that was wanted.
 * @param {import("../net/table.js").Watching} [watching]
 * @param {boolean} [returning] Whether Back, Forward or a reload has led here, and not a link.
 * @returns {import("../main.js").Screen & {table: Table}}
 */
export function roomScreen(target, onOtherCode, watching, returning) {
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
    left(why) {
      closeSheets();
      club?.close?.();
      club = undefined;
      bigScreen.close();
      if (isOtherCode(why)) onOtherCode(why);
    },
    signalled: (player, gesture) => gestures.show(player, gesture),
    changed(before, after) {
      const game = gameNamed(after.game);
      if (before) announceMembers(table, before);
      followName(table, before);
      if (after.declined && !before?.declined) tellDeclined(after.declined);
      // A new host learns from this whether there is a spare key to keep.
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

  /** If it fails, the room's next change tries again. */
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
    const game = gameNamed(table.view.game);
    attention.drawn(Boolean(play.myTurn?.()));
    const prompt = claimPrompt(table) || play.prompt?.() || pushPrompt(table, play.myTurn?.());
    const tiles = () => [play.menu?.(), tile("television", t("big.title"), () => bigScreen.open())];
    const menu = bigScreen.on
      ? iconButton("close", t("close"), () => bigScreen.close())
      : iconButton("menu", t("menu.title"), () => openMenu(table, tiles), { class: isKeyUnsaved(table) && "has-dot" });
    const counts = bigScreen.on && sharedScoreWords(table.view.score).map((words) => words && h("p.pill", words));
    const classes = [
      game.scene,
      (prompt || table.view.phase === "over") && "asking",
      play.lookingBack?.() && "looking-back",
      bigScreen.on && "big-screen",
    ];
    return h(
      "main.room",
      { key: game.name, class: classes, tabindex: -1 },
      h("h1.visually-hidden", t(`game.${game.name}`)),
      h(".room-top", menu, play.status(), knockButton(table, iconButton, "yellow hop"), atClub?.back()),
      h(".players", play.players?.(), counts, drawWatchers(table)),
      play.board?.(),
      h(
        ".toolbar",
        prompt,
        h(".tools", { class: prompt && "second" }, play.tools?.(), h(".extra-tools", gestures.button(), muteButton())),
        gestures.tray(),
      ),
      gestures.reactions(),
      notice,
    );
  }

  return {
    table,
    placesNotice: () => club?.placesNotice?.() ?? showsTable,
    draw(notice) {
      showsTable = false;
      if (wouldMerge(table.ended)) return drawMerge(code);
      if (table.ended && !isOtherCode(table.ended)) closed ??= closedScreen(code, table);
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
      if (table.ended) return table.primary.connection.unreachable && t("connection.lost");
      if (!(table.late || table.channels.some(({ connection }) => connection.unreachable))) return false;
      if (!table.ready) return t("connection.lost");
      const timed = "clock" in table.view && table.view.clock?.running;
      const unsent = table.view.unsent;
      return [t("connection.lost"), unsent && t("connection.unsent"), timed && t("connection.clock")]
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
 * When the room begins to call me by another name than this device does, the server knows which is right.
 * @param {Table} table
 * @param {View | null | undefined} before
 */
function followName({ me, primary }, before) {
  if (!me || me.name === before?.members.find(({ player }) => player === me.player)?.name) return;
  if (withoutNumber(me.name) !== chosenName(primary.who)) primary.connection.refreshName();
}

/**
 * The number of onlookers: those with the watch link, and members without a seat.
 * @param {Table} table
 */
function drawWatchers(table) {
  const unseated = table.presence.here.filter((player) => !table.member(player)?.seat);
  const count = table.presence.watchers + unseated.length;
  const label = t("people.watching", { count });
  return count > 0 && h(".watchers", { role: "img", "aria-label": label, title: label }, picture("eye"), `${count}`);
}

/**
 * @param {Table} table
 * @param {View} before
 */
function announceMembers(table, before) {
  const { members, claims } = table.view;
  for (const member of members) {
    if (before.members.some(({ player }) => player === member.player)) continue;
    sound("chime");
    announce(t("people.arrived", { name: nameOf(member) }));
  }
  for (const { player, of } of claims) {
    if (before.claims.some((claim) => claim.player === player && claim.of === of)) continue;
    sound("chime");
    announce(t("claim.asks", { name: nameOf(table.member(player)), of: nameOf(table.member(of)) }));
  }
  if (table.decider && table.view.knocks && !before.knocks) {
    sound("chime");
    announce(t("knock.waits"));
  }
  const asked = before.claims.find((claim) => claim.player === table.primary.player);
  if (asked && !claims.some((claim) => claim.player === asked.player)) {
    const granted = !table.member(asked.of)?.seat && (table.me?.seat || !table.member(asked.of));
    notify(t(granted ? "claim.granted" : "claim.ended"), "chair");
  }
}
