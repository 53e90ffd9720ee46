"""A room, as it is stored."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol import wire
from shorewalk_protocol.four_shore.wire import FourShoreRecord

# The games import this module, so it cannot name their tables. storing.py fills them in.
if TYPE_CHECKING:
    import typing_extensions

    Table = typing_extensions.TypeVar("Table", default=Any)
else:
    Table = TypeVar("Table")

FORMAT = 3
# The name of someone who has asked to be forgotten.
FORGOTTEN = "?"


class Profile(Struct, frozen=True, array_like=True):
    """A room's copy of a person's chosen name and subscribed devices. One with a higher `version` replaces it."""

    version: int
    name: str | None
    devices: tuple[str, ...]


class Notice(Struct, frozen=True, array_like=True):
    """News up to a room's `version`, which goes out by Web Push at the uptime `due` unless it is seen before."""

    news: tuple[str, ...]
    version: int
    due: int


class Member(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that a room keeps about one of its members. A host who has not joined yet has a record, with no `name`."""

    player: str
    name: str = ""
    seat: str | None = None
    bot: bool = False
    # The level of a house bot. Nobody else has one.
    level: str | None = None
    # The name to show, if that differs from `name`, such as "Sam 2".
    shown: str | None = None
    # The name that a club's host has given them. It overrides the one that they chose.
    given: str | None = None
    # The name of a place that they took back. It holds until they choose another.
    kept_name: str | None = None
    # Whether the club's host made this person, and gave them a card.
    card: bool = False
    # The time of day at which they came in.
    came_at: int = 0
    forgotten: bool = False
    profile: Profile = Profile(0, None, ())
    # See receipts.py. An act that was first sent before the version `receipts_since` cannot be checked.
    receipts: bytes = b""
    receipts_since: int = 0
    wins: int = 0
    has_played: bool = False
    # Their seat was freed, so opening the link again does not seat them.
    stood_up: bool = False
    # Someone else brought them in, and they have not joined since.
    invited: bool = False
    # The next three say how the room appears in their list of rooms.
    label: str | None = None
    archived: bool = False
    muted: bool = False
    notice: Notice | None = None
    # The codes that were replaced or used up, and still work for them alone.
    codes: tuple[str, ...] = ()
    # The host into whose seat they were vouched. That host has stayed in the room.
    vouched_as: str | None = None

    @property
    def in_view(self) -> wire.Member:
        return wire.Member(self.player, self.name, self.seat, self.bot, self.level, self.shown, self.card)


class Leaver(Struct, frozen=True, omit_defaults=True):
    """Someone who has left, or has lost their place to a `successor`.

    Only the last few to leave keep their `reason`, and what they get back if they return. Whoever is `named` in the
    room's records or its table is remembered for good, so that their name can be found when they ask to be forgotten.
    """

    named: bool = False
    successor: str | None = None
    reason: str | None = None
    wins: int = 0
    receipts: bytes = b""
    receipts_since: int = 0
    has_played: bool = False


class Comeback(Struct, frozen=True, omit_defaults=True):
    """A player's request to get their place back, after losing their token.

    A claim comes from inside the room, and asks for the place `of` a member. A knock comes from outside, with a `code`
    that once worked, and is answered by its `number`.
    """

    player: str
    version: int = 0
    of: str | None = None
    code: str | None = None
    number: str | None = None


class Takeover(Struct, frozen=True):
    """A guest gave the host's place away. Until the time of day `until`, the `former` host can take it back."""

    former: str
    until: int


class Door(Struct, frozen=True, omit_defaults=True):
    """The room's codes, and all else that decides who comes in. admission.py has the rules."""

    play: str
    watch: str
    recovery: str
    # The three codes that `create` was first answered with, in case it is sent again.
    first: tuple[str, str, str]
    # The watch code for a club's members. Removing one replaces it, and the host's code for the wall stays valid.
    members_watch: str | None = None
    locked: bool = False
    comebacks: tuple[Comeback, ...] = ()
    # The time of day of the last knock that made news.
    knock_announced_at: int = 0
    takeover: Takeover | None = None
    # When a code was last replaced, or someone lost their place: see revocations.py.
    revoked_at: int = 0
    # Whether a private server let an uninvited person make this room, because they had a bot's code.
    by_uninvited: bool = False

    @property
    def claims(self) -> tuple[Comeback, ...]:
        return tuple(each for each in self.comebacks if each.of)


class Round(Struct, frozen=True, array_like=True):
    """The current round. `began_at` is a version. `unpaid_bytes` is its record's size, charged with the next round."""

    number: int = 1
    began_at: int = 0
    unpaid_bytes: int = 0


class Tally(Struct, frozen=True, array_like=True):
    """The games between two sides. A side is a player, or a house bot's level."""

    wins: dict[str, int]
    draws: int = 0


class Score(Struct, frozen=True, omit_defaults=True):
    """The part of the score that is no single member's."""

    draws: int = 0
    solved: tuple[int, ...] = ()
    dailies: tuple[str, ...] = ()
    # The tally of the pair who finished the last game. The others are in `Room`, so that a move need not store them.
    tally: Tally | None = None


class ClubLink(Struct, frozen=True, array_like=True):
    """What a club's table keeps of its last order, and the last record, which each of its reports repeats."""

    shown: wire.AtClub
    sequence: int
    players: tuple[str | None, ...]
    record: FourShoreRecord | None = None
    played_by: tuple[str, ...] | None = None


class Room(Struct, Generic[Table], omit_defaults=True, gc=False, tag_field="format", tag=FORMAT):
    """One version of a room. Only a step changes one, and only the copy that it has just made.

    A `deleted` room is kept, emptied, so that a `create` or a `delete` that is sent again still finds its receipt.
    It also keeps what a restore has to know of its revocations.
    """

    id: str
    version: int
    host: str
    door: Door
    table: Table
    active_at: int
    # By player, in the order in which they came.
    members: dict[str, Member] = {}
    # The player in each seat that is taken. members.py keeps it, so that a move need not look through all members.
    seats: dict[str, str] = {}
    # Whether someone with no seat may have a notice. This too saves a move from looking through all members.
    notices_beyond_seats: bool = False
    former: dict[str, Leaver] = {}
    # The version in which the receipts of someone who had left were last dropped.
    receipts_dropped_at: int = 0
    round: Round = Round()
    # The version in which the position last changed. It tells which acts are stale.
    moved_at: int = 0
    # The `moved_at` of the last position in which someone was reminded of their clock.
    reminded_of: int | None = None
    score: Score = Score()
    earlier_tallies: tuple[Tally, ...] = ()
    # Whether its members have yet to be credited with its solved challenges, which an older release kept in the room.
    owes_ticks: bool = False
    records: int = 0
    # How often a record has been deleted or changed.
    record_edits: int = 0
    # The tables that were put away unfinished, the latest first.
    put_away: tuple[Table, ...] = ()
    declined: wire.Declination | None = None
    club: ClubLink | None = None
    # Whether it was made to try something out, and is not yet played in, shared or labelled. Then no list shows it.
    trial: bool = False
    # Whether it is more than a room that one person made and left alone. Then it does not expire as unplayed.
    cared_for: bool = False
    deleted: bool = False

    @property
    def joined(self) -> list[Member]:
        return [member for member in self.members.values() if member.name]

    def member(self, player: str | None) -> Member | None:
        """The player's record, or None if they are no member or have not joined yet."""
        member = self.members.get(player or "")
        return member if member and member.name else None

    def people(self) -> list[str]:
        """The members who are not house bots, the host first."""
        guests = [player for player, member in self.members.items() if member.level is None and player != self.host]
        return [self.host, *guests] if self.host in self.members else guests

    def seated(self, seat: str | None) -> Member | None:
        return self.members[self.seats[seat]] if seat in self.seats else None

    def seat_of(self, player: str) -> str | None:
        return self.members[player].seat if player in self.members else None

    def check_notices(self) -> None:
        self.notices_beyond_seats = any(each.notice and not each.seat for each in self.members.values())

    def update(self, player: str, /, **fields: Any) -> None:
        self.members[player] = replace(self.members[player], **fields)

    def update_door(self, **fields: Any) -> None:
        self.door = replace(self.door, **fields)


def named_tag(player: str) -> str:
    """A room has this tag if it may hold the player's name, and is not in their list of rooms."""
    return f"named:{player}"
