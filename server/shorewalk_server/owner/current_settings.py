"""This node's copy of the server's settings."""

from base64 import urlsafe_b64encode
from contextlib import suppress
from functools import lru_cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ..runtime.documents.kind import Unreadable
from ..runtime.runner import Observer, Runner
from ..stores.interface import Store
from .settings import ID, SERVER_SETTINGS, MakeSettings, ServerSettings


class CurrentSettings(Observer):
    """Observes the settings, since a restore can replace them while a node runs."""

    def __init__(self, store: Store, runner: Runner) -> None:
        self._store = store
        self._runner = runner
        self._settings: ServerSettings | None = None

    async def start(self) -> None:
        """Load the settings, or make them. If nodes start together, one write succeeds, and the others read it."""
        self._runner.observe(SERVER_SETTINGS, ID, self)
        if self._store.feed is not None:
            await self._store.feed.follow(ID)
        # The runner logs the damage. Games do not need the settings, so the server starts anyway.
        with suppress(Unreadable):
            await self._runner.run(SERVER_SETTINGS, ID, MakeSettings())

    def changed(self, settings: ServerSettings | None) -> None:
        self._settings = settings

    @property
    def private_key(self) -> bytes:
        """The key that signs Web Push messages. Raises `Unreadable`."""
        if self._settings is None:
            raise Unreadable("the server's settings are damaged")
        return self._settings.private_key

    @property
    def push_key(self) -> str | None:
        """The public key, as a browser wants it. None if the settings cannot be read."""
        return None if self._settings is None else public_key(self._settings.private_key)


@lru_cache(maxsize=1)
def public_key(private_key: bytes) -> str:
    """The public half of the key, in unpadded base64url."""
    key = ec.derive_private_key(int.from_bytes(private_key), ec.SECP256R1()).public_key()
    return urlsafe_b64encode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)).decode().rstrip("=")
