"""A bot in a room: it makes its moves, and answers offers."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from shorewalk_protocol import ErrorCode, Refused, View
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore import FourShoreView

from ..connection import log_wait
from ..room import Room
from ..tasks import in_daemon_thread, until_one_ends
from .bot_file import BotFile
from .calls import Call, Choose
from .games import Move, board_of, game_of, must_answer, usually_accepts

T = TypeVar("T")
Think = Callable[[View], Awaitable[Move]]
Consider = Callable[[View], Awaitable[bool]]

# A bot's move is checked before it is sent, so these mean that the room changed first, and a newer view is coming.
_OUTDATED = frozenset({ErrorCode.STALE, ErrorCode.NOT_YOUR_TURN, ErrorCode.ILLEGAL_MOVE, ErrorCode.NOT_ALLOWED})


async def play(
    room: Room, bot: Choose | str | PathLike[str], *, games: int | None = None, answer_offer: Choose | None = None
) -> None:
    """Let a bot play in a room, until it has left, a club closes the room, or it has finished so many `games`.

    `bot` is a function `choose(view)` that returns a move, or the path of a bot's file. A file runs in a process of its
    own, a plain function in a thread, and an async function on this event loop. `answer_offer(view)` says whether to
    accept an offer. Raises `BotError` if the bot fails, or chooses an illegal move.

    >>> await play(room, lambda view: view.legal[0], games=1)
    >>> async for table in client.tables(club):
    ...     await play(table, "my_bot.py", games=1)
    """
    if games is not None and games < 1:
        raise ValueError(f"games must be 1 or more, or None, not {games}")
    consider = partial(_consider_here, answer_offer) if answer_offer else None
    if callable(bot):
        await take_part(room, partial(_think_here, bot), games, consider)
        return
    # Imported here because it needs psutil, which is missing where only the library is installed.
    from .process import BotProcess

    process = await BotProcess.start(BotFile.read(bot) if isinstance(bot, str) else Path(bot))
    try:
        own = process.answer_offer if process.answers_offers else None
        await take_part(room, process.choose, games, consider or own)
    finally:
        await process.stop()


async def take_part(room: Room, think: Think, games: int | None, consider: Consider | None = None) -> None:
    """Move with `think`, and answer offers with `consider` or else as usual. The two are never called at once."""
    if not room.member:
        raise not_allowed("watch-link", "This link is only for watching. A bot needs the link to play.")
    if room.is_club:
        raise not_allowed("club", "This is a club. Play each of `client.tables(club)`.")
    calling = asyncio.Lock()

    async def think_in_turn(view: View) -> Move:
        async with calling:
            return await think(view)

    async def accepts(view: View) -> bool:
        if consider is None:
            return usually_accepts(view)
        async with calling:
            return await consider(view)

    await until_one_ends(make_moves(room, think_in_turn), _answer_offers(room, games, accepts))


async def make_moves(room: Room, think: Think) -> None:
    """Make the bot's moves until it is no longer in the room."""
    # A bot is written for one game. It sits out while the room plays another.
    game = game_of(room.view)

    def position(view: View) -> object:
        # A move would cancel an offer that the bot is yet to answer.
        is_free = room.my_turn and game_of(view) == game and not must_answer(view, room.seat)
        return (view.round, board_of(view)) if is_free else None

    asked: object = None
    move: Move = None
    async for view in room:
        if (now := position(view)) is None:
            continue
        if asked != now:
            asked, move = now, await think(view)
        # The position may have changed meanwhile. The answer is kept, since a takeback can bring it back.
        if move is not None and position(room.view) == asked and await attempt(room, move):
            asked = None


async def _answer_offers(room: Room, games: int | None, accepts: Consider) -> None:
    """Answer offers, also while the bot thinks. With games still to play, ask for a rematch once after each."""
    counted = room.view.round if room.view.phase == "over" else None
    finished, asked_again = 0, None
    async for view in room:
        if view.club and view.club.closed:
            return
        if room.seat is None:
            continue
        match = view if isinstance(view, FourShoreView) else None
        if view.phase == "over" and view.round != counted:
            counted = view.round
            finished += any(each.player == room._player for each in (match and match.played_by) or view.members)
            if finished == games:
                return
        if must_answer(view, room.seat):
            # Another offer may be open by the time that the bot has decided.
            version = room.version
            await attempt(room, {"type": "answer", "yes": await accepts(view)}, version)
        elif games and match and view.phase == "over" and not match.offer and asked_again != view.round:
            asked_again = view.round if await attempt(room, {"type": "ask", "what": "rematch"}) else None


async def attempt(room: Room, action: dict[str, Any], version: int | None = None) -> bool:
    """Take an action, and return False if it was refused because the room changed first."""
    try:
        await when_storable(partial(room.act, action["type"], version=version or room.version, **action))
    except Refused as refusal:
        # No newer view follows these two reasons, so a bot that waited for one would wait for ever.
        if refusal.code not in _OUTDATED or refusal.reason in ("store-full", "too-much-stored"):
            raise
        return False
    return True


async def when_storable(request: Callable[[], Awaitable[T]]) -> T:
    """Make a request, and wait and repeat it for as long as the server says that this address has stored too much."""
    while True:
        try:
            return await request()
        except Refused as refusal:
            if refusal.reason != "too-much-stored" or not refusal.retry_after:
                raise
            log_wait(str(refusal), refusal.retry_after)
            await asyncio.sleep(refusal.retry_after)


async def _think_here(choose: Choose, view: View) -> Move:
    call = Call(choose, view)
    return call.checked(await _call_here(call))


async def _consider_here(answer_offer: Choose, view: View) -> bool:
    call = Call(answer_offer, view, "answer_offer")
    return call.yes_or_no(await _call_here(call))


async def _call_here(call: Call) -> object:
    answer = await in_daemon_thread(call.start)
    return await call.finish(answer) if inspect.isawaitable(answer) else answer
