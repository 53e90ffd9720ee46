// A club's people, tables and tournaments, in words.

import { rulingWords } from "../four-shore/words.js";
import { isolated } from "../ui/direction.js";
import { formatList, nameOf, shownName, t } from "../ui/texts.js";
import { PIECES } from "../walk-the-dog/leash.js";

/** @import {ClubView, ListedGame, ListedPuzzle, Result, Tournament} from "./types.js" */
/** @typedef {import("../net/table.js").Table<ClubView>} Club */
/** @typedef {ListedGame | ListedPuzzle} Listed */
/** @typedef {{starfish: string, crab: string, result: Result | null}} Pairing */

/** @param {Listed} listed */
export const playersAt = (listed) => (listed.game === "four-shore" ? [listed.starfish, listed.crab] : listed.players);

/** @type {(club: Club, listed: Listed) => boolean} */
export const isMine = (club, listed) => club.primary.member && playersAt(listed).includes(club.primary.player);

/** @type {(view: ClubView, listed: Listed) => boolean} */
export const isOver = (view, listed) =>
  listed.game === "four-shore"
    ? Boolean(listed.result)
    : listed.solved || (listed.kind === "puzzle" && Boolean(view.puzzle?.over));

/** @type {(view: ClubView, listed: Listed) => boolean} */
export const mayBeWatched = (view, listed) => listed.kind !== "puzzle" || Boolean(view.puzzle?.over);

/** @param {ClubView} view */
export const runningTournament = ({ tournament }) => (tournament?.over ? null : tournament);

/**
 * The tournament to show: none if a puzzle was set after its end, which shows in its tables being cleared.
 * @param {ClubView} view
 */
export const presentTournament = ({ tournament, puzzle, tables }) =>
  tournament?.over && puzzle && !tables.some(({ kind }) => kind === "tournament") ? null : tournament;

/**
 * A player's name. The standings keep a former member's name, and tell it apart from a present namesake's.
 * @param {Club} club
 * @param {string} player
 * @param {Tournament | null} [tournament] The one that the name is shown in.
 */
export function nameIn(club, player, tournament) {
  const member = club.member(player);
  const rows = (tournament ?? (member ? null : club.view.tournament))?.standings;
  const row = rows?.find((each) => each.player === player);
  return row ? shownName(row.shown ?? row.name) : nameOf(member);
}

/** @type {(club: Club, game: Pairing, tournament?: Tournament) => string} */
export const pairingWords = (club, { starfish, crab }, tournament) =>
  [starfish, crab].map((player) => nameIn(club, player, tournament)).join(" – ");

/** @type {(club: Club, game: Pairing, tournament?: Tournament) => string} */
export function outcomeWords(club, game, tournament) {
  const { result } = game;
  if (!result) return t("club.under-way");
  return rulingWords(result, (creature) => nameIn(club, game[creature], tournament));
}

/** @type {(club: Club, listed: Listed) => [who: string, state: string]} */
export function tableWords(club, listed) {
  if (listed.game === "four-shore") return [pairingWords(club, listed), outcomeWords(club, listed)];
  const state = listed.solved ? t("park.solved") : t("setup.placed", { count: listed.placed, of: PIECES.length });
  return [formatList(listed.players.map((player) => nameIn(club, player))), state];
}

/** @param {Tournament} tournament */
export const tournamentWords = ({ system, round, rounds, over }) =>
  over ? t(`club.${system}`) : `${t(`club.${system}`)} · ${t("club.round", { round, rounds })}`;

/**
 * Why someone is not playing just now.
 * @param {Club} club
 */
export function waitingWords(club) {
  const tournament = runningTournament(club.view);
  const bye = tournament?.bye && t("club.bye", { name: nameIn(club, tournament.bye) });
  const held = tournament?.held && tournament.round < tournament.rounds && t("club.held");
  return [bye, held].filter(Boolean).join(" ");
}

/** @param {ClubView} view */
export const clubName = (view) => isolated(view.name || t("club.title"));
