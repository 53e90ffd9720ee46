"""A club's tables and tournaments in words."""

from collections.abc import Mapping

from shorewalk_protocol.club import ClubView, ListedPuzzle, StandingsRow, Tournament, TournamentGame

from ...clubs import Table
from .. import words
from ..words import counted, listed

SYSTEMS = {"swiss": "Swiss", "round-robin": "round robin"}
_RULINGS = {"decision": ", as the host decided", "forfeit": " by forfeit"}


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
