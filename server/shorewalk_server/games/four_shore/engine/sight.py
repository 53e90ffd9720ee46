"""What a person can see on the beach: a line that is one piece short, and a trap that is one move away."""

from shorewalk_protocol.four_shore.coach import Lines

from .beach import Beach, Pieces, each

# A picture with more lines than this would be too crowded to read.
MOST_LINES = 4


def line_cells(beach: Beach, pieces: Pieces) -> int:
    """Where the side on turn would make a line."""
    return beach.threats(pieces.mine) & beach.open_cells(pieces.taken)


def passed(pieces: Pieces) -> Pieces:
    """The same position with the other side on turn."""
    return Pieces(pieces.theirs, pieces.mine)


def traps(beach: Beach, pieces: Pieces) -> int:
    """The moves that make no line, and after which every answer loses at once or to the next move."""
    mine, theirs = pieces
    moves = beach.open_cells(mine | theirs) & ~beach.threats(mine)
    return sum(move for move in each(moves) if _fatal_cells(beach, theirs, mine | move))


def trap_lines(beach: Beach, pieces: Pieces, move: int) -> Lines:
    """The lines with which the game can end after this trap."""
    mine, theirs = pieces.mine | move, pieces.theirs
    return lines_at(beach, theirs if beach.rules.line_loses else mine, _fatal_cells(beach, theirs, mine))


def lines_at(beach: Beach, own: int, cells: int) -> Lines:
    """For each of these cells, the line that one more piece there would make."""
    lines = (next(line for line in beach.grid.lines_through[cell] if line & ~own == cell) for cell in each(cells))
    return tuple(names(beach, line) for line in lines)[:MOST_LINES]


def names(beach: Beach, cells: int) -> tuple[str, ...]:
    return tuple(beach.grid.cells[cell] for cell in each(cells))


def _fatal_cells(beach: Beach, mine: int, theirs: int) -> int:
    """If the side on turn is trapped, the cells on which the game can end. Otherwise none."""
    taken = mine | theirs
    if beach.rules.line_loses:
        moves = beach.open_cells(taken)
        return 0 if moves & ~beach.threats(mine) else moves
    if not (danger := beach.threats(theirs) & ~taken):
        return 0
    moves = beach.open_cells(taken)
    if moves & beach.threats(mine):
        return 0
    fatal = moves & danger
    if fatal.bit_count() > 1:
        return fatal
    # With waves, a move can bring the next cell of its column within reach.
    for move in each(fatal or moves):
        if not (then := danger & beach.open_cells(taken | move)):
            return 0
        fatal |= then
    return fatal
