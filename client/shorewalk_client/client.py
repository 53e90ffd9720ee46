"""One player's connection to one server."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Generator, Iterable, Iterator
from contextlib import aclosing, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from shorewalk_protocol import Illegal, Link, Malformed, Record, Refused, replies
from shorewalk_protocol.bots import Accepted, DeclineReason, StandingBot
from shorewalk_protocol.codecs import JSON, MSGPACK, Codec
from shorewalk_protocol.four_shore import BOT_LEVELS, MoveValue, OwnMistake
from shorewalk_protocol.four_shore.wire import GAME as FOUR_SHORE
from shorewalk_protocol.links import DEFAULT_SERVER, server_address, server_in
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.people import Device
from shorewalk_protocol.pushes import Changed, Left, News, Push
from shorewalk_protocol.records import write_record
from shorewalk_protocol.replies import Checked, Knocked, Ok, Opened, Redeemed, Replayed, Reply, Reviewed, RoomSummary
from shorewalk_protocol.text import quoted

from .clubs import unfinished_tables
from .connection import ServerConnection
from .errors import WAITS_LOG, Closed, signed_out
from .listening import Listening
from .room import Event, Room
from .sockets import Socket, TurnedAway, is_this_machine, open_socket
from .tokens import TokenFile, new_token

_SYSTEMS = {"darwin": "macOS", "win32": "Windows"}
_MINUTE = 60_000
_NOT_AWAITED = (
    'This connect is async: write "async with connect(...)" or "await connect(...)". '
    'For a script or a notebook, write "from shorewalk_client.sync import connect".'
)
SYSTEM = _SYSTEMS.get(sys.platform, sys.platform.title())
DEVICE = f"Python on {SYSTEM}"


class Client:
    """One player's connection to one server. Get one from `connect`.

    When the connection drops, the client reconnects, joins its rooms again, and sends unanswered requests again under
    the same id. It also waits out the refusals `slow-down` and `unavailable`. So each request succeeds once, or raises
    `Refused`. The logger `shorewalk_client.waits` says at INFO why a request is kept waiting.

    A request waits through an outage of any length, unless you put a timeout round it. A request that you give up may
    still take effect.

    Once this device is signed out, every request and every loop over a room or the news raises `Closed`, with the
    reason `signed-out`. An unanswered request is never sent as someone else.

    `token` is the secret that makes me this player, and `server` is the address that links begin with. `name` is the
    name that I connected under: rooms show it, unless I have chosen one with `rename`. `has_key` says whether I had a
    key when I connected, or have made one since.
    """

    def __init__(
        self,
        server: str,
        open_socket: Callable[[], Awaitable[Socket]],
        codec: Codec,
        hello: dict[str, Any],
        random: Random,
    ) -> None:
        self.server = server
        self.name: str = hello["name"]
        self.token: str = hello["token"]
        self.has_key = False
        self._hello = hello
        # The name that I chose with `rename`, on any device, as the server last told it.
        self._chosen_name: str | None = None
        self._tokens: TokenFile | None = None
        self._address = server
        self._stands = False
        self._rooms = _Rooms(self)
        self._connection = ServerConnection(open_socket, codec, hello, self._rooms, random)
        self._listening = Listening(self._connection)

    @property
    def player(self) -> str:
        """My id, as views name me."""
        return self._connection.player

    @property
    def connected(self) -> bool:
        """Whether the connection is up at this moment."""
        return self._connection.up

    def now(self) -> int:
        """Return the server's time, in milliseconds since 1970, for counting a clock down.

        >>> milliseconds = room.view.clock.left(room.seat, client.now())
        """
        return self._connection.now()

    async def create(self, game: str, /, *, bot: str | None = None, **options: Any) -> Room:
        """Make a room for `four-shore`, `walk-the-dog` or a `club`, and join it as its host.

        `bot` is the opponent: a house bot's level, or a standing bot's link. The `options` are those in
        docs/protocol.md, such as `early_move=True`, or `exercise=13` for an exercise from the booklet.

        >>> room = await client.create("four-shore", bot="easy", rules="windless")
        >>> club = await client.create("club", name="Class 3b")
        """
        level, code = (None, None) if bot is None else _read_bot(bot, game)
        request = {"type": "create", "game": game, "options": options, "bot": code}
        created = await self._connection.ask(request, replies.Created)
        room = await self.join(room=created.room)
        if level:
            await room.act("add-bot", level=level)
        return room

    async def close(self) -> None:
        """Disconnect. My seats stay mine. Leaving the block of `connect` does this too.

        >>> client = await connect(name="Ann")
        >>> await client.close()
        """
        await self._connection.close()

    async def open(self, link: str) -> Opened:
        """Find out what `kind` of link or code this is, without using it. One that does not work is refused.

        For a room's link, the reply also has the `room`, and says whether I am a `member`.

        >>> if (await client.open(link)).kind == "key":
        ...     await client.redeem(link)
        """
        return await self._connection.ask({"type": "open", "code": Link.parse(link).code}, Opened)

    async def join(self, link: str | None = None, *, room: str | None = None, watch: bool = False) -> Room:
        """Enter a room or a club by a link or a code, as it was pasted. A member can give the `room`'s id instead.

        With `watch`, I only look on, whatever the link. That is also how to open someone else's table in my club.

        A recovery link gives me the host's place. It is refused as `would-merge` if I have played there in a place of
        my own: connect under another name. After a refusal as `locked` or `code-replaced`, see `knock`. A game that
        this client does not know raises `Closed`, with the reason `unknown-game`.

        A `join` or `create` that is cancelled parts from the room again, but a seat that it took stays mine.

        >>> room = await client.join(link)
        >>> table = await client.join(room=club.club_view.tables[0].room, watch=True)
        """
        code = None if link is None else Link.parse(link).code
        with self._rooms.joining():
            request = {"type": "join", "code": code, "room": room, "watch": watch}
            joined = await self._connection.ask(request, replies.Joined)
            entered = self._rooms.by_id[joined.room]
            await entered._entered(joined, code)
            self._rooms.unclaimed.discard(entered.id)
        return entered

    async def tables(self, club: Room) -> AsyncIterator[Room]:
        """Join and yield each of my unfinished tables in a club, once. A tournament's table comes first.

        The client parts from each table when the loop goes on. The loop ends when I am out of the club.

        >>> async for table in client.tables(club):
        ...     await table.until(lambda view: table.my_turn)
        ...     await table.act("resign")
        """
        given: set[str] = set()
        async for _ in club:
            while new := [each for each in unfinished_tables(club.club_view, self.player) if each.room not in given]:
                given.add(new[0].room)
                try:
                    table = await self.join(room=new[0].room)
                except Refused:
                    # Skip a table that is no longer mine: I was removed, or the club was deleted.
                    if await self.summary(new[0].room):
                        raise
                    continue
                try:
                    yield table
                finally:
                    table._part()

    async def knock(self, link: str) -> Knocked:
        """Ask to come back into a room, after `join` was refused as `locked` or `code-replaced`.

        The reply has the `room`, and the `number` that someone at the table needs for the action `admit`. Once they
        have admitted me, the same `join` works.

        >>> knocked = await client.knock(link)
        >>> print("Tell someone at the table:", knocked.number)
        >>> await client.until_admitted(knocked.room)
        >>> room = await client.join(link)
        """
        return await self._connection.ask({"type": "knock", "code": Link.parse(link).code}, Knocked)

    async def until_admitted(self, room: str) -> None:
        """Wait, after `knock`, until this room is one of mine. If I am turned away, I am not told, and keep waiting.

        >>> await client.until_admitted((await client.knock(link)).room)
        """
        async with aclosing(self._listening.hints(changes=True)) as hints:
            async for hint in hints:
                if (hint is None or hint.room == room) and await self.summary(room):
                    return

    async def news(self) -> AsyncIterator[News]:
        """Yield what concerns me in any of my rooms, joined or not. Raises `Closed` once the client is closed.

        The news begins with every `turn`, `offer`, `claim` and `invited` that waits for me, and does so again after
        each outage, so a piece of news can come twice. An `arrived` or `over` during an outage is not repeated.

        >>> async for news in client.news():
        ...     print(news.room, news.what)
        """
        async with aclosing(self._listening.hints()) as hints:
            async for hint in hints:
                if isinstance(hint, News):
                    yield hint
                elif hint is None:
                    for summary in await self.rooms(clubs=True):
                        for what in summary.waiting:
                            yield News(summary.room, what)

    async def rooms(self, *, views: bool = False, clubs: bool = False) -> list[RoomSummary]:
        """List my rooms on this server, the most recently used first. `clubs` adds my clubs.

        Each summary has `my_turn`, what is `waiting` for me, and my `label`, `archived` and `muted`. With `views`, it
        also has its `view`. A room with a game that this client does not know is listed too.

        >>> [summary.room for summary in await client.rooms() if summary.my_turn]
        """
        found: list[RoomSummary] = []
        after = None
        while True:
            request = {"type": "list-rooms", "after": after, "views": views, "clubs": clubs}
            page = await self._connection.ask(request, replies.Rooms)
            found += page.rooms
            if (after := page.after) is None:
                return sorted(found, key=lambda summary: -summary.active)

    async def summary(self, room: str) -> RoomSummary | None:
        """Return the summary of one of my `rooms` or clubs, by its id, or None if that room is not mine.

        >>> (await client.summary(room.id)).waiting
        """
        page = await self._connection.ask({"type": "list-rooms", "room": room, "clubs": True}, replies.Rooms)
        return next(iter(page.rooms), None)

    async def device_link(self) -> str:
        """Make a link with which one more device becomes me. It works once, for ten minutes.

        >>> print("Open this on the tablet:", await client.device_link())
        """
        return str(Link((await self._connection.ask({"type": "link-device"}, replies.DeviceLink)).code, self.server))

    async def make_key(self) -> str:
        """Make my key: a link with which any device becomes me, at any time.

        The key replaces my former one. Keep it, because the server tells it only once.

        >>> if not client.has_key:
        ...     print("Keep this safe:", await client.make_key())
        """
        key = await self._connection.ask({"type": "make-key"}, replies.Key)
        self.has_key = True
        return str(Link(key.code, self.server))

    async def redeem(self, link: str, *, preview: bool = False) -> Redeemed:
        """Use a key, a device link or an invitation to a private server, given as a link or as a bare code.

        A key or a device link makes this device that person for good, and the name that I connected under then stands
        for them in the token file. It is refused as `other-player` if I have rooms or progress as someone else: connect
        under another name. `preview` only says who I would become.

        >>> if (await client.redeem(link, preview=True)).name == "Ann":
        ...     await client.redeem(link)
        """
        request = {"type": "redeem", "code": Link.parse(link).code}
        redeemed = await self._connection.ask({**request, "preview": True}, Redeemed)
        if preview:
            return redeemed
        self._connection.becoming = redeemed.player
        try:
            redeemed = await self._connection.ask(request, Redeemed)
        finally:
            self._connection.becoming = None
        self._connection.player = redeemed.player
        self._listening.tell(None)
        if self._tokens:
            await asyncio.to_thread(self._tokens.note, self.token, player=self.player, called=redeemed.name)
        if redeemed.kind in ("device", "key"):
            # Without a new hello, the rooms that I join would call that person by the name that I connected under.
            self._hello["name"] = redeemed.name
            await self._connection.ask({"type": "hello", **self._hello}, replies.Welcome)
        return redeemed

    async def devices(self) -> list[Device]:
        """List my devices, the oldest first.

        >>> [(each.label, each.current) for each in await client.devices()]
        """
        return list((await self._connection.ask({"type": "list-devices"}, replies.Devices)).devices)

    async def sign_out(self, device: str) -> None:
        """Sign one of my `devices` out for good, by its `device`.

        Signing out another device that `made_key` also ends my key. My last device can sign itself out only once I have
        a key.

        >>> for each in await client.devices():
        ...     if not each.current:
        ...         await client.sign_out(each.device)
        """
        await self._connection.ask({"type": "sign-out", "device": device}, Ok)

    async def rename(self, name: str) -> None:
        """Choose the name that all my rooms show.

        I can then connect under either name, unless the new one is already someone else's in the token file.

        >>> await client.rename("Grandma")
        """
        await self._connection.ask({"type": "rename", "name": name}, Ok)
        if self._tokens:
            await asyncio.to_thread(self._keep_token, self._tokens, clean_name(name))

    async def forget(self) -> None:
        """Have the server forget my name, key, progress and devices.

        Every device is signed out for good, including this one, and my token is removed from the token file.

        >>> await client.forget()
        """
        await self._connection.ask({"type": "forget"}, Ok)
        if self._tokens:
            await asyncio.to_thread(self._tokens.drop, self.token)

    async def progress(self) -> replies.Progress:
        """Return what I have achieved, in whichever room. A move counts a few milliseconds after it is played.

        The reply has the booklet's numbers that I have `solved`, my `exercises` and `dailies`, the `robots` that I have
        beaten, and my `drawings`. A view's `score.solved` and `next` are the room's, not mine.

        >>> (await client.progress()).solved
        """
        return await self._connection.ask({"type": "progress"}, replies.Progress)

    async def keep(self, game: str, /, *, kept: bool = True, **options: Any) -> None:
        """Keep a challenge or a beach that I drew, given as the options of `create`. `kept=False` throws it away.

        >>> await client.keep("four-shore", rules="flotsam", area="7x6")
        >>> (await client.progress()).drawings
        """
        await self._connection.ask({"type": "keep", "drawing": {"game": game, "options": options}, "kept": kept}, Ok)

    async def games(self) -> list[Record]:
        """Return the records of my games in all my rooms and clubs, the oldest first, and none twice.

        `shorewalk_protocol.write_records` makes one text of them, and `read_records` reads such a text.
        `room.act("import", text=...)` adds one record to a room.

        >>> print(write_records(await client.games()))
        """
        # Records are grouped by their text, whose date is cut to the minute. An imported copy has lost its seconds, so
        # it is dropped wherever the group has an original.
        alike: dict[str, dict[int, Record]] = {}
        for summary in await self.rooms(clubs=True):
            for record in reversed(await self._my_records(summary.room)):
                alike.setdefault(write_record(record), {})[record.finished or 0] = record
        found: list[Record] = []
        for copies in alike.values():
            found += [record for finished, record in copies.items() if finished % _MINUTE] or copies.values()
        return sorted(found, key=lambda record: record.finished or 0)

    async def _my_records(self, room: str) -> list[Record]:
        request: dict[str, Any] = {"type": "list-records", "room": room, "limit": 50, "mine": True}
        found: list[Record] = []
        try:
            while True:
                page = await self._connection.ask(request, replies.Records)
                found += [each.record for each in page.records]
                if page.before is None:
                    return found
                request = {**request, "before": page.before}
        except Refused as refusal:
            # The room has gone since it was listed, or someone has taken my place as its host.
            if refusal.reason != "not-a-member":
                raise
            return found

    async def stand(
        self, accepts: Iterable[Accepted] | None = None, *, replace: bool = False, author: str | None = None
    ) -> str:
        """Become a standing bot, which is awake while this client is connected, and return the link that invites it.

        The link is the same each time, unless you `replace` it. `accepts` lists the games that I play. `author` is the
        token of someone whose invitation to a private server also counts for this link. `news` then says where I am
        `invited`.

        >>> print(await client.stand([Accepted("four-shore", rules="waves", seconds=60)]))
        >>> async for news in client.news():
        ...     if news.what == "invited":
        ...         room = await client.join(room=news.room)
        """
        listed = None if accepts is None else list(accepts)
        request = {"type": "stand", "accepts": listed, "replace": replace, "author": author}
        standing = await self._connection.ask(request, replies.Standing)
        self._stands = True
        return str(Link(standing.code, self.server))

    async def decline(self, room: str, reason: DeclineReason) -> None:
        """As a bot, leave a room, joined or not. Its view then shows the `reason` in `declined`.

        >>> await client.decline(room.id, "busy")
        """
        request = {"type": "act", "room": room, "action": {"type": "decline", "reason": reason}}
        await self._connection.ask(request, replies.Done)

    async def bot(self, link: str) -> StandingBot:
        """Look up the standing bot that has this link: its `name`, its `code`, what it `accepts`, and if it is `awake`.

        >>> if (await client.bot(link)).awake:
        ...     room = await client.create("four-shore", bot=link)
        """
        found = Link.parse(link)
        try:
            return (await self._connection.ask({"type": "list-bots", "code": found.code}, replies.Bots)).bots[0]
        except Refused as refusal:
            # The link's address is compared only after a refusal, because one server can have several addresses.
            if refusal.reason != "no-such-bot" or found.server in (None, self.server, self._address):
                raise
            message = f"This link is for {found.server}, and a bot plays only there. You are on {self.server}"
            raise Refused(refusal.code, message, refusal.reason) from None

    async def bots(self) -> list[StandingBot]:
        """List the standing bots that I have invited lately, the most recent first.

        >>> [each.name for each in await client.bots() if each.awake]
        """
        return list((await self._connection.ask({"type": "list-bots"}, replies.Bots)).bots)

    async def analyse(self, moves: Iterable[str], /, **options: Any) -> dict[str, MoveValue]:
        """Ask the engine what each legal move leads to, in the 4 Shore position after `moves`.

        The `options` are those of `create`. Unless I am a bot, this is refused as `no-hints` for a game under way in a
        club with hints off.

        >>> (await client.analyse(["c1", "d1", "c2", "d2", "c3", "d3"]))["c4"]
        MoveValue(outcome='win', plies=1)
        """
        request = {"type": "analyse", "moves": list(moves), "options": options}
        return (await self._connection.ask(request, replies.Analysis)).values

    async def review(self, moves: Iterable[str], /, *, exact: bool = True, **options: Any) -> Reviewed:
        """Ask the coach for the `mistakes`, `merits` and `turnings` in a game of 4 Shore.

        Proving the turnings can take seconds. `exact=False` leaves them out, and answers at once. It can be refused as
        `no-hints`, like `analyse`.

        >>> reviewed = await client.review(["c1", "a1", "c2", "a2", "c3", "f1", "c4"], exact=False)
        >>> [(each.move, each.kind, each.better) for each in reviewed.mistakes]
        [(6, 'missed-block', ('c4',))]
        """
        request = {"type": "review", "moves": list(moves), "options": options, "exact": exact}
        return await self._connection.ask(request, Reviewed)

    async def try_again(self, moves: Iterable[str], cell: str, /, **options: Any) -> replies.Tried:
        """Try `cell` in place of the last of `moves`, which was a mistake.

        A `right` try takes that mistake off my `mistakes`. It can be refused as `no-hints`, like `analyse`.

        >>> (await client.try_again(["c1", "a1", "c2", "a2", "c3", "f1"], "c4")).right
        True
        """
        request = {"type": "try-again", "moves": list(moves), "cell": cell, "options": options}
        return await self._connection.ask(request, replies.Tried)

    async def mistakes(self) -> list[OwnMistake]:
        """List the mistakes in my recent games of 4 Shore that no try has put right yet, the latest first.

        Each has the `moves` and the `options` for `try_again`.

        >>> import msgspec
        >>> for own in await client.mistakes():
        ...     await client.try_again(own.moves, own.mistake.better[0], **msgspec.to_builtins(own.options))
        """
        return list((await self._connection.ask({"type": "list-mistakes"}, replies.Mistakes)).mistakes)

    async def check(self, challenge: str) -> Checked:
        """Find up to two `solutions` of a draft of a Walk the Dog challenge. With exactly one, it has a `level`.

        It can be refused as `no-hints`, like `analyse`.

        >>> len((await client.check(".CRD./....W/..T../.D.../.B...")).solutions)
        1
        """
        return await self._connection.ask({"type": "check", "challenge": challenge}, Checked)

    async def replay(self, text: str) -> Replayed:
        """Check a record's text by the rules, and return the `record` with `views` of its start and of each step.

        >>> print((await client.replay("3434343")).views[-1].position)
        """
        return await self._connection.ask({"type": "replay", "text": text}, Replayed)

    def _keep_token(self, file: TokenFile, name: str) -> None:
        file.token_for(self._address, name, self.token)
        # Keep the token under the server's public address too, so that its links open as the same player.
        # Only for a local server: a remote one could name any address.
        if self.server != self._address and is_this_machine(self._address):
            file.token_for(self.server, name, self.token)

    def _use_file(self, file: TokenFile) -> None:
        self._tokens = file
        self._keep_token(file, self.name)
        if (before := file.last_player(self.token)) != self.player:
            file.note(self.token, player=self.player)
            if before is not None:
                raise signed_out(self.name)
        if self._chosen_name:
            file.note(self.token, called=self._chosen_name)


class _Rooms:
    """Hands each push to its room, and enters the rooms again after a reconnection."""

    def __init__(self, client: Client) -> None:
        self.by_id: dict[str, Room] = {}
        # The rooms that the server has let us into, and that no call of `join` has returned.
        self.unclaimed: set[str] = set()
        self._client = client
        self._joins = 0

    @contextmanager
    def joining(self) -> Iterator[None]:
        if not self._joins:
            self.by_id = {id: room for id, room in self.by_id.items() if room.left is None}
        self._joins += 1
        try:
            yield
        finally:
            self._joins -= 1
            self._part_from_unclaimed()

    def _part_from_unclaimed(self) -> None:
        """Part from the rooms whose `join` was cancelled. Wait while another `join` runs, which may want one."""
        while self.unclaimed and not self._joins:
            room = self.by_id.pop(self.unclaimed.pop())
            room._part()

    def on_message(self, message: Reply | Push) -> None:
        client = self._client
        if isinstance(message, Event):
            if room := self.by_id.get(message.room):
                room._receive(message)
        elif isinstance(message, replies.Joined):
            # The room is made here and not in `join`, because its first update arrives before `join` resumes.
            known = self.by_id.get(message.room)
            if known is None or known.left is not None:
                self.by_id[message.room] = Room(client._connection, message.room, client.player, client.server)
                self.unclaimed.add(message.room)
                self._part_from_unclaimed()
        elif isinstance(message, News | Changed):
            client._listening.tell(message)
        elif isinstance(message, replies.Welcome):
            client.server = _announced(message.url) or client.server
            client.has_key, client._chosen_name = message.has_key, message.name if message.renamed else None

    def on_connection_change(self, up: bool) -> None:
        # A caller that reads a room's events gets a `Connection` event, and needs no log line.
        if not up and self._client._connection.is_waiting and not any(room._readers for room in self.by_id.values()):
            WAITS_LOG.info("The connection is lost. Trying again.")
        for room in self.by_id.values():
            room._on_connection_change(up)
        if up and self._client._stands:
            # Nobody awaits it, and asyncio logs an exception that was never retrieved.
            self._client._connection.send({"type": "stand"}).add_done_callback(asyncio.Future.exception)
        if up:
            self._client._listening.tell(None)

    def on_unreadable(self, room: str, why: Closed) -> None:
        if room in self.by_id:
            self.by_id[room]._fail(why)

    def on_close(self, why: Exception) -> None:
        for room in self.by_id.values():
            if isinstance(why, Closed) and why.reason == "signed-out":
                room._fail(why)
            room._receive(Left(room.id, "closed"))
        # Wake the readers of the news. They then try to listen again, which raises `why`.
        self._client._listening.tell(None)


def _announced(url: str | None) -> str | None:
    try:
        return url and server_address(url)
    except Malformed:
        return None


def _read_bot(text: str, game: str) -> tuple[str | None, str | None]:
    """Read the `bot` of `create`, as (a house bot's level, None) or (None, a standing bot's code)."""
    if (level := text.strip().lower()) in BOT_LEVELS:
        if game != FOUR_SHORE:
            raise Illegal(f"House bots play only {FOUR_SHORE}.")
        return level, None
    try:
        return None, Link.parse(text).code
    except Malformed as error:
        if text.strip().isalpha():
            message = f"{quoted(text)} is no standing bot's link, and no house bot: they are {', '.join(BOT_LEVELS)}."
            raise Malformed(message, error.reason) from None
        raise


class Connecting:
    """What `connect` returns. Use it in an `async with`, or await it."""

    def __init__(self, open: Callable[[], Coroutine[Any, Any, Client]]) -> None:
        self._open = open

    def __await__(self) -> Generator[Any, None, Client]:
        return self._open().__await__()

    async def __aenter__(self) -> Client:
        self._client = await self
        return self._client

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    # Hidden from type checkers, so that they go on reporting these mistakes.
    if not TYPE_CHECKING:

        def __enter__(self, *_: object) -> None:
            raise TypeError(_NOT_AWAITED)

        __exit__ = __enter__

        def __getattr__(self, name: str) -> None:
            raise AttributeError(_NOT_AWAITED)


def connect(
    server: str = DEFAULT_SERVER,
    *,
    name: str,
    token: str | None = None,
    tokens: Path | str | Literal[False] | None = None,
    bot: bool = False,
    encoding: Literal["msgpack", "json"] = "msgpack",
    device: str = DEVICE,
) -> Connecting:
    """Connect to a server, given by its address or by any link to it, and get a `Client`.

    Raises `Unreachable` if the server is not there: the first connection is tried again only after HTTP 503, three
    times. A `user:password@` in the address goes to a proxy as Basic authentication, and into no link, message or file.

    Each name on each server is one player, whose token is kept in `players.json` in your data folder. `tokens`, or else
    the variable SHOREWALK_TOKENS, names another file. With `tokens=False` nothing is kept, and I am a new player. A
    `token` that you give is used in place of the file.

    Connecting renames nobody. If the file's token was signed out since its last use, this raises `Closed` once, with
    the reason `signed-out`. From then on, the name is a new player.

    `bot` marks me as a program. `device` is this device's label in `Client.devices`.

    >>> async with connect("http://127.0.0.1:8440/", name="Ann") as client:
    ...     print(await client.rooms())
    >>> client = await connect(name="Ann")  # This one lasts until it is closed.
    >>> await client.close()
    """
    return Connecting(partial(_connect, server, name, token, tokens, encoding, {"bot": bot, "device": device}))


async def _connect(
    server: str,
    name: str,
    token: str | None,
    tokens: Path | str | Literal[False] | None,
    encoding: str,
    about_me: dict[str, Any],
) -> Client:
    with_credentials = server_in(server)
    address = server_address(with_credentials)
    # No limit on the name's length here: the server has its own.
    name, codec = clean_name(name, len(name)), {"msgpack": MSGPACK, "json": JSON}[encoding]
    file = TokenFile(tokens) if token is None and tokens is not False else None
    called = name
    if file is not None:
        if not await asyncio.to_thread(file.knows, address):
            # Connect once first, so that a mistyped address leaves nothing in the file.
            with suppress(TurnedAway):
                await (await open_socket(with_credentials, codec)).close()
        token = await asyncio.to_thread(file.token_for, address, name)
        if known := await asyncio.to_thread(file.find, address, name):
            called = known.called or known.name
    token = new_token() if token is None else token
    hello = {"name": called, "token": token, **about_me}
    client = Client(address, partial(open_socket, with_credentials, codec), codec, hello, Random())
    client.name = name
    await client._connection.open()
    try:
        if file is not None:
            await asyncio.to_thread(client._use_file, file)
    except BaseException:
        await client.close()
        raise
    return client
