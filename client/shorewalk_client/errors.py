"""What can go wrong on the client's side."""

import logging

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.text import quoted

# Says at INFO why a request is kept waiting, in sentences for a person.
WAITS_LOG = logging.getLogger("shorewalk_client.waits")


class Unreachable(ShorewalkError, ConnectionError):
    """No Shorewalk server answers at an address."""


class Closed(ShorewalkError):
    """The client was closed, or is no longer in the room. `reason` may be `signed-out`, or as in `Room.left`."""


class BadTokenFile(ShorewalkError):
    """The file of tokens cannot be read or written."""


def signed_out(name: str) -> Closed:
    return Closed(
        f"This device was signed out, and is no longer {quoted(name)}. Their key or a device link brings it back. "
        "Without one, it goes on as a new player.",
        "signed-out",
    )


def unknown_game(game: str) -> Closed:
    return Closed(
        f"This client does not know the game {quoted(game)}. Upgrade Shorewalk, or open the link in a browser.",
        "unknown-game",
    )
