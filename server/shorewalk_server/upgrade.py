"""Bringing an older release's documents up to date, once, while the server runs.

A document is converted whenever it is read, but its index entries change only with a write. Until every document has
been rewritten, a room that a family made may be listed as one that expires, and a name may be in a room that no index
leads to.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

from .owner.invitations import INVITATIONS
from .owner.settings import ID, SERVER_SETTINGS, RoomsRewritten
from .people.document import player_in
from .people.kind import PEOPLE
from .people.service import PeopleService
from .rooms.kind import ROOMS
from .runtime.documents.kind import Due, Kind, Unreadable
from .runtime.jobs import Rewrite
from .runtime.runner import Runner
from .stores.interface import Store, Unavailable, ids_of_kind, pages

AT_ONCE = 100


async def upgrade(store: Store, runner: Runner, people: PeopleService) -> None:
    """Rewrite an older release's documents. The progress is stored in the settings, so it resumes after a crash."""
    while True:
        try:
            return await _upgrade(store, runner, people)
        except Unavailable:
            await asyncio.sleep(1)


async def _upgrade(store: Store, runner: Runner, people: PeopleService) -> None:
    after: str | None = ""
    with suppress(Unreadable):
        if settings := await runner.read(SERVER_SETTINGS, ID):
            after = settings.rewritten_up_to
    if after is None:
        return
    async for page in _rewritten(store, runner, ROOMS, after):
        await asyncio.gather(*(runner.run(ROOMS, id, Due()) for id, room in page.items() if room and room.owes_ticks))
        await _note(runner, max(page))
    async for _ in _rewritten(store, runner, INVITATIONS, ""):
        pass
    # People come after the rooms, so that this also covers anyone who asked to be forgotten meanwhile.
    async for page in _rewritten(store, runner, PEOPLE, ""):
        for id, person in page.items():
            if person is not None and person.forgotten:
                await people.update_rooms(player_in(id))
    await _note(runner, None)


async def _rewritten(store: Store, runner: Runner, kind: Kind[Any], after: str) -> AsyncIterator[dict[str, Any]]:
    async def rewrite(id: str) -> Any:
        with suppress(Unreadable):
            return (await runner.run(kind, id, Rewrite())).value

    async for ids in pages(partial(ids_of_kind, store, kind.name), AT_ONCE, after):
        yield dict(zip(ids, await asyncio.gather(*map(rewrite, ids)), strict=True))


async def _note(runner: Runner, up_to: str | None) -> None:
    with suppress(Unreadable):
        await runner.run(SERVER_SETTINGS, ID, RoomsRewritten(up_to))
