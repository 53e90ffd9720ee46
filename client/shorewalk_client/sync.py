"""The library without `async` and `await`, for a script or a notebook.

    with connect("http://127.0.0.1:8440/", name="Ann") as client:
        room = client.create("four-shore", bot="easy")
        for view in room:
            if view.phase == "over":
                break
            if room.my_turn:
                room.place(view.legal[0])

Each client is the async one, on an event loop in a thread of its own. So it stays connected while the program thinks.
"""

import asyncio
import inspect
import math
import re
import threading
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Self, TypeVar

from shorewalk_protocol import View
from shorewalk_protocol.club import ClubView
from shorewalk_protocol.links import DEFAULT_SERVER
from shorewalk_protocol.pushes import News, Presence, Update
from shorewalk_protocol.replies import NumberedRecord

from .client import DEVICE
from .client import Client as AsyncClient
from .client import connect as connect_async
from .errors import Closed
from .room import Event
from .room import Room as AsyncRoom

__all__ = ["Client", "Room", "connect"]

_P = ParamSpec("_P")
_T = TypeVar("_T")
# On Windows, Ctrl-C cannot interrupt a wait, so a long wait is made of short ones.
_SECONDS_A_WAIT = 0.2


class _Loop:
    """An event loop in a thread. It ends with `stop`, or once its client and all that client's rooms are dropped."""

    def __init__(self) -> None:
        # The deadline of `Client.timeout`, by the loop's clock. Each calling thread has its own.
        self.deadline = ContextVar[float | None]("deadline", default=None)
        self._loop = asyncio.new_event_loop()
        self.time = self._loop.time
        self._thread = threading.Thread(target=self._serve, args=[self._loop], name="shorewalk", daemon=True)
        self._thread.start()
        self.stop = weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop)

    @staticmethod
    def _serve(loop: asyncio.AbstractEventLoop) -> None:
        with asyncio.Runner(loop_factory=lambda: loop):
            loop.run_forever()

    def run(self, work: Callable[[], Awaitable[_T]]) -> _T:
        deadline = self.deadline.get()

        async def in_time() -> _T:
            async with asyncio.timeout_at(deadline):
                return await work()

        if self.stop.alive:
            result = asyncio.run_coroutine_threadsafe(in_time(), self._loop)
            try:
                while not result.done() and self._thread.is_alive():
                    wait([result], _SECONDS_A_WAIT)
            finally:
                result.cancel()
            if not result.cancelled():
                return result.result()
        raise Closed("The client is closed.")

    def each(self, items: AsyncIterator[_T]) -> Iterator[_T]:
        while (item := self.run(lambda: anext(items, None))) is not None:
            yield item


class _Face(Generic[_T]):
    def __init__(self, inner: _T, loop: _Loop) -> None:
        self._inner, self._loop = inner, loop


def _blocking(method: Callable[Concatenate[Any, _P], Awaitable[_T]]) -> Callable[Concatenate[Any, _P], _T]:
    @wraps(method)
    def call(self: _Face[Any], /, *arguments: _P.args, **named: _P.kwargs) -> _T:
        return self._loop.run(lambda: method(self._inner, *arguments, **named))

    return call


def _entering(method: Callable[Concatenate[Any, _P], Awaitable[AsyncRoom]]) -> Callable[Concatenate[Any, _P], "Room"]:
    @wraps(method)
    def call(self: _Face[Any], /, *arguments: _P.args, **named: _P.kwargs) -> Room:
        return Room(_blocking(method)(self, *arguments, **named), self._loop)

    return call


class _Attribute(Generic[_T]):
    """A read-only attribute whose value comes from the async object."""

    def __init__(self, read: Callable[[Any], _T]) -> None:
        self._read = read

    def __get__(self, face: _Face[Any] | None, _: type) -> _T:
        return self if face is None else self._read(face._inner)  # type: ignore[return-value]


def _documented_as(original: object) -> Callable[[_T], _T]:
    """Give a function, or a class and its members, the async original's docstrings, without `async` and `await`."""

    def unawaited(source: object) -> str:
        return re.sub(r"\b(async|await) ", "", inspect.getdoc(source) or "")

    def document(face: _T) -> _T:
        face.__doc__ = f"{unawaited(original)}\n\n{inspect.cleandoc(face.__doc__ or '')}".strip()
        for name, member in vars(face).items():
            name = "__aiter__" if name == "__iter__" else name
            if name in vars(original) and (name == "__aiter__" or not name.startswith("_")):
                member.__doc__ = unawaited(vars(original)[name])
        return face

    return document


@_documented_as(AsyncRoom)
class Room(_Face[AsyncRoom]):
    """Inside a loop over the room, `my_turn`, `seat` and `version` are those of the last view that you were given."""

    _open_loops = 0

    id = _Attribute[str](lambda room: room.id)
    member = _Attribute[bool](lambda room: room.member)
    presence = _Attribute[Presence](lambda room: room.presence)
    left = _Attribute[str | None](lambda room: room.left)
    view = _Attribute[View](lambda room: room.view)
    is_club = _Attribute[bool](lambda room: room.is_club)
    club_view = _Attribute[ClubView](lambda room: room.club_view)

    act = _blocking(AsyncRoom.act)
    place = _blocking(AsyncRoom.place)
    put = _blocking(AsyncRoom.put)
    lift = _blocking(AsyncRoom.lift)
    invite_bot = _blocking(AsyncRoom.invite_bot)
    signal = _blocking(AsyncRoom.signal)
    links = _blocking(AsyncRoom.links)
    add_members = _blocking(AsyncRoom.add_members)
    member_key = _blocking(AsyncRoom.member_key)
    records = _blocking(AsyncRoom.records)
    results = _blocking(AsyncRoom.results)
    workbook = _blocking(AsyncRoom.workbook)
    replay = _blocking(AsyncRoom.replay)
    part = _blocking(AsyncRoom.part)

    @property
    def version(self) -> int:
        return self._update.version

    @property
    def seat(self) -> str | None:
        return self._inner._seat_in(self._update.view)

    @property
    def my_turn(self) -> bool:
        view = self._update.view
        return view.may_move(self._inner._seat_in(view))

    @property
    def _update(self) -> Update:
        # Updates arrive in the client's thread while a loop's body runs. Use the view that the loop was given, or
        # `my_turn` could be true of a newer view than the one from which the caller chooses a move.
        update = self._inner._seen if self._open_loops else self._inner._update
        assert update is not None
        return update

    def __iter__(self) -> Iterator[View]:
        return self._following(aiter(self._inner))

    def events(self) -> Iterator[Event]:
        return self._following(self._inner.events())

    def until(self, wanted: Callable[[Any], object]) -> View:
        # Not the async `until`, which would call `wanted` in the client's thread, where it must not block.
        for view in self:
            if wanted(view):
                return view
        raise self._inner._no_longer_here()

    def finished(self, *, after: int | None = None) -> Iterator[NumberedRecord]:
        return self._loop.each(self._inner.finished(after=after))

    def _following(self, items: AsyncIterator[_T]) -> Iterator[_T]:
        self._open_loops += 1
        try:
            yield from self._loop.each(items)
        finally:
            self._open_loops -= 1


@_documented_as(AsyncClient)
class Client(_Face[AsyncClient]):
    """Each call blocks until it is answered. Ctrl-C ends any wait, and so does `timeout`."""

    server = _Attribute[str](lambda client: client.server)
    name = _Attribute[str](lambda client: client.name)
    token = _Attribute[str](lambda client: client.token)
    player = _Attribute[str](lambda client: client.player)
    has_key = _Attribute[bool](lambda client: client.has_key)
    connected = _Attribute[bool](lambda client: client.connected)

    create = _entering(AsyncClient.create)
    join = _entering(AsyncClient.join)
    open = _blocking(AsyncClient.open)
    knock = _blocking(AsyncClient.knock)
    until_admitted = _blocking(AsyncClient.until_admitted)
    rooms = _blocking(AsyncClient.rooms)
    summary = _blocking(AsyncClient.summary)
    device_link = _blocking(AsyncClient.device_link)
    make_key = _blocking(AsyncClient.make_key)
    redeem = _blocking(AsyncClient.redeem)
    devices = _blocking(AsyncClient.devices)
    sign_out = _blocking(AsyncClient.sign_out)
    rename = _blocking(AsyncClient.rename)
    forget = _blocking(AsyncClient.forget)
    progress = _blocking(AsyncClient.progress)
    keep = _blocking(AsyncClient.keep)
    games = _blocking(AsyncClient.games)
    stand = _blocking(AsyncClient.stand)
    decline = _blocking(AsyncClient.decline)
    bot = _blocking(AsyncClient.bot)
    bots = _blocking(AsyncClient.bots)
    analyse = _blocking(AsyncClient.analyse)
    review = _blocking(AsyncClient.review)
    try_again = _blocking(AsyncClient.try_again)
    mistakes = _blocking(AsyncClient.mistakes)
    check = _blocking(AsyncClient.check)
    replay = _blocking(AsyncClient.replay)

    def now(self) -> int:
        return self._inner.now()

    def tables(self, club: Room) -> Iterator[Room]:
        return (Room(table, self._loop) for table in self._loop.each(self._inner.tables(club._inner)))

    def news(self) -> Iterator[News]:
        return self._loop.each(self._inner.news())

    @contextmanager
    def timeout(self, seconds: float) -> Iterator[None]:
        """Raise `TimeoutError` from whatever waits in this block after `seconds`. An act may still take effect.

        >>> with client.timeout(60):
        ...     room.until(lambda view: room.my_turn)
        """
        deadline = self._loop.deadline
        before = deadline.set(min(self._loop.time() + seconds, deadline.get() or math.inf))
        try:
            yield
        finally:
            deadline.reset(before)

    def close(self) -> None:
        with suppress(Closed, TimeoutError):
            self._loop.run(self._inner.close)
        self._loop.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@_documented_as(connect_async)
def connect(
    server: str = DEFAULT_SERVER,
    *,
    name: str,
    token: str | None = None,
    tokens: Path | str | Literal[False] | None = None,
    bot: bool = False,
    encoding: Literal["msgpack", "json"] = "msgpack",
    device: str = DEVICE,
) -> Client:
    connecting = connect_async(server, name=name, token=token, tokens=tokens, bot=bot, encoding=encoding, device=device)
    loop = _Loop()
    try:
        return Client(loop.run(lambda: connecting), loop)
    except BaseException:
        loop.stop()
        raise
