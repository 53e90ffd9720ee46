"""What a room keeps about each person: a copy of their profile, and how they like the room to be listed."""

from msgspec.structs import replace

from shorewalk_protocol.actions import Prefer
from shorewalk_protocol.names import clean_name

from ..runtime.documents.effects import Effect
from ..runtime.documents.world import World
from .document import FORGOTTEN, NO_PROFILE, Preferences, Profile, Room
from .games import game_of
from .members import with_member, without_key

NO_PREFERENCES = Preferences()


class NameInherited(Effect, frozen=True, tag="name"):
    """The player is to be called this everywhere, unless they have chosen a name meanwhile."""

    player: str
    name: str


def with_profile(room: Room, player: str, profile: Profile | None) -> Room:
    """The same room if its copy is as new."""
    known = room.profiles.get(player, NO_PROFILE)
    if profile is None or profile.version <= known.version or known.forgotten:
        return room
    if profile.name is None:
        profile = replace(profile, name=known.name, inherited=known.inherited)
    profile = replace(profile, given=None if profile.forgotten else known.given)
    room = replace(room, profiles={**room.profiles, player: profile})
    member, name = room.member(player), shown_name(room, player)
    if member is None or name is None or name == member.name:
        return room
    member = replace(member, name=name)
    return replace(with_member(room, member), table=game_of(room).renamed(room.table, player, member))


def chosen_name(room: Room, player: str) -> str | None:
    return room.profiles.get(player, NO_PROFILE).name


def shown_name(room: Room, player: str) -> str | None:
    """None leaves it to their `hello`."""
    return room.profiles.get(player, NO_PROFILE).given or chosen_name(room, player)


def inherit(room: Room, old: str, new: str) -> Room:
    """`new` is `old` with another token. They get the chosen name and the preferences, unless they have their own."""
    if (name := chosen_name(room, old)) not in (None, FORGOTTEN) and chosen_name(room, new) is None:
        profile = replace(room.profiles.get(new, NO_PROFILE), name=name, inherited=True)
        room = replace(room, profiles={**room.profiles, new: profile})
    if given := room.profiles.get(old, NO_PROFILE).given:
        room = replace(room, profiles={**room.profiles, new: replace(room.profiles.get(new, NO_PROFILE), given=given)})
    if old in room.preferences:
        room = replace(room, preferences={new: room.preferences[old], **room.preferences})
    return room


def inherited_names(before: Room, after: Room) -> tuple[Effect, ...]:
    return tuple(
        NameInherited(player, profile.name)
        for player, profile in after.profiles.items()
        if profile.inherited and profile.name and chosen_name(before, player) is None
    )


def prefer(room: Room, player: str, action: Prefer, world: World) -> Room:
    old = room.preferences.get(player, NO_PREFERENCES)
    new = Preferences(
        old.label if action.label is None else clean_name(action.label) if action.label.strip() else None,
        old.archived if action.archived is None else action.archived,
        old.muted if action.muted is None else action.muted,
    )
    others = without_key(room.preferences, player)
    return replace(room, trial=False, preferences=others if new == NO_PREFERENCES else {**others, player: new})
