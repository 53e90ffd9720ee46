"""The club's side of its tables: it takes their reports, and after each of its own changes sends what follows."""

from msgspec.structs import replace

from shorewalk_protocol.club.wire import ListedGame
from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.wire import AtClub, Member

from ..rooms.document import FORGOTTEN, ClubLink, Room, Stepped
from ..runtime.documents.world import World
from . import challenges, rounds
from .messages import AlignTables, DeleteTables, Obey, Order, Report, SendOrders
from .table import ClubTable, Slot
from .tournament import FORFEIT, RULINGS


def reported(room: Room, reports: tuple[Report, ...], world: World) -> Stepped | None:
    club, record, played_by = room.table, None, None
    if not isinstance(club, ClubTable):
        return None
    slots, tournament = {slot.id: slot for slot in club.slots}, club.tournament
    active_at = room.active_at
    for report in reports:
        listed = report.listed
        slot = slots.get(listed.room)
        if slot is None or report.version <= slot.version:
            continue
        active_at = active_at if listed == slot.listed else world.now
        slots[slot.id] = replace(slot, listed=listed, version=report.version, records=report.records)
        is_new = report.record is not None and report.records > slot.records
        if is_new and report.record is not None:
            record, played_by = _without_forgotten(room, report.record, report.played_by), report.played_by
        if tournament and (game := tournament.game_at(slot.id)) and isinstance(listed, ListedGame):
            if game.is_open and listed.result:
                game = game.ended(listed.result)
            elif game.is_open and report.declined:
                game = game.ended(Result("crab" if report.declined == slot.players[0] else "starfish", FORFEIT))
            tournament = tournament.with_game(slot.id, replace(game, record=room.records + 1) if is_new else game)
        elif report.declined and slot.kind == "challenge":
            del slots[slot.id]
    if tuple(slots.values()) == club.slots:
        return None
    club = replace(club, slots=tuple(slots.values()), tournament=tournament)
    records = room.records + (record is not None)
    room = replace(room, version=room.version + 1, active_at=active_at, table=club, records=records)
    return Stepped(room, record, (), played_by)


def _without_forgotten(room: Room, record: FourShoreRecord, played_by: tuple[str, ...] | None) -> FourShoreRecord:
    """The report may have been on its way while one of its players was forgotten."""
    entrants = room.table.tournament.entrants if room.table.tournament else ()
    gone = {each.player for each in (*room.members, *entrants) if each.name == FORGOTTEN}
    starfish, crab = played_by or ("", "")
    record = replace(record, starfish=FORGOTTEN) if starfish in gone else record
    return replace(record, crab=FORGOTTEN) if crab in gone else record


def settled(before: Room, stepped: Stepped, world: World) -> Stepped:
    """Any change of a club, with what has to follow from it: forfeits, the next round, and orders for its tables."""
    room = stepped.room
    if room.deleted:
        return replace(stepped, effects=(*stepped.effects, DeleteTables()))
    club = room.table
    restored = before.table.restored and not club.restored
    if restored:
        stepped = replace(stepped, effects=(*stepped.effects, AlignTables()))
    if room.members is not before.members or restored:
        club = challenges.with_puzzle_tables(room, _following_members(room, club), (), world)
    club = rounds.advanced(club, world)
    # Whoever has had a table has played here, and a seat link must not merge them with another unasked.
    seated = {player for slot in club.slots if slot.kind != "puzzle" or slot.over for player in slot.players}
    seated.update(each.player for each in (club.tournament.entrants if club.tournament else ()))
    movers = (*room.movers, *(each.player for each in room.members if each.player in seated.difference(room.movers)))
    room = replace(room, table=club, movers=movers, played=True)
    sent = {} if restored else _orders(before, before.table.slots)
    # A table that the club has let go of gets one last order, which closes it.
    last = tuple(slot for slot in before.table.slots if slot.id not in sent or not sent[slot.id].club.closed)
    orders = tuple(order for id, order in _orders(room, (*last, *club.slots)).items() if order != sent.get(id))
    if not orders:
        return replace(stepped, room=room)
    # From the clock, so that it still rises after an older backup of the club was restored.
    sequence = max(club.sequence + 1, world.now)
    effects = (*stepped.effects, SendOrders(sequence, orders))
    return replace(stepped, room=replace(room, table=replace(club, sequence=sequence)), effects=effects)


def order_for(room: Room, table: Room, link: ClubLink) -> Obey:
    """What the club now has to say to an open table. One that it does not hold is closed."""
    club: ClubTable = room.table
    slot = next((slot for slot in club.slots if slot.id == table.id), None)
    stray = Slot(table.id, link.shown.kind, tuple(player or "" for player in link.players), table.table)
    order = _orders(room, (slot or stray,))[table.id]
    return Obey(club.sequence if slot else link.sequence + 1, order)


def _following_members(room: Room, club: ClubTable) -> ClubTable:
    """Whoever is no longer a member loses their tables, and is withdrawn."""
    names = {member.player: member.name for member in room.members}
    if tournament := club.running:
        entrants = tuple(replace(each, name=names.get(each.player, each.name)) for each in tournament.entrants)
        gone = {each.player for each in entrants} - names.keys()
        club = replace(club, tournament=rounds.without_players(replace(tournament, entrants=entrants), gone))

    def is_kept(slot: Slot) -> bool:
        present = [player in names for player in slot.players]
        return slot.kind == "tournament" or (any(present) if slot.kind == "puzzle" else all(present))

    return replace(club, slots=tuple(filter(is_kept, club.slots)))


def _orders(room: Room, slots: tuple[Slot, ...]) -> dict[str, Order]:
    club: ClubTable = room.table
    members: dict[str, Member] = {member.player: member for member in room.members}
    kept, orders = {slot.id for slot in club.slots}, {}
    for slot in slots:
        game = next(filter(None, (each.game_at(slot.id) for each in club.tournaments)), None)
        result = game.result if game else None
        closed = slot.id not in kept or result is not None or (slot.kind == "puzzle" and club.puzzle_over)
        ruling = result.reason if result and result.reason in RULINGS else None
        at_club = AtClub(room.id, slot.kind, club.name, club.hints, closed, ruling)
        profiles = {player: room.profiles[player] for player in slot.players if player in room.profiles}
        orders[slot.id] = Order(slot.id, at_club, slot.start, tuple(map(members.get, slot.players)), profiles, result)
    return orders
