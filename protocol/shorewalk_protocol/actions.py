"""What a member can do in any room. Each game adds actions of its own."""

from functools import reduce
from itertools import chain
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, get_args

from msgspec import Meta

from .bots import DeclineReason
from .club.wire import DEFINITION as CLUB
from .games import GAMES
from .people import Label
from .wire import BaseAction, Depends, RoomView


class Switch(BaseAction, frozen=True, tag="switch"):
    """Play something else in this room: the other game, other rules or another challenge."""

    depends_on = Depends.POSITION
    game: str
    options: dict[str, Any] | None = None


class Sit(BaseAction, frozen=True, tag="sit"):
    """Take a free seat."""


class FreeSeat(BaseAction, frozen=True, tag="free-seat"):
    """Give up my seat or, as the host, free another member's."""

    player: str | None = None


class Leave(BaseAction, frozen=True, tag="leave"):
    """Stop being a member."""


class Lock(BaseAction, frozen=True, tag="lock"):
    """The host shuts the room to newcomers, or opens it again."""

    locked: bool = True


class Remove(BaseAction, frozen=True, tag="remove"):
    """The host removes a member, which also replaces the codes. In a club, the host's own watch code stays."""

    player: str


class ReplaceCodes(BaseAction, frozen=True, tag="replace-codes"):
    """The host replaces the play code and the watch code and, if asked, the recovery code."""

    recovery: bool = False


class HandOver(BaseAction, frozen=True, tag="hand-over"):
    """The host makes another member the host."""

    player: str


class Delete(BaseAction, frozen=True, tag="delete"):
    """The host deletes the room and its records."""


class ClaimSeat(BaseAction, frozen=True, tag="claim"):
    """Ask for this member's place, saying that I am that person on a device that has lost its token."""

    player: str


class Vouch(BaseAction, frozen=True, tag="vouch"):
    """Agree to the claim that this player made, or refuse it.

    A guest's yes to a claim on the host's place moves only the seat, unless it says `host`.
    """

    depends_on = Depends.CLAIM
    player: str
    yes: bool
    host: bool = False

    @staticmethod
    def is_prompted_by(view: RoomView, seat: str | None) -> bool:
        return bool(view.claims)


class Admit(BaseAction, frozen=True, tag="admit"):
    """Give this member's place to whoever knocked and was given this number."""

    player: str
    number: Annotated[str, Meta(max_length=32)]


class TurnAway(BaseAction, frozen=True, tag="turn-away"):
    """Dismiss all who have knocked."""


class InviteBot(BaseAction, frozen=True, tag="invite-bot"):
    """The host seats the standing bot that has this code, in a free seat or else in a house bot's."""

    code: str


class Decline(BaseAction, frozen=True, tag="decline"):
    """A bot leaves the room, and the view says why."""

    reason: DeclineReason


class Prefer(BaseAction, frozen=True, tag="prefer"):
    """Change how the room is listed for me alone. A field that is left out keeps its value.

    An empty `label` removes my label. An `archived` room comes back with its next news. A `muted` room sends me no Web
    Push.
    """

    label: Label | None = None
    archived: bool | None = None
    muted: bool | None = None


class DeleteRecord(BaseAction, frozen=True, tag="delete-record"):
    """The host deletes one of the room's records. The others keep their numbers."""

    number: Annotated[int, Meta(ge=1, lt=2**53)]


class Import(BaseAction, frozen=True, tag="import"):
    """Add a record, given as text, to the room's records."""

    text: str


# The actions above, and then each game's and a club's.
if TYPE_CHECKING:
    Action = BaseAction
else:
    _ROOM_ACTIONS = [action for action in BaseAction.__subclasses__() if action.__module__ == __name__]
    Action = reduce(or_, chain(_ROOM_ACTIONS, *(game.actions for game in GAMES.values()), CLUB.actions))

# The actions that a client sends with the `version` of the view that it showed, by their `type`.
VERSIONED: dict[str, type[BaseAction]] = {
    kind.__struct_config__.tag: kind for kind in get_args(Action) if kind.depends_on is not Depends.NOTHING
}
