"""What the hub needs in order to send Web Push messages."""

from typing import Protocol

from shorewalk_protocol.people import Subscription


class Gone(Exception):
    """The subscription no longer exists."""


class PushService(Protocol):
    def check(self, subscription: Subscription) -> None:
        """Raises `Refused` unless its endpoint is at an allowed service, and its keys are usable."""

    async def send(self, subscription: Subscription, payload: bytes, topic: str, private_key: bytes) -> None:
        """Returns once the message is accepted, or refused for good. Any error but `Gone` means: try again later."""
