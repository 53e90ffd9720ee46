"""A club, as a room sees it: one more game, which has no seats."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.club import wire
from shorewalk_protocol.club.wire import ClubView, ListedGame, PuzzleForAll
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.wire import Member

from ..rooms.document import NO_PROFILE, Room, Stepped
from ..rooms.game import Game, need_host, need_member, read_options, room_fields
from ..rooms.members import with_member
from ..runtime.documents.world import World
from . import challenges, rounds
from .table import ClubTable, Listed, Slot
from .tournament import Tournament


def _configure(room: Room, club: ClubTable, player: str, action: wire.Configure, world: World) -> ClubTable:
    name = club.name if action.name is None else _club_name(action.name, world)
    return replace(club, name=name, hints=club.hints if action.hints is None else action.hints)


def _club_name(name: str | None, world: World) -> str | None:
    return clean_name(name, world.limits.name_length) if name and name.strip() else None


_ACTIONS: dict[type, Callable[[Room, ClubTable, str, Any, World], ClubTable]] = {
    wire.Configure: _configure,
    wire.ChallengeMember: challenges.challenge,
    wire.CloseTable: challenges.close_table,
    wire.StartPuzzle: challenges.start_puzzle,
    wire.EndPuzzle: challenges.end_puzzle,
    wire.StartTournament: rounds.start,
    wire.AddPlayer: rounds.add_player,
    wire.WithdrawPlayer: rounds.withdraw,
    wire.Decide: rounds.decide,
    wire.HoldRounds: rounds.hold,
    wire.NextRound: rounds.next_round,
    wire.EndTournament: rounds.end,
}
_FOR_ANY_MEMBER = wire.ChallengeMember, wire.CloseTable, wire.WithdrawPlayer
# A tap that was held up on one of the host's devices must not end or repeat what they have started on another since.
_BEGINNINGS = wire.StartTournament, wire.NextRound, wire.StartPuzzle


class Club(Game[ClubTable]):
    definition = wire.DEFINITION
    table_type = ClubTable
    seats = ()

    def set_up(self, options: dict[str, Any], world: World) -> ClubTable:
        chosen = read_options(options, wire.ClubOptions)
        return ClubTable(_club_name(chosen.name, world), chosen.hints)

    def act(self, room: Room, table: ClubTable, player: str, action: Any, world: World) -> Stepped:
        if not isinstance(action, _FOR_ANY_MEMBER):
            need_host(room, player)
        if isinstance(action, _BEGINNINGS):
            room = replace(room, began_at=room.version)
        if not isinstance(action, wire.RenameMember):
            return Stepped(replace(room, table=_ACTIONS[type(action)](room, table, player, action, world)))
        member = replace(need_member(room, action.player), name=clean_name(action.name, world.limits.name_length))
        profile = replace(room.profiles.get(member.player, NO_PROFILE), given=member.name)
        room = replace(room, profiles={**room.profiles, member.player: profile})
        return Stepped(replace(with_member(room, member), table=self.renamed(table, member.player, member)))

    def under_way(self, room: Room, table: ClubTable) -> bool:
        return False

    def status(self, room: Room, table: ClubTable) -> tuple[bool, str | None, str | None]:
        return False, None, None

    def view(self, room: Room, table: ClubTable, world: World) -> ClubView:
        puzzle = table.puzzle
        return ClubView(
            "playing" if table.running or (puzzle and not table.puzzle_over) else "waiting",
            *room_fields(room),
            table.name,
            table.hints,
            tuple(_listed(room, table, slot, slot.listed) for slot in table.slots if slot.listed),
            table.tournament.shown if table.tournament else None,
            PuzzleForAll(puzzle.challenge, puzzle.level, puzzle.number, table.puzzle_over) if puzzle else None,
            tuple(each.podium for each in table.past),
        )

    def replay(self, record: Any) -> tuple[Any, ...]:
        raise AssertionError("a club's records are those of the games at its tables")

    def renamed(self, table: ClubTable, old: str, new: Member) -> ClubTable:
        """Where both have a place, they exchange them, and so the one that `new` had leaves the club with `old`."""
        swap = {old: new.player, new.player: old}

        def entered(tournament: Tournament) -> Tournament:
            entrants = (replace(each, player=swap.get(each.player, each.player)) for each in tournament.entrants)
            named = (replace(each, name=new.name) if each.player == new.player else each for each in entrants)
            is_in = any(each.player == old for each in tournament.entrants)
            return replace(tournament, entrants=tuple(named)) if is_in else tournament

        tournament = entered(table.tournament) if table.tournament else None
        both_change = {
            "tournament": tournament is not table.tournament,
            "puzzle": any(slot.kind == "puzzle" and old in slot.players for slot in table.slots),
        }
        slots = (
            replace(slot, players=tuple(swap.get(player, player) for player in slot.players))
            if old in slot.players or both_change.get(slot.kind)
            else slot
            for slot in table.slots
        )
        return replace(table, slots=tuple(slots), tournament=tournament, past=tuple(map(entered, table.past)))

    def names(self, table: ClubTable) -> list[tuple[str, str]]:
        return [(each.player, each.name) for tournament in table.tournaments for each in tournament.entrants]

    def is_own_work(self, table: ClubTable) -> bool:
        return table.name is not None

    def due_at(self, room: Room, table: ClubTable) -> int | None:
        return 0 if table.restored else None

    def when_due(self, room: Room, table: ClubTable, world: World) -> Stepped:
        """orders.py then brings every table into line."""
        slots = tuple(replace(slot, version=0) for slot in table.slots)
        return Stepped(replace(room, table=replace(table, slots=slots, restored=False)))


CLUB = Club()


def _listed(room: Room, club: ClubTable, slot: Slot, reported: Listed) -> Listed:
    """In a tournament, it is the club's result that counts. A report may name someone whose place has been given on."""
    if club.tournament and (game := club.tournament.game_at(slot.id)):
        return ListedGame(slot.id, slot.kind, slot.players[0], slot.players[1], game.result)
    by = slot.players[0] if slot.kind == "challenge" else None
    if not isinstance(reported, ListedGame):
        return replace(reported, players=tuple(filter(room.member, slot.players)), by=by)
    have_changed_sides = reported.crab == slot.players[0] or reported.starfish == slot.players[1]
    starfish, crab = reversed(slot.players) if have_changed_sides else slot.players
    return replace(reported, starfish=starfish, crab=crab, by=by)
