// 4 Shore in words and sounds.

import { areAlike } from "../ui/names.js";
import { announce, notify } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { formatDuration, formatFacts, hasText, nameOf, shownName, t } from "../ui/texts.js";
import { CREATURES, hasWaves, moverOf, other } from "./beach.js";
import { haveILost, isDraw, myCreature } from "./ending.js";

/** @import {ClockOptions, Creature, FourShoreRecord, FourShoreView, Result} from "./types.js" */
/** @typedef {import("../net/table.js").Table<FourShoreView>} Table */

/**
 * @param {FourShoreView} view
 * @param {Creature} creature
 */
export const memberAt = (view, creature) => view.members.find((member) => member.seat === creature);

/**
 * Who played a finished game in this seat, though they may have left it since.
 * @param {FourShoreView} view
 * @param {Creature} creature
 */
export const playerAt = (view, creature) => (view.played_by ?? view.members).find(({ seat }) => seat === creature);

/**
 * A record does not say which member each name was, so two of one name are told apart by their creatures.
 * @param {FourShoreRecord} record
 * @param {Creature} creature
 */
export function nameInRecord(record, creature) {
  const name = shownName(record[creature]);
  return areAlike(record[creature], record[other(creature)]) ? `${name} (${t(creature)})` : name;
}

/** @param {ClockOptions} clock */
export const clockWords = ({ seconds, increment }) =>
  (increment ? [seconds, increment] : [seconds]).map(formatDuration).join(" + ");

/**
 * "You" is only clear where one person plays on this device.
 * @param {Table} table
 * @param {Creature | null} creature
 */
const isYou = (table, creature) => table.seated.length === 1 && Boolean(table.channelAt(creature));

/**
 * @param {Result} result
 * @param {(creature: Creature) => string} name
 */
export function resultWords(result, name) {
  if (result.winner) return t("result.wins", { name: name(result.winner) });
  return t(isDraw(result) ? "result.draw" : result.reason === "forfeit" ? "club.neither" : "news.over");
}

/**
 * The result in words, followed by the reason if a club decided it.
 * @type {typeof resultWords}
 */
export function rulingWords(result, name) {
  if (result.reason === "cancelled") return t("result.cancelled");
  const why = `result.${result.reason}`;
  return result.reason !== "line" && hasText(why)
    ? `${resultWords(result, name)} ${t(why)}`
    : resultWords(result, name);
}

/**
 * A record's result in words. A club's ruling, if there is one, comes before the result on the board.
 * @param {FourShoreRecord} record
 */
export function recordedWords(record) {
  const name = (/** @type {Creature} */ creature) => nameInRecord(record, creature);
  const result = resultWords(record.result, name);
  return record.ruling ? `${rulingWords(record.ruling, name)} ${t("result.on-board", { result })}` : result;
}

/** @param {FourShoreView} view The view of a game that has a result. */
export function reasonWords({ result, options, members, played_by }) {
  const reason = result?.reason;
  if (reason === "line" && options.line_loses) {
    const loser = (played_by ?? members).find(({ seat }) => seat && seat !== result?.winner);
    return t("result.line-loses", { name: nameOf(loser) });
  }
  const key = `result.${reason}`;
  return hasText(key) ? t(key) : "";
}

/** @param {Table} table */
export function statusWords(table) {
  const { view } = table;
  const name = (/** @type {Creature} */ creature) => nameOf(memberAt(view, creature));
  if (view.result) {
    const winner = view.result.winner && playerAt(view, view.result.winner);
    if (winner && winner.seat === myCreature(table) && table.seated.length < 2) return t("result.you-win");
    return resultWords(view.result, (creature) => (winner ? nameOf(winner) : t(creature)));
  }
  if (table.late) return t("connection.unsent");
  if (!view.turn || view.phase === "waiting") return t("turn.waiting");
  return isYou(table, view.turn) ? t("turn.mine") : t("turn.other", { name: name(view.turn) });
}

/**
 * @param {FourShoreView} view
 * @param {number} move
 */
export function moveWords(view, move) {
  const creature = moverOf(view, move);
  return t("beach.move", { name: nameOf(playerAt(view, creature)), creature: t(creature), cell: view.moves[move] });
}

/** @param {FourShoreView} view */
export function offerWords(view) {
  return view.offer ? t(`offer.${view.offer.what}`, { name: nameOf(memberAt(view, view.offer.by)) }) : "";
}

/**
 * @param {Table} table
 * @param {FourShoreView} before
 */
export function announceChanges(table, before) {
  const { view } = table;
  const made = view.moves.length - before.moves.length;
  for (let move = before.moves.length; move < view.moves.length; move++) announce(moveWords(view, move));
  if (made > 0) sound(hasWaves(view.options) ? "wave" : "plop");
  if (made < 0) {
    sound("lift");
    announce(t("beach.taken-back"));
  }
  if (view.result && !before.result) {
    sound(haveILost(table) ? "lost" : view.result.winner ? "cheer" : "even");
    announce(`${statusWords(table)} ${reasonWords(view)}`);
  } else if (made || view.turn !== before.turn || view.phase !== before.phase) announce(statusWords(table));

  if (view.hint && !before.hint) announce(t("beach.hint", { cell: view.hint.cell }));
  if (view.offer && !before.offer) {
    sound("chime");
    announce(offerWords(view));
  }
  // A move and a change of seats end an offer too, and neither means that it was declined.
  const sameSeats = CREATURES.every((seat) => memberAt(view, seat)?.player === memberAt(before, seat)?.player);
  if (!before.offer || view.offer || made || view.phase !== before.phase || !sameSeats) return;
  if (view.withdrawn) {
    if (isYou(table, other(before.offer.by))) notify(t("offer.withdrawn"), "close");
    else announce(t("offer.withdrawn"));
  } else if (isYou(table, before.offer.by)) notify(t("offer.declined"), "close");
}

/**
 * Flotsam's options in words, since they cannot be seen on the beach.
 * @param {import("./types.js").FourShoreOptions} options
 */
export function houseRulesWords({ rules, line, diagonals, line_loses }) {
  if (rules !== "flotsam") return false;
  const facts = [
    t("flotsam.in-a-row", { count: line ?? 4 }),
    diagonals === false && t("flotsam.no-diagonals"),
    line_loses && t("flotsam.line-loses"),
  ];
  return formatFacts(...facts);
}
