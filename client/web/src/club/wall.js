// The wall, for a projector: every game as a small board, with the standings. All its tables share the page's one socket.

import { gameNamed } from "../game-registry.js";
import { Channel } from "../net/channel.js";
import { claimPrompt, knockButton } from "../screens/seat-prompts.js";
import { drawLink } from "../sheets/link.js";
import { stage } from "../ui/board.js";
import { iconButton } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { drawName } from "../ui/names.js";
import { picture } from "../ui/pictures.js";
import { formatFacts, nameOf, t } from "../ui/texts.js";
import { PIECES } from "../walk-the-dog/leash.js";
import { goBack, goToTable } from "./places.js";
import { drawPodium, drawStandings } from "./standings.js";
import {
  clubName,
  isOver,
  mayBeWatched,
  nameIn,
  presentTournament,
  runningTournament,
  tableWords,
  tournamentWords,
  waitingWords,
} from "./words.js";

/** @import {Child} from "../ui/dom.js" */
/** @import {Club, Listed} from "./words.js" */

// The ratio of boards across to boards down that suits a projector.
const WIDTH = 1.4;

/** @param {Club} club */
export function wall(club) {
  /** @type {Map<string, {channel: Channel, drawing?: Child, turn?: string | null, lostAt?: Club["view"]}>} */
  const boards = new Map();
  /** @type {{version: number, code?: string}} The link, as it was when the club had this version. */
  const link = { version: 0 };

  /** @param {string} room */
  function watch(room) {
    const board = boards.get(room) ?? { channel: new Channel(club.primary.connection) };
    boards.set(room, board);
    board.lostAt = undefined;
    // A table lets in only those who have joined its club. So it is joined again when the club's next view has come.
    const lost = () => (board.lostAt = club.view);
    Object.assign(board.channel, { onWelcome: lost, onRefused: lost });
    board.channel.onPush = (push) => {
      if (push.type === "left") lost();
      if (push.type !== "update") return;
      // A board is drawn once for each view, so that a move at one table costs nothing at the others.
      board.drawing = stage(gameNamed(push.view.game).thumbnail?.(push.view));
      board.turn = "turn" in push.view ? push.view.turn : null;
    };
    board.channel.join({ room, watch: true });
  }

  /** @param {Listed[]} tables */
  function follow(tables) {
    const wanted = new Set(tables.filter((listed) => mayBeWatched(club.view, listed)).map(({ room }) => room));
    for (const [room, { channel }] of boards) {
      if (wanted.has(room)) continue;
      channel.close();
      boards.delete(room);
    }
    for (const room of wanted) {
      const board = boards.get(room);
      if (!board || (board.lostAt && board.lostAt !== club.view)) watch(room);
    }
  }

  /** @param {Listed} listed */
  function drawTable(listed) {
    const { room } = listed;
    const [who, state] = tableWords(club, listed);
    const board = boards.get(room);
    const over = isOver(club.view, listed);
    const scene = h(
      "span.scene",
      { class: gameNamed(listed.game).scene },
      board ? board.drawing : drawProgress(listed),
    );
    // One name above the board and one below, so that each has its whole width.
    const [above, below] =
      listed.game === "four-shore"
        ? /** @type {const} */ (["starfish", "crab"]).map((creature) =>
            h(
              "span.player",
              { class: !over && board?.turn === creature && "on-turn" },
              picture(listed.result?.winner === creature ? "cup" : creature),
              drawName(nameIn(club, listed[creature])),
            ),
          )
        : [h("span.player", h("span.name", who))];
    const parts = [above, scene, below, (over || !below) && h("small", state)];
    const props = { key: room, class: over && "finished" };
    if (!board) return h(".wall-table", props, parts);
    return h("button.wall-table", { ...props, type: "button", onclick: () => goToTable(room) }, parts);
  }

  /** Unless something is under way for everyone, the host's wall shows the link to join. */
  function drawWayIn() {
    const puzzling = club.view.tables.some((listed) => listed.kind === "puzzle" && !isOver(club.view, listed));
    if (!club.host || club.view.locked || runningTournament(club.view) || puzzling) return null;
    if (link.version !== club.version) {
      link.version = club.version;
      attempt(async () => (link.code = (await club.invitation()).codes.play));
    }
    const drawn = drawLink(club.primary.connection, link.code, t("invite.play-about"));
    return h("section.wall-side.way-in.panel.stack", drawn);
  }

  function drawWhoIsHere() {
    const here = club.view.members.filter(({ player }) => !club.isAway(player));
    const names = here.map((member) => h("li", { key: member.player }, nameOf(member)));
    return h(
      "ul.wall-names",
      { tabindex: 0, "aria-label": t("people.title"), style: { "--names": here.length } },
      names,
    );
  }

  function draw() {
    const { view } = club;
    const tournament = presentTournament(view);
    const hidden = { tournament: view.tournament?.over, puzzle: tournament && view.puzzle?.over, challenge: false };
    const tables = view.tables.filter(({ kind }) => !hidden[kind]);
    follow(tables);
    const down = Math.max(1, Math.round(Math.sqrt(tables.length / WIDTH)));
    const style = { "--across": Math.ceil(tables.length / down), "--down": down };
    const about = [tournament ? tournamentWords(tournament) : view.puzzle && t("club.puzzle"), waitingWords(club)];
    const standings = {
      tabindex: 0,
      "aria-label": t("club.results"),
      style: { "--rows": tournament?.standings.length },
    };
    return h(
      "main.wall.club.sand",
      { key: "wall", tabindex: -1 },
      h(
        ".wall-top",
        iconButton("back", t("club.back"), goBack),
        h("h1", clubName(view)),
        h("p", formatFacts(...about)),
        knockButton(club, iconButton, "yellow hop"),
        claimPrompt(club),
      ),
      h(
        ".wall-main",
        tournament?.over && drawPodium(club, tournament),
        tables.length > 0 ? h(".wall-tables", { style }, tables.map(drawTable)) : !tournament && drawWhoIsHere(),
      ),
      tournament && h("section.wall-side.panel", standings, drawStandings(club, tournament)),
      drawWayIn(),
    );
  }

  return { draw, close: () => follow([]) };
}

/**
 * Show a paw for each placed piece, which does not give away where it stands.
 * @param {Listed} listed
 */
function drawProgress(listed) {
  if (listed.game === "four-shore") return null;
  if (listed.solved) return picture("cup", { class: "hop" });
  return PIECES.map((key, nth) => h("span.step", { key, class: nth < listed.placed && "done" }, picture("paw")));
}
