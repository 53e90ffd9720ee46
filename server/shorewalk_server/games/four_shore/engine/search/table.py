"""What a search remembers."""

from collections.abc import Hashable

ENTRIES = 400_000
_NOTHING_KNOWN = (-100, 100)


class Table:
    """The least and the most that each position is known to be worth. A full table starts afresh."""

    def __init__(self, entry_weight: int = 1) -> None:
        self._room = ENTRIES // entry_weight
        self._bounds: dict[Hashable, tuple[int, int]] = {}

    def recall(self, key: Hashable, target: int) -> bool | None:
        low, high = self._bounds.get(key, _NOTHING_KNOWN)
        return True if target <= low else False if target > high else None

    def note(self, key: Hashable, target: int, reached: bool) -> bool:
        if len(self._bounds) >= self._room:
            self._bounds.clear()
        low, high = self._bounds.get(key, _NOTHING_KNOWN)
        self._bounds[key] = (target, high) if reached else (low, target - 1)
        return reached
