"""What the owner sees and mends. The commands and the owner's requests both come here."""

import asyncio
from contextlib import suppress

from shorewalk_protocol.errors import Refused, not_allowed
from shorewalk_protocol.links import Link
from shorewalk_protocol.owner import NamedPlayer, ServerInvitation, ServerStatus, StoredRoom
from shorewalk_protocol.text import quoted

from ..hub import Hub
from ..operating.auto_backup import state as backups
from ..people.document import SHUT_OUT_TAG, person_id, player_in
from ..people.kind import PEOPLE
from ..people.step import ShutOut
from ..rooms.document import Room
from ..rooms.held import contents_of
from ..rooms.host_actions import DeleteRoom, Recover
from ..rooms.kind import ROOMS
from ..runtime.documents.kind import Unreadable
from ..stores.interface import ids_of_kind
from .invitations import (
    INVITATIONS,
    OWNER_ID,
    OWNER_LINK,
    OWNER_PLACES,
    Invitation,
    Make,
    Withdraw,
    invitation_id,
    invited_tag,
)
from .settings import ID, SERVER_SETTINGS, NoteAddress


async def owner_link(hub: Hub, url: str) -> Link:
    """The owner's link. The commands' links begin with `url` from now on."""
    with suppress(Unreadable):
        await hub.runner.run(SERVER_SETTINGS, ID, NoteAddress(url))
    code, _ = await owner_code(hub)
    return Link(code, url)


async def owner_code(hub: Hub, *, replace: bool = False) -> tuple[str, tuple[str, ...]]:
    """The code of the owner's link, which is made if need be, and the players who have used it."""
    if replace:
        try:
            await hub.runner.run(OWNER_LINK, OWNER_ID, Withdraw())
        except Unreadable:
            # Delete the damaged document, or its tags would make people owners for ever.
            if stored := await hub.store.load(OWNER_ID):
                await hub.store.drop(OWNER_ID, stored.revision)
    link = (await hub.runner.run(OWNER_LINK, OWNER_ID, Make(places=OWNER_PLACES))).value
    assert link is not None and link.code is not None
    return link.code, link.people


async def address(hub: Hub) -> str | None:
    """Where the server was when it last started as a private one."""
    with suppress(Unreadable):
        if settings := await hub.runner.read(SERVER_SETTINGS, ID):
            return settings.url
    return None


async def status(hub: Hub) -> ServerStatus:
    (rooms, records), size = await hub.store.count(), await hub.store.size()
    last, failure = None, None
    with suppress(Unreadable):
        if state := await hub.runner.read(backups.BACKUP_STATE, backups.ID):
            last = state.last.at if state.last else None
            failure = state.failure.why if state.failure else None
    found = {
        "store-full": hub.store_cap.full,
        "unsafe-store": await hub.store.is_unsafe(),
        "unreadable": hub.runner.unreadable,
        "backup-failed": failure,
    }
    return ServerStatus(rooms, records, size, tuple(name for name, has in found.items() if has), last, failure)


# Each list gives a page, and the `after` of the next one unless it is the last. Deleted things make a page shorter.


async def rooms(hub: Hub, after: str, most: int) -> tuple[list[StoredRoom], str | None]:
    ids = await ids_of_kind(hub.store, ROOMS.name, after, most + 1)
    found = await asyncio.gather(*(_stored_room(hub, id) for id in ids[:most]))
    return [room for room in found if room], _next(ids, most)


async def invitations(hub: Hub, after: str, most: int) -> tuple[list[ServerInvitation], str | None]:
    ids, found = await ids_of_kind(hub.store, INVITATIONS.name, after, most + 1), []
    for id in ids[:most]:
        with suppress(Unreadable):
            if (invitation := await hub.runner.read(INVITATIONS, id)) and not invitation.withdrawn:
                found.append(await _shown(hub, id, invitation))
    return found, _next(ids, most)


async def people_shut_out(hub: Hub, after: str, most: int) -> tuple[list[NamedPlayer], str | None]:
    ids = await hub.store.tagged(SHUT_OUT_TAG, after, most + 1)
    return [await named(hub, player_in(id)) for id in ids[:most]], _next(ids, most)


def _next(ids: list[str], most: int) -> str | None:
    return ids[most - 1] if len(ids) > most else None


async def invite(hub: Hub, name: str, command: Make) -> ServerInvitation:
    id = invitation_id(name)
    invitation = (await hub.runner.run(INVITATIONS, id, command)).value
    assert invitation is not None
    return await _shown(hub, id, invitation)


async def withdraw(hub: Hub, name: str) -> None:
    if (await hub.runner.run(INVITATIONS, invitation_id(name), Withdraw())).value is None:
        raise not_allowed("no-such-invitation", f"There is no invitation {quoted(name, 80)}.")


async def read_room(hub: Hub, id: str) -> Room:
    room = await hub.runner.read(ROOMS, _room_id(id))
    if room is None or room.deleted:
        raise no_such_room(id)
    return room


async def recover(hub: Hub, id: str) -> Room:
    room = (await hub.runner.run(ROOMS, _room_id(id), Recover())).value
    if room is None or room.deleted:
        raise no_such_room(id)
    return room


async def delete(hub: Hub, id: str) -> None:
    if (await hub.runner.run(ROOMS, _room_id(id), DeleteRoom())).value is None:
        raise no_such_room(id)


async def shut_out(hub: Hub, player: str, out: bool) -> None:
    if out and await hub.access.is_owner(player):
        raise not_allowed("is-owner", "That player is an owner. To end that, replace the owner's link.")
    if not await is_known(hub, player):
        raise not_allowed("no-such-player", f"No player has the id {quoted(player, 80)}.")
    await hub.runner.run(PEOPLE, person_id(player), ShutOut(out))


async def is_known(hub: Hub, player: str) -> bool:
    tagged = await hub.store.tagged(player, "", 1) or await hub.store.tagged(invited_tag(player), "", 1)
    # Other tags have a colon, and no player does.
    return ":" not in player and bool(tagged or await hub.runner.read(PEOPLE, person_id(player)))


def no_such_room(given: str) -> Refused:
    return not_allowed("no-such-room", f"No room has the link, code or id {quoted(given, 80)}.")


def _room_id(id: str) -> str:
    if ":" in id:
        raise no_such_room(id)
    return id


def shown_room(room: Room) -> StoredRoom:
    people = tuple(NamedPlayer(player, room.members[player].name or None) for player in room.people())
    return StoredRoom(room.id, contents_of(room).definition.name, room.active_at, people, room.records)


async def _stored_room(hub: Hub, id: str) -> StoredRoom | None:
    try:
        room = await hub.runner.read(ROOMS, id)
    except Unreadable as error:
        return StoredRoom(id, unreadable=str(error))
    return None if room is None or room.deleted else shown_room(room)


async def _shown(hub: Hub, id: str, invitation: Invitation) -> ServerInvitation:
    people = tuple([await named(hub, player) for player in invitation.people])
    code = invitation.code if invitation.is_open(hub.runner.world()) else None
    return ServerInvitation(id.partition(":")[2], invitation.note, invitation.made, invitation.places, people, code)


async def named(hub: Hub, player: str) -> NamedPlayer:
    """The player with their chosen name or, failing that, the name that they have in one of their rooms."""
    with suppress(Unreadable):
        if name := (await hub.people.read(player)).name:
            return NamedPlayer(player, name)
        for id in await hub.store.tagged(player, "", 3):
            if (room := await hub.runner.read(ROOMS, id)) and (member := room.member(player)):
                return NamedPlayer(player, member.name)
    return NamedPlayer(player, None)
