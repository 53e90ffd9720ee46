"""The requests about standing bots."""

from contextlib import suppress

from shorewalk_protocol import replies, requests
from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.replies import Reply

from ..caller import LOOKUPS_PER_CHANGE, Caller, Handler
from ..rooms.kind import ROOMS
from ..rooms.standing_bots import InvitedBot, unknown_bot
from . import step
from .document import person_id
from .identity import room_made_by
from .kind import PEOPLE

LOOKUPS_PER_BOT = 5


def bot_link() -> Refused:
    message = "This is a standing bot's code, and not a room's. It is for making a room with that bot, or seating it."
    return Refused(ErrorCode.UNKNOWN_CODE, message, "bot-link")


async def stand(caller: Caller, request: requests.Stand) -> Reply:
    hub, login, author = caller.hub, caller.need_login(), None
    caller.look_up(LOOKUPS_PER_CHANGE)
    if request.author is not None:
        authors_login = await hub.logins.add(caller.listener, request.author, None)
        author = authors_login.online.player
        hub.logins.remove(authors_login)
    command = step.Stand(request.id, caller.name, request.accepts, author, request.replace)
    person = (await hub.runner.run(PEOPLE, person_id(caller.player), command, caller)).value
    assert person is not None and person.bot is not None
    login.stands = True
    return replies.Standing(request.id, person.bot.code)


async def list_bots(caller: Caller, request: requests.ListBots) -> Reply:
    caller.look_up(LOOKUPS_PER_BOT)
    if request.code is None:
        bots = await caller.hub.bots.played_by(caller.player)
        caller.looked_up(LOOKUPS_PER_BOT * len(bots))
        return replies.Bots(request.id, bots)
    async with caller.trying_code(request.code) as (code, id):
        if (bot := await caller.hub.bots.describe(code, id)) is None:
            raise unknown_bot()
    return replies.Bots(request.id, (bot,))


async def bot_for_new_room(caller: Caller, request: requests.Create) -> tuple[str, InvitedBot] | None:
    """The normalised code and the bot that a `create` names, if it names one."""
    if request.bot is None:
        return None
    async with caller.trying_code(request.bot) as (code, id):
        if bot := await caller.hub.bots.find(code, id):
            return code, bot
        # A `create` that was answered before the code was replaced still gets its reply again.
        if await caller.hub.runner.read(ROOMS, room_made_by(caller.player, request.id)) is None:
            raise unknown_bot()
    return None


async def note_played(caller: Caller, code: str) -> None:
    # The room is stored by now, so a full store must not turn the reply into a refusal.
    with suppress(Refused):
        await caller.hub.runner.run(PEOPLE, person_id(caller.player), step.PlayedBot(code), caller)


HANDLERS: dict[type, Handler] = {requests.Stand: stand, requests.ListBots: list_bots}
