"""The state of one room as a front end shows it, for one player or for several who share the device."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from shorewalk_protocol import Illegal, Refused, ShorewalkError, View
from shorewalk_protocol.actions import VERSIONED
from shorewalk_protocol.links import server_in
from shorewalk_protocol.pushes import Presence, Signalled, Update

from ..client import SYSTEM, Client, connect
from ..errors import Closed
from ..room import Connection, Event, Room
from ..tasks import until_one_ends
from ..tokens import TokenFile
from . import news
from .games import facts_of, game_of
from .games.club import results_passed

Listener = Callable[[Event, Sequence[str]], None]


@dataclass(frozen=True, slots=True)
class Player:
    """Someone at this device. Each has a connection of their own."""

    client: Client
    room: Room

    @property
    def id(self) -> str:
        return self.client.player


@dataclass(frozen=True, slots=True)
class Invocation:
    """A line being carried out. `seen` is the version of the view that it was chosen on, or None in a script."""

    line: str
    seen: int | None


# Each task has its own, since on the full screen several commands can wait for the server at once.
INVOCATION: ContextVar[Invocation] = ContextVar("command", default=Invocation("", None))  # noqa: B039


@dataclass(frozen=True, slots=True)
class _Unanswered:
    line: str
    was_sent: bool


class Controller:
    """What the screen shows. Each of `listeners` gets every event once it is applied, with its news in words.

    `ended` finishes when nobody here is in the room any more, with the sentence that says why.
    With a `club`, the room that is shown is that club or one of its tables.
    """

    def __init__(self, first: Player, server: str, connections: AsyncExitStack, is_temporary: bool) -> None:
        self.view: View = game_of(first.room.view).as_shown(first.room.view)
        self.game, self.facts = game_of(self.view), facts_of(self.view)
        self.presence = Presence(first.room.id, (), 0, {})
        self.away: frozenset[str] = frozenset()
        self.connected = True
        # A cancelled act stays in this list, since its outcome remains unknown.
        self.unanswered: list[_Unanswered] = []
        self.listeners: list[Listener] = []
        self.club = first.room if first.room.is_club else None
        # The room's version plus `_base`, so that it also rises from one room to the next.
        self.version, self._base = first.room.version, 0
        self._moved, self._moving = asyncio.Event(), asyncio.Lock()
        # The latest versions that this device's own acts and arrivals made.
        self._own_versions: deque[int] = deque(maxlen=64)
        self._clock_stopped_at: int | None = None
        self._everyone = [first]
        # The player that the command `as` named.
        self.chosen: Player | None = None
        self.server, self._connections, self._is_temporary = server, connections, is_temporary
        self._changed = asyncio.Event()
        self.ended = asyncio.create_task(self._follow())
        self.ended.add_done_callback(lambda _: self._changed.set())

    @property
    def players(self) -> list[Player]:
        return [player for player in self._everyone if player.room.left is None] or self._everyone[-1:]

    @property
    def in_club(self) -> bool:
        """Whether the club itself is shown, and not one of its tables."""
        return self.me.room is self.club

    @property
    def scene(self) -> tuple[str, int]:
        """The room and the round. When they change, another board has to be drawn."""
        return self.me.room.id, self.view.round

    @property
    def mine(self) -> frozenset[str]:
        """The members who are at this device."""
        return frozenset(player.id for player in self.players if player.room.member)

    @property
    def me(self) -> Player:
        """The player here who acts, unless the action belongs to a seat or to the host."""
        return self.chosen if self.chosen and self.chosen in self.players else self.players[0]

    @property
    def host(self) -> Player:
        """The host if they are at this device. Otherwise `me`, whom the server will refuse."""
        return next((player for player in self.players if player.id == self.view.host), self.me)

    @property
    def is_host(self) -> bool:
        return self.view.host in self.mine

    @property
    def mover(self) -> Player:
        """The one here who is on turn, or else one who has a seat."""
        seated = [each for each in (self.me, *self.players) if self.seat_of(each)] or [self.me]
        return next((each for each in seated if self.view.may_move(self.seat_of(each))), seated[0])

    @property
    def seated(self) -> bool:
        return self.seat_of(self.mover) is not None

    @property
    def may_move(self) -> bool:
        return self.view.may_move(self.seat_of(self.mover))

    def at(self, seat: str | None) -> Player | None:
        """The one here who has this seat."""
        return next((player for player in self.players if seat and self.seat_of(player) == seat), None)

    def seat_of(self, player: Player) -> str | None:
        seats = {member.player: member.seat for member in self.view.members}
        return seats.get(player.id) if player.room.member else None

    def now(self) -> int:
        """The server's time, for the clocks. It stands still offline, where nobody can tell whether they run."""
        return self._clock_stopped_at or self.me.client.now()

    def with_own_changes(self, seen: int) -> int:
        """Advance `seen` past the versions that this device's own acts made: the player knows of those already."""
        while seen + 1 in self._own_versions:
            seen += 1
        return seen

    def waiting_acts(self) -> list[str]:
        """A sentence about the acts that wait for the connection, if there are any."""
        if self.connected or not self.unanswered:
            return []
        lines, was_sent = [each.line for each in self.unanswered], any(each.was_sent for each in self.unanswered)
        return [news.unanswered(self.view, lines, was_sent=was_sent)]

    async def act(self, player: Player, action: str, /, **fields: Any) -> None:
        """Act on the view that the `INVOCATION` was chosen on. Returns once the listeners have the result."""
        invocation, base, shown = INVOCATION.get(), self._base, self.version - self._base
        if action in VERSIONED and invocation.seen is not None:
            if invocation.seen < base:
                raise Illegal(f"Not done: {invocation.line}. You have come to another table since.")
            fields.setdefault("version", invocation.seen - base)
        waiting = _Unanswered(invocation.line or action, was_sent=self.connected)
        self.unanswered.append(waiting)
        if not self.connected:
            self._notify(Connection(up=False), self.waiting_acts())
        try:
            # A second connection can be behind the first, and would then act on a view older than the one shown.
            await player.room.until(lambda _: player.room.version >= shown)
            await player.room.act(action, **fields)
        except ShorewalkError as error:
            self.unanswered.remove(waiting)
            if isinstance(error, Refused) and not waiting.was_sent:
                raise Refused(error.code, f"Not done: {waiting.line}. {error}", error.reason) from None
            raise
        self.unanswered.remove(waiting)
        if base == self._base:
            self._own_versions.append(base + player.room._done)
        await self._catch_up(player.room)

    async def add_player(self, name: str) -> Player:
        """Bring someone else at this device into the room."""
        if self.club:
            raise Illegal("In a club, each member needs a terminal of their own.")
        link = (await self.me.room.links()).play
        async with AsyncExitStack() as trial:
            client = await trial.enter_async_context(connect_as(self.server, name, self._is_temporary))
            if client.player in self.mine:
                raise ShorewalkError(f"{client.name} is at this device already. Give the other player's name.")
            player = Player(client, await client.join(link))
            self._connections.push_async_exit(trial.pop_all())
        self._everyone.append(player)
        self.away -= {player.id}
        self._own_versions.append(player.room.version)
        await self._catch_up(player.room)
        self._notify(self.presence, [])
        return player

    async def go_to(self, id: str) -> None:
        """Show the club, or one of its tables: as a player where I am one, and otherwise as a watcher."""
        club = self.club
        assert club is not None
        async with self._moving:
            if id != self.me.room.id:
                is_mine = any(each.room == id and self.me.id in each.players for each in club.club_view.tables)
                self._show(
                    club if id == club.id else await self.me.client.join(room=id, watch=not (is_mine and club.member))
                )

    def _show(self, room: Room) -> None:
        if not self.in_club:
            self.me.room._part()
        self._everyone, self._base = [Player(self.me.client, room)], self.version + 1
        self._own_versions.clear()
        self._moved.set()
        self.view, self.away = room.view, frozenset()
        update = Update(room.id, room.version, room.view)
        self._apply(update)
        self.presence = room.presence
        self._apply(room.presence)
        self._notify(update, [])

    def tell(self, sentence: str) -> None:
        """Show a sentence that comes with no event of this room."""
        self._notify(self.presence, [sentence])

    async def until(self, wanted: Callable[[], object]) -> None:
        """Wait until `wanted` holds, or everyone here has left the room."""
        while not (wanted() or self.ended.done()):
            await self._changed.wait()

    async def until_over(self) -> None:
        if self.in_club:
            await self.until(lambda: self.view.phase != "playing")
            return
        # The next game can begin so soon that no view of the end is seen.
        records = self.view.records
        await self.until(lambda: self.view.phase == "over" or self.view.records > records)

    async def _catch_up(self, room: Room) -> None:
        base, version = self._base, room.version
        await self.until(lambda: self._base != base or self.version >= base + version)

    async def _follow(self) -> str:
        # All players get the same events, so follow only the first who is still in the room.
        while True:
            room = self.players[0].room
            self._moved.clear()
            await until_one_ends(self._read(room), self._moved.wait())
            if self._moved.is_set() or self.players[0].room.left is None:
                continue
            if self.club is None or self.in_club:
                return news.why_gone(room.left)
            self._show(self.club)

    async def _read(self, room: Room) -> None:
        async for event in room.events():
            passed = await results_passed(room, self.view, event.view) if isinstance(event, Update) else []
            if not self._moved.is_set():
                self._notify(event, passed + self._apply(event))

    def _apply(self, event: Event) -> list[str]:
        # The clocks restart at the first push, not on reconnecting: until then the view is from before the outage.
        if self.connected and isinstance(event, Update | Presence):
            self._clock_stopped_at = None
        match event:
            case Update():
                self.game = game_of(event.view)
                before, self.view = self.view, self.game.as_shown(event.view)
                self.facts, self.version = facts_of(self.view), self._base + event.version
                return news.changes(before, self.view)
            case Presence() if event.here or event.watchers:
                was_away, earlier, self.presence = self.away, self.presence, event
                self.away = frozenset(member.player for member in self.view.members) - {*event.here, *self.mine}
                held = news.holdings(self.view, earlier, event, self.mine)
                return news.arrivals(self.view, was_away, self.away) + held
            case Signalled():
                return [news.gesture(self.view, event)]
            case Connection() if event.up != self.connected:
                self.connected = event.up
                if event.up:
                    return [news.CONNECTED_AGAIN]
                self._clock_stopped_at = self.now()
                return [news.connection_lost(self.view), *self.waiting_acts()]
        return []

    def _notify(self, event: Event, sentences: Sequence[str]) -> None:
        for listener in self.listeners:
            listener(event, sentences)
        self._changed.set()
        self._changed = asyncio.Event()


@asynccontextmanager
async def connect_as(server: str, name: str | None, is_temporary: bool = False) -> AsyncIterator[Client]:
    """Connect under a name. With none, or on a server that `is_temporary`, be a new player whose token is not kept."""
    if name is None or is_temporary:
        connecting = connect(server, name=name or "Watcher", tokens=False)
    else:
        if TokenFile().find(server_in(server), name) is None:
            await learn_names(server_in(server))
        connecting = connect(server, name=name, device=f"Terminal on {SYSTEM}")
    async with connecting as client:
        yield client


async def learn_names(server: str) -> None:
    """Note what this terminal's players are now called. A name that seems new may be one chosen on another device."""
    file = TokenFile()
    for known in file.people(server):
        # A player whom the server refuses must not keep the others from connecting.
        with suppress(Refused, Closed):
            async with connect(server, name=known.name, token=known.token) as client:
                if client._chosen_name:
                    file.note(known.token, called=client._chosen_name)


@asynccontextmanager
async def enter_room(
    server: str, name: str | None, enter: Callable[[Client], Awaitable[Room]], is_temporary: bool = False
) -> AsyncIterator[Controller]:
    """Connect, `enter` a room, and follow it for as long as the block lasts."""
    async with AsyncExitStack() as connections:
        client = await connections.enter_async_context(connect_as(server, name, is_temporary))
        controller = Controller(Player(client, await enter(client)), server, connections, is_temporary)
        try:
            await controller.until(lambda: controller.presence.here or controller.presence.watchers)
            yield controller
        finally:
            controller.ended.cancel()
