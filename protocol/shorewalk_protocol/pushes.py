"""What a server sends unasked: to the connections that have joined a room, and to those that `listen`."""

from .games import View
from .signals import Point, React
from .wire import Tagged


class Update(Tagged, frozen=True, tag="update"):
    """The room's whole view. A slow reader may miss versions, and always gets the latest."""

    room: str
    version: int
    view: View


class Presence(Tagged, frozen=True, tag="presence"):
    """Which members are here, how many others watch, and which piece each member holds."""

    room: str
    here: tuple[str, ...]
    watchers: int
    holding: dict[str, str]


class Signalled(Tagged, frozen=True, tag="signalled"):
    """A member points or reacts."""

    room: str
    player: str
    gesture: Point | React


class Left(Tagged, frozen=True, tag="left"):
    """No more updates will come from this room.

    `reason` is `removed`, `left`, `moved` (to another device), `codes-replaced`, `deleted` or `expired`.
    """

    room: str
    reason: str


class News(Tagged, frozen=True, tag="news"):
    """Something in one of my rooms concerns me. It may be out of date: `list-rooms` has the current state.

    `what` is `turn`, `offer`, `claim`, `arrived`, `over` or `invited`.
    """

    room: str
    what: str


class Changed(Tagged, frozen=True, tag="changed"):
    """A room that is or was mine has changed, and this connection has not joined it. `list-rooms` says how."""

    room: str


class Renamed(Tagged, frozen=True, tag="renamed"):
    """My name or my animal has changed, and another `hello` tells them. It goes to those who get `changed`."""


Push = Update | Presence | Signalled | Left | News | Changed | Renamed
