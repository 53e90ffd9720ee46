"""A room, as it is stored."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct

from shorewalk_protocol.four_shore.wire import FourShoreRecord
from shorewalk_protocol.wire import AtClub, Claim, Declination, GameRecord, Member, Score

from ..runtime.documents.effects import Effect

# The games import this module, so it cannot name their tables. storing.py fills them in.
if TYPE_CHECKING:
    import typing_extensions

    Table = typing_extensions.TypeVar("Table", default=Any)
else:
    Table = TypeVar("Table")

FORMAT = 3
# The name of someone who has asked to be forgotten.
FORGOTTEN = "?"


class SeatCode(Struct, frozen=True):
    code: str
    expires: int


class Keys(Struct, frozen=True, omit_defaults=True):
    """Every code that opens the room.

    `kept` holds the codes that were replaced or used up, but still work for one member. `seats` holds the single-use
    codes that move a member's place to another device.
    """

    play: str
    watch: str
    recovery: str
    kept: dict[str, tuple[str, ...]] = {}
    seats: dict[str, SeatCode] = {}


class Profile(Struct, frozen=True, array_like=True):
    """A room's copy of a person's chosen name and subscribed devices. One with a higher `version` replaces it.

    An `inherited` name came with the place of the player that they were before. A club's host may have `given`
    them another, which holds in this room only.
    """

    version: int
    name: str | None
    devices: tuple[str, ...]
    inherited: bool = False
    given: str | None = None
    forgotten: bool = False


NO_PROFILE = Profile(0, None, ())


class Preferences(Struct, frozen=True, omit_defaults=True):
    label: str | None = None
    archived: bool = False
    muted: bool = False


class Notice(Struct, frozen=True, array_like=True):
    """News up to a room's `version`, which goes out by Web Push at the uptime `due` unless it is seen before."""

    news: tuple[str, ...]
    version: int
    due: int


class Knock(Struct, frozen=True):
    """Someone outside asks to come back in, with a code that once worked."""

    player: str
    code: str
    number: str


class Takeover(Struct, frozen=True):
    """A guest gave the host's place away. Until the time of day `until`, the `former` host can take it back."""

    former: str
    until: int


class ClubLink(Struct, frozen=True, array_like=True):
    """What a club's table keeps of its last order, and the last record, which each of its reports repeats."""

    shown: AtClub
    sequence: int
    players: tuple[str | None, ...]
    record: FourShoreRecord | None = None
    played_by: tuple[str, ...] | None = None


class Room(Struct, Generic[Table], frozen=True, omit_defaults=True):
    """One version of a room. Its dicts are never changed in place.

    A `deleted` room is kept, emptied, so that a `create` or a `delete` that is sent again still finds its receipt.
    It also keeps what a restore has to know of its revocations.
    """

    format: int
    id: str
    version: int
    host: str
    keys: Keys
    # The play, watch and recovery codes that `create` was answered with, for when it is sent again.
    first_keys: tuple[str, str, str]
    table: Table
    score: Score
    active_at: int
    members: tuple[Member, ...] = ()
    receipts: dict[str, bytes] = {}
    # The versions in which the round began and the position last changed. They tell which acts are stale.
    began_at: int = 0
    moved_at: int = 0
    round: int = 1
    records: int = 0
    # The size of the last game's record. It is charged to whoever begins the next game: see cost.py.
    unpaid_bytes: int = 0
    # The last few tables that were put away unfinished, the latest first.
    put_away: tuple[Table, ...] = ()
    played: bool = False
    # Made to try something out, and not yet shared or labelled. Unless it was `played` in, it is in nobody's list.
    trial: bool = False
    # The members who have made a move of their own.
    movers: tuple[str, ...] = ()
    locked: bool = False
    claims: tuple[Claim, ...] = ()
    # The version in which each claimant made their claim.
    claimed_at: dict[str, int] = {}
    # Who was vouched into the place of a member who stays in the room, as the host does.
    vouched_as: dict[str, str] = {}
    # The members whose seat was freed, so that opening the link again does not seat them.
    standing: tuple[str, ...] = ()
    # Why the last few who left did so, and the wins that they get back if they return.
    departed: dict[str, str] = {}
    departed_wins: dict[str, int] = {}
    # The version in which the receipts of someone who had left were last dropped.
    receipts_dropped_at: int = 0
    # `receipts_dropped_at` as it was when each later member joined. Their acts from before it cannot be checked.
    receipts_since: dict[str, int] = {}
    deleted: bool = False
    # By player.
    profiles: dict[str, Profile] = {}
    preferences: dict[str, Preferences] = {}
    notices: dict[str, Notice] = {}
    knocks: tuple[Knock, ...] = ()
    # The time of day of the last knock that made news.
    knock_announced_at: int = 0
    takeover: Takeover | None = None
    # The members whom someone else brought in, until they join.
    invited: tuple[str, ...] = ()
    declined: Declination | None = None
    # A private server let its first host make it only because they had a bot's code.
    by_uninvited: bool = False
    club: ClubLink | None = None
    # Someone else has come in, or it has had a label or a challenge of its own. So it does not expire as unplayed.
    cared_for: bool = False
    # Everyone who has left after playing here or has lost their place, and who has that place now ("" for nobody).
    former: dict[str, str] = {}
    # When a code was last replaced, or someone lost their place: see revocations.py.
    revoked_at: int = 0
    # Who was in it when it was deleted.
    last_members: tuple[str, ...] = ()
    # How often a record has been deleted or changed.
    record_edits: int = 0

    def member(self, player: str) -> Member | None:
        for member in self.members:
            if member.player == player:
                return member
        return None

    def knows(self, player: str) -> bool:
        """The host belongs to the room even before joining it."""
        return player == self.host or self.member(player) is not None

    def people(self) -> list[str]:
        """The host, and the other members who are not house bots. A club's table has no host."""
        people = [] if self.club else [self.host]
        for member in self.members:
            if member.level is None and member.player != self.host:
                people.append(member.player)
        return people

    def seated(self, seat: str | None) -> Member | None:
        """Whoever has this seat."""
        for member in self.members:
            if member.seat == seat and seat is not None:
                return member
        return None

    def seat_of(self, player: str) -> str | None:
        for member in self.members:
            if member.player == player:
                return member.seat
        return None


class Stepped(Struct, frozen=True, gc=False):
    """The next version of a room and, to be stored in the same write, the game that it finished or its effects.

    `played_by` has the player for each name in the record. It is empty for an imported one, and None where not known.
    """

    room: Room
    record: GameRecord | None = None
    effects: tuple[Effect, ...] = ()
    played_by: tuple[str, ...] | None = ()


def named_tag(player: str) -> str:
    """A room has this tag if it may hold the player's name, and is not in their list of rooms."""
    return f"named:{player}"
