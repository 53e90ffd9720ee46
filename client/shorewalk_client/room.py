"""A room that this client is in."""

import asyncio
import base64
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass
from typing import Any

from shorewalk_protocol import Illegal, Link, Refused, ShorewalkError, View
from shorewalk_protocol.actions import VERSIONED
from shorewalk_protocol.club import ClubView
from shorewalk_protocol.people import Card
from shorewalk_protocol.pushes import Left, Presence, Signalled, Update
from shorewalk_protocol.replies import (
    Done,
    Invitation,
    Joined,
    Key,
    MembersAdded,
    NumberedRecord,
    Ok,
    Records,
    Replayed,
    Reply,
    Results,
)

from .connection import ServerConnection
from .errors import Closed

_EVENTS_KEPT = 256
_RECORDS_A_PAGE = 50


@dataclass(frozen=True, slots=True)
class Connection:
    """The connection to the server went down, or came back."""

    up: bool


@dataclass(frozen=True, slots=True)
class Links:
    """A room's links. Only the host gets `recovery`, which makes whoever opens it the host."""

    play: str
    watch: str
    recovery: str | None


Event = Update | Presence | Signalled | Left | Connection


class Room:
    """A room or a club that I am in. Get one from `Client.create` or `Client.join`, and iterate over it for its views.

    Views are immutable, and have the fields in docs/protocol.md. A 4 Shore view's `position` is the beach, to try moves
    on. To show a member or a row of standings, use `each.shown or each.name`: a second Sam is "Sam 2".

    `id` is the room's id, and `presence.here` lists who is here. `member` is false if I only watch.

    `left` is None while updates come, and afterwards says why they ended. That is the reason of a `Left`, or `parted`,
    `closed`, `signed-out`, `unknown-game`, `bad-message` (an update could not be read) or `gone` (the room refused me
    after a reconnection). For `signed-out`, `unknown-game` and `bad-message`, a loop over the room raises `Closed`.
    """

    def __init__(self, connection: ServerConnection, id: str, player: str, server: str) -> None:
        self.id = id
        self.member = False
        self.presence = Presence(id, (), 0, {})
        self.left: str | None = None
        self._connection, self._player, self._server = connection, player, server
        self._watch_code: str | None = None
        self._rejoining: asyncio.Future[Reply] | None = None
        self._update: Update | None = None
        # The last update whose view the caller was given.
        self._seen: Update | None = None
        # The version that my last act made.
        self._done = 0
        # The number of records after each restore from a backup that lowered it. Later numbers are then used again.
        self._restored_to: list[int] = []
        # Why the room cannot be followed any further, if an update could not be decoded or I was signed out.
        self._failure: Closed | None = None
        self._changed = asyncio.Event()
        self._readers: list[deque[Event]] = []
        self._acting = asyncio.Lock()

    @property
    def view(self) -> View:
        """The latest view."""
        self._seen = update = self._update
        assert update is not None
        return update.view

    @property
    def is_club(self) -> bool:
        """Whether this room is a club."""
        return self._update is not None and isinstance(self._update.view, ClubView)

    @property
    def club_view(self) -> ClubView:
        """The same as `view`, typed as a `ClubView`. Raises `Illegal` if this room is not a club."""
        view = self.view
        if not isinstance(view, ClubView):
            raise Illegal("This room is not a club.")
        return view

    @property
    def version(self) -> int:
        """The number of the room's version, which rises with each change."""
        return self._update.version if self._update else 0

    @property
    def seat(self) -> str | None:
        """My seat, such as `starfish` or `crab`, or None if I have none."""
        return self._seat_in(self._update.view) if self._update else None

    def _seat_in(self, view: View) -> str | None:
        return next((member.seat for member in view.members if member.player == self._player), None)

    @property
    def my_turn(self) -> bool:
        """Whether I may move. In a puzzle, everyone with a seat may, until it is solved."""
        return self._update is not None and self._update.view.may_move(self.seat)

    async def __aiter__(self) -> AsyncIterator[View]:
        """Yield the current view, and then each newer one. A slow reader skips to the latest.

        >>> async for view in room:
        ...     if room.my_turn:
        ...         await room.place(view.legal[0])
        """
        async for _ in self._updates():
            yield self.view

    def finished(self, *, after: int | None = None) -> AsyncIterator[NumberedRecord]:
        """Yield each game that ends from now on, exactly once and in order, however slow the reader or long an outage.

        Views cannot tell you that: one game may have many views that are `over`, or none that you see.

        `after=N` begins after record N, so 0 begins with the room's first game. An imported game comes too. A game
        whose record is deleted before it is read does not.

        >>> async for game in room.finished():
        ...     print(game.number, game.record.result)
        """
        assert self._update is not None
        return self._finished(self._update.view.records if after is None else max(after, 0), len(self._restored_to))

    async def _finished(self, given: int, restores: int) -> AsyncIterator[NumberedRecord]:
        async for update in self._updates():
            given, restores = min([given, *self._restored_to[restores:]]), len(self._restored_to)
            while given < update.view.records:
                last = min(update.view.records, given + _RECORDS_A_PAGE)
                try:
                    page = await self.records(before=last + 1, limit=last - given)
                except ShorewalkError:
                    if self.left is None or self._failure:
                        raise
                    return
                # The server fills a page up with older records in place of deleted ones.
                for each in reversed(page.records):
                    if each.number > given:
                        yield each
                given = last

    async def _updates(self) -> AsyncIterator[Update]:
        given = None
        while True:
            if self._update is not None and self._update is not given:
                given = self._update
                yield given
            elif self._failure:
                raise self._failure
            elif self.left is not None:
                return
            else:
                await self._changed.wait()

    async def events(self) -> AsyncIterator[Event]:
        """Yield the current `Update` and `Presence`, and then each event, for a program that draws a screen.

        An event is an `Update`, `Presence`, `Signalled`, `Left` or `Connection`.

        >>> async for event in room.events():
        ...     if isinstance(event, Connection):
        ...         print("Online" if event.up else "Offline")
        """
        assert self._update is not None
        unread: deque[Event] = deque([self._update, self.presence], _EVENTS_KEPT)
        if self.left is not None:
            unread.append(Left(self.id, self.left))
        self._readers.append(unread)
        try:
            while unread or self.left is None:
                if not unread:
                    await self._changed.wait()
                    continue
                event = unread.popleft()
                if isinstance(event, Update):
                    self._seen = event
                yield event
            if self._failure:
                raise self._failure
        finally:
            self._readers = [reader for reader in self._readers if reader is not unread]

    async def until(self, wanted: Callable[[Any], object]) -> View:
        """Wait for the first view for which `wanted(view)` holds, beginning with the current one, and return it.

        Raises `Closed` if the room's updates end first.

        >>> await room.until(lambda view: room.my_turn or view.phase == "over")
        """
        async for view in self:
            if wanted(view):
                return view
        raise self._no_longer_here()

    async def act(self, action: str, /, *, version: int | None = None, **fields: Any) -> View:
        """Take any action in docs/protocol.md, exactly once, and return a view that holds its result.

        Raises `Refused`. Its code is `stale` if what the action depends on has changed since the last view that you
        were given, or since `version` if you give one. `answer`, `ask`, `resign` and `vouch` are not checked against a
        view that cannot have prompted them.

        Everything in a club is done with actions too. A tournament's `system` is `swiss` or `round-robin`, and
        `twice=True` plays a round robin again with the starts swapped.

        >>> await room.act("ask", what="rematch")
        >>> await room.act("prefer", label="With Grandpa", archived=False, muted=True)
        >>> await room.act("vouch", player=room.view.claims[0].player, yes=True)
        >>> await room.act("delete-record", number=1)
        >>> players = [each.player for each in club.view.members if each.bot]
        >>> await club.act("start-tournament", system="swiss", players=players)
        """
        request: dict[str, Any] = {"type": "act", "room": self.id, "action": {"type": action, **fields}}
        if version is None and (kind := VERSIONED.get(action)) and (seen := self._seen):
            version = seen.version if kind.is_prompted_by(seen.view, self.seat) else None
        if version is not None:
            request["version"] = version
        # One at a time: the server keeps only a player's last few receipts, and a retry must not be overtaken.
        async with self._acting:
            request["since"] = max(self.version, self._done)
            done = await self._connection.ask(request, Done)
            self._done = done.version
        while self.version < done.version and self.left is None:
            await self._changed.wait()
        if self._failure and self.version < done.version:
            raise self._failure
        return self.view

    async def place(self, cell: str) -> View:
        """In 4 Shore, put my piece on a cell, and return a view that holds it. With waves, a column letter will do.

        >>> view = await room.place("c1")
        """
        return await self.act("place", cell=cell)

    async def put(self, piece: str, *, dog: str, walker: str | None = None) -> View:
        """In Walk the Dog, put a piece in the park or move it, and return a view that holds it.

        >>> await room.put("red", walker="c1", dog="d3")
        >>> await room.put("loose", dog="a2")
        """
        return await self.act("put", piece=piece, dog=dog, walker=walker)

    async def lift(self, piece: str) -> View:
        """In Walk the Dog, take a piece out of the park, and return a view without it.

        >>> await room.lift("red")
        """
        return await self.act("lift", piece=piece)

    async def invite_bot(self, link: str) -> View:
        """As the host, seat the standing bot that has this link, and return a view with it.

        >>> await room.invite_bot(link)
        """
        return await self.act("invite-bot", code=Link.parse(link).code)

    async def signal(self, gesture: str, /, **fields: Any) -> None:
        """Make a gesture: `point` at a `cell`, `react` with a `picture`, or `hold` a `piece`. Offline, it is dropped.

        >>> await room.signal("react", picture="clap")
        """
        if self._connection.up:
            await self._connection.ask({"type": "signal", "room": self.id, "gesture": {"type": gesture, **fields}}, Ok)

    async def links(self) -> Links:
        """Return the `play`, `watch` and `recovery` links. Only members may ask, and only the host gets `recovery`.

        >>> print((await room.links()).play)
        """
        invitation = await self._invitation()
        recovery = invitation.recovery and self._link(invitation.recovery)
        return Links(self._link(invitation.codes.play), self._link(invitation.codes.watch), recovery)

    async def add_members(self, names: Iterable[str]) -> list[Card]:
        """As a club's host, make a new person for each name. If one name is refused, nobody is made.

        Each `Card` has the `player`, `name`, `shown` and the `code` of that person's key. Keep the codes, because the
        server tells them only once.

        >>> for card in await club.add_members(["Ann", "Ben"]):
        ...     print(card.shown or card.name, card.code)
        """
        request = {"type": "add-members", "room": self.id, "names": [names] if isinstance(names, str) else list(names)}
        return list((await self._connection.ask(request, MembersAdded)).members)

    async def member_key(self, player: str) -> str:
        """As a club's host, replace the key of someone whom `add_members` made, and return the new one as a link.

        All of that person's devices are signed out.

        >>> (card,) = await club.add_members(["Ann"])
        >>> print(await club.member_key(card.player))
        """
        key = await self._connection.ask({"type": "member-key", "room": self.id, "player": player}, Key)
        return self._link(key.code)

    async def records(
        self, *, before: int | None = None, limit: int = 20, tournament: int | None = None, texts: bool = False
    ) -> Records:
        """Return a page of finished games, the newest first. Pass its `before` back for the next page.

        In a club, `tournament` picks the games of the tournament with that number. `texts` adds each record's `text`.
        Records of games that this client does not know are left out.

        >>> page = await room.records(texts=True)
        >>> [(each.number, each.text) for each in page.records]
        """
        request = {"type": "list-records", "room": self.id, "before": before, "limit": limit}
        return await self._connection.ask({**request, "tournament": tournament, "texts": texts}, Records)

    async def results(self, tournament: int | None = None, *, from_round: int = 1) -> Results:
        """Return a club's latest `tournament`, or the one with this number, with its `games` and the standings' `csv`.

        `from_round` leaves out the games of earlier rounds. `view.past` lists the earlier tournaments, but not to a
        watcher.

        >>> from pathlib import Path
        >>> await club.until(lambda view: view.tournament.over)
        >>> Path("standings.csv").write_bytes((await club.results()).csv.encode())
        """
        request = {"type": "get-results", "room": self.id, "tournament": tournament, "from_round": from_round}
        return await self._connection.ask(request, Results)

    async def workbook(self, tournament: int | None = None, *, language: str = "en") -> bytes:
        """Return the standings of a club's latest tournament, or of the one with this number, as an .xlsx file.

        A `language` that the page does not speak gets English headings.

        >>> from pathlib import Path
        >>> Path("standings.xlsx").write_bytes(await club.workbook(language="de"))
        """
        request = {"type": "get-results", "room": self.id, "tournament": tournament}
        results = await self._connection.ask({**request, "workbook": language.replace("_", "-")}, Results)
        if results.workbook is None:
            raise ShorewalkError("This server is too old to make a workbook. It has the standings as CSV.")
        return base64.b64decode(results.workbook)

    async def replay(self, number: int) -> Replayed:
        """Return the `record` with this number, its `text` for export, and `views` of its start and of each step.

        >>> print((await room.replay(1)).text)
        """
        return await self._connection.ask({"type": "replay", "room": self.id, "number": number}, Replayed)

    async def part(self) -> None:
        """Stop getting updates of this room. My seat stays mine.

        >>> await room.part()
        """
        if reply := self._part():
            await reply

    def _part(self, reason: str = "parted") -> asyncio.Future[Reply] | None:
        if self.left is not None:
            return None
        self._receive(Left(self.id, reason))
        if not self._connection.up:
            return None
        reply = self._connection.send({"type": "part", "room": self.id})
        # Not every caller awaits it, and asyncio logs an exception that was never retrieved.
        reply.add_done_callback(lambda done: done.cancelled() or done.exception())
        return reply

    def _no_longer_here(self) -> Closed:
        return Closed(f"You are no longer in this room ({self.left}).", self.left)

    def _fail(self, why: Closed) -> None:
        if self.left is None:
            self._failure = why
            self._part(str(why.reason))

    async def _invitation(self) -> Invitation:
        return await self._connection.ask({"type": "invite", "room": self.id}, Invitation)

    def _link(self, code: str) -> str:
        return str(Link(code, self._server))

    async def _entered(self, joined: Joined, code: str | None) -> None:
        self.member = self.member or joined.member
        self._watch_code = None if self.member else code
        while self._update is None and self.left is None:
            await self._changed.wait()
        if self._update is None:
            raise self._failure or self._no_longer_here()
        self._seen = self._update

    def _on_connection_change(self, up: bool) -> None:
        self._stop_rejoining()
        self._receive(Connection(up))
        if up and self.left is None:
            # A member rejoins by id. Their code may have been for one use, and a play code would undo their leaving.
            credentials = {"code": self._watch_code, "room": self.id, "watch": not self.member}
            self._rejoining = self._connection.send({"type": "join", **credentials})
            self._rejoining.add_done_callback(self._rejoined)

    def _rejoined(self, reply: asyncio.Future[Reply]) -> None:
        if not reply.cancelled() and isinstance(reply.exception(), Refused):
            self._receive(Left(self.id, "gone"))

    def _stop_rejoining(self) -> None:
        if self._rejoining is not None:
            self._rejoining.cancel()

    def _receive(self, event: Event) -> None:
        if self.left is not None or (isinstance(event, Update) and event == self._update):
            return
        if isinstance(event, Update):
            if self._update and event.view.records < self._update.view.records:
                self._restored_to.append(event.view.records)
            self._update = event
        elif isinstance(event, Presence):
            self.presence = event
        elif isinstance(event, Left):
            self.left = event.reason
            self._stop_rejoining()
        for unread in self._readers:
            unread.append(event)
        self._changed.set()
        self._changed = asyncio.Event()
