"""Walk the Dog's booklet: a cover, the rules, the challenges and the solutions."""

from importlib.resources import files

from shorewalk_protocol.walk_the_dog import BOOKLET, CELLS, LEASH_LENGTHS, LEVELS, Park, Piece, solutions
from shorewalk_protocol.walk_the_dog.challenge import CAT, DOG, LEASH, TREE, WALKER, WALKER_LETTERS
from shorewalk_protocol.walk_the_dog.grid import SIZE

from .booklet import CELL, board, booklet_page, captioned, point

# The example is not one of the booklet's challenges, so its solution gives nothing away.
_EXAMPLE = "..D../.CL../WRT../D.LD./....D"
_KEY = {
    "C": "A cat. It stays where it is.",
    "T": "The tree. It stays too.",
    "D": "One of the four dogs stands here.",
    "L": "A leash passes over this square.",
    "W": "A walker stands here. But which?",
    "R": "The walker of this colour stands here.",
}

_LAWN = "#f1f9e6", "#6fae5a", "#a9d195"
_COLOURS: dict[Piece, str] = {"blue": "#2f6fd6", "yellow": "#f7c52b", "red": "#dc3d36", "loose": "#ffffff"}
_FIGURES = {CAT: "cat", TREE: "tree", DOG: "dog", LEASH: "leash"}
_WALKERS = {letter: piece for piece, letter in WALKER_LETTERS.items()}


def page() -> str:
    tasks = {level: dict[str, str]() for level in LEVELS}
    solved = {level: dict[str, str]() for level in LEVELS}
    for number, (level, letters) in BOOKLET.items():
        tasks[level][str(number)] = park_picture(Park.of(letters))
        solved[level][str(number)] = park_picture(_solved(letters))
    figures = (files(__package__) / "figures.svg").read_text("utf-8")
    return booklet_page("Walk the Dog", figures, [_cover(), _rules()], tasks, solved)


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
    example = captioned("A challenge", park_picture(Park.of(_EXAMPLE)))
    example += captioned("Its solution", park_picture(_solved(_EXAMPLE)))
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


def _solved(letters: str) -> Park:
    (solution,) = solutions(Park.of(letters).challenge)
    return solution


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
    challenge = park.challenge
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
    parts += [f'<g transform="translate({point(cell)})">{drawn}</g>' for cell, drawn in figures.items()]
    label = " ".join(str(park).split()) if park.solved else str(challenge)
    return board(SIZE, SIZE, _LAWN, label, "".join(parts))


def _leash(piece: Piece, path: tuple[str, ...]) -> str:
    points = " ".join(point(cell, CELL // 2) for cell in path)
    return "".join(
        f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>'
        for colour, width in (("#3b3028", 15), (_COLOURS[piece], 10))
    )
