// Playing 4 Shore: the board, the two sides, offers and resigning.

import { isUnderWay } from "../game-registry.js";
import { isFirstTime, notePlayed } from "../screens/first-time.js";
import { hintAway } from "../screens/hint-away.js";
import { prompt, status } from "../screens/prompt.js";
import { yesOrNo } from "../screens/seat-prompts.js";
import { rulesButton } from "../sheets/menu.js";
import { openSwitch } from "../sheets/setup.js";
import { confetti, spot, stage } from "../ui/board.js";
import { button, iconButton, tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { withNamesCut } from "../ui/names.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, closeSheets, confirmFirst, openSheet } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";
import { CREATURES, other } from "./beach.js";
import { drawDraw, drawFate, haveILost, isDraw } from "./ending.js";
import { allowsHints, forecast } from "./forecast.js";
import { Past } from "./past.js";
import { nextRobots, openRobots, robotPicture, seatedRobot } from "./robots.js";
import { opponentTiles } from "./seating.js";
import { drawSides } from "./sides.js";
import { landing, touchableBeach } from "./touch.js";
import { houseRulesWords, memberAt, offerWords, reasonWords, statusWords } from "./words.js";

/** @import {OfferKind} from "./types.js" */
/** @import {Table} from "./words.js" */

const OFFER_ICONS = { takeback: "undo", draw: "equal", rematch: "again" };
// A game that a club ended has no record to review.
const RULINGS = ["decision", "forfeit", "cancelled"];

/**
 * @param {Table} table
 * @param {import("../game-registry.js").Pointer} pointer
 * @returns {import("../game-registry.js").Play}
 */
export function play(table, pointer) {
  const past = new Past(table);
  const outlook = forecast(table);
  const beach = touchableBeach(table.view.moves.length, tap);
  const away = hintAway(table, ({ moves }) => moves);
  const firstGame = isFirstTime("four-shore");
  const mover = () => (table.view.legal.length ? table.channelAt(table.view.turn) : undefined);

  /** @param {string} cell */
  function tap(cell) {
    if (past.shown) return past.go(Infinity);
    // A watcher has no hint button with which to put a player's hint away.
    if (!table.seated.length && !pointer.armed && table.view.hint?.cell === cell && !away.get()) return away.set(true);
    const channel = mover();
    if (!channel || pointer.armed) return pointer.point(cell);
    const open = landing(table.view, cell);
    if (open) notePlayed("four-shore");
    return open && table.act({ type: "place", cell: open }, channel);
  }

  function board() {
    const { view } = past;
    const { hint, result } = view;
    const canMove = mover() && !pointer.armed && !past.shown;
    return stage(
      beach(
        view,
        canMove,
        !away.get() && hint && spot(hint.cell, { key: "hint", class: "hinted" }, picture("bulb")),
        canMove &&
          isFirstTime("four-shore") &&
          spot(view.legal[view.legal.length >> 1], { key: "nudge", class: "nudge" }, picture("finger")),
        !past.shown && pointer.draw(),
      ),
      result?.winner && !haveILost(table) && confetti(picture(result.winner)),
    );
  }

  /** @param {import("./types.js").Result} result */
  function drawEnding(result) {
    const { winner, reason } = result;
    const lost = haveILost(table);
    const undecided = isDraw(result) ? drawDraw() : picture("flag");
    const drawing = winner ? drawFate(result, lost ? other(winner) : winner) : undecided;
    const small = Boolean(reason !== "line" || table.view.options.line_loses) && reasonWords(table.view);
    const advice = lost && !small && t("result.next-time");
    return status(drawing, statusWords(table), { small, advice, highlighted: true, room: table.view });
  }

  function drawStatus() {
    const outlookWords = outlook.words(past.view);
    if (past.shown) {
      const [which, what] = past.words();
      return status(picture("clock"), which, { small: outlookWords || what, room: table.view });
    }
    const { result, turn, options, phase, moves } = table.view;
    if (result) return drawEnding(result);
    const creature = turn && table.late ? other(turn) : turn;
    const highlighted = Boolean(mover());
    const level = creature && memberAt(table.view, creature)?.level;
    const drawing = level
      ? robotPicture(level, { class: "hop" })
      : picture(creature ?? "letter", { class: highlighted && "hop" });
    const early =
      phase === "waiting" && table.seated.length > 0 && (mover() ? "early.move" : moves.length === 1 && "early.moved");
    const small = [early && t(early), outlookWords || houseRulesWords(options)].filter(Boolean).join(" ");
    const advice = firstGame && !small && t("beach.goal");
    const more = firstGame && isPlaying() && rulesButton(table);
    return status(drawing, statusWords(table), { small, highlighted, advice, more, room: table.view });
  }

  function drawPrompt() {
    const { offer, phase } = table.view;
    if (phase === "waiting" && table.me && !table.view.club) return h(".tiles.opponents", opponentTiles(table));
    const answerer = offer && table.channelAt(other(offer.by));
    if (!offer || !answerer || past.shown) return null;
    const answer = (/** @type {boolean} */ yes) => table.act({ type: "answer", yes }, answerer);
    const buttons = [phase === "over" && reviewButton(), yesOrNo(answer)];
    return prompt(
      offer.what,
      picture(OFFER_ICONS[offer.what]),
      withNamesCut(offerWords(table.view), table.view),
      buttons,
    );
  }

  const reviewButton = () =>
    !RULINGS.includes(table.view.result?.reason ?? "") &&
    iconButton("lens", t("review.title"), () => openReview(table));

  /**
   * Make an offer. Two players who share a device have agreed aloud, so the page accepts it for the other.
   * @param {OfferKind} what
   */
  async function ask(what) {
    const { turn, options } = table.view;
    const asker = (turn && table.channelAt(other(turn))) ?? table.seated[0];
    const answerer = table.seated.find((channel) => channel !== asker);
    const asked = await table.act({ type: "ask", what }, asker);
    if (answerer && !(what === "takeback" && options.free_takebacks)) {
      await table.act({ type: "answer", yes: true }, answerer, asked);
    }
  }

  function tools() {
    const { phase, offer, moves, first, turn, club } = table.view;
    const seated = table.seated.length > 0;
    if (past.shown || (!seated && phase === "playing")) return [past.draw(), outlook.button()];
    const asker = offer && table.channelAt(offer.by);
    if (asker) {
      return [
        h("p.pill", picture(OFFER_ICONS[offer.what], { class: "wide-only" }), h("span", t("offer.waiting"))),
        iconButton("close", t("offer.withdraw"), () => table.act({ type: "withdraw-offer" }, asker), {
          key: "withdraw",
        }),
        phase === "over" && reviewButton(),
      ];
    }
    if (phase === "over") {
      const full = table.view.members.filter((member) => member.seat).length === 2;
      const rematch = () => ask("rematch");
      return [
        seated &&
          table.decider &&
          full &&
          (nextRobots(table, rematch) ?? button("again", t("tool.rematch"), rematch, { class: "go lead" })),
        table.decider &&
          !full &&
          !club &&
          button("again", t("tool.rematch"), () => table.act({ type: "arrange" }, table.decider), { class: "go lead" }),
        reviewButton(),
        table.decider && iconButton("swap", t("menu.switch"), () => openSwitch(table), { class: "wide-only" }),
      ];
    }
    if (phase !== "playing") return null;
    const moved = moves.length > (table.channelAt(first) ? 0 : 1);
    // A robot's answer is on its way, and would make a takeback stale.
    const robotMoves = Boolean(turn && memberAt(table.view, turn)?.level);
    const shown = !away.get() && Boolean(table.view.hint);
    const hint = () => {
      away.set(shown);
      return table.view.hint ?? table.act({ type: "hint" }, mover());
    };
    const bulb = { disabled: !mover() && !table.view.hint, "aria-pressed": shown, class: shown && "yellow" };
    return [
      iconButton("undo", t("tool.takeback"), () => ask("takeback"), { disabled: !moved || robotMoves }),
      allowsHints(table.view) && iconButton("bulb", t("tool.hint"), hint, bulb),
    ];
  }

  const isPlaying = () => table.view.phase === "playing" && table.seated.length > 0;

  function menu() {
    const { view, host } = table;
    const lookBack = () => {
      closeSheets();
      past.step(-1);
    };
    return [
      host && seatedRobot(view) && !isUnderWay(view) && tile("robot", t("bot.title"), () => openRobots(table)),
      isPlaying() && view.moves.length > 0 && tile("first", t("past.title"), lookBack),
    ];
  }

  function endings() {
    if (!isPlaying()) return null;
    const shared = table.seated.length > 1;
    const offerDraw = () => {
      closeSheets();
      return ask("draw");
    };
    // On a shared device nobody else is asked, so the offer ends the game.
    const draw = shared ? () => confirmFirst("tool.draw", "equal", t("tool.draw-sure"), offerDraw) : offerDraw;
    return [
      !seatedRobot(table.view) && button("equal", t("tool.draw"), draw),
      button("flag", t("tool.resign"), () => openResign(table)),
    ];
  }

  const myTurn = () => Boolean(mover());
  return {
    lookingBack: () => past.shown,
    stopLookingBack: () => past.shown && past.go(Infinity),
    mood: () => (haveILost(table) ? "lost" : table.view.result?.winner === null && "undecided"),
    status: drawStatus,
    players: () => drawSides(table),
    board,
    prompt: drawPrompt,
    tools,
    menu,
    endings,
    myTurn,
  };
}

/**
 * Ask before resigning and, where two share the device, ask who does.
 * @param {Table} table
 */
function openResign(table) {
  const { seated } = table;
  /** @param {import("../net/channel.js").Channel} [channel] */
  const resign = (channel) => {
    closeSheets();
    return table.act({ type: "resign" }, channel);
  };
  if (seated.length < 2) return confirmFirst("tool.resign", "flag", t("tool.resign-sure"), () => resign(seated[0]));
  const sides = CREATURES.map((creature) => {
    const channel = table.channelAt(creature);
    return tile(creature, nameOf(memberAt(table.view, creature)), () => resign(channel), { class: "named" });
  });
  openSheet({
    title: "tool.resign",
    size: "small",
    body: () => [h("p.question", picture("flag"), t("tool.resign-who")), h(".tiles.two", sides)],
    footer: () => button("close", t("cancel"), closeSheet),
  });
}

/**
 * Open the finished game that is on the table. Its record need not be the newest, as others can be imported.
 * @param {Table} table
 */
async function openReview(table) {
  /** @param {import("./types.js").FourShoreRecord | Table["view"]} game */
  const fingerprint = ({ options, first, moves, result }) =>
    [options.rules ?? "waves", first, moves, result?.winner, result?.reason].join();
  const played = fingerprint(table.view);
  /** @type {number | null} */
  let before = table.view.records + 1;
  while (before) {
    // Small pages, as the server counts each record against its rate limit.
    /** @type {import("./types.js").Requests["list-records"][1]} */
    const page = await table.primary.request("list-records", { room: table.room, before, limit: 3 });
    const found = page.records.find(({ record }) => record.game === "four-shore" && fingerprint(record) === played);
    if (found) return (await import("../sheets/replay.js")).openRecord(table, found.number);
    before = page.before;
  }
  notify(t("error.no-such-record"), "bin");
}
