"""The commands that make a room and act in one. Every other command is defined beside its rules."""

from typing import Any

from msgspec import Struct

from shorewalk_protocol.actions import Action

from ..runtime.documents.world import World
from .document import Member, Profile, Room
from .events import Command, Step
from .held import contents_of, set_up
from .keys import new_door
from .profiles import set_profile
from .standing_bots import InvitedBot, invite_bot

# What a room is charged for. It covers its first game, and all that a game adds to the document.
ROOM_BYTES = 5000


class Create(Command, frozen=True):
    """A player's `create`."""

    room: str
    player: str
    game: str
    options: dict[str, Any] | None
    profile: Profile | None = None
    bot: InvitedBot | None = None
    by_uninvited: bool = False
    trial: bool = False

    def new_room(self, world: World) -> Room:
        table, host = set_up(self.game, self.options, world), {self.player: Member(self.player)}
        return Room(self.room, 0, self.player, new_door(world), table, world.now, host, trial=self.trial)

    def apply(self, step: Step) -> None:
        if step.has("created"):
            step.cost = ROOM_BYTES
            step.room.update_door(by_uninvited=self.by_uninvited)
            if contents_of(step.room).has_wall:
                step.room.update_door(members_watch=step.world.new_code())
            set_profile(step, self.player, self.profile)
            contents_of(step.room).begin(step, step.room.table, self.player)
            if self.bot is not None:
                invite_bot(step, self.player, self.bot)


class Act(Struct, frozen=True, gc=False):
    """A player's `act`."""

    player: str
    id: str
    action: Action
    version: int | None = None
    since: int | None = None
    bot: InvitedBot | None = None


class Touch(Command, frozen=True):
    """Make a new version, so that everyone is sent the view afresh."""

    def apply(self, step: Step) -> None:
        step.note("changed")
