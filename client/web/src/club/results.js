// A tournament's results: its games round by round, the host's decisions, the files to take away, and past ones.

import { Refusal } from "../net/connection.js";
import { openRecord } from "../sheets/replay.js";
import { button, dropDown, iconButton, oneAtATime, tile, titled } from "../ui/controls.js";
import { attempt, h, redraw } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheet, openSheet } from "../ui/sheets.js";
import { formatDate, formatList, language, t } from "../ui/texts.js";
import { drawPodium, drawStandings, onStep } from "./standings.js";
import { nameIn, outcomeWords, pairingWords, tournamentWords } from "./words.js";

/** @import {Decide, Results, TournamentGame} from "./types.js" */
/** @import {Club, Pairing} from "./words.js" */

const RECORDS_AT_ONCE = 50;
const WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/** @type {(club: Club, game: Pairing & {room: string}) => import("../ui/dom.js").Child} */
export const decideButton = (club, game) =>
  club.host && iconButton("pencil", `${t("club.decide")}: ${pairingWords(club, game)}`, () => openDecide(club, game));

/** @type {(club: Club, game: Pairing & {room: string}) => void} */
function openDecide(club, opened) {
  const { room } = opened;
  let game = opened;
  const decide = oneAtATime((/** @type {Decide["winner"]} */ winner) =>
    club.act({ type: "decide", room, winner }).then(closeSheet),
  );
  const body = () => {
    // The game may end on the board while the host thinks.
    const listed = club.view.tables.find((each) => each.room === room);
    if (listed?.game === "four-shore") game = listed;
    const wins = (/** @type {"starfish" | "crab"} */ creature) =>
      tile(creature, t("result.wins", { name: nameIn(club, game[creature]) }), () => decide(creature));
    return [
      h("p.entry", titled(pairingWords(club, game), outcomeWords(club, game))),
      h(
        ".tiles.two.decisions",
        wins("starfish"),
        wins("crab"),
        tile("equal", t("result.draw"), () => decide("draw")),
        tile("close", t("club.neither"), () => decide("neither")),
      ),
    ];
  };
  openSheet({ title: "club.decide", size: "small", body });
}

/**
 * @param {Club} club
 * @param {number} number
 */
export function openResults(club, number) {
  /** @type {Results | undefined} */
  let results;
  let [askedAt, asking, chosenRound] = [0, false, 0];
  const isLatest = () => club.view.tournament?.number === number;
  const ask = () => club.primary.request("get-results", { room: club.room, tournament: number });

  /** One request at a time, and another after it if the club has changed meanwhile. */
  async function refresh() {
    [askedAt, asking] = [club.version, true];
    results = await ask().finally(() => (asking = false));
  }

  async function saveRecords() {
    const texts = [];
    /** @type {number | null | undefined} */
    let before;
    do {
      const fields = { room: club.room, tournament: number, texts: true, limit: RECORDS_AT_ONCE };
      /** @type {import("./types.js").Records} */
      const page = await club.primary.request("list-records", { ...fields, before });
      texts.push(...page.records.map(({ text }) => text));
      before = page.before;
    } while (before);
    if (texts.length) saveFile(`tournament-${number}.txt`, texts.reverse().join("\n"));
    else notify(t("records.none"), "bucket");
  }
  const saveCsv = async () => saveFile(`tournament-${number}.csv`, (await ask()).csv, "text/csv");

  async function saveWorkbook() {
    const fields = { room: club.room, tournament: number, workbook: language };
    const { workbook } = await club.primary.request("get-results", fields);
    const bytes = Uint8Array.from(atob(workbook ?? ""), (byte) => byte.charCodeAt(0));
    saveFile(`tournament-${number}.xlsx`, new Blob([bytes], { type: WORKBOOK }));
  }

  /** @param {TournamentGame} game */
  function drawGame(game) {
    const { record, room } = game;
    const words = titled(pairingWords(club, game, results?.tournament), outcomeWords(club, game, results?.tournament));
    const entry = record
      ? h("button.entry", { type: "button", onclick: () => openRecord(club, record) }, words, picture("lens"))
      : h(".entry", words);
    return h("li.with-button", { key: room }, entry, isLatest() && decideButton(club, game));
  }

  function body() {
    if (!asking && (!askedAt || (isLatest() && askedAt !== club.version))) attempt(refresh);
    if (!results) return h("p", t("connection.entering"));
    const { tournament, games } = results;
    const { round, rounds } = tournament;
    const shown = chosenRound || round;
    /** @type {[string, string][]} */
    const played = Array.from({ length: round }, (_, nth) => [
      `${nth + 1}`,
      t("club.round", { round: nth + 1, rounds }),
    ]);
    return [
      h("p.entry", titled(tournamentWords(tournament), formatDate(tournament.started))),
      tournament.over && drawPodium(club, tournament),
      drawStandings(club, tournament, true),
      h("p.aside", t("club.ties")),
      h(
        ".row.slim",
        button("save", t("club.workbook"), saveWorkbook),
        button("save", t("club.csv"), saveCsv),
        button("save", t("club.records"), saveRecords),
      ),
      dropDown(t("club.games"), played, `${shown}`, (value) => (chosenRound = Number(value))),
      h("ul.club-tables", games.filter((game) => game.round === shown).map(drawGame)),
    ];
  }
  openSheet({ title: "club.results", body });
}

/** @param {Club} club */
export function openPast(club) {
  const past = [...club.view.past];

  /** A watcher's view has no past tournaments, so fetch them one by one until the club has no older one. */
  async function load() {
    try {
      for (let tournament = (club.view.tournament?.number ?? 0) - 1; tournament > 0; tournament--) {
        past.push((await club.primary.request("get-results", { room: club.room, tournament })).tournament);
        redraw();
      }
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "no-tournament")) throw error;
    }
  }
  if (!past.length) attempt(load);

  const entries = () =>
    past.map((tournament) => {
      const { number, system, started } = tournament;
      const winners = onStep(tournament, 1).map(({ player }) => nameIn(club, player, tournament));
      const words = titled(
        formatList(winners) || t("people.nobody"),
        `${t(`club.${system}`)} · ${formatDate(started)}`,
      );
      const props = { key: number, type: "button", onclick: () => openResults(club, number) };
      return h("button.entry", props, picture("cup"), words, picture("next"));
    });
  openSheet({ title: "club.past", body: () => h(".stack", entries()) });
}
