"""What a restore would do to a store, worked out before anything is written."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import click

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.links import Link
from shorewalk_protocol.text import printable, quoted

from ...owner import service as owner
from ...owner.settings import SERVER_SETTINGS
from ...people.document import person_id, player_in
from ...people.kind import PEOPLE, names_of
from ...rooms import forgetting
from ...rooms.document import Room
from ...rooms.keys import all_codes
from ...rooms.kind import ROOMS
from ...stores.interface import Store, ids_of_kind
from ..backup import Restorer
from ..backup.restoring import Present
from .options import counted
from .rooms import describe

ADD, BRING_BACK, REPLACE, ROLL_BACK = "add", "bring back", "replace", "roll back"
_MEANINGS = {
    ADD: "that the store lacks",
    BRING_BACK: "that someone has deleted",
    REPLACE: "that the store has, and loses nothing by",
    ROLL_BACK: "and lose what has happened there since",
}
# So many rooms are named under each heading.
ROOMS_NAMED = 20
PEOPLE_AT_ONCE = 200


@dataclass(slots=True)
class Plan:
    """What a restore would do. `only` has the ids to restore, or is None for all.

    `others` counts by kind the documents, other than rooms, that the store already has.
    """

    only: set[str] | None = None
    counts: Counter[str] = field(default_factory=Counter)
    named: dict[str, list[str]] = field(default_factory=dict)
    others: Counter[str] = field(default_factory=Counter)
    forgotten: dict[str, frozenset[str]] = field(default_factory=dict)
    # Whether the backup was made of another store, so that this one cannot know what was revoked since.
    is_foreign: bool = True

    @property
    def existing(self) -> int:
        return self.counts.total() - self.counts[ADD]

    def lines(self, verb: str, outcomes: Sequence[str] = tuple(_MEANINGS)) -> Iterator[str]:
        for outcome in outcomes:
            if count := self.counts[outcome]:
                yield f"{verb} {outcome} {counted(count, 'room')} {_MEANINGS[outcome]}:"
                yield from (f"  {room}" for room in self.named[outcome])
                if count > ROOMS_NAMED:
                    yield f"  and {count - ROOMS_NAMED:,} more"

    def add_room(self, saved: Room, present: Present) -> None:
        room: Room | None = present.value
        outcome, lost = REPLACE, 0
        if present.revision is None:
            outcome = ADD
        elif room is not None and room.deleted:
            outcome = BRING_BACK
        elif room is not None and room.version > saved.version:
            outcome, lost = ROLL_BACK, max(0, room.records - saved.records)
        self.counts[outcome] += 1
        if self.counts[outcome] <= ROOMS_NAMED:
            line = describe(owner.shown_room(saved)) + f", losing {counted(lost, 'record')}" * bool(lost)
            self.named.setdefault(outcome, []).append(line)


async def make_plan(restorer: Restorer, store: Store | None, rooms: Sequence[str]) -> Plan:
    """Work out what a restore would do. `store` is None if there is none yet. `rooms` are from `--room`."""
    plan = Plan(forgotten=dict.fromkeys(await _forgotten_players(restorer, store), frozenset()))
    chosen = await _chosen_rooms(restorer, store, rooms)
    plan.only, same_key = set(chosen) if chosen else None, None
    async for (id, kind, value, _), present in restorer.beside(store):
        if kind is SERVER_SETTINGS:
            same_key = present.value is not None and present.value.private_key == value.private_key
        elif kind is PEOPLE and player_in(id) in plan.forgotten:
            plan.forgotten[player_in(id)] |= names_of(value)
        if kind.is_deleted(value) or kind.in_every_store:
            continue
        if kind is not ROOMS:
            plan.others[kind.name] += present.revision is not None and not chosen
            continue
        for player in plan.forgotten.keys() & {*value.people(), *value.former}:
            plan.forgotten[player] |= forgetting.names_in(value, player)
        if plan.only is not None and (id in chosen or kind.part_of(value) in chosen):
            # Restore its people too. Without their documents, a token that they signed out could log in as them again.
            plan.only.update([id, *map(person_id, value.people())])
        if plan.only is None or id in plan.only:
            plan.add_room(value, present)
    # The server's private key tells whether the backup is this store's. The first release's backups have none.
    plan.is_foreign = not (plan.existing if same_key is None else same_key)
    return plan


async def _forgotten_players(restorer: Restorer, store: Store | None) -> set[str]:
    found = {
        player_in(id) async for (id, kind, value, _), _ in restorer.beside(None) if kind is PEOPLE and value.forgotten
    }
    after = ""
    while store is not None and (ids := await ids_of_kind(store, PEOPLE.name, after, PEOPLE_AT_ONCE)):
        for after in ids:
            if (person := (await restorer.present(store, after)).value) and person.forgotten:
                found.add(player_in(after))
    return found


async def _chosen_rooms(restorer: Restorer, store: Store | None, given: Sequence[str]) -> set[str]:
    """The ids of the rooms that were asked for. A link may be newer than the backup, so the store is asked too."""
    wanted, found = {_id_or_code(each): each for each in given}, dict[str, Room]()
    if wanted:
        async for (id, kind, value, _), present in restorer.beside(store):
            for room in filter(None, (value, present.value) if kind is ROOMS else ()):
                found.update(dict.fromkeys(wanted.keys() & {id, *room.door.first, *all_codes(room)}, value))
    for key, typed in wanted.items():
        room, shown = found.get(key), quoted(typed, 80)
        if room is None:
            problem = f"The backup has no room with the link or id {shown}. --dry-run lists the rooms that it has."
        elif room.deleted:
            problem = f"The room {shown} was already deleted when this backup was made. Try an older one."
        elif club := ROOMS.part_of(room):
            problem = f"{shown} is a table of the club {club}. Restore that, and its tables come too."
        else:
            continue
        raise click.ClickException(f"{problem} Nothing was restored.")
    return {room.id for room in found.values()}


def _id_or_code(given: str) -> str:
    try:
        return Link.parse(given).code
    except Malformed:
        return printable(given.strip().lower()) or " "
