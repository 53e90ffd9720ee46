"""The server's settings, as a kind of document. A store has just one."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..runtime.documents.kind import Change, Kind, Lifetime, Listing, Unreadable, decode_format
from ..runtime.documents.world import World

ID = "server:settings"
FORMAT = 3
# A private key on the curve P-256 is a number above 0 and below this.
_CURVE_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551


class ServerSettings(Struct, frozen=True):
    """`private_key` signs Web Push messages (VAPID). A subscription works only with the key it was made for."""

    format: int
    private_key: bytes
    # The first private start invites those who host a room. These say whether that is done, or how far it has come.
    hosts_invited: bool = False
    hosts_invited_up_to: str = ""
    # Where the server was at its last private start.
    url: str | None = None
    # The last room that has been stored anew in today's format, or None once all documents have.
    rewritten_up_to: str | None = ""


class MakeSettings(Struct, frozen=True):
    """Make the document, unless it is there."""


class HostsInvited(Struct, frozen=True):
    """The hosts of the rooms `up_to` this id are invited. None means all of them."""

    up_to: str | None


class RoomsRewritten(Struct, frozen=True):
    up_to: str | None


class NoteAddress(Struct, frozen=True):
    url: str


_decode_settings = msgspec.msgpack.Decoder(ServerSettings).decode


class ServerSettingsKind(Kind[ServerSettings]):
    name = "server"
    in_every_store = True

    def decode(self, id: str, data: bytes) -> ServerSettings:
        settings = decode_format(_decode_settings, data, FORMAT)
        if id != ID or len(settings.private_key) != 32 or not 0 < int.from_bytes(settings.private_key) < _CURVE_ORDER:
            raise Unreadable("it is damaged")
        return replace(settings, format=FORMAT)

    def step(self, settings: ServerSettings | None, command: object, world: World) -> Change[ServerSettings] | None:
        if settings is None and isinstance(command, MakeSettings):
            return Change(ServerSettings(FORMAT, (1 + world.roll(_CURVE_ORDER - 1)).to_bytes(32)))
        if settings is None:
            return None
        match command:
            case HostsInvited(None) if not settings.hosts_invited:
                return Change(replace(settings, hosts_invited=True))
            case HostsInvited(str(up_to)) if not settings.hosts_invited and up_to > settings.hosts_invited_up_to:
                return Change(replace(settings, hosts_invited_up_to=up_to))
            case RoomsRewritten(up_to) if settings.rewritten_up_to is not None:
                return Change(replace(settings, rewritten_up_to=up_to))
            case NoteAddress(url) if url != settings.url:
                return Change(replace(settings, url=url))
        return None

    def restored(
        self, settings: ServerSettings, replaced: ServerSettings | None, saved_at: int, uptime: int
    ) -> ServerSettings:
        """Keep this store's address and, if the backup is this server's own, the fact that its hosts were invited."""
        if replaced is None:
            return replace(settings, rewritten_up_to="")
        invited = settings.hosts_invited or (replaced.hosts_invited and replaced.private_key == settings.private_key)
        url = replaced.url or settings.url
        return replace(settings, hosts_invited=invited, url=url, rewritten_up_to=replaced.rewritten_up_to)

    def listing(self, before: ServerSettings | None, after: ServerSettings) -> Listing:
        return Listing(frozenset(), frozenset(), Lifetime.ENDLESS)


SERVER_SETTINGS = ServerSettingsKind()
