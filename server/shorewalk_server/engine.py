"""The 4 Shore engine as plain functions, which need no server. docs/engine.md says what it can prove."""

from random import Random

from shorewalk_protocol import Illegal, Malformed
from shorewalk_protocol.four_shore import BOT_LEVELS, MoveValue, Position
from shorewalk_protocol.four_shore.wire import BotLevel
from shorewalk_protocol.replies import Reviewed
from shorewalk_protocol.text import quoted

from .games.four_shore import engine as four_shore

__all__ = ["analyse", "choose", "review"]


def analyse(position: Position, *, seconds: float = four_shore.ANALYSIS_SECONDS) -> dict[str, MoveValue]:
    """Return what each legal cell leads to for the side on turn, as far as that is proved within about `seconds`.

    Each value has an `outcome` and its `plies`. The result is empty once the game is over.

    >>> analyse(Position.start(moves="343434"))["c4"]
    MoveValue(outcome='win', plies=1)
    """
    return four_shore.analyse(position, seconds)


def choose(position: Position, level: BotLevel, *, seconds: float = 1.5, random: Random | None = None) -> str:
    """Return the cell that a house bot plays at `level`, after thinking for at most about `seconds`.

    A seeded `random` repeats the choices, unless time runs out.

    >>> choose(Position.start(moves="343434"), "perfect")
    'c4'
    """
    if level not in BOT_LEVELS:
        raise Malformed(f"There is no level {quoted(str(level))}. The levels are {', '.join(BOT_LEVELS)}.")
    if position.result:
        raise Illegal("The game is over.", "game-over")
    return four_shore.choose(position, level, seconds, random or Random())


def review(position: Position, *, exact: bool = True, seconds: float = four_shore.ANALYSIS_SECONDS) -> Reviewed:
    """Return the `mistakes`, `merits` and `turnings` of the game that led to this position.

    The turnings are proved for up to about `seconds`. `exact=False` leaves them out, and returns at once.

    >>> review(Position.start(moves="c1 a1 c2 a2 c3 f1 c4"), exact=False).mistakes[-1].kind
    'missed-block'
    """
    mistakes, merits = four_shore.coach(position)
    if not exact:
        return Reviewed("", mistakes, merits, (), len(position.moves))
    return Reviewed("", mistakes, merits, *four_shore.judge_game(position, seconds))


def solve_exercise(position: Position, within: int) -> tuple[str, ...]:
    """Both sides' moves in a win that takes at most `within` of the winner's moves. The printed booklet uses it."""
    return four_shore.solve(position, within)
