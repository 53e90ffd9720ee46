"""What a club and its tables tell each other. Each is stored as an effect, and may arrive late, or twice.

An order says all that a table should be, and a report all that the club needs to know of it. So only the newest of
either matters, and a repeat changes nothing.
"""

from msgspec import Struct

from shorewalk_protocol.four_shore.position import Result
from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.wire import AtClub, Member

from ..rooms.document import Profile
from ..runtime.documents.effects import Effect
from .document import GameTable, Listed


class Order(Struct, frozen=True, omit_defaults=True):
    """What a table should be. `members` has None for one who has left the club. `start` sets up a new table."""

    id: str
    club: AtClub
    start: GameTable
    members: tuple[Member | None, ...]
    profiles: dict[str, Profile]
    result: Result | None


class Report(Struct, frozen=True, omit_defaults=True):
    """A table's state. `record` is its last, with the number `records` there. `declined` is a bot that has left."""

    version: int
    listed: Listed
    records: int
    record: FourShoreRecord | None
    declined: str | None
    played_by: tuple[str, ...] | None = None


class SendOrders(Effect, frozen=True, tag="club-orders"):
    sequence: int
    orders: tuple[Order, ...]


class SendReport(Effect, frozen=True, tag="club-report"):
    club: str
    report: Report


class DeleteTables(Effect, frozen=True, tag="club-deleted"):
    pass


class AlignTable(Effect, frozen=True, tag="club-align-table"):
    """The table has been restored, and may be behind its club."""


class AlignTables(Effect, frozen=True, tag="club-align-tables"):
    """The club has been restored, and may not know some of its tables."""
