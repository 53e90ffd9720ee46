"""What a server's owner is shown. Times are in milliseconds since 1970."""

from typing import Annotated

from msgspec import Meta

from .wire import Value

NOTE_LENGTH = 64
Note = Annotated[str, Meta(max_length=NOTE_LENGTH)]
Id = Annotated[str, Meta(max_length=64)]


class NamedPlayer(Value, frozen=True):
    """A player. `name` is null for someone who has neither chosen one nor joined a room."""

    player: str
    name: str | None


class ServerStatus(Value, frozen=True, omit_defaults=False):
    """How much a server stores, and what is wrong with it.

    `problems` may hold `store-full`, `unsafe-store`, `unreadable` and `backup-failed`.
    """

    rooms: int
    records: int
    bytes: int
    problems: tuple[str, ...]
    last_backup: int | None = None
    backup_failure: str | None = None


class StoredRoom(Value, frozen=True, omit_defaults=False):
    """One of a server's rooms. `people` begins with the host.

    A room that cannot be read has only `room`, and the reason in `unreadable`.
    """

    room: str
    game: str | None = None
    active: int | None = None
    people: tuple[NamedPlayer, ...] = ()
    records: int = 0
    unreadable: str | None = None


class ServerInvitation(Value, frozen=True):
    """An invitation to a private server, and the `people` who used it. `code` is null once it admits nobody else."""

    invitation: str
    note: str
    made: int
    places: int
    people: tuple[NamedPlayer, ...]
    code: str | None
