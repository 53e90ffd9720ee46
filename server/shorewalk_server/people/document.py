"""A person, as they are stored. Someone who only plays in rooms with other people is not."""

from msgspec import Struct

from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.people import Drawing, Subscription

from ..rooms.document import FORGOTTEN
from .achievements import Achievements

FORMAT = 3
LINK_LIFE, OWNERS_LINK_LIFE = 10 * 60 * 1000, 14 * 24 * 3600 * 1000
SHUT_OUT_TAG = "people:shut-out"


class Device(Struct, frozen=True, omit_defaults=True):
    """`id` is a hash of its token."""

    id: str
    label: str | None = None
    added: int | None = None
    subscription: Subscription | None = None
    # A key added it. Such devices come and go by the dozen, so they leave no note behind.
    by_key: bool = False


class Key(Struct, frozen=True, omit_defaults=True):
    """`request` made it, on the device `by` unless it is a class's card. Its person was then called `name`.

    The code follows from `salt` and from a secret of the device that asked, so the request can be answered again.
    """

    hash: str
    request: str
    salt: int
    name: str
    by: str | None = None


class Link(Struct, frozen=True):
    """A code that adds one device. `request` made it, on the device `by`, whose player was then called `name`.

    One from the owner's command is by no device.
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
    # These two outlast all else: the player's id is a hash of the first token, which would otherwise be them again.
    # A device that has moved to another person can be linked again, and one that was signed out cannot.
    signed_out: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()
    # It rises with each change of what rooms keep a copy of: the name, and which devices are subscribed.
    profile_version: int = 0
    # The ids of the last requests, so that a late copy of one does not undo a later one.
    receipts: tuple[str, ...] = ()
    # The last look for unused documents found that they have no room.
    roomless: bool = False
    # By the server's owner.
    shut_out: bool = False
    bot: Bot | None = None
    # The codes of the standing bots that they have invited, the latest first.
    bots_played: tuple[str, ...] = ()
    # When `shut_out` last changed, or the bot's code was replaced. Of two copies, a restore believes the later.
    revoked_at: int = 0
    key: Key | None = None
    # The last few that it replaced, without their names. They work no more.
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
        """Anyone else who has a name has a device or a key, so nobody is forgotten by calling themselves "?"."""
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
