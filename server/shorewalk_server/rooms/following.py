"""What follows inside a room when its members or its seats have changed."""

from shorewalk_protocol.names import distinct_names

from .document import FORGOTTEN
from .events import Step
from .held import CONTENTS, contents_of, policy_of


def follow_members(step: Step) -> None:
    """Number the members who share a name, and tell the tables of changed names, places and seats."""
    room = step.room
    for old, new in step.handed_on:
        _rename_at_tables(step, old, new)
    if step.has("came", "left", "renamed") and policy_of(room).part_of(room) is None:
        number_namesakes(step)
    for player in dict.fromkeys(player for what, player in step.events if what == "renamed" and player):
        _rename_at_tables(step, player, player)
    if step.has("seats", "round"):
        room.table = contents_of(room).reseated(room, room.table, step.world)


def number_namesakes(step: Step) -> None:
    """A second Sam is shown as "Sam 2", in the order in which they came."""
    room = step.room
    members = [member for member in room.joined if member.name != FORGOTTEN]
    names = distinct_names((member.name for member in members), contents_of(room).reserved_names(room, room.table))
    numbered = {member.player: name for member, name in zip(members, names, strict=True) if name != member.name}
    for member in room.joined:
        if numbered.get(member.player) != member.shown:
            room.update(member.player, shown=numbered.get(member.player))
            step.note("renamed", member.player)


def _rename_at_tables(step: Step, old: str, new: str) -> None:
    room = step.room
    if member := room.member(new):
        tables = (CONTENTS[type(each)].renamed(each, old, member.in_view) for each in (room.table, *room.put_away))
        room.table, room.put_away = next(tables), tuple(tables)
