"""The requests for an engine's opinion."""

from functools import partial

from shorewalk_protocol.errors import ErrorCode, not_allowed, refused_as
from shorewalk_protocol.four_shore import FourShoreOptions, Position
from shorewalk_protocol.four_shore.position import played_through
from shorewalk_protocol.replies import Analysis, Checked, Reviewed, Tried
from shorewalk_protocol.requests import Analyse, Check, ListMistakes, Review, TryAgain

from ..caller import LOOKUPS_PER_CHANGE, Caller, Handler
from ..clubs import hints
from ..people.document import person_id
from ..people.kind import PEOPLE
from ..people.step import PutRight
from ..rooms.document import Room
from ..rooms.game import read_options
from .four_shore.my_mistakes import RECORDS_PER_LOOKUP, list_mistakes, position_hash
from .four_shore.questions import Coaching, LastMistake, MoveValues, Turnings
from .walk_the_dog.questions import Draft

# A position at a table without hints may be analysed if it came up in one of a room's latest so many games.
RECORDS_COMPARED = 200


async def check(caller: Caller, request: Check) -> Checked:
    rooms = await _rooms_to_mind(caller)
    checked = Checked(request.id, *await caller.hub.engines.ask(Draft(request.challenge), caller.address))
    hints.check_challenge(checked.challenge, caller.player, rooms)
    return checked


async def analyse(caller: Caller, request: Analyse) -> Analysis:
    position = await _allowed_position(caller, request)
    question = MoveValues(position.rules, position.moves)
    return Analysis(request.id, await caller.hub.engines.ask(question, caller.address, analysis=True))


async def review(caller: Caller, request: Review) -> Reviewed:
    position, ask = await _allowed_position(caller, request), caller.hub.engines.ask
    # This is not asked as an analysis, which could have to wait behind other people's long searches.
    mistakes, merits = await ask(Coaching(position.rules, position.moves), caller.address)
    if not request.exact:
        return Reviewed(request.id, mistakes, merits, (), len(position.moves))
    turnings = await ask(Turnings(position.rules, position.moves), caller.address, analysis=True)
    return Reviewed(request.id, mistakes, merits, *turnings)


async def try_again(caller: Caller, request: TryAgain) -> Tried:
    position, hub = await _allowed_position(caller, request), caller.hub
    rules, before = position.rules, position.moves[:-1]
    if not position.moves or not (mistake := await hub.engines.ask(LastMistake(rules, position.moves), caller.address)):
        raise not_allowed("no-mistake", "The last of these moves is no mistake, so there is nothing to try again.")
    tried = _played(Position.start(rules), (*before, request.cell)).moves
    if tried[-1] not in mistake.better:
        return Tried(request.id, False, await hub.engines.ask(LastMistake(rules, tried), caller.address))
    caller.look_up(LOOKUPS_PER_CHANGE)
    await hub.runner.run(PEOPLE, person_id(caller.player), PutRight(position_hash(rules, before)), caller)
    return Tried(request.id, True)


async def _allowed_position(caller: Caller, request: Analyse | Review | TryAgain) -> Position:
    rooms = await _rooms_to_mind(caller)
    caller.pay_for_options(request.options)
    with refused_as(ErrorCode.BAD_OPTIONS):
        empty = Position.start(read_options(request.options or {}, FourShoreOptions).to_rules())
    position = _played(empty, request.moves)
    await hints.check_position(position, rooms, partial(_latest_records, caller))
    return position


async def _rooms_to_mind(caller: Caller) -> list[Room]:
    hub, joined = caller.hub, caller.listener.rooms
    if not joined and not await hub.access.may_create(caller.player):
        raise hub.access.not_invited()
    # No room's rule on hints binds a bot: everyone can see that it is one, and using an engine is its purpose.
    return [] if caller.is_bot else [room for id in joined if (room := hub.rooms.audiences[id].room)]


async def _latest_records(caller: Caller, room: Room) -> list[bytes]:
    caller.look_up()
    found = await caller.hub.store.records(room.id, room.records + 1, RECORDS_COMPARED)
    caller.looked_up(len(found) / RECORDS_PER_LOOKUP)
    return [stored for _, stored in found]


def _played(empty: Position, moves: tuple[str, ...]) -> Position:
    with refused_as(ErrorCode.ILLEGAL_MOVE):
        return played_through(empty, moves)


HANDLERS: dict[type, Handler] = {
    Analyse: analyse,
    Review: review,
    TryAgain: try_again,
    ListMistakes: list_mistakes,
    Check: check,
}
