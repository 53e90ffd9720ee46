"""Ids that follow from a secret or a request, so that nothing has to be stored to look them up."""

import base64
import hashlib
import re
from collections.abc import Iterator
from random import Random

from shorewalk_protocol.errors import ErrorCode, Refused

_TOKEN = re.compile(r"[A-Za-z0-9_-]{22,128}")
MOST_PLAYERS_PER_TOKEN = 10


def new_token(rng: Random) -> str:
    return base64.urlsafe_b64encode(rng.randbytes(24)).decode()


def players_of(token: str) -> Iterator[str]:
    """Who a token is unless it is linked to someone: the first of these from whom it has not been signed out."""
    yield _digest(f"player {token}")
    for number in range(2, MOST_PLAYERS_PER_TOKEN + 1):
        yield _digest(f"player {number} {token}")


def device_of(token: str) -> str:
    if not _TOKEN.fullmatch(token):
        message = "A token is 22 to 128 letters, digits, - and _, chosen at random. Leave it out to get a new one."
        raise Refused(ErrorCode.BAD_MESSAGE, message, "bad-token")
    return _digest(f"device {token}")


def room_made_by(player: str, request: str) -> str:
    """A `create` that is sent again names the same room, and so cannot make a second."""
    return _digest(f"room {player} {request}")


def member_made_by(host: str, club: str, request: str, place: int) -> str:
    """An `add-members` that is sent again names the same people. No token is ever one of them by itself."""
    return _digest(f"member {host} {club} {place} {request}")


def invitation_made_by(player: str, request: str) -> str:
    """Short enough to type. In hexadecimal, so that it is listed before those of the first private start."""
    return hashlib.sha256(f"invitation {player} {request}".encode()).hexdigest()[:10]


def _digest(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode()).digest()).decode()[:20].lower()
