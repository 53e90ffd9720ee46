"""What an act is about, worked out from the stored versions alone and not from the server's own stamps."""

from contextlib import suppress

from shorewalk_protocol import Refused
from shorewalk_server.games.walk_the_dog import history as steps
from shorewalk_server.games.walk_the_dog.table import WalkTheDogTable


def _position(room, action):
    return room.round.number, getattr(room.table, "moves", None)


def _round(room, action):
    return room.round.number


def _offer(room, action):
    return room.round.number, getattr(room.table, "offer", None)


_SUBJECTS = {
    "put": _round,
    "lift": _round,
    "resign": _round,
    "reset": lambda room, action: (
        room.round.number,
        isinstance(room.table, WalkTheDogTable) and room.table.park.solved,
    ),
    "answer": _offer,
    "withdraw-offer": _offer,
    "undo": lambda room, action: (
        room.round.number,
        getattr(room.table, "changes", None),
        getattr(room.table, "pieces", None),
    ),
    "vouch": lambda room, action: (_position(room, action), room.door.comebacks),
}


def is_unchanged(rooms, action):
    """Whether all these versions of a room agree on everything that the action might be about."""
    first, *later = (_SUBJECTS.get(action["type"], _position)(room, action) for room in rooms)
    return all(subject == first for subject in later)


def meant_the_same(rooms, action, player):
    """Whether the action did, on the last of these versions, what its player meant on the first."""
    seen, found = rooms[0], rooms[-1]
    if action["type"] != "undo" or seen.round.number != found.round.number:
        return is_unchanged(rooms, action)
    last_step = [change for change in seen.table.changes if change.player in (player, None)][-1:]
    return _taken_back(found, player) in (*last_step, _taken_back(seen, player))


def _taken_back(room, player):
    with suppress(Refused):
        left = steps.undo(room, room.table, player).changes
        return next(change for at, change in enumerate(room.table.changes) if left[at : at + 1] != (change,))
    return None
