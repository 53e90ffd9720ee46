"""Reading a club's list of tables."""

from shorewalk_protocol.club import ClubView, ListedGame, ListedPuzzle

Table = ListedGame | ListedPuzzle
_MOST_URGENT_FIRST = "tournament", "puzzle", "challenge"


def urgency(table: Table) -> int:
    return -_MOST_URGENT_FIRST.index(table.kind)


def is_open(view: ClubView, table: Table) -> bool:
    """Whether more can be played there. A challenge's table stays open for a rematch."""
    if table.kind == "puzzle":
        return view.puzzle is not None and not view.puzzle.over
    return table.kind == "challenge" or not table.over


def unfinished_tables(view: ClubView, player: str) -> list[Table]:
    """The tables at which this player has something to play, the most urgent first."""
    found = (each for each in view.tables if player in each.players and is_open(view, each) and not each.over)
    return sorted(found, key=urgency, reverse=True)
