// A club's lobby: my tables, the tournament, the puzzle for all, the other games, and who is here.

import { gameNamed } from "../game-registry.js";
import { claimPrompt, knockButton } from "../screens/seat-prompts.js";
import { openInvite } from "../sheets/invite.js";
import { openMenu } from "../sheets/menu.js";
import { doneButton, meButton } from "../sheets/settings.js";
import { button, iconButton, tile, titled, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawShore, picture } from "../ui/pictures.js";
import { confirmButton, confirmFirst } from "../ui/sheets.js";
import { formatFacts, t } from "../ui/texts.js";
import { challengeWords } from "../walk-the-dog/words.js";
import { openAddClass } from "./add-class.js";
import { drawCardsReminder } from "./cards.js";
import { drawMembers, openClubSettings } from "./members.js";
import { goToTable, goToWall } from "./places.js";
import { decideButton, openPast, openResults } from "./results.js";
import { drawPodium, drawStandings } from "./standings.js";
import { openStartPuzzle, openStartTournament } from "./start.js";
import {
  clubName,
  isMine,
  isOver,
  mayBeWatched,
  presentTournament,
  runningTournament,
  tableWords,
  tournamentWords,
  waitingWords,
} from "./words.js";

/** @import {Club, Listed} from "./words.js" */

/** @param {Club} club */
export function drawLobby(club) {
  const { view, host } = club;
  const mine = view.tables.filter((listed) => isMine(club, listed) && !isOver(view, listed));
  const others = (/** @type {Listed["kind"]} */ kind) =>
    view.tables.filter((listed) => listed.kind === kind && !mine.includes(listed));
  const puzzling = view.tables.some((listed) => listed.kind === "puzzle" && !isOver(view, listed));
  const challenges = others("challenge");
  const events = [drawTournament(club, others("tournament")), drawPuzzle(club, others("puzzle"))];
  return h(
    "main.home.club.sand",
    { key: "lobby", tabindex: -1 },
    h(
      ".home-top",
      iconButton("menu", t("menu.title"), () => openMenu(club)),
      h("h1", clubName(view)),
      knockButton(club, iconButton, "yellow hop"),
    ),
    club.me && h(".home-me.row", meButton(), doneButton()),
    claimPrompt(club),
    drawTables(club, mine),
    host && drawCardsReminder(club),
    h(
      ".tiles",
      host &&
        tile("letter", t("invite.title"), () => openInvite(club, "play"), { class: view.members.length < 2 && "go" }),
      host && tile("key", t("cards.title"), () => openAddClass(club)),
      host && !runningTournament(view) && tile("cup", t("club.tournament"), () => openStartTournament(club)),
      host && !puzzling && tile("paw", t("club.puzzle"), () => openStartPuzzle(club)),
      tile("eye", t("club.wall"), goToWall),
      (view.tournament?.number ?? 0) > 1 && tile("clock", t("club.past"), () => openPast(club)),
      host && tile("crown", t("host.title"), () => openClubSettings(club)),
    ),
    presentTournament(view) ? events : events.reverse(),
    challenges.length > 0 && h("section.panel.stack", h("h2", t("club.games")), drawTables(club, challenges)),
    drawMembers(club),
    drawShore(),
  );
}

/**
 * @param {Club} club
 * @param {Listed[]} tables
 */
function drawTables(club, tables) {
  /** @param {Listed} listed */
  function row(listed) {
    const { room, kind } = listed;
    const [who, state] = tableWords(club, listed);
    const [mine, over] = [isMine(club, listed), isOver(club.view, listed)];
    const words = [picture(over ? "flag" : gameNamed(listed.game).mascot, { class: "loose" }), titled(who, state)];
    const close = () => club.act({ type: "close-table", room });
    const askToClose = () =>
      over ? close() : confirmFirst("club.close-table", "close", `${who}. ${t("club.end-sure")}`, close);
    const props = { type: "button", class: mine && !over && "mine", onclick: () => goToTable(room) };
    return h(
      "li.with-button",
      { key: room },
      mine || mayBeWatched(club.view, listed) ? h("button.entry", props, words) : h(".entry", words),
      kind === "challenge" &&
        (mine || club.host) &&
        iconButton("close", `${t("club.close-table")}: ${who}`, askToClose),
      kind === "tournament" && listed.game === "four-shore" && decideButton(club, listed),
    );
  }
  return tables.length > 0 && h("ul.club-tables", tables.map(row));
}

/**
 * @param {Club} club
 * @param {Listed[]} tables
 */
function drawTournament(club, tables) {
  const { tournament } = club.view;
  if (!tournament) return null;
  const { over, held = false, round, rounds } = tournament;
  const leads = club.host && !over;
  const open = club.view.tables.some((listed) => listed.kind === "tournament" && !isOver(club.view, listed));
  const waiting = waitingWords(club);
  return h(
    "section.panel.stack",
    { key: "tournament" },
    h("h2", tournamentWords(tournament)),
    waiting && h("p", waiting),
    over && drawPodium(club, tournament),
    leads && round < rounds && toggle("clock", t("club.hold"), held, (on) => club.act({ type: "hold", held: on })),
    h(
      ".row.slim",
      button("book", t("club.results"), () => openResults(club, tournament.number)),
      leads && confirmButton("club.end", "flag", [t("club.end-sure")], () => club.act({ type: "end-tournament" })),
      leads &&
        held &&
        !open &&
        button("play", t("club.next-round"), () => club.act({ type: "next-round" }), { class: "go" }),
    ),
    !over && [drawTables(club, tables), drawStandings(club, tournament)],
  );
}

/**
 * @param {Club} club
 * @param {Listed[]} tables
 */
function drawPuzzle(club, tables) {
  const { puzzle } = club.view;
  if (!puzzle) return null;
  const end = () => club.act({ type: "end-puzzle" });
  return h(
    "section.panel.stack",
    { key: "puzzle" },
    h("h2", formatFacts(t("club.puzzle"), challengeWords(puzzle))),
    club.host && !puzzle.over && h(".row.slim", confirmButton("club.end", "flag", [t("club.end-sure")], end)),
    drawTables(club, tables),
  );
}
