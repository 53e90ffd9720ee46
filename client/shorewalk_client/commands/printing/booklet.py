"""The booklet as one HTML page that needs no other file: a cover, the rules, the challenges and the solutions."""

from collections.abc import Iterator
from importlib.resources import files

from shorewalk_protocol.walk_the_dog import BOOKLET, LEASH_LENGTHS, LEVELS, Level, Park, solutions

from .pictures import figure, park_picture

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
    example = _figure("A challenge", Park.of(_EXAMPLE)) + _figure("Its solution", _solved(_EXAMPLE))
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
    figures = [_figure(str(number), Park.of(letters)) for number, letters in _of_level(level).items()]
    stars = "★" * (LEVELS.index(level) + 1)
    for start in range(0, len(figures), _PER_SHEET):
        yield (
            f'<section class="{level}"><h2>{level.title()} <span aria-hidden="true">{stars}</span></h2>'
            f'<div class="challenges">{"".join(figures[start : start + _PER_SHEET])}</div></section>'
        )


def _solution_sheet(level: Level) -> str:
    figures = "".join(_figure(str(number), _solved(letters)) for number, letters in _of_level(level).items())
    return f'<section class="{level}"><h2>Solutions: {level}</h2><div class="solutions">{figures}</div></section>'


def _of_level(level: Level) -> dict[int, str]:
    return {number: letters for number, (its_level, letters) in BOOKLET.items() if its_level == level}


def _solved(letters: str) -> Park:
    (solution,) = solutions(Park.of(letters).challenge)
    return solution


def _figure(caption: str, park: Park) -> str:
    return f"<figure><figcaption>{caption}</figcaption>{park_picture(park)}</figure>"
