"""What a room's events mean to each person, and what waits for them there."""

from collections.abc import Sequence

from ..rooms.document import Room
from ..rooms.events import Event
from ..rooms.held import contents_of

# The events that are news to their own player, and the `what` of that news.
_FOR_ITS_PLAYER = {"moved": "turn", "turn": "turn", "offer": "offer", "invited": "invited"}


def news(room: Room, events: Sequence[Event]) -> list[tuple[str, str]]:
    """Each player whom the events concern, with the `what` of their news."""
    found = []
    for what, player in events:
        if what in _FOR_ITS_PLAYER:
            if player:
                found.append((player, _FOR_ITS_PLAYER[what]))
        elif what == "over":
            found += [(each, "over") for each in room.people()]
        elif what == "asked-back" or (what == "came" and player in room.people() and events[0][0] != "created"):
            found += [
                (each, "arrived" if what == "came" else "claim") for each in _at_the_table(room) if each != player
            ]
    return found


def waiting_for(room: Room, player: str) -> tuple[str, ...]:
    turn, asked = contents_of(room).waits_for(room, room.table)
    waits = {
        "turn": _person_at(room, turn) == player,
        "offer": _person_at(room, asked) == player,
        "claim": any(each.player != player for each in room.door.comebacks) and player in _at_the_table(room),
        "invited": room.members[player].invited,
    }
    return tuple(what for what, so in waits.items() if so)


def person_on_turn(room: Room) -> str | None:
    return _person_at(room, contents_of(room).waits_for(room, room.table)[0])


def _at_the_table(room: Room) -> list[str]:
    """The host and the people with a seat, who are those that can answer a claim."""
    return [player for player in room.people() if player == room.host or room.seat_of(player)]


def _person_at(room: Room, seat: str | None) -> str | None:
    member = room.seated(seat)
    return member.player if member and member.level is None else None
