"""The club's side of its tables: it takes their reports, and after each of its own changes sends what follows."""

from msgspec.structs import replace

from shorewalk_protocol.club.wire import ListedGame
from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.wire import AtClub

from ..rooms.document import FORGOTTEN, ClubLink, Room
from ..rooms.events import Command, Step
from ..rooms.game import note_play
from ..rooms.records import add_record
from . import challenges, rounds
from .document import TABLE_BYTES, Club, Slot
from .messages import DeleteTables, Order, Report, SendOrders
from .tournament import FORFEIT, RULINGS, Entrant


class Reported(Command, frozen=True):
    reports: tuple[Report, ...]

    def apply(self, step: Step) -> None:
        room, club = step.room, step.room.table
        if not isinstance(club, Club):
            return
        slots, tournament = {slot.id: slot for slot in club.slots}, club.tournament
        is_progress = True
        for report in self.reports:
            listed = report.listed
            slot = slots.get(listed.room)
            if slot is None or report.version <= slot.version:
                continue
            if listed != slot.listed:
                room.active_at = step.world.now
            is_progress &= slot.listed is not None and not (
                slot.over or listed.over or report.record or report.declined
            )
            slots[slot.id] = replace(slot, listed=listed, version=report.version, records=report.records)
            if record := report.record if report.records > slot.records else None:
                add_record(step, _without_forgotten(room, record, report.played_by), report.played_by)
            if tournament and (game := tournament.game_at(slot.id)) and isinstance(listed, ListedGame):
                if game.is_open and listed.result:
                    game = game.ended(listed.result)
                elif game.is_open and report.declined:
                    game = game.ended(Result("crab" if report.declined == slot.players[0] else "starfish", FORFEIT))
                tournament = tournament.with_game(slot.id, replace(game, record=room.records) if record else game)
            elif report.declined and slot.kind == "challenge":
                del slots[slot.id]
        if tuple(slots.values()) != club.slots:
            room.table = replace(club, slots=tuple(slots.values()), tournament=tournament)
            # Progress at a table is a plain move for the club, whose amendment holds the slots and no tournament.
            step.moving_part = Club(slots=room.table.slots)
            step.note("moved" if is_progress else "changed")


def _without_forgotten(room: Room, record: FourShoreRecord, played_by: tuple[str, ...] | None) -> FourShoreRecord:
    """The record without the name of any player who was forgotten while its report was on its way."""
    entrants = room.table.tournament.entrants if room.table.tournament else ()
    gone = {each.player for each in (*room.joined, *entrants) if each.name == FORGOTTEN}
    starfish, crab = played_by or ("", "")
    record = replace(record, starfish=FORGOTTEN) if starfish in gone else record
    return replace(record, crab=FORGOTTEN) if crab in gone else record


def follow_up(before: Room, step: Step) -> None:
    """After a change to a club, settle forfeits, start any round that is ready, and send its tables their orders."""
    room, world = step.room, step.world
    if room.deleted:
        step.add_effect(DeleteTables())
        return
    was: Club = before.table
    club: Club = room.table
    restored = was.restored and not club.restored
    if step.has("came", "left") or restored:
        club = challenges.with_puzzle_tables(room, _following_members(room, club), (), world)
    room.table = club = rounds.advanced(club, world)
    # Whoever has had a table has played here, and so cannot take another's place.
    seated = {player for slot in club.slots if slot.kind != "puzzle" or slot.over for player in slot.players}
    seated.update(each.player for each in (club.tournament.entrants if club.tournament else ()))
    room.trial, room.cared_for = False, True
    note_play(step, *(seated & room.members.keys()))
    step.cost += TABLE_BYTES * len({slot.id for slot in club.slots} - {slot.id for slot in was.slots})
    # Only a tournament's first round can be refused for its size.
    step.optional = not (was.running and club.tournament and len(club.tournament.pairings) > len(was.running.pairings))
    sent = {} if restored else _orders(before, was.slots)
    # A table that the club has let go of gets one last order, which closes it.
    last = tuple(slot for slot in was.slots if slot.id not in sent or not sent[slot.id].club.closed)
    if orders := tuple(order for id, order in _orders(room, (*last, *club.slots)).items() if order != sent.get(id)):
        # The number comes from the clock, so that it still rises after an older backup of the club is restored.
        room.table = replace(club, sequence=max(club.sequence + 1, world.now))
        step.add_effect(SendOrders(room.table.sequence, orders))


def order_for(room: Room, table: Room, link: ClubLink) -> tuple[int, Order]:
    """The club's current order for an open table, with its number. A table that the club does not know is closed."""
    club: Club = room.table
    slot = next((slot for slot in club.slots if slot.id == table.id), None)
    stray = Slot(table.id, link.shown.kind, tuple(player or "" for player in link.players), table.table)
    return club.sequence if slot else link.sequence + 1, _orders(room, (slot or stray,))[table.id]


def _following_members(room: Room, club: Club) -> Club:
    """Close the tables of those who are no longer members, and withdraw them from the tournament."""
    members = {member.player: member.in_view for member in room.joined}
    if tournament := club.running:
        entrants = tuple(
            Entrant.of(members[each.player], each.withdrawn) if each.player in members else each
            for each in tournament.entrants
        )
        gone = {each.player for each in entrants} - members.keys()
        club = replace(club, tournament=rounds.without_players(replace(tournament, entrants=entrants), gone))

    def is_kept(slot: Slot) -> bool:
        present = [player in members for player in slot.players]
        return slot.kind == "tournament" or (any(present) if slot.kind == "puzzle" else all(present))

    return replace(club, slots=tuple(filter(is_kept, club.slots)))


def _orders(room: Room, slots: tuple[Slot, ...]) -> dict[str, Order]:
    club: Club = room.table
    kept, tournaments, orders = {slot.id for slot in club.slots}, club.tournaments, {}
    for slot in {slot.id: slot for slot in slots}.values():
        games = (each.game_at(slot.id) for each in tournaments if slot.kind == "tournament")
        result = game.result if (game := next(filter(None, games), None)) else None
        closed = slot.id not in kept or result is not None or (slot.kind == "puzzle" and club.puzzle_over)
        ruling = result.reason if result and result.reason in RULINGS else None
        at_club = AtClub(room.id, slot.kind, club.name, club.hints, closed, ruling)
        members = [room.member(player) for player in slot.players]
        profiles = {each.player: each.profile for each in members if each and each.profile.version}
        in_view = tuple(each.in_view if each else None for each in members)
        orders[slot.id] = Order(slot.id, at_club, slot.start, in_view, profiles, result)
    return orders
