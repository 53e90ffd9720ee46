"""A park as SVG, made of the figures in `figures.svg`."""

from shorewalk_protocol.cells import cell_place
from shorewalk_protocol.walk_the_dog import CELLS, Park, Piece
from shorewalk_protocol.walk_the_dog.challenge import CAT, DOG, LEASH, TREE, WALKER, WALKER_LETTERS
from shorewalk_protocol.walk_the_dog.grid import SIZE

_CELL = 100
_MARGIN = 36
_COLOURS: dict[Piece, str] = {"blue": "#2f6fd6", "yellow": "#f7c52b", "red": "#dc3d36", "loose": "#ffffff"}
_FIGURES = {CAT: "cat", TREE: "tree", DOG: "dog", LEASH: "leash"}
_WALKERS = {letter: piece for piece, letter in WALKER_LETTERS.items()}


def figure(letter: str, owner: Piece = "loose") -> str:
    """What a challenge's letter shows, in a square of 100. A dog wears its `owner`'s colour."""
    if letter in _FIGURES:
        return f'<use href="#{_FIGURES[letter]}" color="{_COLOURS[owner]}"/>'
    # The letter on the shirt tells the walkers apart in black and white.
    shirt = "#ffffff" if letter == WALKER else _COLOURS[_WALKERS[letter]]
    ink = "#ffffff" if _WALKERS.get(letter) in ("blue", "red") else "#3b3028"
    return (
        f'<use href="#walker" color="{shirt}"/><text x="50" y="83" font-size="28" font-weight="bold" '
        f'text-anchor="middle" fill="{ink}">{"?" if letter == WALKER else letter}</text>'
    )


def park_picture(park: Park) -> str:
    """The pieces of a solved park, or else the challenge's clues."""
    challenge, side = park.challenge, SIZE * _CELL
    figures = {
        cell: figure(letter)
        for cell, letter in zip(CELLS, challenge.letters, strict=True)
        if letter in (CAT, TREE) or (cell in challenge.clues and not park.solved)
    }
    for piece, placement in park.placed.items():
        figures[placement.dog] = figure(DOG, piece)
        if placement.walker:
            figures[placement.walker] = figure(WALKER_LETTERS[piece])
    parts = [_leash(piece, path) for piece, path in park.leashes.items()]
    parts += [f'<g transform="translate({_point(cell)})">{drawn}</g>' for cell, drawn in figures.items()]
    return (
        f'<svg class="park" viewBox="-{_MARGIN} -4 {side + _MARGIN + 4} {side + _MARGIN + 4}" role="img" '
        f'aria-label="{" ".join(str(park).split()) if park.solved else challenge}">'
        f"{_lawn()}{''.join(parts)}</svg>"
    )


def _point(cell: str, inset: int = 0) -> str:
    column, row = cell_place(cell)
    return f"{column * _CELL + inset},{row * _CELL + inset}"


def _leash(piece: Piece, path: tuple[str, ...]) -> str:
    points = " ".join(_point(cell, _CELL // 2) for cell in path)
    return "".join(
        f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>'
        for colour, width in (("#3b3028", 15), (_COLOURS[piece], 10))
    )


def _lawn() -> str:
    side = SIZE * _CELL
    lines = "".join(f"M{at} 0V{side}M0 {at}H{side}" for at in range(_CELL, side, _CELL))
    names = "".join(
        f'<text x="-20" y="{at * _CELL + 58}">{at + 1}</text>'
        f'<text x="{at * _CELL + 50}" y="{side + 28}">{CELLS[at][0]}</text>'
        for at in range(SIZE)
    )
    return (
        f'<rect width="{side}" height="{side}" rx="14" fill="#f1f9e6" stroke="#6fae5a" stroke-width="6"/>'
        f'<path d="{lines}" stroke="#a9d195" stroke-width="2.5"/><g font-size="24" fill="#6b5f55">{names}</g>'
    )
