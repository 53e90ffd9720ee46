"""What a person has achieved. It is earned in a room, and stays theirs when the room is gone."""

from msgspec import Struct

from ..runtime.documents.effects import Effect

# Enough for the daily challenge at every level for a month.
DAILIES_KEPT = 124


class Achievements(Struct, frozen=True, omit_defaults=True):
    """The fields of the reply `progress`."""

    solved: tuple[int, ...] = ()
    exercises: tuple[int, ...] = ()
    robots: tuple[str, ...] = ()
    dailies: tuple[str, ...] = ()

    def __or__(self, more: "Achievements") -> "Achievements":
        return Achievements(
            tuple(sorted({*self.solved, *more.solved})),
            tuple(sorted({*self.exercises, *more.exercises})),
            tuple(dict.fromkeys(self.robots + more.robots)),
            tuple(sorted({*self.dailies, *more.dailies}))[-DAILIES_KEPT:],
        )


class Achieved(Effect, frozen=True, tag="achieved"):
    players: tuple[str, ...]
    what: Achievements
