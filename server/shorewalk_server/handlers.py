"""Which feature answers which request. `open` is handled here, because its code may belong to any feature."""

from shorewalk_protocol import replies, requests

from .caller import Caller, Handler
from .clubs import requests as clubs
from .games import requests as games
from .news import requests as news
from .owner import requests as owner
from .owner.invitations import INVITATIONS, OWNER_LINK
from .people import bot_requests as bots
from .people import requests as people
from .people.keys import is_key_of
from .rooms import admission, lookups
from .rooms import requests as rooms
from .rooms.kind import ROOMS
from .runtime.documents.kind import kind_name


async def open_code(caller: Caller, request: requests.Open) -> replies.Opened:
    hub, player = caller.hub, caller.player
    caller.look_up()
    async with caller.trying_code(request.code, opening=True) as (code, id):
        if id is None:
            raise admission.refusal("unknown")
        if (kind := kind_name(id)) == ROOMS.name:
            room = await hub.runner.read(ROOMS, id)
            what = admission.what_code_is(room, player, code)
            return replies.Opened(request.id, what, id, room is not None and player in room.members)
        if kind in (INVITATIONS.name, OWNER_LINK.name):
            await hub.access.redeem(id, code, player, preview=True)
            return replies.Opened(request.id, kind)
        if await hub.bots.find(code, id):
            return replies.Opened(request.id, "bot")
        _, person = await hub.people.whose(caller.need_login(), code, id)
        return replies.Opened(request.id, "key" if is_key_of(person, code) else "device")


HANDLERS: dict[type, Handler] = {requests.Open: open_code}
for feature in rooms, lookups, clubs, games, people, bots, news, owner:
    HANDLERS |= feature.HANDLERS
# These change no room and may take long, so the requests behind them do not wait.
OUT_OF_ORDER = frozenset(games.HANDLERS)
