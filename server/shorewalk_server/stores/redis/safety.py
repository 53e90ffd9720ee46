"""The settings without which Redis can lose a write that it has acknowledged."""

from typing import NamedTuple

from .connection import Call
from .startup_checks import read_info, read_settings

_SETTINGS = {
    "appendonly": ("yes", "it keeps no log of writes, so a crash loses all since its last snapshot"),
    "appendfsync": ("always", "it answers before a write is on disk, so a power cut loses the latest moves"),
    "no-appendfsync-on-rewrite": ("no", "it does not sync while it rewrites its log"),
    "maxmemory-policy": ("noeviction", "it may throw keys away when its memory is full"),
}


class Risk(NamedTuple):
    """One way to lose a write. `mend` is the redis-cli command that mends it, or None if it passes by itself."""

    why: str
    mend: str | None = None


class Safety:
    def __init__(self, user: str) -> None:
        self._user = user
        self._had_no_log = False

    async def risks(self, call: Call) -> list[Risk]:
        settings, info = await read_settings(call, *_SETTINGS), await read_info(call, b"persistence")
        found = [
            Risk(why, f"CONFIG SET {name} {safe}")
            for name, (safe, why) in _SETTINGS.items()
            if settings.get(name, safe) != safe
        ]
        # INFO is needed as well as CONFIG GET, since only INFO shows the replicas.
        if not info or settings.keys() != _SETTINGS.keys():
            needed = ", ".join(f"{name} {safe}" for name, (safe, _) in _SETTINGS.items())
            why = f"it does not show its settings, which must be {needed}"
            found.append(Risk(why, f"ACL SETUSER {self._user} +info +config|get"))
        # A log that has just been turned on is of no use until Redis has written all its data to it.
        writing = "1" in (info.get("aof_rewrite_in_progress"), info.get("aof_rewrite_scheduled"))
        if settings.get("appendonly") == "no":
            self._had_no_log = True
        elif self._had_no_log and (writing or info.get("aof_last_bgrewrite_status") == "err"):
            found.append(Risk("it has not finished writing its first log"))
        else:
            self._had_no_log = False
        return found


def explain(risks: list[Risk], *, lines: bool = False) -> str:
    """Describe the risks and how to mend them: in one line for a log or, with `lines`, with a line for each command."""
    text = f"Redis can lose acknowledged moves: {'; '.join(risk.why for risk in risks)}."
    if mends := [risk.mend for risk in risks if risk.mend]:
        # The advice is not to edit the file and restart, because a Redis that starts with its log newly turned on
        # ignores its snapshot.
        mends.append("CONFIG REWRITE")
        listed = "".join(f"\n  {mend}" for mend in mends) + "\n" if lines else f" {'; '.join(mends)}. "
        text += (
            f" To mend it, run this in redis-cli:{listed}If Redis has no configuration file, also give it these "
            "settings where it is started. To take the risk, begin the command with shorewalk-server --unsafe-store."
        )
    return text
