"""What has to happen outside a document because it changed.

A write touches one document. So anything else that must follow is stored in that write as an effect, is carried out
afterwards, and is then cleared by another write. A crash in between makes it happen again: at least once, and not
exactly once. Its target has to make a repeat harmless, by the effect's id.

Each try is stored before it begins, together with the time of the next. So a failure needs no write, and of several
nodes only the one whose write succeeds makes that try.
"""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

# In milliseconds. The pause doubles up to two minutes, stays there for about an hour, and is an hour for a day more.
FIRST_PAUSE, USUAL_PAUSE, LAST_PAUSE = 3000, 120_000, 3_600_000
QUICK_TRIES, MOST_TRIES = 36, 60
# The most effects that one document may have pending.
MOST_PENDING = 1000


class Effect(Struct, frozen=True):
    """Subclass it with a `tag`, which is stored and so must never change. The hub is given a handler for each."""


class Revoked(Effect, frozen=True, tag="revoked"):
    """A right or a name has been taken away. An older backup, restored into a new store, would bring it back."""


class PendingEffect(Struct, frozen=True):
    """An effect as it is stored. `id` stays the same through all its tries, and `retry_at` is an uptime."""

    id: str
    tag: str
    body: bytes
    tries: int
    retry_at: int


Pending = tuple[PendingEffect, ...]


def first_tries(effects: tuple[Effect, ...], cause: str, uptime: int) -> Pending:
    """The effects as stored for their first try. Their ids begin with `cause`, which is unique to the write."""
    return tuple(
        PendingEffect(
            f"{cause} {number}", tag_of(type(effect)), msgspec.msgpack.encode(effect), 1, uptime + FIRST_PAUSE
        )
        for number, effect in enumerate(effects)
    )


def next_try(effect: PendingEffect, uptime: int) -> PendingEffect:
    pause = min(FIRST_PAUSE << effect.tries, USUAL_PAUSE) if effect.tries < QUICK_TRIES else LAST_PAUSE
    return replace(effect, tries=effect.tries + 1, retry_at=uptime + pause)


def tag_of(kind: type[Effect]) -> str:
    tag = kind.__struct_config__.tag
    assert isinstance(tag, str), "an effect needs a tag"
    return tag
