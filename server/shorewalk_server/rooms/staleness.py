"""Whether an act still means what its player saw. Each action says in `depends_on` what that takes."""

from shorewalk_protocol.actions import Action, Vouch
from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.wire import Depends

from .document import Room
from .games import game_of

# Looking a member up on its enum is slow enough to show in the cost of a move.
_NOTHING, _POSITION = Depends.NOTHING, Depends.POSITION


def check_view(room: Room, player: str, action: Action, version: int) -> None:
    """Raises `stale` unless the view of this version showed what the action depends on as it is now."""
    what = action.depends_on
    since = room.moved_at if what is _POSITION or what is _NOTHING else _shown_since(room, player, action)
    if since is None or not since <= version <= room.version:
        raise Refused(ErrorCode.STALE, "The table has changed since the view that you acted on. Look again.")


def _shown_since(room: Room, player: str, action: Action) -> int | None:
    if isinstance(action, Vouch):
        return max(room.moved_at, room.claimed_at.get(action.player, 0))
    game = game_of(room)
    if action.depends_on is Depends.ROUND or type(action) not in game.definition.actions:
        return room.began_at
    since = game.shown_since(room, room.table, player, action.depends_on)
    return None if since is None else max(room.began_at, since)
