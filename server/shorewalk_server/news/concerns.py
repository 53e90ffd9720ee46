"""What a change in a room means to each person, and what waits for them there."""

from ..rooms.document import Room
from ..rooms.games import BY_TABLE, game_of


def news(before: Room | None, after: Room) -> list[tuple[str, str]]:
    """Each player whom the change concerns, with the `what` of their news."""
    if after.deleted:
        return []
    if before is None:
        return [(player, "invited") for player in after.invited]
    same = after.members is before.members and after.claims is before.claims and after.knocks is before.knocks
    found = [] if same else _about_people(before, after)
    over, turn, asked = BY_TABLE[type(after.table)].status(after, after.table)
    if after.moved_at == before.moved_at or over:
        was_over, last_turn, last_asked = BY_TABLE[type(before.table)].status(before, before.table)
        if over and not was_over:
            found += [(player, "over") for player in after.people()]
        if asked != last_asked and (player := _person_at(after, asked)):
            found.append((player, "offer"))
        if turn == last_turn and _person_at(after, turn) == _person_at(before, turn):
            return found
    for member in after.members:
        if member.seat == turn and turn is not None and member.level is None:
            found.append((member.player, "turn"))
    return found


def _about_people(before: Room, after: Room) -> list[tuple[str, str]]:
    known = {member.player for member in before.members}
    causes = [(each.player, "arrived") for each in after.members if each.level is None and each.player not in known]
    causes += [(claim.player, "claim") for claim in after.claims if claim not in before.claims]
    if after.knock_announced_at != before.knock_announced_at:
        causes.append(("", "claim"))
    invited = [(player, "invited") for player in after.invited if player not in before.invited]
    return invited + [(player, what) for by, what in causes for player in _at_the_table(after) if player != by]


def waiting_for(room: Room, player: str) -> tuple[str, ...]:
    _, turn, asked = game_of(room).status(room, room.table)
    claimed = bool(room.knocks) or any(claim.player != player for claim in room.claims)
    waits = {
        "turn": _person_at(room, turn) == player,
        "offer": _person_at(room, asked) == player,
        "claim": claimed and player in _at_the_table(room),
        "invited": player in room.invited,
    }
    return tuple(what for what, so in waits.items() if so)


def _at_the_table(room: Room) -> list[str]:
    """Those who can answer a claim."""
    return [player for player in room.people() if player == room.host or room.seat_of(player)]


def _person_at(room: Room, seat: str | None) -> str | None:
    member = room.seated(seat)
    return member.player if member and member.level is None else None
