"""A class's cards: a club's host makes people, and hands each their key."""

import asyncio

from shorewalk_protocol import replies, requests
from shorewalk_protocol.errors import ErrorCode, Malformed, Refused, not_allowed
from shorewalk_protocol.names import clean_name
from shorewalk_protocol.people import Card

from ..caller import LOOKUPS_PER_CHANGE, Caller
from ..people.document import person_id
from ..people.identity import member_made_by
from ..people.keys import KeyRequest
from ..people.kind import NOBODY, PEOPLE
from ..people.step import MakeCard
from ..rooms.admission import refusal
from ..rooms.events import Command, Step, draft
from ..rooms.host_actions import need_established_host
from ..rooms.kind import ROOMS
from ..rooms.members import add_member, need_member
from .document import Club


class AddMembers(Command, frozen=True):
    """Add these players, by id and name. A late copy of the request brings back nobody who has left."""

    host: str
    people: dict[str, str]

    def without_room(self) -> Refused:
        return refusal("not-a-member")

    def apply(self, step: Step) -> None:
        room, step.by = step.room, self.host
        new = {each: name for each, name in self.people.items() if each not in room.members and each not in room.former}
        if new:
            _need_host_of_club(step, self.host)
        if new and len(new) > (space := step.world.limits.members_per_room - len(room.joined)):
            message = f"The club has room for {max(0, space):.0f} more, and the list has {len(new)}. Nobody was added."
            raise not_allowed("room-full", message)
        for player, name in new.items():
            add_member(step, player, name)
            room.update(player, card=True)


def _need_host_of_club(step: Step, player: str) -> None:
    if not isinstance(step.room.table, Club):
        raise not_allowed("other-game", "Only a club has cards.")
    need_established_host(step, player)


async def add_members(caller: Caller, request: requests.AddMembers) -> replies.MembersAdded:
    runner, club, key = caller.hub.runner, request.room, KeyRequest(request.id, caller.token)
    caller.look_up(LOOKUPS_PER_CHANGE + len(request.names))
    people = {}
    for place, name in enumerate(request.names, 1):
        try:
            cleaned = clean_name(name, caller.hub.settings.limits.name_length)
        except Malformed as error:
            raise Refused(ErrorCode.BAD_MESSAGE, f"Name {place}: {error}", error.reason) from None
        people[member_made_by(caller.player, club, request.id, place)] = cleaned
    command = AddMembers(caller.player, people)
    # Try the step without storing it, so that a refusal leaves no people behind. Then make the people before they
    # become members, so that no member is ever without a key.
    ROOMS.step(await caller.read_room(club), command, runner.world())
    cards = (runner.run(PEOPLE, person_id(each), MakeCard(club, key, name), caller) for each, name in people.items())
    made = [snapshot.value or NOBODY for snapshot in await asyncio.gather(*cards)]
    room = (await runner.run(ROOMS, club, command, caller)).value
    assert room is not None
    shown = {member.player: member.shown for member in room.joined}
    members = zip(people.items(), made, strict=True)
    return replies.MembersAdded(
        request.id,
        tuple(Card(player, name, key.answer(person), shown.get(player)) for (player, name), person in members),
    )


async def member_key(caller: Caller, request: requests.MemberKey) -> replies.Key:
    hub, key, id = caller.hub, KeyRequest(request.id, caller.token), person_id(request.player)
    caller.look_up(LOOKUPS_PER_CHANGE)
    room = await caller.read_room(request.room)
    if key.made(await hub.people.read(request.player)) is None:
        _need_host_of_club(Step(draft(room), hub.runner.world()), caller.player)
        need_member(room, request.player)
        if await hub.access.is_owner(request.player):
            raise not_allowed("is-owner", "That member is an owner of this server, so nobody else can make their key.")
    person = (await hub.runner.run(PEOPLE, id, MakeCard(room.id, key), caller)).value
    return replies.Key(request.id, key.answer(person or NOBODY))
