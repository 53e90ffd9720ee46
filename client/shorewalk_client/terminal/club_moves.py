"""Taking a club's member to their table, and back. A script is never moved unless it asks."""

import asyncio
from contextlib import suppress

from shorewalk_protocol import ShorewalkError

from ..clubs import is_open, unfinished_tables, urgency
from .controller import Controller
from .state import why_declined

# The next round can begin at once, and the last board should be seen first.
RESULT_SECONDS = 4.0


async def follow_club(controller: Controller) -> None:
    """Move between the club and my tables until this is cancelled, or the room is gone."""
    if club := controller.club:
        known: set[str] = set()
        was_open: dict[str, str] = {}
        # If the club cannot be followed any further, the controller says why.
        with suppress(ShorewalkError):
            async for _ in club:
                here, view = controller.me.room.id, club.club_view
                has_closed = here in was_open and not any(t.room == here and is_open(view, t) for t in view.tables)
                if has_closed and was_open[here] != "challenge":
                    await asyncio.sleep(RESULT_SECONDS)
                    has_closed, here, view = controller.me.room.id == here, controller.me.room.id, club.club_view
                was_open = {table.room: table.kind for table in view.tables if is_open(view, table)}
                mine = unfinished_tables(view, controller.me.id) if club.member else []
                new = next((table for table in mine if table.room not in known), None)
                known.update(table.room for table in mine)
                if new and any(table.room == here and urgency(table) >= urgency(new) for table in mine):
                    controller.tell('Another table is ready for you. "play" goes there.')
                elif new or has_closed:
                    there, why = new.room if new else club.id, why_declined(controller.me.room.view)
                    try:
                        await controller.go_to(there)
                        for sentence in why:
                            controller.tell(sentence)
                    except ShorewalkError:
                        # The table has gone, or does not know yet that I have my place back. Try at the next view.
                        known.discard(there)
        await controller.go_to(club.id)
    await asyncio.wait([controller.ended])
