"""A person, as they are stored. Someone who only plays in rooms with other people is not."""

from msgspec import Struct

from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.people import Subscription

from ..rooms.document import FORGOTTEN

FORMAT = 3
LINK_LIFE = 10 * 60 * 1000
SHUT_OUT_TAG = "people:shut-out"


class Device(Struct, frozen=True, omit_defaults=True):
    """`id` is a hash of its token."""

    id: str
    label: str | None = None
    added: int | None = None
    subscription: Subscription | None = None


class Link(Struct, frozen=True):
    """A code that adds one device. `request` made it, on the device `by`, whose player was then called `name`."""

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

    @property
    def forgotten(self) -> bool:
        """Anyone else who has a name has a device that chose it, so nobody is forgotten by calling themselves "?"."""
        return self.name == FORGOTTEN and not self.devices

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
