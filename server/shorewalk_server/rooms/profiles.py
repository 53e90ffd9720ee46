"""What a member is called, and how they like the room to be listed."""

from shorewalk_protocol.actions import Prefer
from shorewalk_protocol.names import clean_name

from .document import Profile
from .events import Command, Step


class SetProfile(Command, frozen=True):
    player: str
    profile: Profile

    def apply(self, step: Step) -> None:
        if self.player in step.room.members:
            set_profile(step, self.player, self.profile)


def set_profile(step: Step, player: str, profile: Profile | None) -> None:
    """Update the room's copy of a member's profile, unless that is already as new."""
    member = step.room.members[player]
    if profile is not None and profile.version > member.profile.version and not member.forgotten:
        name = profile.name or member.profile.name
        kept_name = member.kept_name if name == member.profile.name else None
        step.room.update(player, profile=Profile(profile.version, name, profile.devices), kept_name=kept_name)
        set_name(step, player, member.name)


def set_name(step: Step, player: str, from_hello: str) -> None:
    """Set a member's name. A club host's choice comes first, then the name of a place they took, then their own."""
    member = step.room.members[player]
    if member.name and (name := member.given or member.kept_name or member.profile.name or from_hello) != member.name:
        step.room.update(player, name=name)
        step.note("renamed", player)


def prefer(step: Step, player: str, action: Prefer) -> None:
    old, step.room.trial = step.room.members[player], False
    step.room.update(
        player,
        label=old.label if action.label is None else clean_name(action.label) if action.label.strip() else None,
        archived=old.archived if action.archived is None else action.archived,
        muted=old.muted if action.muted is None else action.muted,
    )
