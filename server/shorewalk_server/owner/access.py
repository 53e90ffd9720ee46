"""Who may make rooms, and who is the owner. Each answer comes from the store, so a change holds at once."""

import asyncio
import logging
from contextlib import suppress

from shorewalk_protocol.errors import Refused, not_allowed

from ..people.document import person_id
from ..people.kind import NOBODY, PEOPLE
from ..rooms.kind import ROOMS
from ..runtime.background_tasks import BackgroundTasks
from ..runtime.documents.kind import Unreadable, kind_name
from ..runtime.runner import Runner
from ..stores.interface import Store, Unavailable, ids_of_kind
from .invitations import INVITATIONS, OWNER_LINK, Admit, InviteHost, invitation_id, invited_tag, owner_tag
from .settings import ID, SERVER_SETTINGS, HostsInvited

log = logging.getLogger(__name__)

ROOMS_AT_ONCE = 100
# The first private start waits for so many pages of rooms. It looks through any others while it serves.
PAGES_BEFORE_SERVING = 10


class Access:
    """Answers who has which right. Its methods raise `Refused`, `Unavailable` or `Unreadable`."""

    def __init__(self, store: Store, runner: Runner, private: bool, owner_name: str | None) -> None:
        self.private = private
        self.owner_name = owner_name
        self._store = store
        self._runner = runner
        self._inviting_hosts = False

    async def may_create(self, player: str) -> bool:
        """Whether the player, who need not be connected, may make rooms."""
        if not self.private:
            return True
        if (await self._runner.read(PEOPLE, person_id(player)) or NOBODY).shut_out:
            return False
        if await self._is_invited(player):
            return True
        if self._inviting_hosts:
            # Invite this player now if they host a room, so that they need not wait for the scan to reach it.
            await self._invite_hosts_of(await self._store.tagged(player, "", ROOMS_AT_ONCE))
            return await self._is_invited(player)
        return False

    async def is_owner(self, player: str) -> bool:
        return bool(await self._store.tagged(owner_tag(player), "", 1))

    def not_invited(self) -> Refused:
        whom = self.owner_name or "whoever runs it"
        message = f"This server is private. Ask {whom} for an invitation, or for the link to a room."
        return not_allowed("not-invited", message)

    async def redeem(self, id: str, code: str, player: str, *, preview: bool) -> None:
        """Use the code of the invitation or owner's link `id`. With `preview`, only check that it would work."""
        kind, command = OWNER_LINK if kind_name(id) == OWNER_LINK.name else INVITATIONS, Admit(code, player)
        if preview:
            kind.step(await self._runner.read(kind, id), command, self._runner.world())
        else:
            await self._runner.run(kind, id, command)

    async def _is_invited(self, player: str) -> bool:
        return bool(await self._store.tagged(invited_tag(player), "", 1))

    # The first private start invites those who host a room. The settings say how far that has come, so it goes on
    # after a crash. A host's invitation is named after the host, so nodes that work side by side make just one.

    async def start(self, tasks: BackgroundTasks) -> None:
        if not self.private:
            return
        for _ in range(PAGES_BEFORE_SERVING):
            if await self._invite_next_hosts():
                return
        log.info("The server is private from now on, and is inviting those who host a room.")
        self._inviting_hosts = True
        tasks.start(self._invite_remaining_hosts())

    async def _invite_remaining_hosts(self) -> None:
        while self._inviting_hosts:
            try:
                self._inviting_hosts = not await self._invite_next_hosts()
            except Unavailable:
                await asyncio.sleep(1)
        log.info("Everyone who hosts a room has been invited.")

    async def _invite_next_hosts(self) -> bool:
        """Invite the hosts of the next page of rooms. Returns True when done, or if the settings are damaged."""
        with suppress(Unreadable):
            settings = await self._runner.read(SERVER_SETTINGS, ID)
            if settings is not None and not settings.hosts_invited:
                ids = await ids_of_kind(self._store, ROOMS.name, settings.hosts_invited_up_to, ROOMS_AT_ONCE)
                await self._invite_hosts_of(ids)
                up_to = ids[-1] if len(ids) == ROOMS_AT_ONCE else None
                await self._runner.run(SERVER_SETTINGS, ID, HostsInvited(up_to))
                return up_to is None
        return True

    async def _invite_hosts_of(self, ids: list[str]) -> None:
        await asyncio.gather(*map(self._invite_host_of, ids))

    async def _invite_host_of(self, id: str) -> None:
        with suppress(Unreadable):
            room = await self._runner.read(ROOMS, id)
            if room is None or room.deleted or room.door.by_uninvited or ROOMS.part_of(room):
                return
            if not await self._is_invited(room.host):
                await self._runner.run(INVITATIONS, invitation_id(f"host-{room.host}"), InviteHost(room.host))
