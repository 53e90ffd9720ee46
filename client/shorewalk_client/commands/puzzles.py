"""`shorewalk solve` and `shorewalk booklet`. Neither needs a server."""

import os
import textwrap
from importlib import import_module
from pathlib import Path

import click

from shorewalk_protocol.errors import ShorewalkError
from shorewalk_protocol.text import fold_to_ascii, printable
from shorewalk_protocol.walk_the_dog import Challenge, Park, Step, solutions, solve
from shorewalk_protocol.walk_the_dog.challenge import LETTERS
from shorewalk_protocol.walk_the_dog.search import conflict
from shorewalk_protocol.walk_the_dog.words import describe_conflict, describe_hint

from ..terminal.files import read_saved

_BOOKLETS = {"walk-the-dog": "challenges", "four-shore": "exercises"}
_WIDTH = 78
_KEY = "Walkers: B Y R. Their dogs: b y r. The loose dog: o. Cats: C. The tree: T."


@click.command("solve")
@click.argument("file")
def solve_command(file: str) -> None:
    """Solve a Walk the Dog challenge, or check a draft of your own.

    FILE is a text file that holds the challenge, - for standard input, or the letters themselves:

    \b
        shorewalk solve .CRD./....W/..T../.D.../.B...

    It prints the level, the solution and the steps to it. A draft with no solution, or with several, ends with exit
    status 1.
    """
    challenge = Challenge.parse(file if _is_letters(file) else read_saved(Path(file)))
    found = solutions(challenge)
    if len(found) == 1:
        _show_steps(challenge, found[0])
        return
    if found:
        _show_two(challenge, *found)
    else:
        click.echo(f"{challenge} has no solution.\n\n{challenge.picture()}\n\n{describe_conflict(conflict(challenge))}")
    raise click.exceptions.Exit(1)


@click.command("booklet")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--game",
    type=click.Choice(_BOOKLETS, case_sensitive=False),
    default="walk-the-dog",
    show_default=True,
    help="Whose booklet.",
)
@click.option("--force", is_flag=True, help="Replace FILE if it is already there.")
def booklet_command(file: Path | None, game: str, force: bool) -> None:
    """Write Walk the Dog's challenges or 4 Shore's exercises as a booklet, to print from a browser.

    FILE is walk-the-dog.html or four-shore.html unless given, or - for standard output. The solutions are at the back.
    """
    booklet = import_module(f".printing.{game.replace('-', '_')}", __package__)
    page, file = booklet.page().encode(), file or Path(f"{game}.html")
    if str(file) == "-":
        click.echo(page, nl=False)
        return
    name = printable(str(file))
    try:
        if file.is_file() and not force and file.read_bytes() != page:
            raise ShorewalkError(f"{name} is already there. Give another name, or --force to replace it.")
        file.write_bytes(page)
    except OSError as error:
        raise ShorewalkError(f"Cannot write {name}: {error.strerror}.") from None
    click.echo(f"Wrote {len(booklet.BOOKLET)} {_BOOKLETS[game]} to {name}. Open it in a browser, and print it.")


def _is_letters(given: str) -> bool:
    """Whether this is a challenge, perhaps mistyped, and not a file's name."""
    marks = "".join(fold_to_ascii(given.upper()).replace("/", "").split())
    known = sum(mark in LETTERS for mark in marks)
    return (known >= 20 or known >= max(10, len(marks) - 1)) and not os.path.exists(given)  # noqa: PTH110


def _show_steps(challenge: Challenge, solution: Park) -> None:
    solving = solve(challenge)
    click.echo(f"{challenge} has one solution. Its level is {solving.level}.\n")
    _show_pictures({"Challenge": challenge.picture(), "Solution": str(solution)})
    park = Park(challenge)
    for number, hint in enumerate(solving.hints, 1):
        click.echo()
        for place, sentence in enumerate(describe_hint(hint, park)):
            first = "   " if place else f"{number}. "
            click.echo(textwrap.fill(sentence, _WIDTH, initial_indent=first, subsequent_indent="     "))
        assert hint.piece
        park = park.play(Step(hint.piece, hint.placement))


def _show_two(challenge: Challenge, one: Park, another: Park) -> None:
    click.echo(f"{challenge} has more than one solution. Here are two.\n")
    _show_pictures({"Challenge": challenge.picture(), "One solution": str(one), "Another": str(another)})
    differing = [piece for piece, placement in one.pieces.items() if placement != another.pieces[piece]]
    click.echo(f"\nThey differ in: {', '.join(differing)}. Add a clue that only one of them fits.")


def _show_pictures(pictures: dict[str, str]) -> None:
    columns = [[title, *picture.splitlines()] for title, picture in pictures.items()]
    for row in zip(*columns, strict=True):
        click.echo("".join(f"{part:18}" for part in row).rstrip())
    click.echo(f"\n{_KEY}")
