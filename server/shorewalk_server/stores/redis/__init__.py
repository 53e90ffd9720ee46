"""The shared store: one Redis primary at a time, for any number of nodes."""

from .store import RedisStore

__all__ = ["RedisStore"]
