"""A club, as its own room sees it."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.actions import Action, Switch
from shorewalk_protocol.club import wire
from shorewalk_protocol.club.wire import ClubView, ListedGame, PuzzleForAll
from shorewalk_protocol.errors import not_allowed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.wire import Member

from ..rooms.contents import Contents, RoomFields
from ..rooms.document import FORGOTTEN, Room
from ..rooms.events import Step
from ..rooms.game import read_options
from ..rooms.members import need_host, need_member
from ..rooms.profiles import set_name
from ..runtime.documents.kind import Lifetime
from ..runtime.documents.world import World
from . import challenges, orders, rounds
from .document import Club, Listed, Slot, keeping_tag
from .messages import AlignTables
from .tournament import Entrant, Tournament


def _configure(room: Room, club: Club, player: str, action: wire.Configure, world: World) -> Club:
    name = club.name if action.name is None else _club_name(action.name, world)
    return replace(club, name=name, hints=club.hints if action.hints is None else action.hints)


def _club_name(name: str | None, world: World) -> str | None:
    return clean_name(name, world.limits.name_length) if name and name.strip() else None


_CHANGES: dict[type, Callable[[Room, Club, str, Any, World], Club]] = {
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
# These begin a new round of the room, which makes older acts stale. Otherwise a tap that was held up on one of the
# host's devices could end or repeat what they have started on another since.
_BEGINNINGS = wire.StartTournament, wire.NextRound, wire.StartPuzzle


def _act(step: Step, club: Club, player: str, action: Any) -> None:
    room = step.room
    if not isinstance(action, _FOR_ANY_MEMBER):
        need_host(room, player)
    if isinstance(action, _BEGINNINGS):
        room.round = replace(room.round, began_at=room.version)
    if isinstance(action, wire.RenameMember):
        member = need_member(room, action.player)
        room.update(member.player, given=clean_name(action.name, step.world.limits.name_length))
        set_name(step, member.player, member.name)
    else:
        room.table = _CHANGES[type(action)](room, club, player, action, step.world)


class ClubRules(Contents[Club]):
    definition = wire.DEFINITION
    table_type = Club
    actions = dict.fromkeys(wire.DEFINITION.actions, _act)
    has_wall = True
    follow_up = staticmethod(orders.follow_up)

    def set_up(self, options: dict[str, Any], world: World) -> Club:
        chosen = read_options(options, wire.ClubOptions)
        return Club(_club_name(chosen.name, world), chosen.hints)

    def check_action(self, room: Room, action: Action) -> None:
        if isinstance(action, Switch):
            raise not_allowed("club", "A club stays a club. Challenge a member to get a table.")

    def title(self, room: Room) -> str | None:
        club: Club = room.table
        return club.name

    def view(self, room: Room, club: Club, fields: RoomFields, world: World) -> ClubView:
        puzzle = club.puzzle
        return ClubView(
            "playing" if club.running or (puzzle and not club.puzzle_over) else "waiting",
            *fields,
            club.name,
            club.hints,
            tuple(_listed(room, club, slot, slot.listed) for slot in club.slots if slot.listed),
            club.tournament.shown if club.tournament else None,
            PuzzleForAll(puzzle.challenge, puzzle.level, puzzle.number, club.puzzle_over) if puzzle else None,
            tuple(each.podium for each in club.past),
        )

    def for_watchers(self, view: ClubView) -> ClubView:
        """Leave out past tournaments, which the wall does not show. During a puzzle, the last one is past too."""
        is_past = view.tournament and view.tournament.over and view.puzzle and not view.puzzle.over
        return replace(view, past=(), tournament=None if is_past else view.tournament)

    def concerns(self, room: Room, club: Club) -> dict[str | None, Hashable]:
        """Each member sees their own acts, name and tables at once, and everyone sees what has begun or ended."""
        tables: dict[str, list[Hashable]] = defaultdict(list)
        for slot in club.slots:
            for player in slot.players if slot.listed else ():
                tables[player].append((slot.id, slot.over))
        running = club.running and (club.running.number, len(club.running.pairings), club.running.held)
        puzzle = club.puzzle and (club.puzzle.challenge, club.puzzle_over)
        return {
            None: (room.host, room.door.locked, room.door.comebacks, club.name, club.hints, running, puzzle),
            **{each.player: (each.receipts, each.name, each.shown, *tables[each.player]) for each in room.joined},
        }

    def moved(self, before: Club, moving_part: Club) -> Club:
        return replace(before, slots=moving_part.slots)

    def renamed(self, club: Club, old: str, new: Member) -> Club:
        """If `new` is in the same tournament or puzzle as `old`, the two swap, so that nobody is in it twice."""
        swap = {old: new.player, new.player: old}

        def entered(tournament: Tournament) -> Tournament:
            if all(each.player != old for each in tournament.entrants):
                return tournament
            entrants = (
                Entrant.of(new, each.withdrawn)
                if each.player == old
                else replace(each, player=swap.get(each.player, each.player))
                for each in tournament.entrants
            )
            return replace(tournament, entrants=tuple(entrants))

        both_change = {
            "tournament": club.tournament and any(each.player == old for each in club.tournament.entrants),
            "puzzle": any(slot.kind == "puzzle" and old in slot.players for slot in club.slots),
        }
        slots = (
            replace(slot, players=tuple(swap.get(player, player) for player in slot.players))
            if old in slot.players or both_change.get(slot.kind)
            else slot
            for slot in club.slots
        )
        tournament = entered(club.tournament) if club.tournament else None
        return replace(club, slots=tuple(slots), tournament=tournament, past=tuple(map(entered, club.past)))

    def names(self, club: Club) -> list[tuple[str, str]]:
        return [(each.player, each.name) for tournament in club.tournaments for each in tournament.entrants]

    def reserved_names(self, room: Room, club: Club) -> list[str]:
        """The names of entrants who have left, so that "Sam 2" does not become "Sam" during a tournament."""
        gone = (each for each in club.running.entrants if each.player not in room.members) if club.running else ()
        return [each.shown or each.name for each in gone if each.name != FORGOTTEN]

    def is_own_work(self, club: Club) -> bool:
        return club.name is not None

    def listed(self, room: Room, tags: list[str], lifetime: Lifetime) -> tuple[list[str], Lifetime]:
        club: Club = room.table
        tags += (keeping_tag(slot.id) for slot in club.slots)
        return ([*tags, keeping_tag(club.running.prefix)], Lifetime.ENDLESS) if club.running else (tags, lifetime)

    def restored(self, step: Step) -> None:
        step.room.table = replace(step.room.table, restored=True)

    def due_at(self, room: Room, club: Club) -> int | None:
        return 0 if club.restored else None

    def when_due(self, step: Step, club: Club) -> None:
        """After a restore, forget the tables' versions. orders.py then sends every table its order again."""
        step.room.table = replace(club, slots=tuple(replace(slot, version=0) for slot in club.slots), restored=False)
        step.add_effect(AlignTables())
        step.note("changed")


CLUB = ClubRules()


def _listed(room: Room, club: Club, slot: Slot, reported: Listed) -> Listed:
    """A table as the view lists it: its report, with the club's own result and the players who hold its places now."""
    if club.tournament and (game := club.tournament.game_at(slot.id)):
        return ListedGame(slot.id, slot.kind, slot.players[0], slot.players[1], game.result)
    by = slot.players[0] if slot.kind == "challenge" else None
    if not isinstance(reported, ListedGame):
        return replace(reported, players=tuple(filter(room.member, slot.players)), by=by)
    have_changed_sides = reported.crab == slot.players[0] or reported.starfish == slot.players[1]
    starfish, crab = reversed(slot.players) if have_changed_sides else slot.players
    return replace(reported, starfish=starfish, crab=crab, by=by)
