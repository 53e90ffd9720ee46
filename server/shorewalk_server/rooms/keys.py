"""Which code opens a room, and for whom."""

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Refused

from ..runtime.documents.world import World
from .document import Keys, Room

SEAT_CODE_LIFE = 10 * 60 * 1000
# Each member keeps the first code that they knew and the latest ones, so that the document stays small.
CODES_KEPT = 8


def new_keys(world: World) -> Keys:
    return Keys(world.new_code(), world.new_code(), world.new_code())


def all_codes(keys: Keys) -> frozenset[str]:
    kept = (code for codes in keys.kept.values() for code in codes)
    return frozenset({keys.play, keys.watch, keys.recovery, *kept, *(seat.code for seat in keys.seats.values())})


def with_kept_codes(keys: Keys, player: str, *codes: str) -> Keys:
    """The keys, with these codes still working for this player."""
    known = tuple(dict.fromkeys([*keys.kept.get(player, ()), *codes]))
    return replace(keys, kept={**keys.kept, player: known[:1] + known[1:][1 - CODES_KEPT :]}) if known else keys


def replace_codes(room: Room, world: World) -> Room:
    keys = room.keys
    for player in room.people():
        keys = with_kept_codes(keys, player, keys.play)
    return replace(room, keys=replace(keys, play=world.new_code(), watch=world.new_code()))


def replace_recovery(room: Room, world: World) -> Room:
    return replace(room, keys=replace(room.keys, recovery=world.new_code()))


def seat_codes(room: Room, world: World) -> dict[str, str]:
    """The players whose seat code still works, and their codes."""
    seats = room.keys.seats.items()
    return {player: seat.code for player, seat in seats if world.is_before(seat.expires, SEAT_CODE_LIFE)}


def is_replaced(keys: Keys, code: str) -> bool:
    return any(code in codes for codes in keys.kept.values())


def unknown_code(reason: str | None = None) -> Refused:
    message = "No room has this code. It may be mistyped, or replaced, or the room may be gone: ask for a new link."
    return Refused(ErrorCode.UNKNOWN_CODE, message, reason)
