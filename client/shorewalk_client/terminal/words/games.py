"""The games in words: their rules, their boards and how they end."""

import math
from collections.abc import Callable

from shorewalk_protocol import View
from shorewalk_protocol.four_shore import FourShoreOptions, FourShoreView, Position, Result, other
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE
from shorewalk_protocol.four_shore.wire import Clock
from shorewalk_protocol.walk_the_dog import LEASH_LENGTHS, Park, Placement
from shorewalk_protocol.walk_the_dog.challenge import DOG, LEASH, WALKER, WALKER_LETTERS
from shorewalk_protocol.walk_the_dog.wire import GAME as WALK_THE_DOG

from . import listed

GAME_NAMES = {FOUR_SHORE: "4 Shore", WALK_THE_DOG: "Walk the Dog"}
CLUES = {DOG: "dog", WALKER: "walker", LEASH: "leash"} | {
    letter: f"{piece} walker" for piece, letter in WALKER_LETTERS.items()
}
_BEACH_KEY = "S starfish, C crab. The sea is below."
_PARK_KEY = "Walkers B Y R, their dogs b y r, the loose dog o. C cat, T tree. Clues: D dog, W walker, L leash."

Board = Position | Park


def board_of(view: View) -> Board:
    return view.position if isinstance(view, FourShoreView) else Park.from_view(view)


def title(view: View) -> str:
    if isinstance(view, FourShoreView):
        return beach_title(view.options)
    return park_title(view.level, view.number, view.day)


def beach_title(options: FourShoreOptions) -> str:
    if options.rules != "flotsam":
        return "4 Shore" if options.rules == "waves" else "4 Shore, Windless Day"
    rules = options.to_rules()
    house = [f"{rules.line} in a row {'loses' if rules.line_loses else 'wins'}"]
    house += ["no waves"] * (not rules.waves) + ["no diagonals"] * (not rules.diagonals)
    return f"4 Shore, Flotsam: {', '.join(house)}"


def park_title(level: str | None, number: int | None, day: str | None = None) -> str:
    which = f"number {number}" if number else f"challenge of {day}" if day else None
    return ", ".join(filter(None, ["Walk the Dog", which, level]))


def how_to_play(view: View) -> list[str]:
    if isinstance(view, FourShoreView):
        rules = view.options.to_rules()
        ways = "across, along or diagonally" if rules.diagonals else "across or along"
        return [
            "Pick a column: a wave carries your piece to its free cell furthest from the sea."
            if rules.waves
            else "Put your piece on any free cell.",
            f"Whoever gets {rules.line} in a row, {ways}, {'loses' if rules.line_loses else 'wins'}.",
        ]
    lengths = listed(f"{piece} {length}" for piece, length in LEASH_LENGTHS.items())
    return [
        "Put all four dogs in the park, so that every clue comes true.",
        "No dog stands directly beside another dog or a cat.",
        f"A leash runs taut along a row or a column. Its steps from walker to dog: {lengths}.",
        "It may pass the tree or turn round it, and crosses nothing else.",
    ]


def outcome(result: Result, who: Callable[[str], str], position: Position) -> str:
    """How a game ended. `who` names a creature's player."""
    if result.winner is None:
        return "A draw: the beach is full." if result.reason == "full" else "A draw, by agreement."
    winner, loser = who(result.winner), who(other(result.winner))
    if result.reason == "line":
        cells = " ".join(position.line)
        if position.rules.line_loses:
            return f"{winner} wins: {loser} made the line {cells}."
        return f"{winner} wins with the line {cells}."
    why = {"resignation": f": {loser} resigned", "time": " on time"}.get(result.reason, "")
    return f"{winner} wins{why}."


def time_left(clock: Clock, creature: str, now: int) -> str:
    """As a clock shows it, at the server's time `now`."""
    left = clock.starfish if creature == "starfish" else clock.crab
    if clock.running == creature:
        # Only the server knows that the time is up: it may have been away, and then it charges nobody.
        left = max(1, left - max(0, now - clock.since))
    minutes, seconds = divmod(max(0, math.ceil(left / 1000)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def placed(piece: str, at: Placement) -> str:
    """Such as "red from c1 to d3", to follow "put"."""
    return f"{piece} from {at.walker} to {at.dog}" if at.walker else f"the {piece} dog on {at.dog}"


def picture(board: Board) -> list[str]:
    return [*str(board).splitlines(), _BEACH_KEY if isinstance(board, Position) else _PARK_KEY]


def look(board: Board) -> list[str]:
    """The whole board in sentences, for someone who hears it."""
    if isinstance(board, Position):
        cells = board.rules.cells
        lines = [f"The beach has {board.rules.columns} columns and {board.rules.rows} rows."]
        for creature in CREATURES:
            lines.append(f"{creature.title()}: {', '.join(c for c in cells if board.at(c) == creature) or 'none'}.")
        return [*lines, f"Open: {', '.join(board.legal) or 'none'}."]
    challenge = board.challenge
    fixed = [
        *(f"a cat on {cell}" for cell in challenge.cats),
        *([f"the tree on {challenge.tree}"] * bool(challenge.tree)),
    ]
    said: dict[str, list[str]] = {
        "In the park": fixed,
        "Clues": [f"{CLUES[letter]} on {cell}" for cell, letter in challenge.clues.items()],
        "Put": [placed(piece, at) for piece, at in board.placed.items()],
        "Still to put": [piece for piece, at in board.pieces.items() if at is None],
    }
    return [f"{heading}: {', '.join(things)}." for heading, things in said.items() if things]
