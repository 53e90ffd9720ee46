"""The score between two sides, who may be any two of a room's members, or a member and a house bot's level."""

from msgspec.structs import replace

from shorewalk_protocol import wire

from .document import Member, Room, Tally

# How many pairs' tallies are kept, the latest first. Dropping one changes no member's own count of wins.
TALLIES_KEPT = 200


def count_game(room: Room, sides: tuple[Member, Member], winner: Member | None) -> None:
    tally = _between(room, sides) or Tally(dict.fromkeys(map(_side, sides), 0))
    if (last := room.score.tally) not in (None, tally):
        room.earlier_tallies = tuple(each for each in (last, *room.earlier_tallies) if each and each != tally)[
            :TALLIES_KEPT
        ]
    wins = {**tally.wins, _side(winner): tally.wins[_side(winner)] + 1} if winner else tally.wins
    room.score = replace(
        room.score, draws=room.score.draws + (winner is None), tally=Tally(wins, tally.draws + (winner is None))
    )
    if winner:
        room.update(winner.player, wins=winner.wins + 1)


def of_the_seated(room: Room) -> wire.Tally | None:
    seated = tuple(room.members[player] for player in room.seats.values())
    if len(seated) != 2 or (tally := _between(room, seated)) is None:
        return None
    return wire.Tally({member.player: tally.wins[_side(member)] for member in seated}, tally.draws)


def hand_on(room: Room, old: str, new: str) -> None:
    def renamed(tally: Tally) -> Tally:
        return Tally({new if side == old else side: wins for side, wins in tally.wins.items()}, tally.draws)

    room.score = replace(room.score, tally=room.score.tally and renamed(room.score.tally))
    room.earlier_tallies = tuple(map(renamed, room.earlier_tallies))


def _between(room: Room, sides: tuple[Member, ...]) -> Tally | None:
    wanted = set(map(_side, sides))
    return next(
        (each for each in (room.score.tally, *room.earlier_tallies) if each and each.wins.keys() == wanted), None
    )


def _side(member: Member) -> str:
    return member.level or member.player
