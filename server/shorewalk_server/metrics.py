"""What the server counts. This base class does nothing, and is used when metrics are off."""

from typing import Literal

from shorewalk_protocol.actions import Action

# Only a message that has `failed` is tried again.
PushOutcome = Literal["sent", "failed", "refused", "gone"]


class Metrics:
    # A move skips its calls where this is False.
    are_kept = False

    def connected(self, change: int) -> None:
        """A websocket opened (+1) or closed (-1)."""

    def document_loaded(self, kind: str, change: int) -> None:
        """A document came into this node's memory (+1) or left it (-1)."""

    def acted(self, action: Action) -> None:
        """An act was answered with `done`."""

    def refused(self, code: str) -> None:
        """A request was answered with `error`."""

    def pushed(self, outcome: PushOutcome) -> None:
        """A try at sending a Web Push message ended."""

    def backups_seen(self, last_at: float, failing: bool) -> None:
        """`last_at` is when any node last began a backup, in Unix time. `failing` is whether the latest try failed."""

    def stored(self, seconds: float) -> None:
        """The store answered a write after this long."""

    def loop_late(self, seconds: float) -> None:
        """A timer fired this long after it should have."""
