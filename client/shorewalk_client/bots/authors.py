"""Making a bot's room on a private server, with the invitation of one of this machine's players: its author."""

from typing import Any

from shorewalk_protocol import Refused

from ..client import Client, connect
from ..room import Room
from ..tokens import Known, TokenFile


def possible_authors(server: str) -> list[Known]:
    people = TokenFile()
    return [known for known in people.players() if people.find(server, known.name) == known]


async def create_room(bot: Client, server: str, game: str, options: dict[str, Any]) -> Room:
    """A room that `bot` hosts and sits in. Where it may make none, its author makes one and hands it over."""
    try:
        return await bot.create(game, **options)
    except Refused as refusal:
        if refusal.reason != "not-invited":
            raise
        not_invited = refusal
    for known in possible_authors(server):
        async with connect(server, name=known.name, token=known.token, tokens=False) as author:
            try:
                made = await author.create(game, **options)
            except Refused as refusal:
                if refusal.reason != "not-invited":
                    raise
            else:
                return await _hand_over(made, bot)
    advice = "Once you have opened an invitation with `shorewalk join`, your bots can make rooms too."
    raise Refused(not_invited.code, f"{not_invited} {advice}", not_invited.reason)


async def _hand_over(made: Room, bot: Client) -> Room:
    # The recovery link is not used, because it would give the bot its author's chosen name.
    await made.act("free-seat")
    room = await bot.join((await made.links()).play)
    await made.act("hand-over", player=bot.player)
    await made.act("leave")
    await room.until(lambda view: len(view.members) == 1)
    return room
