"""A person, as they are stored. Someone who only plays in rooms with other people needs no such document."""

from msgspec import Struct

from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.people import Drawing, Subscription

from ..rooms.document import FORGOTTEN
from .achievements import Achievements

FORMAT = 3
LINK_LIFE, OWNERS_LINK_LIFE = 10 * 60 * 1000, 14 * 24 * 3600 * 1000
SHUT_OUT_TAG = "people:shut-out"


class Device(Struct, frozen=True, omit_defaults=True):
    """One of a person's tokens. `id` is a hash of the token."""

    id: str
    label: str | None = None
    added: int | None = None
    subscription: Subscription | None = None
    # Whether a key added it. Such devices come and go by the dozen, so their sign-outs are not remembered.
    by_key: bool = False
    # When it last said hello, so that its person can tell it from their others.
    used: int | None = None


class Key(Struct, frozen=True, omit_defaults=True):
    """A person's key. `request` made it on the device `by`, which is None for a card, when their name was `name`.

    The code follows from `salt` and from a secret of the device that asked, so the request can be answered again.
    """

    hash: str
    request: str
    salt: int
    name: str
    by: str | None = None


class Link(Struct, frozen=True):
    """A code that adds one device. `request` made it, on the device `by`, whose player was then called `name`.

    `by` is empty for a link from the owner's command.
    """

    code: str
    expires: int
    request: str
    by: str
    name: str
    used_by: str | None = None


class Bot(Struct, frozen=True, omit_defaults=True):
    """A person as a standing bot. `name` is from the `hello` before their last `stand`, and `author` is a player."""

    code: str
    name: str
    accepts: tuple[Accepted, ...] = ()
    author: str | None = None


class Person(Struct, frozen=True, omit_defaults=True):
    format: int
    name: str | None = None
    devices: tuple[Device, ...] = ()
    links: tuple[Link, ...] = ()
    # These two are kept for ever. The player's id is a hash of the first token, so that token would otherwise log in as
    # them again. A device that has moved to another person can be linked again, and one that was signed out cannot.
    signed_out: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()
    # This rises with each change of what rooms keep a copy of: the name, and which devices are subscribed.
    profile_version: int = 0
    # The ids of the last requests, so that a late copy of one does not undo a later one.
    receipts: tuple[str, ...] = ()
    # Whether the last scan for expired documents found them in no room.
    roomless: bool = False
    # Whether the server's owner has shut them out.
    shut_out: bool = False
    bot: Bot | None = None
    # The codes of the standing bots that they have invited, the latest first.
    bots_played: tuple[str, ...] = ()
    # When `shut_out` last changed, or the bot's code was replaced. Of two copies, a restore believes the later.
    revoked_at: int = 0
    key: Key | None = None
    # The last few keys that were replaced, without their names. They no longer work.
    former_keys: tuple[Key, ...] = ()
    # When `key` last changed.
    key_changed_at: int = 0
    # The club whose host made this person, and can replace their key until they make one of their own.
    made_in: str | None = None
    animal: str | None = None
    achievements: Achievements = Achievements()
    drawings: tuple[Drawing, ...] = ()
    # A short hash of each position in which they have put a mistake right, the latest last.
    put_right: tuple[bytes, ...] = ()

    @property
    def forgotten(self) -> bool:
        """Whether they asked to be forgotten. Someone who only calls themselves "?" still has a device or a key."""
        return self.name == FORGOTTEN and not self.devices and self.key is None

    @property
    def has_things(self) -> bool:
        return self.achievements != Achievements() or bool(self.drawings)

    def device(self, id: str) -> Device | None:
        return next((device for device in self.devices if device.id == id), None)

    def has_lost(self, device: str) -> bool:
        return device in self.signed_out or device in self.moved


def person_id(player: str) -> str:
    return f"person:{player}"


def player_in(id: str) -> str:
    return id.removeprefix("person:")


def device_key(device: str) -> str:
    return f"device:{device}"


def key_entry(hash: str) -> str:
    return f"key:{hash}"
