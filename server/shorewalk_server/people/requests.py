"""The requests about who the caller is: hello, their devices and their name."""

import asyncio
from contextlib import suppress

from msgspec.structs import asdict, replace

from shorewalk_protocol import replies, requests
from shorewalk_protocol.errors import ErrorCode, not_allowed, refused_as
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.people import Device, Subscription
from shorewalk_protocol.replies import Reply

from ..caller import LOOKUPS_PER_CHANGE, Caller, Handler
from ..owner.invitations import INVITATIONS, OWNER_LINK
from ..runtime.documents.kind import kind_name
from ..runtime.jobs import Job
from .bot_requests import bot_link
from .devices import unknown_link, with_unnoted_use
from .document import Person, person_id
from .identity import new_token
from .keys import KeyRequest, is_key_of
from .kind import PEOPLE
from .step import NoteFirstDevice, NoteUse, OwnRequest

# How many seconds `progress` waits for an older store's upgrade.
UPGRADE_PATIENCE = 5


async def hello(caller: Caller, request: requests.Hello) -> Reply:
    hub = caller.hub
    name = _clean(request.name, hub.settings.limits.name_length)
    label = _clean(request.device, 64) if request.device else None
    known = request.token if request.token is not None else caller.token or None
    token = new_token(hub.settings.rng) if known is None else known
    login = await hub.logins.add(caller.listener, token, label, new=known is None)
    if caller.login is not None and caller.login.online is not login.online:
        hub.logins.remove(login)
        raise not_allowed("other-player", "This connection is already a player's. Open another for a second one.")
    caller.log_in(login)
    caller.token, caller.name, caller.bot = token, name, request.bot
    person, now = login.online.person, hub.runner.world().now
    if person.devices and person.device(login.device.id) is None:
        # The owner's link can add a device before the first has been stored.
        await hub.runner.run(PEOPLE, person_id(caller.player), NoteFirstDevice(login.device))
    if with_unnoted_use(person, login.device.id, now):
        # The welcome neither waits for this nor fails with it.
        hub.runner.submit(PEOPLE, person_id(caller.player), Job(NoteUse(login.device.id)))
    push_key = hub.server_settings.push_key if hub.settings.push else None
    welcome = replies.Welcome(
        request.id,
        caller.player,
        token,
        now,
        caller.url,
        person.name or name,
        bool(person.name),
        push_key,
        animal=person.animal,
        has_key=person.key is not None,
    )
    if not hub.access.private:
        return welcome
    may_create = await hub.access.may_create(welcome.player)
    owner = may_create and await hub.access.is_owner(welcome.player)
    return replace(welcome, uninvited=not may_create, owner=owner, owner_name=hub.access.owner_name)


def _clean(name: str, most: int) -> str:
    with refused_as(ErrorCode.BAD_MESSAGE):
        return clean_name(name, most)


async def _store(caller: Caller, request: OwnRequest) -> Person:
    caller.look_up(LOOKUPS_PER_CHANGE)
    return await caller.hub.people.request(caller.need_login(), request, caller.name, caller.token, caller)


async def change(caller: Caller, request: OwnRequest) -> Reply:
    before = caller.need_login().online.person
    # An earlier copy of the request may have been stored, and then have failed to reach the rooms.
    if (await _store(caller, request)).profile_version != before.profile_version or request.id in before.receipts:
        # An effect does this too, whatever crashes. Waiting for it here means that the next move already sees it.
        rooms = await caller.hub.people.update_rooms(caller.player)
        caller.looked_up(rooms)
    return replies.Ok(request.id)


async def rename(caller: Caller, request: requests.Rename) -> Reply:
    return await change(caller, replace(request, name=_clean(request.name, caller.hub.settings.limits.name_length)))


async def subscribe(caller: Caller, request: requests.Subscribe) -> Reply:
    if caller.hub.settings.push is None:
        raise not_allowed("push-off", "Whoever runs this server has switched notifications off.")
    caller.hub.settings.push.check(Subscription(request.endpoint, request.keys))
    return await change(caller, request)


async def link_device(caller: Caller, request: requests.LinkDevice) -> Reply:
    for link in (await _store(caller, request)).links:
        if link.request == request.id:
            return replies.DeviceLink(request.id, link.code)
    raise unknown_link()


async def redeem(caller: Caller, request: requests.Redeem) -> Reply:
    hub, login = caller.hub, caller.need_login()
    async with caller.trying_code(request.code) as (code, id):
        if id is not None and kind_name(id) in (INVITATIONS.name, OWNER_LINK.name):
            caller.look_up(LOOKUPS_PER_CHANGE)
            await hub.access.redeem(id, code, caller.player, preview=request.preview)
            name, owner = login.online.person.name or caller.name, kind_name(id) == OWNER_LINK.name
            return replies.Redeemed(request.id, caller.player, name, "owner" if owner else "invitation")
        if await hub.bots.find(code, id):
            raise bot_link()
        player, person = await hub.people.whose(login, code, id)
    if not request.preview:
        # Leaving its former person must not close this connection, unless joining the new one fails.
        login.on_signed_out = None
        try:
            await hub.people.add_device(login, player, request.id, code, caller)
            caller.log_in(await hub.logins.add(caller.listener, caller.token, login.device.label))
        finally:
            if caller.login is login:
                login.on_signed_out = caller.on_signed_out
                login.online.changed(login.online.person)
        if caller.need_login().online is not login.online:
            login.online.sign_out(login.device.id)
    if person.key and is_key_of(person, code):
        return replies.Redeemed(request.id, player, person.name or person.key.name, "key", person.animal)
    known_as = next(link.name for link in person.links if link.code == code)
    return replies.Redeemed(request.id, player, person.name or known_as, "device", person.animal)


async def make_key(caller: Caller, request: requests.MakeKey) -> Reply:
    return replies.Key(request.id, KeyRequest(request.id, caller.token).answer(await _store(caller, request)))


async def progress(caller: Caller, request: requests.GetProgress) -> Reply:
    caller.look_up()
    with suppress(TimeoutError):
        # The upgrade of an older store moves solved challenges from rooms to people, and may still be under way.
        await asyncio.wait_for(caller.hub.upgraded.wait(), UPGRADE_PATIENCE)
    person = await caller.hub.people.read(caller.player)
    return replies.Progress(request.id, **asdict(person.achievements), drawings=person.drawings)


async def choose_animal(caller: Caller, request: requests.ChooseAnimal) -> Reply:
    return await change(caller, replace(request, animal=_clean(request.animal, len(request.animal))))


async def list_devices(caller: Caller, request: requests.ListDevices) -> Reply:
    caller.look_up()
    person, mine = await caller.hub.people.read(caller.player), caller.need_login().device
    # The first device is not stored until it has changed something.
    devices = person.devices if person.device(mine.id) else (*person.devices, mine)
    key_by = person.key.by if person.key else None
    listed = (
        Device(
            each.id,
            each.id == mine.id,
            each.label,
            each.added,
            bool(each.subscription),
            each.id == key_by,
            None if each.id == mine.id else each.used or each.added,
        )
        for each in devices
    )
    return replies.Devices(request.id, tuple(listed))


HANDLERS: dict[type, Handler] = {
    requests.Hello: hello,
    requests.LinkDevice: link_device,
    requests.Redeem: redeem,
    requests.MakeKey: make_key,
    requests.GetProgress: progress,
    requests.Keep: change,
    requests.ChooseAnimal: choose_animal,
    requests.ListDevices: list_devices,
    requests.SignOut: change,
    requests.Rename: rename,
    requests.Forget: change,
    requests.Subscribe: subscribe,
    requests.Unsubscribe: change,
}
