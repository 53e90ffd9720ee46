"""What a terminal shows of a club, and its tables and tournaments in words."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from shorewalk_protocol import Illegal, ShorewalkError, View
from shorewalk_protocol.club import ClubView, ListedPuzzle, StandingsRow, Tournament, TournamentGame

from ...clubs import Table
from ...room import Room
from .. import words
from ..dialog import Choice
from ..game import Facts, Game
from ..words import counted, listed

_RULES = [
    "Challenge another member, or wait for the host to start a tournament or a puzzle for all.",
    "You are taken to your table when it is ready, and back when it closes.",
    "A win is 1 point, and a draw half a point.",
    "Ties are broken by Buchholz, then by Sonneborn-Berger, then by wins.",
]

SYSTEMS = {"swiss": "Swiss", "round-robin": "round robin"}
_RULINGS = {"decision": ", as the host decided", "forfeit": " by forfeit"}
# How long the club's next view may wait for the last round's results, so that an outage does not hold it up.
_RESULTS_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Overview:
    """The tables and the standings, which take the place of a board. A table's row has the line that opens it."""

    rows: tuple[Choice, ...]

    def __str__(self) -> str:
        return "\n".join(row.label for row in self.rows)


class Club(Game[ClubView, Any]):
    id = "club"
    name = "Club"
    legend = ""
    keys = ("Arrows and Enter, or a click: Open a table",)

    def facts(self, view: ClubView) -> Facts:
        return Facts(
            title=view.name or self.name,
            board=Overview(tuple(_rows(view)) or (Choice("No tables yet.", ""),)),
            cells=(),
            rules=_RULES,
            example_move="",
            status=_status(view),
        )

    def picture(self, board: Overview) -> list[str]:
        return str(board).splitlines()

    def changes(self, before: ClubView, after: ClubView) -> Iterator[str]:
        names, earlier = called(after), {table.room: table for table in before.tables}
        if after.name != before.name:
            yield f"The club is now called {after.name}." if after.name else "The club has no name now."
        if after.hints != before.hints:
            yield f"Hints are {'allowed' if after.hints else 'off'} at the club's tables."
        for table in after.tables:
            was = earlier.get(table.room)
            if table != was and (table.over or (was is None and table.kind != "puzzle")):
                yield f"{table_line(table, names)}."
        now, then = after.tournament, before.tournament
        if now and now.bye and not now.over and not (then and (then.number, then.round) == (now.number, now.round)):
            yield f"{names[now.bye]} sits out round {now.round}."
        if now and then and now.number == then.number:
            was_out = {row.player: row.withdrawn for row in then.standings}
            for row in now.standings:
                if row.withdrawn != was_out.get(row.player):
                    yield f"{names[row.player]} {'is withdrawn' if row.withdrawn else 'plays from the next round'}."

    def _is_no_game(self, *_: object, **__: object) -> NoReturn:
        raise Illegal("Games are played at a club's tables, and not in the club itself.")

    summary = frames = _is_no_game


CLUB = Club()


async def results_passed(club: Room, before: View, after: View) -> list[str]:
    """Describe the results that no view shows. A round's last result is replaced at once by the next round's tables."""
    if not (isinstance(before, ClubView) and isinstance(after, ClubView) and (now := after.tournament)):
        return []
    then, lines = before.tournament, []
    shown = {table.room for table in before.tables if table.over} | {table.room for table in after.tables}
    # For each tournament, the rounds that have ended between the two views.
    ended = {now.number: range(1, now.round + now.over)}
    if then and then.number == now.number:
        ended[now.number] = range(then.round + then.over, now.round + now.over)
    elif then and not then.over:
        ended[then.number] = range(then.round, then.rounds + 1)
    for number, rounds in sorted(ended.items()):
        with suppress(TimeoutError, ShorewalkError):
            if rounds:
                results = await asyncio.wait_for(club.results(number, from_round=rounds[0]), _RESULTS_SECONDS)
                names = words.names(results.tournament.standings) | words.names(after.members)
                games = (game for game in results.games if game.round in rounds and game.room not in shown)
                lines += [f"{table_line(game, names)}." for game in games]
    return lines


def _status(view: ClubView) -> str:
    tournament, said = view.tournament, []
    if view.puzzle and (tables := [table for table in view.tables if table.kind == "puzzle"]):
        solved = f"solved at {sum(table.over for table in tables)} of {counted(len(tables), 'table')}"
        said.append(f"The puzzle for all {'is over, and was' if view.puzzle.over else 'is'} {solved}.")
    if tournament and not tournament.over:
        said.append(f"{heading(tournament)}.")
    elif tournament and not said:
        said.append(podium(tournament))
    return " ".join(said) or f"{counted(len(view.members), 'member')}."


def _rows(view: ClubView) -> Iterator[Choice]:
    names, tournament = called(view), view.tournament
    titles = {"tournament": heading(tournament) if tournament else "", "puzzle": "Puzzle for all"}
    for kind in "tournament", "puzzle", "challenge":
        if tables := [table for table in view.tables if table.kind == kind]:
            yield Choice(titles.get(kind, "Challenges"), "")
            yield from (Choice(f"  {table_line(table, names)}", f"watch {table.room}") for table in tables)
            if kind == "tournament" and tournament and tournament.bye:
                yield Choice(f"  {names[tournament.bye]} sits out", "")
    if tournament:
        yield Choice("Standings", "")
        names = words.names(tournament.standings)
        yield from (Choice(f"  {standings_line(row, names)}", "standings") for row in tournament.standings)


def called(view: ClubView) -> dict[str, str]:
    """A name for each member, and for those in the standings who have left."""
    return words.names(view.tournament.standings if view.tournament else ()) | words.names(view.members)


def table_line(table: Table | TournamentGame, names: Mapping[str, str]) -> str:
    if isinstance(table, ListedPuzzle):
        who = listed(names.get(player, "Someone") for player in table.players)
        return f"{who}: {'solved' if table.solved else counted(table.placed, 'piece') + ' placed'}"
    starfish, crab, result = names.get(table.starfish, "Someone"), names.get(table.crab, "Someone"), table.result
    if result is None:
        return f"{starfish} plays {crab}"
    how = _RULINGS.get(result.reason, "")
    if result.winner:
        return f"{starfish} beat {crab}{how}" if result.winner == "starfish" else f"{crab} beat {starfish}{how}"
    ending = {"forfeit": "both lost", "cancelled": "did not finish"}.get(result.reason, f"drew{how}")
    return f"{starfish} and {crab} {ending}"


def heading(tournament: Tournament) -> str:
    stage = f"round {tournament.round} of {tournament.rounds}"
    if tournament.over:
        stage = "over" if tournament.round == tournament.rounds else f"ended in {stage}"
    return f"Tournament {tournament.number}, {SYSTEMS[tournament.system]}: {stage}{', held' * tournament.held}"


def standings_line(row: StandingsRow, names: Mapping[str, str]) -> str:
    points = f"{row.points:g} point{'s' * (row.points != 1)}"
    return f"{row.place}. {names[row.player]}, {points}{', withdrawn' * row.withdrawn}"


def podium(tournament: Tournament) -> str:
    names = words.names(tournament.standings)
    best = [standings_line(row, names) for row in tournament.standings if row.place <= 3 and row.points]
    return f"{heading(tournament)}. {'; '.join(best) or 'Nobody scored'}."
