"""A thin client for a Shorewalk server.

    async with connect(link, name="Ann") as client:
        room = await client.join(link)
        async for view in room:
            if room.my_turn:
                await room.place(view.legal[0])

`shorewalk_client.sync` has the same without `async` and `await`, for a script or a notebook.
The public surface is the names in `__all__`: here, in `sync` and in `bots`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:
    # The library is loaded at its first use. `shorewalk --help` and a bot's own process never need it.
    def __getattr__(name: str) -> object:
        public = import_module(".public", __name__)
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
