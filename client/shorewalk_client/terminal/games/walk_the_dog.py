"""Walk the Dog in words, and the flags that choose a challenge."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

import click

from shorewalk_protocol import Member, Unfinished, View
from shorewalk_protocol.pushes import Presence
from shorewalk_protocol.replies import Progress
from shorewalk_protocol.walk_the_dog import BOOKLET, CELLS, LEASH_LENGTHS, LEVELS, PIECES, Challenge, Park
from shorewalk_protocol.walk_the_dog.challenge import LETTERS
from shorewalk_protocol.walk_the_dog.wire import LAST_STAGE, Placement, WalkTheDogRecord, WalkTheDogView
from shorewalk_protocol.walk_the_dog.words import CLUES, describe_hint, describe_problem, describe_step

from ..dialog import Choice
from ..files import file_or_letters
from ..game import Facts, Game
from ..words import counted, listed, name_of, next_unsolved, ranges

_LEVEL = click.Choice(LEVELS, case_sensitive=False)
_LENGTHS = listed(f"{piece} {length}" for piece, length in LEASH_LENGTHS.items())
_RULES = (
    "Put all four dogs in the park, so that every clue comes true.",
    "No dog stands directly beside another dog or a cat.",
    f"A leash runs taut along a row or a column. Its steps from walker to dog: {_LENGTHS}.",
    "It may pass the tree or turn round it, and crosses nothing else.",
)
SOLVED = "Solved! All four dogs are out for their walk."


class WalkTheDog(Game[WalkTheDogView, WalkTheDogRecord]):
    id = "walk-the-dog"
    name = "Walk the Dog"
    legend = "Walkers B Y R, their dogs b y r, the loose dog o. C cat, T tree. Clues: D dog, W walker, L leash."
    keys = (
        "Arrows, a cell's name, or the mouse: Move the cursor",
        "Tab, or Enter or a click on a piece: Take that piece. Esc lets go",
        "Enter or a click on the walker's cell, then on the dog's: Put it",
        "x, or a click on it in the tray while you hold it: Lift it",
    )
    piece_names = {piece: f"{piece} dog" for piece in PIECES}  # noqa: RUF012
    options = (
        click.Option(["--level"], type=_LEVEL, help="Walk the Dog: a fresh challenge. [default: starter]"),
        click.Option(["--daily"], is_flag=True, default=None, help="Walk the Dog: today's challenge of that level."),
        click.Option(
            ["--number"], type=click.IntRange(1, len(BOOKLET)), metavar="N", help="Walk the Dog: from the booklet."
        ),
        click.Option(["--challenge"], metavar="FILE", help="Walk the Dog: your own, as a file or as its letters."),
    )
    presets = (
        *(Choice(f"Walk the Dog: a fresh {level} challenge", f"--level {level}") for level in LEVELS),
        Choice("Walk the Dog: today's challenge…", "--daily --level", f"Which level? {', '.join(LEVELS)}"),
        Choice("Walk the Dog: from the booklet…", "--number", f"Which number? 1 to {len(BOOKLET)}"),
        Choice("Walk the Dog: your own challenge…", "--challenge", "Which file? Or type its letters"),
    )
    shortcuts = (Choice("Your next challenge in the Walk the Dog booklet", "next"),)

    def read_options(self, flags: dict[str, Any]) -> dict[str, Any]:
        if "challenge" in flags:
            flags["challenge"] = str(Challenge.parse(file_or_letters(flags["challenge"], LETTERS)))
        if flags.get("daily"):
            flags["day"] = datetime.now().astimezone().date().isoformat()
        return flags

    def facts(self, view: WalkTheDogView) -> Facts:
        park, hint, left = Park.from_view(view), view.hint, sum(at is None for at in view.pieces.values())
        unsolved = f"{counted(left, 'dog')} still to put." if left else "All four dogs are in, but something is wrong."
        if view.cleared_by and left == len(PIECES):
            unsolved = _cleared(view)
        looked_at, told = (hint.cells, hint.placement) if hint else ((), None)
        return Facts(
            title=_title(view.level, view.number, view.day),
            board=park,
            cells=CELLS,
            rules=_RULES,
            example_move="blue b5 b4",
            status=SOLVED if view.phase == "over" else unsolved,
            problems=[describe_problem(problem, park) for problem in view.problems],
            allows_hints=True,
            hint=describe_hint(hint, park) if hint else [],
            hinted_cells=[*filter(None, (told.walker, told.dog))] if told else looked_at,
            hint_is_complete=hint is not None and hint.stage == LAST_STAGE,
        )

    def look(self, board: Park) -> list[str]:
        challenge = board.challenge
        fixed = [f"a cat on {cell}" for cell in challenge.cats]
        fixed += [f"the tree on {challenge.tree}"] * bool(challenge.tree)
        said: dict[str, list[str]] = {
            "In the park": fixed,
            "Clues": [f"{CLUES[letter]} on {cell}" for cell, letter in challenge.clues.items()],
            "Put": [_placed(piece, at) for piece, at in board.placed.items()],
            "Still to put": [piece for piece, at in board.pieces.items() if at is None],
        }
        return [f"{heading}: {', '.join(things)}." for heading, things in said.items() if things]

    def changes(self, before: WalkTheDogView, after: WalkTheDogView) -> Iterator[str]:
        changed = {piece: at for piece, at in after.pieces.items() if at != before.pieces.get(piece)}
        if changed and after.cleared_by and not any(after.pieces.values()):
            yield _cleared(after)
            return
        for piece, at in changed.items():
            if at is None:
                yield f"The {piece} dog was lifted."
            else:
                yield f"{name_of(after, after.put_by.get(piece, ''))} put {_placed(piece, at)}."

    def traits(self, view: WalkTheDogView, player: str, presence: Presence) -> list[str]:
        held, put = presence.holding.get(player), [piece for piece, by in view.put_by.items() if by == player]
        return [f"holds {held}"] * bool(held) + [f"put {listed(put)}"] * bool(put)

    def achieved(self, progress: Progress, view: View | None = None, player: str = "") -> list[str]:
        solved = set(progress.solved)
        if isinstance(view, WalkTheDogView) and view.phase == "over" and player in view.put_by.values():
            solved |= {view.number} if view.number else set()
        return [f"{len(solved)} of the booklet's {len(BOOKLET)} solved: {ranges(solved)}"] * bool(solved)

    def drawing(self, options: Mapping[str, Any]) -> dict[str, Any] | None:
        letters = options.get("challenge")
        return {"challenge": letters} if letters and all(letters != each for _, each in BOOKLET.values()) else None

    def begun(self, view: WalkTheDogView) -> Unfinished | None:
        options: dict[str, Any] = {"number": view.number} if view.number else {"challenge": view.challenge}
        options = {"level": view.level, "daily": True, "day": view.day} if view.day else options
        placed = sum(at is not None for at in view.pieces.values())
        return Unfinished(self.id, options, placed) if placed and view.phase != "over" else None

    def unfinished(self, kept: Unfinished) -> str:
        options = kept.options
        which = options.get("challenge") or f"number {options.get('number')}"
        if "day" in options:
            which = f"of {options['day']}, {options['level']}"
        return f"challenge {which}: {counted(kept.placed, 'dog')} in the park"

    def summary(self, record: WalkTheDogRecord) -> str:
        return f"{_title(record.level, record.number)}. {listed(record.solvers) or 'Someone'} solved it"

    def frames(self, record: WalkTheDogRecord) -> list[tuple[Park, str]]:
        park = Park.of(record.challenge)
        frames = [(park, "The challenge.")]
        for number, step in enumerate(record.steps, 1):
            park = park.play(step)
            frames.append((park, f"Step {number}: {describe_step(step)}"))
        frames[-1] = park, f"{frames[-1][1]} {SOLVED}"
        return frames

    def bot_progress(self, view: WalkTheDogView, bot: Member) -> str:
        return f"\n{Park.from_view(view)}\n\nSolved." if view.phase == "over" else f"{bot.name} is in the park."


WALK_THE_DOG = WalkTheDog()


def next_challenge(solved: Iterable[int], after: int = 0) -> int | None:
    return next_unsolved(BOOKLET, solved, after)


def _cleared(view: WalkTheDogView) -> str:
    return f'{name_of(view, view.cleared_by or "")} has cleared the park. "undo" brings the pieces back.'


def _title(level: str | None, number: int | None, day: str | None = None) -> str:
    which = f"number {number}" if number else f"challenge of {day}" if day else None
    return ", ".join(filter(None, ["Walk the Dog", which, level]))


def _placed(piece: str, at: Placement) -> str:
    """Such as "red from c1 to d3", to follow "put"."""
    return f"{piece} from {at.walker} to {at.dog}" if at.walker else f"the {piece} dog on {at.dog}"
