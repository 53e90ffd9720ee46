"""A person's key: a lasting code that makes any device theirs. Only its hash is stored."""

import hashlib
import hmac

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.codes import CODES, spell_code
from shorewalk_protocol.errors import ErrorCode, Refused

from ..runtime.documents.world import World
from .document import Key, Person

FORMER_KEYS_KEPT = 8


class KeyRequest(Struct, frozen=True):
    """A request that makes a key. `token` is the asking device's, which the server never stores."""

    id: str
    token: str

    def code(self, salt: int) -> str:
        digest = hmac.digest(self.token.encode(), f"key {salt} {self.id}".encode(), "sha256")
        return spell_code(int.from_bytes(digest) % CODES)

    def made(self, person: Person) -> Key | None:
        """The key that this request has made already, if any."""
        keys = (key for key in (person.key, *person.former_keys) if key and key.request == self.id)
        return next((key for key in keys if key.hash == hash_of(self.code(key.salt))), None)

    def answer(self, person: Person) -> str:
        if (key := self.made(person)) is None:
            message = "This request has been answered before, and its key has been replaced since. Ask for a new one."
            raise Refused(ErrorCode.STALE, message, "receipt-gone")
        return self.code(key.salt)


def hash_of(code: str) -> str:
    return hashlib.sha256(f"key {code}".encode()).hexdigest()[:32]


def is_key_of(person: Person, code: str) -> bool:
    return person.key is not None and person.key.hash == hash_of(code)


def with_new_key(person: Person, request: KeyRequest, name: str, by: str | None, world: World) -> Person:
    salt = world.roll(2**62)
    return replace(without_key(person, world), key=Key(hash_of(request.code(salt)), request.id, salt, name, by))


def without_key(person: Person, world: World) -> Person:
    former = (replace(person.key, name=""), *person.former_keys) if person.key else person.former_keys
    changed_at = max(person.key_changed_at + 1, world.now)
    return replace(person, key=None, former_keys=former[:FORMER_KEYS_KEPT], key_changed_at=changed_at)
