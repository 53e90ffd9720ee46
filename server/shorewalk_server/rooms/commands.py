"""Everything that can happen to a room."""

from typing import Any

from msgspec import Struct

from shorewalk_protocol.actions import Action

from ..clubs.messages import Obey, Reported
from ..runtime.documents.kind import Due, Records
from .document import Profile


class InvitedBot(Struct, frozen=True):
    """The standing bot whose code a request held."""

    player: str
    name: str
    profile: Profile


class Create(Struct, frozen=True):
    """A player's `create`."""

    room: str
    player: str
    game: str
    options: dict[str, Any] | None
    profile: Profile | None = None
    bot: InvitedBot | None = None
    by_uninvited: bool = False
    trial: bool = False


class Join(Struct, frozen=True):
    """A player's `join`. Without a code, it is a member coming back."""

    player: str
    name: str
    bot: bool
    code: str | None
    watch: bool = False
    merge: bool = False
    profile: Profile | None = None
    watch_code_only: bool = False
    # The rooms that its connection has joined. A club among them lets it watch that club's tables.
    joined: frozenset[str] = frozenset()


class Act(Struct, frozen=True):
    """A player's `act`."""

    player: str
    id: str
    action: Action
    version: int | None = None
    since: int | None = None
    bot: InvitedBot | None = None


class Knock(Struct, frozen=True):
    """A player's `knock`."""

    player: str
    code: str


class Seen(Struct, frozen=True):
    """A player's `seen`."""

    player: str
    version: int


class SetProfile(Struct, frozen=True):
    """Someone who is forgotten is known to have had these `names`."""

    player: str
    profile: Profile
    names: frozenset[str] = frozenset()


class ReplaceRecords(Struct, frozen=True):
    """Unless the room's `record_edits` is no longer this."""

    records: Records
    record_edits: int


class Notify(Struct, frozen=True):
    """These players are not in the room, so their notices need not wait."""

    players: frozenset[str]


class Touch(Struct, frozen=True):
    """Make a new version, so that everyone is sent the view afresh."""


class Recover(Struct, frozen=True):
    """Whoever runs the server issues a new recovery code."""


class DeleteRoom(Struct, frozen=True):
    """Whoever runs the server deletes the room."""


Command = (
    Create | Join | Act | Knock | Seen | SetProfile | Notify | Due | Touch | Recover | DeleteRoom | Obey | Reported
)
