"""The requests about a club's tournaments."""

import asyncio
import base64

from msgspec.structs import replace

from shorewalk_protocol import replies, requests
from shorewalk_protocol.club import standings_csv
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.games import Record

from ..caller import Caller, Handler
from ..rooms.document import Room
from . import cards
from .document import Club
from .tournament import DECISION, RULINGS, Tournament
from .workbook import standings_workbook

# A tournament's results are one lookup for so many games.
GAMES_PER_LOOKUP = 10
LOOKUPS_PER_WORKBOOK = 200


async def get_results(caller: Caller, request: requests.GetResults) -> replies.Results:
    caller.look_up(1 if request.workbook is None else LOOKUPS_PER_WORKBOOK)
    tournament = _tournament(await caller.read_room(request.room, or_joined=True), request.tournament)
    shown, games = tournament.shown, tuple(tournament.games(request.from_round or 1))
    caller.looked_up(len(shown.standings) + len(games) / GAMES_PER_LOOKUP)
    workbook = None
    if request.workbook is not None:
        workbook = base64.b64encode(await asyncio.to_thread(standings_workbook, shown, request.workbook)).decode()
    return replies.Results(request.id, shown, games, standings_csv(shown), workbook)


def records_of(room: Room, tournament: int) -> set[int]:
    return {game.record for round in _tournament(room, tournament).pairings for game in round if game.record}


def rulings_in(room: Room) -> dict[int, Result]:
    """By the number of its record, the result of each game that was played to its end and then ruled on."""
    if room.club and room.club.shown.kind == "tournament" and room.club.shown.ruling:
        return {room.records: room.table.result}
    tournaments = room.table.tournaments if isinstance(room.table, Club) else ()
    games = (game for each in tournaments for round in each.pairings for game in round)
    return {game.record: Result(game.winner, game.reason) for game in games if game.record and game.reason in RULINGS}


def with_ruling(record: Record, ruling: Result | None) -> Record:
    """The record with the ruling added, unless that agrees with the result on the board."""
    if ruling is None or not isinstance(record, FourShoreRecord):
        return record
    agrees = ruling.winner == record.result.winner and (ruling.winner or ruling.reason == DECISION)
    return record if agrees else replace(record, ruling=ruling)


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
