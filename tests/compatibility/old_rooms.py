"""Today's room, laid out as formats 1 and 2 had it. What their files say must all be there."""

import msgpack
import msgspec


def in_the_old_layout(room):
    members, door, left = room.members, room.door, {who: its for who, its in room.former.items() if its.reason}

    def each(field, among=members):
        return {player: getattr(its, field) for player, its in among.items() if getattr(its, field)}

    claims = [its for its in door.comebacks if its.of]
    same = "id version host table active_at moved_at records put_away trial deleted declined club receipts_dropped_at"
    fields = {
        **{name: getattr(room, name) for name in same.split()},
        **{name: getattr(door, name) for name in ("locked", "knock_announced_at", "takeover", "by_uninvited")},
        "keys": msgspec.structs.asdict(door) | {"kept": each("codes")},
        "first_keys": door.first,
        "score": msgspec.structs.asdict(room.score) | {"wins": each("wins")},
        "members": [msgspec.structs.asdict(member) for member in room.joined],
        "receipts": each("receipts", left) | each("receipts"),
        "receipts_since": each("receipts_since", left) | each("receipts_since"),
        "began_at": room.round.began_at,
        "round": room.round.number,
        "unpaid_bytes": room.round.unpaid_bytes,
        "played": room.cared_for,
        "movers": list(each("has_played")),
        "claims": claims,
        "claimed_at": {its.player: its.version for its in claims},
        "knocks": [its for its in door.comebacks if its.number],
        "vouched_as": each("vouched_as"),
        "standing": list(each("stood_up")),
        "invited": list(each("invited")),
        "departed": each("reason", left),
        "departed_wins": {player: its.wins for player, its in left.items()},
        "profiles": {who: [*msgspec.structs.astuple(its.profile), False, its.given] for who, its in members.items()},
        "preferences": {player: msgspec.structs.asdict(member) for player, member in members.items()},
        "notices": each("notice"),
    }
    return msgpack.unpackb(msgspec.msgpack.encode(fields))
