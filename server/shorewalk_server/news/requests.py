"""The requests about news."""

from shorewalk_protocol import replies, requests

from ..caller import Caller, Handler
from ..rooms.kind import ROOMS
from .notices import Seen


async def listen(caller: Caller, request: requests.Listen) -> replies.Ok:
    login = caller.need_login()
    login.wants_news, login.wants_changes = True, request.changes
    caller.hub.news.start()
    return replies.Ok(request.id)


async def seen(caller: Caller, request: requests.Seen) -> replies.Ok:
    caller.look_up()
    await caller.hub.runner.run(ROOMS, request.room, Seen(caller.player, request.version))
    return replies.Ok(request.id)


HANDLERS: dict[type, Handler] = {requests.Listen: listen, requests.Seen: seen}
