"""Requests for an engine's opinion. They belong to no room."""

from shorewalk_protocol.errors import ErrorCode, Illegal, Malformed, Refused
from shorewalk_protocol.four_shore import FourShoreOptions, Position
from shorewalk_protocol.four_shore.position import played_through
from shorewalk_protocol.replies import Analysis, Checked, Reviewed
from shorewalk_protocol.requests import Analyse, Check, Review

from ..engines.pool import Engines
from ..rooms.four_shore.questions import MoveValues, Turnings
from ..rooms.game import read_options
from ..rooms.walk_the_dog.questions import Draft

EngineRequest = Analyse | Review | Check


async def analyse(engines: Engines, request: EngineRequest, address: str) -> Analysis | Reviewed | Checked:
    if isinstance(request, Check):
        return Checked(request.id, *await engines.ask(Draft(request.challenge), address))
    position = _position(request)
    if isinstance(request, Review):
        return Reviewed(
            request.id, *await engines.ask(Turnings(position.rules, position.moves), address, analysis=True)
        )
    return Analysis(request.id, await engines.ask(MoveValues(position.rules, position.moves), address, analysis=True))


def _position(request: Analyse | Review) -> Position:
    options = read_options(request.options or {}, FourShoreOptions)
    code = ErrorCode.BAD_OPTIONS
    try:
        empty = Position.start(options.to_rules())
        code = ErrorCode.ILLEGAL_MOVE
        return played_through(empty, request.moves)
    except (Malformed, Illegal) as error:
        raise Refused(code, str(error), error.reason) from None
