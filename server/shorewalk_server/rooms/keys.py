"""Which code opens a room, and for whom."""

from msgspec.structs import replace

from ..documents.world import World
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
    for player in dict.fromkeys([room.host, *(member.player for member in room.members if member.level is None)]):
        keys = with_kept_codes(keys, player, keys.play)
    return replace(room, keys=replace(keys, play=world.new_code(), watch=world.new_code()))


def replace_recovery(room: Room, world: World) -> Room:
    return replace(room, keys=replace(room.keys, recovery=world.new_code()))


def seat_codes(room: Room, now: int) -> dict[str, str]:
    """The players whose seat code still works, and their codes."""
    # A code from the future was made while the clock was wrong, and would otherwise work for years.
    return {
        player: seat.code for player, seat in room.keys.seats.items() if 0 < seat.expires - now <= 2 * SEAT_CODE_LIFE
    }
