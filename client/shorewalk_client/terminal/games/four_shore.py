"""4 Shore in words, and the flags that set up a game."""

import dataclasses
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import click
import msgspec
from msgspec.structs import replace

from shorewalk_protocol import Illegal, Malformed, Member, View
from shorewalk_protocol.four_shore.booklet import BOOKLET
from shorewalk_protocol.four_shore.coach import Exercise, Lines
from shorewalk_protocol.four_shore.position import CREATURES, Position, Result, other
from shorewalk_protocol.four_shore.rules import OUTSIDE, SAND, WAVES, read_rectangle
from shorewalk_protocol.four_shore.wire import BOT_LEVELS, FourShoreOptions, FourShoreRecord, FourShoreView
from shorewalk_protocol.replies import Progress
from shorewalk_protocol.text import fold_to_ascii, printable, quoted

from ..dialog import Choice
from ..files import file_or_letters
from ..game import Facts, Game
from ..words import are_alike, counted, listed, next_unsolved, ranges, side

_ASKS = {"takeback": "asks to take a move back", "draw": "offers a draw", "rematch": "asks for a rematch"}
_ENDINGS = {"line": "by a line", "full": "on a full beach", "time": "on time", "decision": "as the host decided"}
_WITH_NO_WINNER = {
    "full": "A draw: the beach is full.",
    "decision": "A draw, as the host decided.",
    "forfeit": "Both lose this game.",
    "cancelled": "This game was stopped, and does not count.",
}
_REASONS = {
    "win": "One more starfish makes the line {}.",
    "trap": "One move sets a trap, with the threats {}.",
    "block": "First the crab's line {} has to be blocked.",
    "force": "Threaten the line {}, so that the crab has to block it.",
    "prepare": "Prepare a trap, with the threats {}.",
}

NEXT_EXERCISE = "next"
FLOTSAM_FLAGS = frozenset({"area", "line", "waves", "diagonals", "line_loses"})
_CLOCK = re.compile(r"(\d{1,9}(?:\.\d+)?)([smhd]?)(?:\+(\d{1,9}(?:\.\d+)?)([smhd]?))?")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_RULES = click.Choice(("waves", "windless", "flotsam"), case_sensitive=False)
_SIDES = click.Choice(CREATURES, case_sensitive=False)

OPTIONS = (
    click.Option(["--rules"], type=_RULES, help="4 Shore's rules. [default: waves]"),
    click.Option(
        ["--clock"], metavar="TIME", help="Each side's time and what a move adds: 300+2 (seconds), 5m+2, 1h, 3d."
    ),
    click.Option(["--starts"], type=_SIDES, help="Who starts. The first to join is the starfish."),
    click.Option(["--hints"], is_flag=True, default=None, help="Allow hints in 4 Shore."),
    click.Option(["--free-takebacks"], is_flag=True, default=None, help="Allow taking back without asking."),
    click.Option(["--early-move"], is_flag=True, default=None, help="Allow the first move before the guest is there."),
    click.Option(
        ["--area"], metavar="AREA", help='Flotsam: 7x6, rows of "." and "#" joined by "/", or a file of rows.'
    ),
    click.Option(["--line"], type=int, metavar="3-6", help="Flotsam: how many in a row make a line."),
    click.Option(["--waves/--no-waves"], default=None, help="Flotsam: whether waves carry the pieces."),
    click.Option(["--diagonals/--no-diagonals"], default=None, help="Flotsam: whether diagonal lines count."),
    click.Option(["--line-loses"], is_flag=True, default=None, help="Flotsam: whoever makes a line loses."),
    click.Option(
        ["--exercise"],
        is_flag=False,
        flag_value=NEXT_EXERCISE,
        metavar="[N]",
        help="4 Shore: from the booklet. Alone, the first that you have not solved.",
    ),
)
PRESETS = (
    Choice("4 Shore", "four-shore"),
    Choice("4 Shore for a child: hints and free takebacks", "--hints --free-takebacks"),
    Choice("4 Shore over several days: move first, then send the link", "--early-move"),
    Choice("4 Shore, Windless Day: any free cell", "--rules windless"),
    Choice("4 Shore, Flotsam: an area of your own…", "--area", "Which area? Such as 7x6, or 4x4 --line 3"),
    Choice("4 Shore: your next exercise", "--exercise"),
    Choice("4 Shore: an exercise by its number…", "--exercise", f"Which number? 1 to {len(BOOKLET)}"),
)


class FourShore(Game[FourShoreView, FourShoreRecord]):
    id = "four-shore"
    name = "4 Shore"
    legend = "S starfish, C crab. The sea is below."
    keys = (
        "Arrows, a cell's name, or the mouse: Move the cursor",
        "Enter, Space or a click: Play. With waves, anywhere in a column will do",
    )
    sides = CREATURES
    house_levels = BOT_LEVELS
    rule_sets = "waves", "windless", "flotsam"
    record_choices = (Choice("See what decided it", "review"),)
    options, presets = OPTIONS, PRESETS
    shortcuts = (
        Choice("Play 4 Shore against a house bot", "page bot"),
        Choice("Play 4 Shore with someone at this device…", "new --with", "What is the other player's name?"),
        Choice("Your next 4 Shore exercise", "new --exercise"),
        Choice("Try your mistakes again", "mistakes"),
    )

    def read_options(self, flags: dict[str, Any]) -> dict[str, Any]:
        if flags.keys() & FLOTSAM_FLAGS:
            flags.setdefault("rules", "flotsam")
        readers = {"clock": read_clock, "area": _read_area, "exercise": _read_exercise}
        return flags | {name: read(flags[name]) for name, read in readers.items() if name in flags}

    def as_shown(self, view: FourShoreView) -> FourShoreView:
        """In an exercise, call the defending bot "The house", and hide the score against it."""
        if not view.exercise:
            return view
        members = tuple(replace(each, name="The house", shown=None) if each.level else each for each in view.members)
        return replace(view, members=members, score=replace(view.score, between=None))

    def facts(self, view: FourShoreView) -> Facts:
        position, rules, offer, hint = view.position, view.options.to_rules(), view.offer, view.hint
        ways = "across, along or diagonally" if rules.diagonals else "across or along"
        wave = "Pick a column: a wave carries your piece to its free cell furthest from the sea."
        goal = f"Whoever gets {rules.line} in a row, {ways}, {'loses' if rules.line_loses else 'wins'}."
        result = view.result
        facts = Facts(
            title=_title(view.options),
            board=position,
            cells=rules.cells,
            rules=[wave if rules.waves else "Put your piece on any free cell.", goal],
            example_move="c" if rules.waves else "c3",
            status=_outcome(result, partial(side, view, seated=view.played_by), position) if result else None,
            is_under_way=_is_under_way(view),
            played_by=view.played_by,
            allows_hints=view.options.hints,
            hint=[f"{side(view, hint.to)} could play {hint.cell}."] if hint else [],
            hinted_cells=[hint.cell] if hint else [],
            running_clock=view.clock.running if view.clock else None,
            offer=f"{side(view, offer.by)} {_ASKS[offer.what]}." if offer else None,
            answerer=other(offer.by) if offer else None,
            offer_is_rematch=offer is not None and offer.what == "rematch",
            is_scored=not view.exercise,
        )
        return _exercise_facts(facts, view, view.exercise) if view.exercise else facts

    def look(self, board: Position) -> list[str]:
        cells = board.rules.cells
        lines = [f"The beach has {board.rules.columns} columns and {board.rules.rows} rows."]
        for creature in CREATURES:
            lines.append(f"{creature.title()}: {', '.join(c for c in cells if board.at(c) == creature) or 'none'}.")
        return [*lines, f"Open: {', '.join(board.legal) or 'none'}."]

    def changes(self, before: FourShoreView, after: FourShoreView) -> Iterator[str]:
        common = 0
        while common < min(len(before.moves), len(after.moves)) and before.moves[common] == after.moves[common]:
            common += 1
        if taken_back := before.moves[common:]:
            yield f"Taken back: {listed(taken_back)}."
        for number, cell in enumerate(after.moves[common:], common):
            yield f"{side(after, other(after.first) if number % 2 else after.first, after.played_by)} played {cell}."
        unchanged = (before.moves, before.result, before.members) == (after.moves, after.result, after.members)
        if before.offer and before.offer == after.withdrawn:
            yield f"{side(after, before.offer.by)} withdrew the offer of a {before.offer.what}."
        elif before.offer and not after.offer and unchanged:
            yield f"{side(after, other(before.offer.by))} said no to the {before.offer.what}."

    def clocks(self, view: FourShoreView, now: int) -> dict[str, str]:
        return {each: _as_clock(view.clock.left(each, now)) for each in CREATURES} if view.clock else {}

    def achieved(self, progress: Progress, view: View | None = None, player: str = "") -> list[str]:
        beaten = [level for level in self.house_levels if level in progress.robots]
        solved = set(progress.exercises)
        if isinstance(view, FourShoreView) and view.exercise and view.exercise.solved:
            seated = view.played_by or view.members
            solved |= {view.exercise.number for each in seated if (each.player, each.seat) == (player, "starfish")}
        said = {"house bots beaten": listed(beaten), "4 Shore exercises solved": ranges(solved)}
        return [f"{what}: {which}" for what, which in said.items() if which]

    def drawing(self, options: Mapping[str, Any]) -> dict[str, Any] | None:
        if "area" not in options:
            return None
        area = msgspec.convert(options, FourShoreOptions).to_rules().area
        own = {name: value for name, value in options.items() if name in FLOTSAM_FLAGS}
        # A plain rectangle does not count as a drawing.
        return {"rules": "flotsam", **own, "area": area} if OUTSIDE in area else None

    def summary(self, record: FourShoreRecord) -> str:
        who = partial(_side if are_alike(record.starfish, record.crab) else getattr, record)
        if (winner := record.result.winner) is None:
            return f"{_title(record.options)}. {who('starfish')} and {who('crab')} drew{_ruling(record)}"
        return f"{_title(record.options)}. {who(winner)} beat {who(other(winner))}{_ruling(record)}"

    def frames(self, record: FourShoreRecord) -> list[tuple[Position, str]]:
        position = Position.start(record.options.to_rules(), first=record.first)
        frames = [(position, f"{_side(record, record.first)} starts.")]
        for number, cell in enumerate(record.moves, 1):
            position = position.play(cell)
            frames.append((position, f"Move {number}: {mover(record, number)} played {cell}."))
        frames[-1] = position, f"{frames[-1][1]} {outcome(record, position)}"
        return frames

    def bot_progress(self, view: FourShoreView, bot: Member) -> str:
        rivals = (each.shown or each.name for each in view.members if each.seat not in (None, bot.seat))
        rival = next(map(printable, rivals), None)
        if view.result is None:
            return f"{bot.name} plays the {bot.seat}{f' against {rival}' if rival else ', and waits for an opponent'}."
        seat = next((each.seat for each in view.played_by or view.members if each.player == bot.player), None)
        if seat is None:
            return f"{bot.name} has a seat, and waits for the next game."
        winner, reason = view.result.winner, view.result.reason
        how = _ENDINGS.get(reason, f"by {printable(reason)}")
        is_draw = winner is None and reason != "forfeit"
        outcome = f"{bot.name} {'draws' if is_draw else 'wins' if winner == seat else 'loses'} {how}."
        ending = _WITH_NO_WINNER[reason] if reason == "cancelled" else outcome
        return f"\n{view.position}\n\n{' '.join(view.moves)}\n{ending}\n"


FOUR_SHORE = FourShore()


def exercise_position(number: int) -> Position:
    columns = BOOKLET[number][2]
    return Position.start(WAVES, columns, "crab" if len(columns) % 2 else "starfish")


def exercise_goal(moves: int) -> str:
    return "make four" if moves == 1 else f"win in {moves} moves"


def next_exercise(solved: Iterable[int], after: int = 0) -> int:
    if number := next_unsolved(BOOKLET, solved, after):
        return number
    raise Illegal(f"No {'other ' * bool(after)}exercise is left to solve. To do one again, give its number.")


def _exercise_facts(facts: Facts, view: FourShoreView, exercise: Exercise) -> Facts:
    left = exercise.within - (len(view.moves) - len(view.options.opening) + 1) // 2
    status, clue, hint = None, view.clue, []
    if exercise.solved:
        status = f'Solved, with the line {" ".join(view.line)}! "next" goes on.'
    elif exercise.astray or view.result:
        status = f"Now the starfish cannot {exercise_goal(exercise.within)}{' in one move' * (exercise.within == 1)}."
    elif view.turn == "starfish":
        status = f"{side(view, 'starfish')} to play, and {exercise_goal(left)}."
    if clue:
        hint = [
            f"Look at {listed(clue.look)}.",
            *([_REASONS[clue.why].format(name_lines(clue.lines))] if clue.why else []),
        ]
    looked_at = [*clue.look, *(cell for line in clue.lines for cell in line)] if clue else []
    return dataclasses.replace(
        facts,
        rules=[*facts.rules, f"The starfish is to {exercise_goal(exercise.within)}. Only its own moves count."],
        status=status,
        is_under_way=False,
        hint=[*hint, *facts.hint],
        hinted_cells=facts.hinted_cells or looked_at,
        hint_is_complete=bool(view.hint),
    )


def name_lines(lines: Lines) -> str:
    return listed(f"{line[0]}-{line[-1]}" for line in lines)


def outcome(record: FourShoreRecord, end: Position) -> str:
    return f"{_outcome(record.result, partial(_side, record), end).removesuffix('.')}{_ruling(record)}."


def _ruling(record: FourShoreRecord) -> str:
    """The end of a sentence about the result, where the tournament counts another."""
    if record.ruling is None:
        return ""
    counts = _outcome(record.ruling, partial(_side, record), Position.start(record.options.to_rules()))
    return f" on the board. In the tournament: {counts.removesuffix('.')}"


def _title(options: FourShoreOptions) -> str:
    if options.exercise in BOOKLET:
        level, within, _ = BOOKLET[options.exercise]
        return f"4 Shore, exercise {options.exercise}, {level}: {exercise_goal(within)}"
    if options.rules != "flotsam":
        return "4 Shore" if options.rules == "waves" else "4 Shore, Windless Day"
    rules = options.to_rules()
    house = [f"{rules.line} in a row {'loses' if rules.line_loses else 'wins'}"]
    house += ["no waves"] * (not rules.waves) + ["no diagonals"] * (not rules.diagonals)
    return f"4 Shore, Flotsam: {', '.join(house)}"


def _outcome(result: Result, who: Callable[[str], str], position: Position) -> str:
    """How a game ended. `who` names a creature's player."""
    if result.winner is None:
        return _WITH_NO_WINNER.get(result.reason, "A draw, by agreement.")
    winner, loser = who(result.winner), who(other(result.winner))
    if result.reason == "line":
        cells = " ".join(position.line)
        if position.rules.line_loses:
            return f"{winner} wins: {loser} made the line {cells}."
        return f"{winner} wins with the line {cells}."
    why = {
        "resignation": f": {loser} resigned",
        "time": " on time",
        "forfeit": " by forfeit",
        "decision": ", as the host decided",
    }
    return f"{winner} wins{why.get(result.reason, '')}."


def _as_clock(milliseconds: int) -> str:
    minutes, seconds = divmod(max(0, math.ceil(milliseconds / 1000)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return counted(hours // 24, "day") + (f" {hours % 24} h" if hours % 24 else "")
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _side(record: FourShoreRecord, creature: str) -> str:
    return f"{getattr(record, creature)} ({creature})"


def mover(record: FourShoreRecord, number: int) -> str:
    return _side(record, record.first if number % 2 else other(record.first))


def _is_under_way(view: FourShoreView) -> bool:
    """Whether the game has begun, by the server's rule: a house bot's first move does not count."""
    bot_moved_last = any(member.level and member.seat not in (None, view.turn) for member in view.members)
    return view.phase == "playing" and len(view.moves) - len(view.options.opening) > bot_moved_last


def read_clock(text: str) -> dict[str, float]:
    found = _CLOCK.fullmatch("".join(fold_to_ascii(text).lower().split()))
    if not found:
        raise Malformed(f"{quoted(text)} is not a clock. Write seconds, as in 300 or 300+2, or 5m+2, 1h, 3d.")
    seconds, unit, increment, its_unit = found.groups("")
    return {"seconds": float(seconds) * _SECONDS[unit], "increment": float(increment or 0) * _SECONDS[its_unit]}


def _read_exercise(given: str) -> int | str:
    typed = fold_to_ascii(given).strip().lower().removeprefix("#")
    known: dict[str, int | str] = {str(number): number for number in BOOKLET}
    if found := known.get(typed.lstrip("0"), NEXT_EXERCISE * (typed == NEXT_EXERCISE)):
        return found
    raise Malformed(f"The booklet has exercises 1 to {len(BOOKLET)}, and no {quoted(given)}.")


def _read_area(given: str) -> str:
    return read_rectangle(given) or file_or_letters(given, SAND + OUTSIDE)
