"""How much one client may ask of the server. docs/limits.md has the table."""

import math
from dataclasses import dataclass, fields, replace

from shorewalk_protocol.codecs import NESTING
from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.names import LONGEST_NAME

# `--no-rate-limits` keeps these, which bound the store, and the memory that one request or one connection can take.
_NEVER_LIFTED = frozenset(
    {
        "header_bytes",
        "frame_bytes",
        "nesting",
        "name_length",
        "hello_seconds",
        "silence_seconds",
        "engine_queue",
        "store_bytes",
        "push_grace_seconds",
    }
)
# A record with a longer name could be read nowhere, and a deeper message could exhaust Python's stack.
_CEILINGS = {"name-length": LONGEST_NAME, "nesting": 100}


@dataclass(frozen=True, slots=True)
class Limits:
    header_bytes: int = 32768
    frame_bytes: int = 65536
    nesting: int = NESTING
    name_length: int = 64
    hello_seconds: float = 10
    silence_seconds: float = 60
    engine_queue: int = 64
    store_bytes: float = 4_000_000_000
    push_grace_seconds: float = 25
    requests_per_second: float = 100
    requests_waiting: float = 256
    flood_seconds: float = 10
    rooms_per_connection: float = 256
    connections_per_address: float = 256
    downloads_per_address: float = 512
    frames_per_second: float = 2500
    sent_bytes_per_second: float = 4_000_000
    new_rooms_per_hour: float = 2000
    imports_per_hour: float = 5000
    stored_bytes_per_hour: float = 20_000_000
    wrong_codes_per_minute: float = 120
    lookups_per_second: float = 1000
    questions_per_address: float = 128
    members_per_room: float = 100
    challenges_per_member: float = 10
    challenges_per_club: float = 100
    club_bytes_per_second: float = 250_000
    devices_per_person: float = 20
    drawings_per_person: float = 200
    watchers_per_room: float = 2000
    connections: float = 20000

    def without_rates(self) -> "Limits":
        return replace(self, **{field.name: math.inf for field in fields(self) if field.name not in _NEVER_LIFTED})  # type: ignore[arg-type]

    def adjusted(self, setting: str) -> "Limits":
        """A copy of the limits in which one is changed, as `name=number` says. Raises ValueError."""
        name, _, text = setting.partition("=")
        kinds = {field.name.replace("_", "-"): field.type for field in fields(self)}
        name = name.strip().lower().replace("_", "-")
        if name not in kinds:
            raise ValueError(f"there is no limit {name!r}. The limits are {', '.join(kinds)}.")
        try:
            value = int(text) if kinds[name] is int else float(text)
        except ValueError:
            value = 0
        if not value > 0:
            raise ValueError(f"{name} needs a {'whole ' * (kinds[name] is int)}number above 0, as in {name}=100.")
        if value > _CEILINGS.get(name, math.inf):
            raise ValueError(f"{name} can be {_CEILINGS[name]} at most.")
        return replace(self, **{name.replace("-", "_"): value})  # type: ignore[arg-type]


def slow_down(reason: str, message: str, retry_after: float) -> Refused:
    # Rounded up, so that whoever waits exactly this long is let through.
    return Refused(ErrorCode.SLOW_DOWN, message, reason, math.ceil(max(retry_after, 0.01) * 1000) / 1000)
