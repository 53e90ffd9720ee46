"""Listing everyone in a store, and making a device link for one of them. Only the owner's commands can do either."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import Struct

from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.text import quoted

from ..hub import Hub
from ..people.document import person_id, player_in
from ..people.kind import PEOPLE
from ..people.step import OwnersLink
from ..rooms.kind import ROOMS
from ..runtime.documents.kind import Kind, Unreadable
from ..stores.interface import ids_of_kind, pages
from .service import is_known, named

PAGE = 200


class KnownPerson(Struct):
    """Someone in the store. `active` is when one of their rooms was last used. `plays_with` has names from those."""

    player: str
    name: str | None = None
    rooms: int = 0
    active: int | None = None
    plays_with: list[str] = []
    has_key: bool = False
    bot: bool = False


async def everyone(hub: Hub) -> list[KnownPerson]:
    """Everyone in the store, by name. Most people have no document of their own, and are found in their rooms."""
    found: dict[str, KnownPerson] = {}
    async for _, room in _documents(hub, ROOMS):
        people = [] if room.deleted or ROOMS.part_of(room) else [room.members[player] for player in room.people()]
        for member in people:
            known = found.setdefault(member.player, KnownPerson(member.player))
            if member.name and (known.name is None or room.active_at > (known.active or 0)):
                known.name = member.name
            known.rooms, known.active, known.bot = known.rooms + 1, max(known.active or 0, room.active_at), member.bot
            others = (each.name for each in people[:4] if each.name and each != member)
            known.plays_with = list(dict.fromkeys([*known.plays_with, *others]))[:3]
    async for id, person in _documents(hub, PEOPLE):
        if person.forgotten:
            found.pop(player_in(id), None)
        elif player_in(id) in found or person.devices or person.key or person.has_things:
            known = found.setdefault(player_in(id), KnownPerson(player_in(id)))
            known.name, known.has_key = person.name or known.name or (person.key and person.key.name), bool(person.key)
    return sorted(found.values(), key=lambda each: ((each.name or "").casefold(), each.player))


async def _documents(hub: Hub, kind: Kind[Any]) -> AsyncIterator[tuple[str, Any]]:
    async for ids in pages(partial(ids_of_kind, hub.store, kind.name), PAGE):
        for id in ids:
            with suppress(Unreadable):
                if (value := await hub.runner.read(kind, id)) is not None:
                    yield id, value


async def device_link(hub: Hub, player: str) -> tuple[str, str]:
    """Make a link that adds a device to this player. Returns its code and their name."""
    person = await hub.people.read(player)
    if person.forgotten or not await is_known(hub, player):
        message = f"No player has the id {quoted(player, 80)}. `shorewalk-server people` lists them."
        raise not_allowed("no-such-player", message)
    if person.shut_out:
        raise not_allowed("shut-out", "That person is shut out. Let them in again first.")
    name = (await named(hub, player)).name or (person.key.name if person.key else "Someone")
    linked = (await hub.runner.run(PEOPLE, person_id(player), OwnersLink(name))).value
    assert linked is not None
    return linked.links[-1].code, name
