"""A bot at a table: its moves, and its manners."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from shorewalk_protocol import ErrorCode, Refused, View
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.walk_the_dog import Step

from ..connection import log_wait
from ..room import Room
from .calls import Call, Choose, Move
from .process import BotProcess

Think = Callable[[View], Awaitable[Move]]

# The rules have passed what a bot sends, so these mean that the table changed first, and a newer view is coming.
_OUTDATED = frozenset({ErrorCode.STALE, ErrorCode.NOT_YOUR_TURN, ErrorCode.ILLEGAL_MOVE, ErrorCode.NOT_ALLOWED})


async def play(room: Room, bot: Choose | str | PathLike[str], *, games: int | None = None) -> None:
    """Let a bot play in a room, until it is no longer in the room or `games` games are over. Raises `BotError`.

    `bot` is a `choose` function, or a file that has one. A file runs in a process of its own, a plain function in a
    thread, and an async function on this event loop.
    """
    if games is not None and games < 1:
        raise ValueError(f"games must be 1 or more, or None, not {games}")
    if callable(bot):
        await take_part(room, partial(_think_here, bot), games)
        return
    process = await BotProcess.start(Path(bot))
    try:
        await take_part(room, process.choose, games)
    finally:
        await process.stop()


async def take_part(room: Room, think: Think, games: int | None) -> None:
    if not room.member:
        raise not_allowed("watch-link", "This link is only for watching. A bot needs the link to play.")
    await until_one_ends(_make_moves(room, think), _answer_offers(room, games))


async def until_one_ends(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run the jobs side by side. The first to return or to raise ends the others."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in ended:
        task.result()


async def _make_moves(room: Room, think: Think) -> None:
    # A bot is written for one game. It sits out while the room plays the other.
    game = type(room.view)
    asked: object = None
    move: Move = None
    async for view in room:
        if not (room.my_turn and isinstance(view, game)):
            continue
        if asked != _position(view):
            asked, move = _position(view), await think(view)
        # The table may have moved on meanwhile. The answer is kept, since a takeback can bring its position back.
        if move is not None and room.my_turn and _position(room.view) == asked and await _make(room, move):
            asked = None


def _position(view: View) -> object:
    return view.round, view.moves if isinstance(view, FourShoreView) else dict(view.pieces)


async def _make(room: Room, move: str | Step) -> bool:
    if isinstance(move, str):
        return await _attempt(room, "place", cell=move)
    if move.placement is None:
        return await _attempt(room, "lift", piece=move.piece)
    return await _attempt(room, "put", piece=move.piece, dog=move.placement.dog, walker=move.placement.walker)


async def _answer_offers(room: Room, games: int | None) -> None:
    """Answer offers, also while the bot thinks. With games still to play, ask for a rematch once after each."""
    counted = room.view.round if room.view.phase == "over" else None
    finished, asked_again = 0, None
    async for view in room:
        if view.phase == "over" and view.round != counted and room.seat is not None:
            counted, finished = view.round, finished + _took_part(room, view)
            if finished == games:
                return
        if not isinstance(view, FourShoreView) or room.seat is None:
            continue
        if view.offer is not None:
            if view.offer.by != room.seat:
                await _attempt(room, "answer", yes=view.offer.what != "draw")
        elif games and view.phase == "over" and asked_again != view.round:
            asked_again = view.round if await _attempt(room, "ask", what="rematch") else None


def _took_part(room: Room, view: View) -> bool:
    """Not if the seat was taken after the game."""
    played_by = view.played_by if isinstance(view, FourShoreView) else ()
    return not played_by or any(member.player == room._player for member in played_by)


async def _attempt(room: Room, action: str, **fields: Any) -> bool:
    version = room.version
    while True:
        try:
            await room.act(action, version=version, **fields)
        except Refused as refusal:
            # No newer view follows these two, so a bot that waited for one would wait for ever.
            if refusal.reason == "too-much-stored" and refusal.retry_after:
                log_wait(str(refusal), refusal.retry_after)
                await asyncio.sleep(refusal.retry_after)
            elif refusal.code in _OUTDATED and refusal.reason not in ("store-full", "too-much-stored"):
                return False
            else:
                raise
        else:
            return True


async def _think_here(choose: Choose, view: View) -> Move:
    call = Call(choose, view)
    started: Future[object] = Future()

    def start() -> None:
        if started.set_running_or_notify_cancel():
            try:
                started.set_result(call.start())
            except BaseException as error:
                started.set_exception(error)

    # Not an executor's thread: a program waits for those at its end, and a bot may never return.
    threading.Thread(target=start, daemon=True).start()
    answer = await asyncio.wrap_future(started)
    return call.checked(await call.finish(answer) if inspect.isawaitable(answer) else answer)
