"""The file of this machine's players. Whoever has a token can act as its player, so only the owner may read it."""

import hashlib
import os
import secrets
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock
from msgspec.structs import replace

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.links import server_address
from shorewalk_protocol.names import folded_name
from shorewalk_protocol.text import decode_saved

from .errors import BadTokenFile

FORMAT = 3


class Known(msgspec.Struct, frozen=True, omit_defaults=True):
    """A player on one server. Each server gets a token of its own, so that none can pose as me on another."""

    server: str
    name: str
    token: str
    # The player that the token stood for at its last use. If the server names another, the token was signed out.
    player: str | None = None
    # Their name on the server, where it is not `name`: a second Ann is "Ann 2" only in this file.
    called: str | None = None


class _Stamp(msgspec.Struct):
    format: int


class _Contents(_Stamp):
    players: list[Known]


def new_token() -> str:
    return secrets.token_urlsafe(24)


class TokenFile:
    def __init__(self, path: Path | str | None = None) -> None:
        default = platformdirs.user_data_path("shorewalk", appauthor=False) / "players.json"
        self.path = Path(path or os.environ.get("SHOREWALK_TOKENS") or default).expanduser()
        # Where format 1 kept each token's `player`, in a file named by the token's hash.
        self._ids = Path(f"{self.path}.ids")

    def players(self, name: str | None = None, server: str | None = None) -> list[Known]:
        """Every name on every server, or only those given. The one used last comes first."""
        try:
            text = decode_saved(self.path.read_bytes())
            if (format := msgspec.json.decode(text, type=_Stamp).format) > FORMAT:
                raise BadTokenFile(f"{self.path} comes from a newer Shorewalk. Upgrade Shorewalk.")
            players = msgspec.json.decode(text, type=_Contents).players
            players = [self._migrated(each) for each in players] if format == 1 else players
        except FileNotFoundError:
            return []
        except OSError as error:
            raise BadTokenFile(f"Cannot read your seats from {self.path}: {error.strerror}.") from None
        except Malformed as error:
            raise BadTokenFile(f"Cannot read your seats from {self.path}. {error}") from None
        except (ValueError, msgspec.DecodeError):
            raise BadTokenFile(f"{self.path} is damaged. Mend it, or move it away to start as a new player.") from None
        players = [each for each in players if server is None or _is_at(each, server)]
        return players if name is None else _named(players, name)

    def people(self, server: str) -> list[Known]:
        """Each player on this server once, though they may have several names."""
        first: dict[str, Known] = {}
        for each in self.players(server=server):
            first.setdefault(each.token, each)
        return [*first.values()]

    def knows(self, server: str) -> bool:
        return bool(self.players(server=server))

    def find(self, server: str, name: str) -> Known | None:
        return next(iter(self.players(name, server)), None)

    def spare_name(self, server: str, name: str) -> str:
        """A numbered name, such as "Ann 2", that nobody on this server has in the file."""
        return next(each for number in count(2) if not self.find(server, each := f"{name} {number}"))

    def token_for(self, server: str, name: str, offered: str | None = None) -> str:
        """This name's token on this server. A new one is saved before any server sees it, so it cannot be lost."""
        with self.locked():
            players, known = self.players(), self.find(server, name)
            if known:
                latest = replace(known, server=server)
            else:
                token = offered or new_token()
                same = next((each for each in players if each.token == token), Known(server, name, token))
                latest = replace(same, server=server, name=name)
            if players[:1] != [latest]:
                self._write([latest, *(each for each in players if each != known)])
            return latest.token

    def relabel(self, known: Known, name: str) -> None:
        """Keep this player under another name, at each of their server's addresses."""
        with self.locked():
            same = [each for each in self.players(known.name) if each.token == known.token]
            self._write([replace(each, name=name, called=None) if each in same else each for each in self.players()])

    def drop(self, token: str) -> None:
        with self.locked():
            self._write([each for each in self.players() if each.token != token])

    def drop_address(self, server: str) -> None:
        with self.locked():
            self._write([each for each in self.players() if not _is_at(each, server)])

    def last_player(self, token: str) -> str | None:
        return next((each.player for each in self.players() if each.token == token), None)

    def note(self, token: str, **facts: str) -> None:
        """Save what the server has said of a token: its `player`, or what they are `called`."""
        # A note that cannot be written is no reason to stop a game.
        with suppress(BadTokenFile), self.locked():
            players = self.players()
            if (noted := [replace(each, **facts) if each.token == token else each for each in players]) != players:
                self._write(noted)

    def _migrated(self, known: Known) -> Known:
        with suppress(OSError, ValueError):
            note = self._ids / hashlib.sha256(known.token.encode()).hexdigest()[:32]
            return replace(known, player=note.read_text(encoding="utf-8") or None)
        return known

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock", timeout=10):
                yield
        except OSError as error:
            cause = error.strerror or "another program holds it"
            raise BadTokenFile(
                f"Cannot keep your seats in {self.path}: {cause}. Name another file in SHOREWALK_TOKENS."
            ) from None

    def _write(self, players: list[Known]) -> None:
        write_whole(self.path, msgspec.json.encode(_Contents(FORMAT, players)))
        shutil.rmtree(self._ids, ignore_errors=True)


def write_whole(path: Path, json: bytes) -> None:
    # mkstemp makes the file private, and the rename means that a crash leaves the old one whole.
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(msgspec.json.format(json) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def player_key(server: str, name: str) -> tuple[str, str]:
    address = server_address(server).replace("//localhost:", "//127.0.0.1:").replace("//[::1]:", "//127.0.0.1:")
    return address, _folded(name)


def _is_at(known: Known, server: str) -> bool:
    return player_key(known.server, "") == player_key(server, "")


def _named(players: list[Known], name: str) -> list[Known]:
    """The players with this name in the file. Failing that, those whose name, here or on the server, looks the same."""
    exactly = [each for each in players if _folded(each.name) == _folded(name)]
    wanted = folded_name(name)
    return exactly or [each for each in players if wanted in map(folded_name, (each.name, each.called or each.name))]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
