"""What a client sends. Each request gets exactly one reply, with the same `id`."""

from typing import Annotated, Any

from msgspec import Meta

from .actions import Action
from .bots import Accepts
from .four_shore.wire import Moves
from .owner import Id, Note
from .people import Animal, Drawing, Endpoint, Label, Language, PushKeys
from .signals import Gesture
from .wire import Tagged

ID_LENGTH = 64
Count = Annotated[int, Meta(ge=0, lt=2**53)]
RoomId = Annotated[str, Meta(max_length=64)]


class _Request(Tagged, frozen=True):
    id: Annotated[str, Meta(max_length=ID_LENGTH)]


class Hello(_Request, frozen=True, tag="hello"):
    """Say who I am. With no token the server makes a new player. Answered by `welcome`.

    `name` counts until I have sent `rename`. `device` is what `list-devices` calls this device.
    """

    name: str
    token: str | None = None
    bot: bool = False
    device: Label | None = None


class Ping(_Request, frozen=True, tag="ping"):
    """The heartbeat. Answered at once by `pong`, also before `hello`."""


class Create(_Request, frozen=True, tag="create"):
    """Make a room, with me as its host. With a `bot` code, that standing bot is invited. Answered by `created`.

    `list-rooms` leaves a `trial` room out until something is played in it, another person joins, or I send `prefer`.
    """

    game: str
    options: dict[str, Any] | None = None
    bot: str | None = None
    trial: bool = False


class Join(_Request, frozen=True, tag="join"):
    """Enter a room by one of its codes or, as a member, by its id. Answered by `joined`, and then updates.

    With `watch`, the play code only lets me look on, and a recovery code is refused. With `watch_code_only`, any
    other code that exists is refused as `not-watch-code`, which does not count as a wrong code.
    """

    code: str | None = None
    room: RoomId | None = None
    watch: bool = False
    watch_code_only: bool = False


class Open(_Request, frozen=True, tag="open"):
    """Ask what a code is. It changes nothing, and a wrong code counts as for `join`. Answered by `opened`."""

    code: str


class Knock(_Request, frozen=True, tag="knock"):
    """Ask to come back into a room that is locked, or by a play code that was replaced. Answered by `knocked`."""

    code: str


class Part(_Request, frozen=True, tag="part"):
    """Stop this connection's updates from a room. My seat stays mine. Answered by `ok`."""

    room: RoomId


class Act(_Request, frozen=True, tag="act"):
    """Change a room. `version` is that of the view that I acted on. Answered by `done`, once it is stored.

    `since` is the newest version that I knew when I first sent this. With it, a retry that arrives after the server
    has dropped its receipt is refused, and not played again.
    """

    room: RoomId
    action: Action
    version: Count | None = None
    since: Count | None = None


class Signal(_Request, frozen=True, tag="signal"):
    """Make a gesture in a room that this connection has joined as a member. Answered by `ok`."""

    room: RoomId
    gesture: Gesture


class Invite(_Request, frozen=True, tag="invite"):
    """Ask for a room's codes, as a member. Answered by `invitation`."""

    room: RoomId


class ListRooms(_Request, frozen=True, tag="list-rooms"):
    """List the rooms that I am a member or the host of, a page at a time. Answered by `rooms`.

    With `room`, only that one is listed. With `views`, each comes with its view. Clubs are left out without `clubs`.
    """

    after: RoomId | None = None
    room: RoomId | None = None
    views: bool = False
    clubs: bool = False


class ListRecords(_Request, frozen=True, tag="list-records"):
    """List a room's finished games, newest first, with numbers below `before`. Answered by `records`.

    In a club, `tournament` picks those of the one with that number. With `texts`, each comes with its text.
    With `mine`, the games that others played are left out.
    """

    room: RoomId
    before: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=50)] = 20
    tournament: Count | None = None
    texts: bool = False
    mine: bool = False


class GetResults(_Request, frozen=True, tag="get-results"):
    """Ask for a club's latest tournament, or for the one with this number. Answered by `results`.

    `from_round` leaves out the games of earlier rounds. `workbook` asks for the standings as one, in that language.
    """

    room: RoomId
    tournament: Count | None = None
    from_round: Count | None = None
    workbook: Language | None = None


class Replay(_Request, frozen=True, tag="replay"):
    """Open a room's record by its `number`, or a record given as `text`. Answered by `replayed`."""

    room: RoomId | None = None
    number: Count | None = None
    text: str | None = None


class Analyse(_Request, frozen=True, tag="analyse"):
    """Ask what each move in a 4 Shore position leads to. Answered by `analysis`."""

    moves: Moves
    options: dict[str, Any] | None = None


class Review(_Request, frozen=True, tag="review"):
    """Ask for the mistakes in a game of 4 Shore and, if `exact`, where it turned. Answered by `reviewed`."""

    moves: Moves
    options: dict[str, Any] | None = None
    exact: bool = True


class TryAgain(_Request, frozen=True, tag="try-again"):
    """Try `cell` in place of the last of `moves`, which is a mistake. Answered by `tried`."""

    moves: Moves
    cell: str
    options: dict[str, Any] | None = None


class ListMistakes(_Request, frozen=True, tag="list-mistakes"):
    """Ask for the mistakes in my recent games that I have not yet put right by `try-again`. Answered by `mistakes`."""


class Check(_Request, frozen=True, tag="check"):
    """Ask how many solutions a draft of a Walk the Dog challenge has. Answered by `checked`."""

    challenge: str


class LinkDevice(_Request, frozen=True, tag="link-device"):
    """Make a code with which one more device becomes me, within ten minutes. Answered by `device-link`."""


class Redeem(_Request, frozen=True, tag="redeem"):
    """Use a device link, a key, an invitation or the owner's link. Answered by `redeemed`.

    With `preview`, nothing changes.
    """

    code: str
    preview: bool = False


class MakeKey(_Request, frozen=True, tag="make-key"):
    """Make a lasting code with which any device becomes me. It replaces my former key. Answered by `key`."""


class AddMembers(_Request, frozen=True, tag="add-members"):
    """A club's host makes a new person for each name, with a key, as a member. Answered by `members-added`."""

    room: RoomId
    names: Annotated[tuple[str, ...], Meta(min_length=1, max_length=500)]


class MemberKey(_Request, frozen=True, tag="member-key"):
    """A club's host replaces the key of someone whom `add-members` made there, and signs all their devices out.

    Answered by `key`.
    """

    room: RoomId
    player: Id


class GetProgress(_Request, frozen=True, tag="progress"):
    """Ask what I have achieved and drawn. Answered by `progress`."""


class Keep(_Request, frozen=True, tag="keep"):
    """Keep a challenge or a beach that I have drawn or, with `kept` false, throw it away. Answered by `ok`."""

    drawing: Drawing
    kept: bool = True


class ChooseAnimal(_Request, frozen=True, tag="choose-animal"):
    """Choose the picture by which I find myself on a shared device. Answered by `ok`."""

    animal: Animal


class ListDevices(_Request, frozen=True, tag="list-devices"):
    """List my devices. Answered by `devices`."""


class SignOut(_Request, frozen=True, tag="sign-out"):
    """Sign one of my devices out for good, and close its connections. Answered by `ok`.

    A key that it made ends too, unless the device signs itself out.
    """

    device: Annotated[str, Meta(max_length=64)]


class Rename(_Request, frozen=True, tag="rename"):
    """Choose my name, for all my rooms and devices. Answered by `ok`."""

    name: str


class Forget(_Request, frozen=True, tag="forget"):
    """Have my name, key, progress and devices forgotten. Every device is signed out. Answered by `ok`."""


class Listen(_Request, frozen=True, tag="listen"):
    """Send this connection the `news` of all my rooms and, with `changes`, `changed` too. Answered by `ok`."""

    changes: bool = False


class Subscribe(_Request, frozen=True, tag="subscribe"):
    """Send this device my news by Web Push, to a browser's subscription. Answered by `ok`."""

    endpoint: Endpoint
    keys: PushKeys
    language: Language | None = None


class Unsubscribe(_Request, frozen=True, tag="unsubscribe"):
    """Stop Web Push to this device. Answered by `ok`."""


class Seen(_Request, frozen=True, tag="seen"):
    """I have looked at this version of a room, and need no Web Push about it. Answered by `ok`."""

    room: RoomId
    version: Count


class Stand(_Request, frozen=True, tag="stand"):
    """Be a standing bot, which is awake for as long as this connection is open. Answered by `standing`.

    With `replace` I get a new code. `author` is the token of a player whose invitation to a private server counts
    for my code too. It and `accepts` stay as they were if they are left out.
    """

    accepts: Accepts | None = None
    replace: bool = False
    author: str | None = None


class ListBots(_Request, frozen=True, tag="list-bots"):
    """List the standing bots that I have invited lately, or the one with this `code`. Answered by `bots`."""

    code: str | None = None


class OwnerStatus(_Request, frozen=True, tag="owner-status"):
    """Ask for the server's status. Answered by `status`.

    All the `owner-` requests are only for those who have redeemed the owner's link.
    """


class OwnerRooms(_Request, frozen=True, tag="owner-rooms"):
    """List all the server's rooms, a page at a time. Answered by `stored-rooms`."""

    after: Id | None = None


class OwnerRecover(_Request, frozen=True, tag="owner-recover"):
    """Replace a room's recovery code. Answered by `recovery`."""

    room: RoomId


class OwnerDelete(_Request, frozen=True, tag="owner-delete"):
    """Delete a room, as its host could. Answered by `ok`."""

    room: RoomId


class OwnerInvitations(_Request, frozen=True, tag="owner-invitations"):
    """List the invitations, a page at a time. Answered by `invitations`."""

    after: Id | None = None


class OwnerInvite(_Request, frozen=True, tag="owner-invite"):
    """Make an invitation. Answered by `invitations`, with just that one."""

    note: Note = ""


class OwnerWithdraw(_Request, frozen=True, tag="owner-withdraw"):
    """End an invitation, also for those who have used it. Answered by `ok`."""

    invitation: Id


class OwnerPeopleShutOut(_Request, frozen=True, tag="owner-people-shut-out"):
    """List those who are shut out, a page at a time. Answered by `people-shut-out`."""

    after: Id | None = None


class OwnerShutOut(_Request, frozen=True, tag="owner-shut-out"):
    """Refuse all of a player's devices or, with `out` false, let them in again. Answered by `ok`."""

    player: Id
    out: bool = True


OwnerRequest = (
    OwnerStatus
    | OwnerRooms
    | OwnerRecover
    | OwnerDelete
    | OwnerInvitations
    | OwnerInvite
    | OwnerWithdraw
    | OwnerPeopleShutOut
    | OwnerShutOut
)
Request = (
    Hello
    | Ping
    | Create
    | Join
    | Open
    | Knock
    | Part
    | Act
    | Signal
    | Invite
    | ListRooms
    | ListRecords
    | GetResults
    | Replay
    | Analyse
    | Review
    | TryAgain
    | ListMistakes
    | Check
    | LinkDevice
    | Redeem
    | MakeKey
    | AddMembers
    | MemberKey
    | GetProgress
    | Keep
    | ChooseAnimal
    | ListDevices
    | SignOut
    | Rename
    | Forget
    | Listen
    | Subscribe
    | Unsubscribe
    | Seen
    | Stand
    | ListBots
    | OwnerRequest
)
