"""The requests for an engine's opinion."""

from functools import partial

from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused
from shorewalk_protocol.four_shore import FourShoreOptions, Position
from shorewalk_protocol.four_shore.position import played_through
from shorewalk_protocol.replies import Analysis, Checked, Reviewed
from shorewalk_protocol.requests import Analyse, Check, Review

from ..caller import Caller, Handler
from ..clubs import hints
from ..rooms.document import Room
from ..rooms.game import read_options
from .four_shore.questions import MoveValues, Turnings
from .walk_the_dog.questions import Draft

# A position at a table without hints may be analysed if it came up in one of a room's latest so many games.
RECORDS_COMPARED = 200
RECORDS_PER_LOOKUP = 10


async def check(caller: Caller, request: Check) -> Checked:
    rooms = await _rooms_to_mind(caller)
    checked = Checked(request.id, *await caller.hub.engines.ask(Draft(request.challenge), caller.address))
    hints.check_challenge(checked.challenge, caller.player, rooms)
    return checked


async def analyse(caller: Caller, request: Analyse | Review) -> Analysis | Reviewed:
    rooms, engines, address = await _rooms_to_mind(caller), caller.hub.engines, caller.address
    caller.pay_for_options(request.options)
    position = _position(request)
    await hints.check_position(position, rooms, partial(_latest_records, caller))
    if isinstance(request, Review):
        turnings = await engines.ask(Turnings(position.rules, position.moves), address, analysis=True)
        return Reviewed(request.id, *turnings)
    return Analysis(request.id, await engines.ask(MoveValues(position.rules, position.moves), address, analysis=True))


async def _rooms_to_mind(caller: Caller) -> list[Room]:
    hub, joined = caller.hub, caller.listener.rooms
    if not joined and not await hub.access.may_create(caller.player):
        raise hub.access.not_invited()
    # A bot is shown as one, and thinking with an engine is what it is there for.
    return [] if caller.is_bot else [room for id in joined if (room := hub.rooms.audiences[id].room)]


async def _latest_records(caller: Caller, room: Room) -> list[bytes]:
    caller.look_up()
    found = await caller.hub.store.records(room.id, room.records + 1, RECORDS_COMPARED)
    caller.looked_up(len(found) / RECORDS_PER_LOOKUP)
    return [stored for _, stored in found]


def _position(request: Analyse | Review) -> Position:
    options = read_options(request.options or {}, FourShoreOptions)
    code = ErrorCode.BAD_OPTIONS
    try:
        empty = Position.start(options.to_rules())
        code = ErrorCode.ILLEGAL_MOVE
        return played_through(empty, request.moves)
    except (Malformed, Illegal) as error:
        raise Refused(code, str(error), error.reason) from None


HANDLERS: dict[type, Handler] = {Analyse: analyse, Review: analyse, Check: check}
