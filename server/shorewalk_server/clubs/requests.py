"""The requests about a club's tournaments."""

from shorewalk_protocol import replies, requests
from shorewalk_protocol.club import standings_csv
from shorewalk_protocol.errors import not_allowed

from ..caller import Caller, Handler
from ..rooms.document import Room
from . import cards
from .document import Club
from .tournament import Tournament

# A tournament's results are one lookup for so many games.
GAMES_PER_LOOKUP = 10


async def get_results(caller: Caller, request: requests.GetResults) -> replies.Results:
    caller.look_up()
    tournament = _tournament(await caller.read_room(request.room, or_joined=True), request.tournament)
    shown, games = tournament.shown, tuple(tournament.games(request.from_round or 1))
    caller.looked_up(len(shown.standings) + len(games) / GAMES_PER_LOOKUP)
    return replies.Results(request.id, shown, games, standings_csv(shown))


def records_of(room: Room, tournament: int) -> set[int]:
    return {game.record for round in _tournament(room, tournament).pairings for game in round if game.record}


def _tournament(room: Room, number: int | None) -> Tournament:
    for tournament in room.table.tournaments if isinstance(room.table, Club) else ():
        if number in (None, tournament.number):
            return tournament
    raise not_allowed("no-tournament", "This room has no such tournament, or no longer keeps it.")


HANDLERS: dict[type, Handler] = {
    requests.GetResults: get_results,
    requests.AddMembers: cards.add_members,
    requests.MemberKey: cards.member_key,
}
