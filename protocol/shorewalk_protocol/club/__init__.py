"""Clubs: what their views hold, and their standings as a spreadsheet."""

from .spreadsheet import standings_csv
from .wire import ClubView, ListedGame, ListedPuzzle, PuzzleForAll, StandingsRow, Tournament, TournamentGame

__all__ = [
    "ClubView",
    "ListedGame",
    "ListedPuzzle",
    "PuzzleForAll",
    "StandingsRow",
    "Tournament",
    "TournamentGame",
    "standings_csv",
]
