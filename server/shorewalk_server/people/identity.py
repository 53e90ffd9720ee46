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
    """The ids that an unlinked token can have. It logs in as the first from which it has not been signed out."""
    yield _digest(f"player {token}")
    for number in range(2, MOST_PLAYERS_PER_TOKEN + 1):
        yield _digest(f"player {number} {token}")


def device_of(token: str) -> str:
    if not _TOKEN.fullmatch(token):
        message = "A token is 22 to 128 letters, digits, - and _, chosen at random. Leave it out to get a new one."
        raise Refused(ErrorCode.BAD_MESSAGE, message, "bad-token")
    return _digest(f"device {token}")


def room_made_by(player: str, request: str) -> str:
    """A new room's id. A `create` that is sent again gives the same id, and so cannot make a second room."""
    return _digest(f"room {player} {request}")


def member_made_by(host: str, club: str, request: str, place: int) -> str:
    """The id of a person whom a club's host adds. It is the same if the request is sent again, and is no token's."""
    return _digest(f"member {host} {club} {place} {request}")


def invitation_made_by(player: str, request: str) -> str:
    """An invitation's name, short enough to type. It is hexadecimal, and so sorts before the "host-…" invitations."""
    return hashlib.sha256(f"invitation {player} {request}".encode()).hexdigest()[:10]


def _digest(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode()).digest()).decode()[:20].lower()
