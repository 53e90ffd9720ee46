"""What a server answers."""

from typing import Literal

from .bots import StandingBot
from .club.wire import Tournament, TournamentGame
from .four_shore.coach import Merit, Mistake
from .four_shore.wire import MoveValue, Outcome, OwnMistake, Turning
from .games import Frame, Record, View
from .owner import NamedPlayer, ServerInvitation, ServerStatus, StoredRoom
from .people import Card, Device, Drawing
from .walk_the_dog.wire import Level, Piece, Placement
from .wire import Member, Phase, Tagged, Value

Role = Literal["player", "watcher"]


class Codes(Value, frozen=True):
    """The play code makes members. The watch code lets people look on."""

    play: str
    watch: str


class RoomSummary(Value, frozen=True):
    """One of my rooms. `code` is its play code, and `active` is when it was last used, in milliseconds since 1970.

    `waiting` lists what waits for me: `turn`, `offer`, `claim` or `invited`. My `prefer` sets the next three fields.
    `name` is a club's, also at its tables, and `club` is the room of the club whose table this is.
    `version` comes with `view`, and is what an act that is chosen on it sends.
    """

    room: str
    code: str
    game: str
    phase: Phase
    members: tuple[Member, ...]
    host: str
    my_turn: bool
    active: int
    waiting: tuple[str, ...] = ()
    label: str | None = None
    archived: bool = False
    muted: bool = False
    view: View | None = None
    name: str | None = None
    club: str | None = None
    version: int | None = None


class NumberedRecord(Value, frozen=True):
    """A record with its number in its room, counted from 1. `text` is there only if it was asked for."""

    number: int
    record: Record
    text: str | None = None


class _Reply(Tagged, frozen=True):
    id: str


class Welcome(_Reply, frozen=True, tag="welcome"):
    """Keep the `token`: whoever has it is this player. `url` is what links begin with, if the server knows it.

    `renamed` says that `name` is the one that I chose with `rename`. `push_key` is the server's VAPID public key,
    unless Web Push is switched off. A private server says whether I am `uninvited`, and so cannot `create`, whether I
    am its `owner`, and whom to ask for an invitation: `owner_name`.

    `animal` is the one that I chose, and `has_key` says whether I have a key.
    """

    player: str
    token: str
    now: int
    url: str | None = None
    name: str | None = None
    renamed: bool = False
    push_key: str | None = None
    uninvited: bool = False
    owner: bool = False
    owner_name: str | None = None
    animal: str | None = None
    has_key: bool = False


class Pong(_Reply, frozen=True, tag="pong"):
    """`now` is the server's time, in milliseconds since 1970."""

    now: int


class Created(_Reply, frozen=True, tag="created"):
    """The room is stored. Whoever joins by the `recovery` code becomes its host."""

    room: str
    codes: Codes
    recovery: str


class Joined(_Reply, frozen=True, tag="joined"):
    """I am in the room, and its first update follows at once. `member` is false if I came by the watch code.

    `newcomer` says that I have just arrived and done nothing yet, and so may be an earlier member with a new token.
    """

    room: str
    role: Role
    member: bool
    newcomer: bool = False


class Opened(_Reply, frozen=True, tag="opened"):
    """What `kind` of code it is. A room's code comes with its `room`, and `member` if I am in that already.

    A `play`, `watch` or `recovery` code is for `join`. A `device` link, a `key`, an `invitation` and the `owner`'s link
    are for `redeem`. A `bot`'s code is for `create` and `invite-bot`.
    """

    kind: str
    room: str | None = None
    member: bool = False


class Knocked(_Reply, frozen=True, tag="knocked"):
    """Tell someone at the table this `number`, for their `admit`. It is null if I belong to the room already."""

    room: str
    number: str | None


class Done(_Reply, frozen=True, tag="done"):
    """The act is stored, and made this version of the room."""

    version: int


class Ok(_Reply, frozen=True, tag="ok"):
    """The request was carried out."""


class Invitation(_Reply, frozen=True, tag="invitation"):
    """A room's codes. Only the host gets `recovery`."""

    codes: Codes
    recovery: str | None = None


class Rooms(_Reply, frozen=True, tag="rooms"):
    """A page of my rooms. Pass `after` back for the next page; it is null on the last."""

    rooms: tuple[RoomSummary, ...]
    after: str | None


class Records(_Reply, frozen=True, tag="records"):
    """A page of records. Pass `before` back for the next page; it is null on the last."""

    records: tuple[NumberedRecord, ...]
    before: int | None


class Replayed(_Reply, frozen=True, tag="replayed"):
    """A record, its text for export, and the table before the first step and after each."""

    record: Record
    text: str
    views: tuple[Frame, ...]


class Results(_Reply, frozen=True, tag="results"):
    """A tournament in full, and its standings as the text of a CSV file. `workbook` is an .xlsx file in base64."""

    tournament: Tournament
    games: tuple[TournamentGame, ...]
    csv: str
    workbook: str | None = None


class Analysis(_Reply, frozen=True, tag="analysis"):
    """The value of each legal cell."""

    values: dict[str, MoveValue]


class Reviewed(_Reply, frozen=True, tag="reviewed"):
    """A game's review. `mistakes` are those that a person could have seen, and `merits` has each side's best move.

    `turnings` are the moves that worsened their player's outcome with best play. The first `unproved` moves were not
    checked for that. `start` and `end` are the outcomes with best play for the side that moved first: after the
    unproved moves, and after the last move. The last turning decided the game only if the result agrees with `end`,
    which a clock or a resignation can prevent.
    """

    mistakes: tuple[Mistake, ...]
    merits: tuple[Merit, ...]
    turnings: tuple[Turning, ...]
    unproved: int
    start: Outcome = "unknown"
    end: Outcome = "unknown"


class Tried(_Reply, frozen=True, tag="tried"):
    """Whether a try was `right`. If it was not, `mistake` says what it overlooked."""

    right: bool
    mistake: Mistake | None = None


class Mistakes(_Reply, frozen=True, tag="mistakes"):
    """My mistakes that no try has put right, the latest first."""

    mistakes: tuple[OwnMistake, ...]


class Checked(_Reply, frozen=True, tag="checked"):
    """A draft in its standard spelling, with up to two of its solutions. With exactly one, it has a `level`.

    With none, `conflict` has the cells of clues and cats that cannot all hold, but could without any one of them.
    """

    challenge: str
    solutions: tuple[dict[Piece, Placement], ...]
    level: Level | None
    conflict: tuple[str, ...] = ()


class DeviceLink(_Reply, frozen=True, tag="device-link"):
    """The code for the new device's `redeem`."""

    code: str


class Redeemed(_Reply, frozen=True, tag="redeemed"):
    """The player that my token stands for from now on, and what `kind` of code I used."""

    player: str
    name: str
    kind: Literal["device", "key", "invitation", "owner"] = "device"
    animal: str | None = None


class Key(_Reply, frozen=True, tag="key"):
    """A person's key, for `redeem`. The server keeps only its hash, so it cannot be asked for again."""

    code: str


class MembersAdded(_Reply, frozen=True, tag="members-added"):
    """The new members with their keys, in the order of the names."""

    members: tuple[Card, ...]


class Progress(_Reply, frozen=True, tag="progress"):
    """What I have achieved and drawn.

    `solved` has numbers in Walk the Dog's booklet, and `exercises` numbers in 4 Shore's. `robots` are the house bots'
    levels that I have beaten. `dailies` are the last daily challenges that I solved, each like `2026-12-25 junior`.
    `drawings` are those that I `keep`, the latest first.
    """

    solved: tuple[int, ...]
    exercises: tuple[int, ...]
    robots: tuple[str, ...]
    dailies: tuple[str, ...] = ()
    drawings: tuple[Drawing, ...] = ()


class Devices(_Reply, frozen=True, tag="devices"):
    """My devices, the oldest first."""

    devices: tuple[Device, ...]


class Standing(_Reply, frozen=True, tag="standing"):
    """My bot code. It is the same each time, until it is replaced."""

    code: str


class Bots(_Reply, frozen=True, tag="bots"):
    """Standing bots, the most recently invited first."""

    bots: tuple[StandingBot, ...]


class Status(_Reply, frozen=True, tag="status"):
    """The server's status, for its owner."""

    status: ServerStatus


class StoredRooms(_Reply, frozen=True, tag="stored-rooms"):
    """A page of the server's rooms. Pass `after` back for the next page; it is null on the last."""

    rooms: tuple[StoredRoom, ...]
    after: str | None


class Recovery(_Reply, frozen=True, tag="recovery"):
    """A room's new recovery code."""

    code: str


class Invitations(_Reply, frozen=True, tag="invitations"):
    """A page of invitations. Pass `after` back for the next page; it is null on the last."""

    invitations: tuple[ServerInvitation, ...]
    after: str | None


class PeopleShutOut(_Reply, frozen=True, tag="people-shut-out"):
    """A page of those who are shut out. Pass `after` back for the next page; it is null on the last."""

    people: tuple[NamedPlayer, ...]
    after: str | None


class Error(Tagged, frozen=True, tag="error"):
    """A refusal. `reason` narrows down the `code`, and `retry_after` is in seconds."""

    id: str | None
    code: str
    message: str
    reason: str | None = None
    retry_after: float | None = None


Reply = (
    Welcome
    | Pong
    | Created
    | Joined
    | Opened
    | Knocked
    | Done
    | Ok
    | Invitation
    | Rooms
    | Records
    | Replayed
    | Results
    | Analysis
    | Reviewed
    | Tried
    | Mistakes
    | Checked
    | DeviceLink
    | Redeemed
    | Key
    | MembersAdded
    | Progress
    | Devices
    | Standing
    | Bots
    | Status
    | StoredRooms
    | Recovery
    | Invitations
    | PeopleShutOut
    | Error
)
