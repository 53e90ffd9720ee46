"""What people do with their devices and their name, and how their rooms hear of it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from shorewalk_protocol.errors import not_allowed

from ..rooms import forgetting
from ..rooms.document import Profile, named_tag
from ..rooms.kind import ROOMS
from ..rooms.profiles import SetProfile
from ..rooms.returning import NameInherited
from ..runtime.documents.kind import Unreadable, kind_name
from ..runtime.jobs import Sender
from ..runtime.runner import Runner
from ..stores.interface import Store, pages
from . import devices, step
from .achievements import Achieved
from .document import Person, person_id, player_in
from .kind import NOBODY, PEOPLE, ProfileChanged, profile_of
from .logins import Login

ROOMS_AT_ONCE, RECORDS_AT_ONCE = 100, 250


class PeopleService:
    """Reads and changes people, and updates their rooms. Its methods raise `Refused`, `Unavailable` or `Unreadable`."""

    def __init__(self, store: Store, runner: Runner) -> None:
        self._store = store
        self._runner = runner

    async def read(self, player: str) -> Person:
        return await self._runner.read(PEOPLE, person_id(player)) or NOBODY

    async def request(self, login: Login, request: step.OwnRequest, name: str, token: str, sender: Sender) -> Person:
        command = step.Request(request, login.device, login.first, name, token)
        person = (await self._runner.run(PEOPLE, person_id(login.online.player), command, sender)).value
        assert person is not None
        return person

    async def whose(self, login: Login, code: str, id: str | None) -> tuple[str, Person]:
        """Whose link or key this is, if the device may use it. `id` is the document that has the code."""
        if id is None or kind_name(id) != PEOPLE.name:
            raise devices.unknown_link()
        person = await self.read(player_in(id))
        devices.added(person, code, login.device, self._runner.world())
        return player_in(id), person

    async def add_device(self, login: Login, player: str, request: str, code: str, sender: Sender) -> None:
        """Give a device to `player`. Its index entry is unique, so it has to leave its former person first."""
        if (former := login.online.player) != player:
            if login.online.person.has_things or await self._store.tagged(former, "", 1):
                message = "This device already plays as someone else. Two people are never made one: use a new token."
                raise not_allowed("other-player", message)
            await self._runner.run(PEOPLE, person_id(former), step.MoveDevice(login.device.id))
        await self._runner.run(PEOPLE, person_id(player), step.AddDevice(request, code, login.device), sender)

    async def update_rooms(self, player: str, names: frozenset[str] = frozenset()) -> int:
        """Give each of the player's rooms their profile. Returns how many rooms that is."""
        person, count = await self.read(player), 0
        # The order matters, since a room that they leave meanwhile goes from the first tag to the second.
        tags = [player, named_tag(player)] if person.forgotten else [player]
        if person.forgotten:
            # A room that they have left may hold a name in its older records, and not know that it is theirs.
            async for ids in self._pages(tags):
                names = names.union(*await asyncio.gather(*(self._names_in(id, player) for id in ids)))
        async for ids in self._pages(tags):
            await asyncio.gather(*(self._update_room(id, player, person, names) for id in ids))
            count += len(ids)
        if person.forgotten:
            await self._store.erase_history()
        return count

    async def _pages(self, tags: list[str]) -> AsyncIterator[list[str]]:
        for tag in tags:
            async for ids in pages(partial(self._store.tagged, tag), ROOMS_AT_ONCE):
                yield ids

    async def _names_in(self, id: str, player: str) -> frozenset[str]:
        with suppress(Unreadable):
            if room := await self._runner.read(ROOMS, id):
                return forgetting.names_in(room, player)
        return frozenset()

    async def entered(self, room: str, player: str, given: Profile) -> None:
        """Update a room that the player has just entered, in case a change of profile at that moment has missed it."""
        if (person := await self.read(player)).profile_version > given.version:
            await self._update_room(room, player, person, frozenset())

    async def _update_room(self, id: str, player: str, person: Person, names: frozenset[str]) -> None:
        command = forgetting.Forget(player, names) if person.forgotten else SetProfile(player, profile_of(person))
        with suppress(Unreadable):
            await self._runner.run(ROOMS, id, command)

    # The methods below are handlers of effects.

    async def profile_changed(self, runner: Runner, effect: ProfileChanged, document: str, id: str) -> None:
        await self.update_rooms(player_in(document), effect.names)

    async def forget_in_records(self, runner: Runner, effect: forgetting.ForgetInRecords, room: str, id: str) -> None:
        before, any_changed = 2**53, False
        # Read the room before its records, so that the write is refused if a record is deleted or changed in between.
        while (value := await runner.read(ROOMS, room)) and (
            page := await self._store.records(room, before, RECORDS_AT_ONCE)
        ):
            changed = tuple((number, new) for number, old in page if (new := effect.applied_to(old)) != old)
            if changed:
                await runner.run(ROOMS, room, forgetting.ReplaceRecords(changed, value.record_edits))
                any_changed = True
            else:
                before = page[-1][0]
        if any_changed:
            await self._store.erase_history()

    async def name_inherited(self, runner: Runner, effect: NameInherited, document: str, id: str) -> None:
        if await self._store.tagged(effect.player, "", 2) == [document]:
            await runner.run(PEOPLE, person_id(effect.player), step.AdoptName(effect.name))

    async def achieved(self, runner: Runner, effect: Achieved, room: str, id: str) -> None:
        await asyncio.gather(*(runner.run(PEOPLE, person_id(player), effect.what) for player in effect.players))
