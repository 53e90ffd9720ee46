"""A tournament begins, goes from round to round and ends, and what the host can do about it."""

from collections.abc import Container

from msgspec.structs import replace

from shorewalk_protocol.club import wire
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.text import quoted

from ..games.four_shore.game import GAME as FOUR_SHORE
from ..rooms.document import Room
from ..rooms.members import need_host, need_member
from ..runtime.documents.world import World
from . import pairing
from .challenges import table_for_two
from .document import Club, Slot, new_prefix
from .tournament import CANCELLED, DECISION, FORFEIT, MOST_ENTRANTS, MOST_ROUNDS, Entrant, Pairing, Tournament

# A club forgets its oldest tournaments past either of these.
PAST_KEPT, PAST_PAIRINGS_KEPT = 20, 5000
_DECISIONS = {
    "starfish": Result("starfish", DECISION),
    "crab": Result("crab", DECISION),
    "draw": Result(None, DECISION),
    "neither": Result(None, FORFEIT),
}


def start(room: Room, club: Club, player: str, action: wire.StartTournament, world: World) -> Club:
    if club.running:
        raise not_allowed("under-way", "A tournament is under way. End it first.")
    count = len(action.players)
    if count < 2 or len(set(action.players)) < count:
        raise Refused(ErrorCode.BAD_OPTIONS, "A tournament needs two players or more, each listed once.", "players")
    entrants = tuple(Entrant.of(need_member(room, each).in_view) for each in action.players)
    most = usual = pairing.most_rounds(count)
    if action.twice:
        if action.system == "swiss":
            raise Refused(ErrorCode.BAD_OPTIONS, "Only a round robin can be played twice.")
        most, usual = min(2 * most, MOST_ROUNDS), 2 * usual
    if action.system == "swiss":
        most, usual = min(most, wire.MOST_SWISS_ROUNDS), (count - 1).bit_length()
    if (rounds := action.rounds or usual) > most:
        message = f"With {count} players, this tournament can have {most} rounds at most."
        raise Refused(ErrorCode.BAD_OPTIONS, message, "too-many-rounds")
    number = club.tournament.number + 1 if club.tournament else 1
    table, prefix = table_for_two(FOUR_SHORE, action.options, world), new_prefix(room, world)
    past = club.tournaments[:PAST_KEPT]
    while len(past) > 1 and sum(len(round) for each in past for round in each.pairings) > PAST_PAIRINGS_KEPT:
        past = past[:-1]
    if not club.is_puzzling:
        club = replace(club, puzzle=None, slots=tuple(slot for slot in club.slots if slot.kind != "puzzle"))
    tournament = Tournament(number, action.system, prefix, table, entrants, rounds, world.now, action.held)
    return _next_round(replace(club, past=past), tournament, world)


def add_player(room: Room, club: Club, player: str, action: wire.AddPlayer, world: World) -> Club:
    tournament, member = _need_running(club), need_member(room, action.player)
    entrants = {each.player: each for each in tournament.entrants}
    if member.player not in entrants:
        if tournament.system != "swiss":
            raise not_allowed("round-robin", "A round robin's games are fixed when it starts. Nobody can be added.")
        if len(entrants) >= min(2 * world.limits.members_per_room, MOST_ENTRANTS):
            raise not_allowed("too-many-players", f"This tournament has had {len(entrants)} players already.")
    entrants[member.player] = Entrant.of(member.in_view)
    return replace(club, tournament=replace(tournament, entrants=tuple(entrants.values())))


def withdraw(room: Room, club: Club, player: str, action: wire.WithdrawPlayer, world: World) -> Club:
    whom = player if action.player is None else action.player
    if whom != player:
        need_host(room, player)
    tournament = _need_running(club)
    if all(each.player != whom for each in tournament.entrants):
        raise not_allowed("not-playing", f"{quoted(whom)} is not in this tournament.")
    return replace(club, tournament=without_players(tournament, [whom]))


def decide(room: Room, club: Club, player: str, action: wire.Decide, world: World) -> Club:
    if club.tournament is None or (game := club.tournament.game_at(action.room)) is None:
        raise not_allowed("no-such-table", f"{quoted(action.room)} is not a game of the club's latest tournament.")
    return replace(club, tournament=club.tournament.with_game(action.room, game.ended(_DECISIONS[action.winner])))


def hold(room: Room, club: Club, player: str, action: wire.HoldRounds, world: World) -> Club:
    return replace(club, tournament=replace(_need_running(club), held=action.held))


def next_round(room: Room, club: Club, player: str, action: wire.NextRound, world: World) -> Club:
    tournament = _need_running(club)
    if any(game.is_open for game in tournament.present_round):
        raise not_allowed("under-way", "This round is still being played. Decide its open games, or wait for them.")
    return _next_round(club, tournament, world)


def end(room: Room, club: Club, player: str, action: wire.EndTournament, world: World) -> Club:
    tournament, cancelled = _need_running(club), Result(None, CANCELLED)
    round = tuple(game.ended(cancelled) if game.is_open else game for game in tournament.present_round)
    if not any(game.reason not in (None, CANCELLED) for game in round):
        # A bye in a round that nobody got to finish would be a point for nothing.
        round = tuple(game for game in round if game.crab is not None)
    return _finished(club, replace(tournament, pairings=(*tournament.pairings[:-1], round)), world)


def without_players(tournament: Tournament, players: Container[str]) -> Tournament:
    entrants = tuple(replace(each, withdrawn=True) if each.player in players else each for each in tournament.entrants)
    round = tuple(_forfeited(game, entrants) for game in tournament.present_round)
    return replace(tournament, entrants=entrants, pairings=(*tournament.pairings[:-1], round))


def advanced(club: Club, world: World) -> Club:
    """The club, once every round that can start by itself has."""
    while (tournament := club.running) and not any(game.is_open for game in tournament.present_round):
        if tournament.held and len(tournament.pairings) < tournament.rounds:
            break
        club = _next_round(club, tournament, world)
    return club


def _next_round(club: Club, tournament: Tournament, world: World) -> Club:
    """Start the next round, or end the tournament if there can be none."""
    played, playing = len(tournament.pairings), tournament.histories()
    pairs: list[pairing.Pair] | None
    if played == tournament.rounds or len(playing) < 2:
        pairs = None
    elif tournament.system == "swiss":
        pairs = pairing.swiss(playing, tournament.rounds - played - 1)
    else:
        pairs = pairing.round_robin(len(tournament.entrants), played)
    if pairs is None:
        return _finished(club, tournament, world)
    round = tuple(_forfeited(Pairing(*pair), tournament.entrants) for pair in pairs)
    tournament = replace(tournament, pairings=(*tournament.pairings, round))
    games = (game for game in tournament.games(played + 1) if game.result is None)
    slots = (Slot(game.room, "tournament", (game.starfish, game.crab), tournament.start) for game in games)
    others = (slot for slot in club.slots if slot.kind != "tournament")
    return replace(club, tournament=tournament, slots=(*slots, *others))


def _forfeited(game: Pairing, entrants: tuple[Entrant, ...]) -> Pairing:
    """The game, forfeited by any player who is withdrawn, if it is still open."""
    if game.crab is None or not game.is_open:
        return game
    starfish_left, crab_left = entrants[game.starfish].withdrawn, entrants[game.crab].withdrawn
    if starfish_left == crab_left:
        return game.ended(Result(None, FORFEIT)) if crab_left else game
    return game.ended(Result("crab" if starfish_left else "starfish", FORFEIT))


def _finished(club: Club, tournament: Tournament, world: World) -> Club:
    return replace(club, tournament=replace(tournament, held=False, finished=world.now))


def _need_running(club: Club) -> Tournament:
    if club.running is None:
        raise not_allowed("no-tournament", "No tournament is under way.")
    return club.running
