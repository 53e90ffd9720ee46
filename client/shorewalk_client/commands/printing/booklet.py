"""The booklet as one HTML page that needs no other file: a cover, the rules, the challenges and the solutions."""

from collections.abc import Iterator
from importlib.resources import files

from shorewalk_protocol.cells import cell_place
from shorewalk_protocol.walk_the_dog import BOOKLET, CELLS, LEASH_LENGTHS, LEVELS, Level, Park, Piece, solutions
from shorewalk_protocol.walk_the_dog.challenge import CAT, DOG, LEASH, TREE, WALKER, WALKER_LETTERS
from shorewalk_protocol.walk_the_dog.grid import SIZE

_PER_SHEET = 4
# Not one of the booklet's, so the cover gives nothing away.
_EXAMPLE = "..D../.CL../WRT../D.LD./....D"
_KEY = {
    "C": "A cat. It stays where it is.",
    "T": "The tree. It stays too.",
    "D": "One of the four dogs stands here.",
    "L": "A leash passes over this square.",
    "W": "A walker stands here. But which?",
    "R": "The walker of this colour stands here.",
}

_CELL = 100
_MARGIN = 36
_COLOURS: dict[Piece, str] = {"blue": "#2f6fd6", "yellow": "#f7c52b", "red": "#dc3d36", "loose": "#ffffff"}
_FIGURES = {CAT: "cat", TREE: "tree", DOG: "dog", LEASH: "leash"}
_WALKERS = {letter: piece for piece, letter in WALKER_LETTERS.items()}


def booklet_page() -> str:
    assets = files(__package__)
    sheets = [_cover(), _rules()]
    sheets += [sheet for level in LEVELS for sheet in _challenge_sheets(level)]
    sheets += [_solution_sheet(level) for level in LEVELS]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Walk the Dog</title>',
            f"<style>{(assets / 'booklet.css').read_text('utf-8')}</style></head><body>",
            (assets / "figures.svg").read_text("utf-8"),
            *sheets,
            "</body></html>\n",
        ]
    )


def _cover() -> str:
    return f"""<section class="cover"><h1>Walk the Dog</h1>
<p>{len(BOOKLET)} challenges from Shorewalk</p>{park_picture(_solved(_EXAMPLE))}
<p>This booklet belongs to ______________________</p>
<p class="small">Walk the Dog is a puzzle by Raf Peeters, published by SmartGames.<br>
Shorewalk is unofficial, and these challenges and pictures are its own.</p></section>"""


def _rules() -> str:
    lengths = ", ".join(f"{piece} {length}" for piece, length in LEASH_LENGTHS.items())
    key = "".join(
        f'<div><svg viewBox="0 0 100 100" aria-hidden="true">{figure(letter)}</svg>{meaning}</div>'
        for letter, meaning in _KEY.items()
    )
    example = _captioned("A challenge", Park.of(_EXAMPLE)) + _captioned("Its solution", _solved(_EXAMPLE))
    return f"""<section><h2>How to play</h2>
<p>Four dogs want to go to the park. Three have a walker and a leash, and one runs loose. Find a place for them all,
and draw it in. There is only one way!</p><ul>
<li>Dogs need space. Never put one next to a cat or another dog. Corner to corner is fine.</li>
<li>A leash goes across or up and down, never slantwise.</li>
<li>A leash is pulled tight. Count the steps from the walker to the dog: <b>{lengths}</b>.</li>
<li>The yellow and red leashes may go straight past the tree, or turn a corner at it.</li>
<li>No tangles! A leash never crosses another leash, a walker, a dog or a cat.</li></ul>
<h3>What the pictures tell you</h3><div class="key">{key}</div>
<p>A square with no picture may hold anything, or nothing. The solutions are at the back.</p>
<div class="example">{example}</div></section>"""


def _challenge_sheets(level: Level) -> Iterator[str]:
    figures = [_captioned(str(number), Park.of(letters)) for number, letters in _of_level(level).items()]
    stars = "★" * (LEVELS.index(level) + 1)
    for start in range(0, len(figures), _PER_SHEET):
        yield (
            f'<section class="{level}"><h2>{level.title()} <span aria-hidden="true">{stars}</span></h2>'
            f'<div class="challenges">{"".join(figures[start : start + _PER_SHEET])}</div></section>'
        )


def _solution_sheet(level: Level) -> str:
    figures = "".join(_captioned(str(number), _solved(letters)) for number, letters in _of_level(level).items())
    return f'<section class="{level}"><h2>Solutions: {level}</h2><div class="solutions">{figures}</div></section>'


def _of_level(level: Level) -> dict[int, str]:
    return {number: letters for number, (its_level, letters) in BOOKLET.items() if its_level == level}


def _solved(letters: str) -> Park:
    (solution,) = solutions(Park.of(letters).challenge)
    return solution


def _captioned(caption: str, park: Park) -> str:
    return f"<figure><figcaption>{caption}</figcaption>{park_picture(park)}</figure>"


def figure(letter: str, owner: Piece = "loose") -> str:
    """What a letter shows, from `figures.svg`, in a square of 100. A dog wears its `owner`'s colour."""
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
