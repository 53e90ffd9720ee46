"""The parts of the messages about a person: their devices, keys, drawings and Web Push subscriptions."""

from typing import Annotated, Any

from msgspec import Meta

from .wire import Value

Animal = Annotated[str, Meta(min_length=1, max_length=8)]
Label = Annotated[str, Meta(max_length=64)]


class Device(Value, frozen=True):
    """One of my tokens. `label` is what its `hello` called it, and `added` is in milliseconds since 1970.

    `made_key` says that my key ends if another device signs this one out. `used` is when another device last said
    `hello`, to within an hour.
    """

    device: str
    current: bool
    label: str | None = None
    added: int | None = None
    subscribed: bool = False
    made_key: bool = False
    used: int | None = None


class Card(Value, frozen=True):
    """A person whom a club's host has made. `code` is their key. `shown` is the name to show, if it is not `name`."""

    player: str
    name: str
    code: str
    shown: str | None = None


class Drawing(Value, frozen=True):
    """A challenge or a beach of my own, as the `game` and `options` that set it up."""

    game: Annotated[str, Meta(max_length=32)]
    options: dict[str, Any]


class PushKeys(Value, frozen=True):
    """A browser's keys for Web Push, in base64url."""

    p256dh: Annotated[str, Meta(max_length=128)]
    auth: Annotated[str, Meta(max_length=64)]


Endpoint = Annotated[str, Meta(max_length=2048)]
Language = Annotated[str, Meta(max_length=16, pattern="^[A-Za-z-]*$")]


class Subscription(Value, frozen=True):
    """Where Web Push reaches a device. Each message carries `language`, so that the device can show it in that one."""

    endpoint: Endpoint
    keys: PushKeys
    language: Language | None = None
