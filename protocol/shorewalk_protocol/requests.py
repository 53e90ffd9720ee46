"""What a client sends. Each request gets exactly one reply, with the same `id`."""

from typing import Annotated, Any

from msgspec import Meta

from .actions import Action
from .four_shore.wire import Moves
from .signals import Gesture
from .wire import Tagged

ID_LENGTH = 64
Count = Annotated[int, Meta(ge=0, lt=2**53)]
RoomId = Annotated[str, Meta(max_length=64)]


class _Request(Tagged, frozen=True):
    id: Annotated[str, Meta(max_length=ID_LENGTH)]


class Hello(_Request, frozen=True, tag="hello"):
    """Say who I am. With no token the server makes a new player. Answered by `welcome`."""

    name: str
    token: str | None = None
    bot: bool = False


class Ping(_Request, frozen=True, tag="ping"):
    """The heartbeat. Answered at once by `pong`, also before `hello`."""


class Create(_Request, frozen=True, tag="create"):
    """Make a room, with me as its host. Answered by `created`."""

    game: str
    options: dict[str, Any] | None = None


class Join(_Request, frozen=True, tag="join"):
    """Enter a room by one of its codes or, as a member, by its id. Answered by `joined`, and then updates.

    With `watch`, the play code only lets me look on, and a seat or recovery code is refused. Those two make me
    another member, so if I have a win or a move of my own in the room they need `merge`.
    """

    code: str | None = None
    room: RoomId | None = None
    watch: bool = False
    merge: bool = False


class Part(_Request, frozen=True, tag="part"):
    """Stop this connection's updates from a room. My seat stays mine. Answered by `ok`."""

    room: RoomId


class Act(_Request, frozen=True, tag="act"):
    """Change a room. `version` is that of the view that I acted on. Answered by `done`, once it is stored.

    `since` is the newest version that I knew when I first sent this. With it, a copy that arrives after its receipt
    has gone is refused, and not played again.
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
    """List the rooms that I am a member or the host of, a page at a time. Answered by `rooms`."""

    after: RoomId | None = None


class ListRecords(_Request, frozen=True, tag="list-records"):
    """List a room's finished games, newest first, with numbers below `before`. Answered by `records`."""

    room: RoomId
    before: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=50)] = 20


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
    """Ask where a game of 4 Shore turned. Answered by `reviewed`."""

    moves: Moves
    options: dict[str, Any] | None = None


class Check(_Request, frozen=True, tag="check"):
    """Ask how many solutions a draft of a Walk the Dog challenge has. Answered by `checked`."""

    challenge: str


Request = (
    Hello
    | Ping
    | Create
    | Join
    | Part
    | Act
    | Signal
    | Invite
    | ListRooms
    | ListRecords
    | Replay
    | Analyse
    | Review
    | Check
)
