"""A club, as it is stored. It holds pairings and results, and never a table's moves."""

import base64
import hashlib

from msgspec import Struct

from shorewalk_protocol.club.wire import GAME, ChallengeMember, ListedGame, ListedPuzzle
from shorewalk_protocol.wire import TableKind

from ..games.four_shore.table import FourShoreTable
from ..games.walk_the_dog.table import WalkTheDogTable
from ..rooms.document import Room
from ..runtime.documents.world import World
from .tournament import Tournament

GameTable = FourShoreTable | WalkTheDogTable
Listed = ListedGame | ListedPuzzle
# The bytes that a table is charged for. That is less than for a room, since it gains no members.
TABLE_BYTES = 3000
# The ids of one tournament's tables, or of others that open together, share so many characters. Digits follow.
PREFIX_LENGTH = 14


class Slot(Struct, frozen=True, omit_defaults=True):
    """A table that the club has opened, or is about to. `start` is how it is set up.

    `listed`, `version` and `records` are from the table's latest report. Until the first, it cannot be joined.
    """

    id: str
    kind: TableKind
    players: tuple[str, ...]
    start: GameTable
    challenge: ChallengeMember | None = None
    listed: Listed | None = None
    version: int = 0
    records: int = 0

    @property
    def over(self) -> bool:
        return self.listed is not None and self.listed.over


class Club(Struct, frozen=True, omit_defaults=True, tag_field="game", tag=GAME):
    name: str | None = None
    hints: bool = True
    slots: tuple[Slot, ...] = ()
    tournament: Tournament | None = None
    # Earlier tournaments, the latest first.
    past: tuple[Tournament, ...] = ()
    puzzle: WalkTheDogTable | None = None
    puzzle_over: bool = False
    # The number of the last orders that were sent to tables. A table ignores older ones.
    sequence: int = 0
    # Whether the club has just come from a backup, which may have saved its tables a little earlier or later.
    restored: bool = False

    @property
    def running(self) -> Tournament | None:
        return self.tournament if self.tournament and self.tournament.finished is None else None

    @property
    def is_puzzling(self) -> bool:
        return not self.puzzle_over and not all(slot.over for slot in self.slots if slot.kind == "puzzle")

    @property
    def tournaments(self) -> tuple[Tournament, ...]:
        return (self.tournament, *self.past) if self.tournament else ()


def new_prefix(room: Room, world: World) -> str:
    """The start of the ids of the tables that open now. The time keeps it apart from one that a restore has undone."""
    digest = hashlib.sha256(f"tables {room.id} {room.version} {world.now}".encode()).digest()
    return base64.b32encode(digest).decode()[:PREFIX_LENGTH].lower()


def keeping_tag(table_id: str) -> str:
    """A club has this tag for as long as the table must not expire."""
    return f"table:{table_id[:PREFIX_LENGTH]}"


def club_tag(club_id: str) -> str:
    """Each of a club's tables has this tag."""
    return f"club:{club_id}"
