"""A player as one person with several devices: the parts of the messages about that."""

from typing import Annotated

from msgspec import Meta

from .wire import Value

Label = Annotated[str, Meta(max_length=64)]


class Device(Value, frozen=True):
    """One of my tokens. `label` is what its `hello` called it, and `added` is in milliseconds since 1970."""

    device: str
    current: bool
    label: str | None = None
    added: int | None = None
    subscribed: bool = False


class PushKeys(Value, frozen=True):
    """A browser's keys for Web Push, in base64url."""

    p256dh: Annotated[str, Meta(max_length=128)]
    auth: Annotated[str, Meta(max_length=64)]


Endpoint = Annotated[str, Meta(max_length=2048)]
Language = Annotated[str, Meta(max_length=16, pattern="^[A-Za-z-]*$")]


class Subscription(Value, frozen=True):
    """Where Web Push reaches a device. Each message repeats `language`, for the device to word it in."""

    endpoint: Endpoint
    keys: PushKeys
    language: Language | None = None
