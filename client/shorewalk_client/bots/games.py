"""What the bot kit needs to know of each game."""

import time
from typing import Any

import msgspec
from msgspec.structs import replace

from shorewalk_protocol import Malformed, Member, View
from shorewalk_protocol.four_shore import Clock, ClockOptions, FourShoreOptions, FourShoreView, Position
from shorewalk_protocol.walk_the_dog import Park, Step, WalkTheDogView
from shorewalk_protocol.wire import Score

# An action as the protocol spells it, such as {"type": "place", "cell": "c1"}. None means to wait.
Move = dict[str, Any] | None

_YEAR = 365 * 24 * 3600


def game_of(view: View) -> str:
    return str(view.__struct_config__.tag)


def move_for(view: View, answer: object) -> Move:
    """The action for what a bot's `choose` returned. Raises `Illegal` or `Malformed`."""
    if isinstance(view, WalkTheDogView):
        return _step(view, answer)
    assert isinstance(view, FourShoreView)
    if not isinstance(answer, str):
        raise Malformed(f'A move is one of the cells in view.legal, such as "{view.legal[0]}".')
    if answer.strip().lower() == "resign":
        return {"type": "resign"}
    cell = answer if answer in view.legal else view.position.play(answer).moves[-1]
    # The view's own string, since the answer may be of a subclass, such as NumPy's, that cannot be sent.
    return {"type": "place", "cell": view.legal[view.legal.index(cell)]}


def _step(view: WalkTheDogView, answer: object) -> Move:
    if answer is None:
        return None
    if not isinstance(answer, Step):
        raise Malformed("In a puzzle, return a Step(piece, placement), or None to wait.")
    try:
        step = msgspec.convert(msgspec.to_builtins(answer), Step)
    except (TypeError, msgspec.ValidationError) as error:
        raise Malformed(f"{error}.") from None
    park = Park.from_view(view)
    # A put that changes nothing would make the kit ask about the same park for ever.
    if park.play(step) == park:
        return None
    if step.placement is None:
        return {"type": "lift", "piece": step.piece}
    return {"type": "put", "piece": step.piece, "dog": step.placement.dog, "walker": step.placement.walker}


def answer_in(view: View, line: str) -> object:
    """What `choose` would return, for the line that a program wrote. Raises `Malformed`."""
    try:
        return msgspec.json.decode(line, type=Step | None) if isinstance(view, WalkTheDogView) else line
    except msgspec.DecodeError as error:
        raise Malformed(f"In a puzzle, write a step as JSON, or null to wait. {error}.") from None


def board_of(view: View) -> object:
    """The part of a view that a bot's choice depends on, for telling whether it has to choose again."""
    return (
        view.position if isinstance(view, FourShoreView) else view.pieces if isinstance(view, WalkTheDogView) else None
    )


def describe(view: View) -> str:
    """The position, for the report of a bot's fault."""
    if isinstance(view, WalkTheDogView):
        return f"The park of {view.challenge}:\n\n{Park.from_view(view)}"
    assert isinstance(view, FourShoreView)
    after = f"after {' '.join(view.moves)}" if view.moves else "on the empty beach"
    if view.turn is None:
        return f"The game was over, {after}:\n\n{view.position}"
    return f"The {view.turn} was to move, {after}:\n\n{view.position}\n\nLegal: {' '.join(view.legal)}"


def now() -> int:
    return time.time_ns() // 1_000_000


def view_without_room(
    options: FourShoreOptions,
    position: Position,
    opening: tuple[str, ...],
    members: tuple[Member, ...],
    round: int,
    clock: Clock | None = None,
) -> FourShoreView:
    """What a room would show of an unfinished game, for the arena and for grading."""
    return FourShoreView(
        phase="playing",
        members=members,
        host=members[0].player,
        locked=False,
        claims=(),
        score=Score({}, 0, ()),
        round=round,
        records=0,
        options=replace(options, opening=opening),
        area=position.rules.area,
        first=position.first,
        turn=position.turn,
        moves=position.moves,
        legal=position.legal,
        result=None,
        line=(),
        offer=None,
        clock=clock,
        hint=None,
    )


def with_budget(view: View, seconds: float | None) -> View:
    """In a game with no clock, the `seconds` for a move are shown as a clock that is full again at each turn."""
    if seconds is None or not isinstance(view, FourShoreView) or view.clock:
        return view
    # The protocol's clocks have from a second to a year.
    seconds = min(seconds, _YEAR)
    options, left = replace(view.options, clock=ClockOptions(max(1, seconds))), round(seconds * 1000)
    return replace(view, options=options, clock=Clock(left, left, view.turn, now()))


def must_answer(view: View, seat: str | None) -> bool:
    """Whether an offer waits for this seat."""
    return isinstance(view, FourShoreView) and view.offer is not None and seat not in (None, view.offer.by)


def usually_accepts(view: View) -> bool:
    """The answer of a bot that gives none of its own."""
    return isinstance(view, FourShoreView) and view.offer is not None and view.offer.what != "draw"


def options_of(view: View) -> dict[str, Any]:
    """The protocol's options that the room plays under, as far as a bot may want to decline them."""
    if not isinstance(view, FourShoreView):
        return {}
    return {"rules": view.options.rules, **msgspec.to_builtins(view.options)}
