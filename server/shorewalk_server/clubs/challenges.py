"""Tables outside a tournament: one member challenges another, or the host sets a puzzle for all."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from shorewalk_protocol.club import wire
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed

from ..games.four_shore.game import GAME as FOUR_SHORE
from ..games.walk_the_dog.game import GAME as WALK_THE_DOG
from ..rooms.document import Room
from ..rooms.game import Game, game_named, new_table
from ..rooms.members import need_host, need_member
from ..runtime.documents.world import World
from .document import Club, Slot, new_prefix

_GAMES: dict[str, Game[Any]] = {game.definition.name: game for game in (FOUR_SHORE, WALK_THE_DOG)}


def table_for_two(game: Game[Any], options: dict[str, Any] | None, world: World) -> Any:
    table = new_table(game, options, world)
    if getattr(table, "exercise", None):
        raise Refused(ErrorCode.BAD_OPTIONS, "An exercise is for one person, in a room of their own.", "exercise")
    return table


def challenge(room: Room, club: Club, player: str, action: wire.ChallengeMember, world: World) -> Club:
    players = need_member(room, player).player, need_member(room, action.player).player
    if player == action.player:
        raise not_allowed("own-challenge", "Challenge another member.")
    asked = replace(action, player="", options=action.options or None)
    challenges = [slot for slot in club.slots if slot.kind == "challenge"]
    unfinished = [slot for slot in challenges if not slot.over]
    # The same challenge is open already, after a second tap or when two challenge each other at once.
    if any(set(slot.players) == set(players) and slot.challenge == asked for slot in unfinished):
        return club
    if sum(slot.players[0] == player for slot in unfinished) >= world.limits.challenges_per_member:
        raise not_allowed("too-many-challenges", "You have too many unfinished challenges. Finish or close one first.")
    start = table_for_two(game_named(_GAMES, action.game), action.options, world)
    is_full = len(challenges) >= world.limits.challenges_per_club
    done = {slot.id for slot in challenges if slot.over and (is_full or player in slot.players)}
    slot = Slot(f"{new_prefix(room, world)}000000", "challenge", players, start, asked)
    slots = (*(each for each in club.slots if each.id not in done), slot)
    return replace(club, slots=slots)


def close_table(room: Room, club: Club, player: str, action: wire.CloseTable, world: World) -> Club:
    slot = next((slot for slot in club.slots if slot.id == action.room), None)
    if slot is None:
        return club
    if slot.kind != "challenge":
        raise not_allowed("club-table", "Only a challenge's table can be closed by itself.")
    if player not in slot.players:
        need_host(room, player)
    return replace(club, slots=tuple(each for each in club.slots if each is not slot))


def start_puzzle(room: Room, club: Club, player: str, action: wire.StartPuzzle, world: World) -> Club:
    if club.is_puzzling:
        raise not_allowed("under-way", "A puzzle for all is under way. End it first.")
    paired = [need_member(room, each).player for pair in action.pairs for each in pair]
    if len(set(paired)) < len(paired):
        raise Refused(ErrorCode.BAD_OPTIONS, "Nobody can be in two pairs.", "players")
    kept = ("challenge", "tournament") if club.running else ("challenge",)
    slots = tuple(slot for slot in club.slots if slot.kind in kept)
    club = replace(club, puzzle=new_table(WALK_THE_DOG, action.options, world), puzzle_over=False, slots=slots)
    return with_puzzle_tables(room, club, action.pairs, world)


def end_puzzle(room: Room, club: Club, player: str, action: wire.EndPuzzle, world: World) -> Club:
    if club.puzzle is None:
        raise not_allowed("no-puzzle", "No puzzle for all is under way.")
    return replace(club, puzzle_over=True)


def with_puzzle_tables(room: Room, club: Club, pairs: Iterable[tuple[str, ...]], world: World) -> Club:
    """A table for each of these pairs, and for anyone else who has none, except the host and bots."""
    if club.puzzle is None or club.puzzle_over:
        return club
    groups = list(pairs)
    taken = [*groups, *(slot.players for slot in club.slots if slot.kind == "puzzle")]
    seated = {player for group in taken for player in group} | {room.host}
    groups += [(member.player,) for member in room.joined if member.player not in seated and not member.bot]
    prefix = new_prefix(room, world)
    slots = (Slot(f"{prefix}{number:06}", "puzzle", group, club.puzzle) for number, group in enumerate(groups))
    return replace(club, slots=(*club.slots, *slots))
