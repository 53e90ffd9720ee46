"""What the server counts. This base counts nothing, which is what a server without metrics pays for."""

from shorewalk_protocol.actions import Action


class Metrics:
    def connected(self, change: int) -> None:
        """A websocket opened (+1) or closed (-1)."""

    def document_loaded(self, kind: str, change: int) -> None:
        """A document came into this node's memory (+1) or left it (-1)."""

    def acted(self, action: Action) -> None:
        """An act was answered with `done`."""

    def refused(self, code: str) -> None:
        """A request was answered with `error`."""

    def stored(self, seconds: float) -> None:
        """The store answered a write after this long."""

    def loop_late(self, seconds: float) -> None:
        """A timer fired this long after it should have."""
