"""A step under way: the room that it makes, and what has happened in it.

The code that changes a room notes each event. Everything that follows from a change is derived from the events: news,
notices, the names to show, a club's orders and reports. A step with no event changes nothing that a view shows, and
makes no new version.

| Event        | What happened                                   | Its player       |
|--------------|-------------------------------------------------|------------------|
| `moved`      | The table changed by a move                     | Who is on turn   |
| `turn`       | It is someone's turn, and no move is the reason | Who is on turn   |
| `offer`      | An offer was made                               | Who has to answer|
| `over`       | The game or the challenge has ended             |                  |
| `round`      | A new one was set up                            |                  |
| `seats`      | A seat was taken, freed or changed hands        |                  |
| `came`       | A member came                                   | That member      |
| `invited`    | Someone else brought a member in                | That member      |
| `left`       | A member went                                   | That member      |
| `renamed`    | A member has another name                       | That member      |
| `asked-back` | Someone asks for their place back               | Who asks         |
| `revoked`    | A code was replaced, or someone lost a place    |                  |
| `created`    | The room is new                                 |                  |
| `changed`    | Anything else                                   |                  |

A step whose only event is `moved` is a plain move. It may change the table and the members who are seated, and nothing
else, because only those are stored and encoded anew.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.errors import Refused
from shorewalk_protocol.wire import GameRecord

from ..runtime.documents.effects import Effect
from ..runtime.documents.kind import Records
from ..runtime.documents.world import World
from .document import Room

What = Literal[
    "moved", "turn", "offer", "over", "round", "seats", "came", "invited", "left", "renamed", "asked-back", "revoked",
    "created", "changed",
]  # fmt: skip
Event = tuple[What, str | None]


class Step(Struct, gc=False):
    """A step under way. `room` is a copy to change, with its version raised. `by` is the player who acts or joins.

    `record` is a game that has just ended, and `played_by` has the player for each of its names. `handed_on` has each
    player who lost their place, with the member who took it. A plain move may store only a `moving_part` of a
    large table. For the rest, see `Change`.
    """

    room: Room
    world: World
    by: str | None = None
    events: tuple[Event, ...] = ()
    effects: tuple[Effect, ...] = ()
    record: GameRecord | None = None
    played_by: tuple[str, ...] | None = None
    records: Records = ()
    handed_on: tuple[tuple[str, str], ...] = ()
    moving_part: object = None
    cost: int = 0
    optional: bool = True

    def note(self, what: What, player: str | None = None) -> None:
        self.events += ((what, player),)

    def has(self, *whats: What) -> bool:
        return any(what in whats for what, _ in self.events)

    def add_effect(self, effect: Effect) -> None:
        self.effects += (effect,)


def draft(room: Room) -> Room:
    """A copy that a step can change. Its other dicts are replaced, and never changed in place."""
    return replace(room, members=room.members.copy())


class Command(Struct, frozen=True):
    """Anything that can happen to a room, other than an act."""

    def new_room(self, world: World) -> Room | None:
        """The room at version 0, if this command creates one."""
        return None

    def without_room(self) -> Refused | None:
        """The refusal to raise if the room is deleted or never existed. With None, the command does nothing."""
        return None

    def apply(self, step: Step, /) -> None:
        raise NotImplementedError
