"""Who is in the room, and on which device."""

from ...dialing import is_this_machine
from ..sheets import Choice, Sheet
from ..sitting import Player, Sitting
from ..words import people, state
from .verb import Answer, Group, is_member, members_here, other_people, player_here, seated_here, whom, whose

GROUP = Group("seats", "People and seats")
_ONLY_HERE = "These links work on this machine only. For others, start the server with --lan or --public-url."


@GROUP.verb("invite", "Show the links to invite others with", offered=is_member, key="i")
async def invite(sitting: Sitting, _: str) -> Sheet:
    me = sitting.me
    links = await me.room.links()
    lines = [_ONLY_HERE] if is_this_machine(me.client.server) else []
    return Sheet("Invite", lines, links={"To play": links.play, "To watch": links.watch})


@GROUP.verb("who", "Who is here, and the score")
async def who(sitting: Sitting, _: str) -> Sheet:
    view = sitting.view
    roll = people.roll(view, sitting.mine, sitting.away, sitting.presence)
    lines = [f"{name}: {said}." for name, said in roll.items()]
    lines += [f"{people.watchers(sitting.presence)}.", people.score(view), f"{people.booklet_score(view)}."]
    return Sheet("In this room", [*lines, *state.clocks(view, sitting.now())])


@GROUP.verb("with NAME", "Bring in another player at this device", offered=is_member)
async def add_player(sitting: Sitting, name: str) -> Answer:
    if not name:
        return Sheet("Another player", choices=[Choice("Someone who shares this device…", "with", "Their name?")])
    await sitting.add_player(name)
    return None


@GROUP.verb("as NAME", "Act as another player at this device", offered=lambda sitting: len(sitting.mine) > 1)
async def act_as(sitting: Sitting, name: str) -> Answer:
    if not name:
        return whom(sitting, "Who has the keys?", "as", (player.id for player in members_here(sitting)))
    sitting.chosen = player_here(sitting, name)
    return f"{people.name_of(sitting.view, sitting.me.id)} has the keys."


@GROUP.verb("sit", "Take a free seat", offered=lambda sitting: is_member(sitting) and not sitting.seat_of(sitting.me))
async def sit(sitting: Sitting, _: str) -> None:
    await sitting.act(sitting.me, "sit")


@GROUP.verb("stand [NAME]", "Give up your seat, and stay in the room", offered=seated_here)
async def stand(sitting: Sitting, name: str) -> Answer:
    player = whose(sitting, "stand", name, "Who gives up their seat?", seated_here(sitting), sitting.me)
    if not isinstance(player, Player):
        return player
    await sitting.act(player, "free-seat")
    return None


@GROUP.verb("seat-link [NAME]", "Move your place to another device", offered=is_member)
async def seat_link(sitting: Sitting, name: str) -> Answer:
    player = whose(sitting, "seat-link", name, "Whose place?", members_here(sitting), sitting.me)
    if not isinstance(player, Player):
        return player
    lines = ["Open this on the other device. It works once, within ten minutes."]
    return Sheet("Move your place", lines, links={"To take your seat": await player.room.seat_link()})


@GROUP.verb(
    "claim [NAME]",
    "Ask for your old place back",
    offered=lambda sitting: is_member(sitting) and other_people(sitting),
)
async def claim(sitting: Sitting, name: str) -> Answer:
    view = sitting.view
    player = people.find_member(view, name) if name else people.namesake(view, sitting.me.id)
    if player is None:
        return whom(sitting, "Who were you?", "claim", other_people(sitting))
    await sitting.act(sitting.me, "claim", player=player)
    return None


def _sure_to_leave(sitting: Sitting, name: str) -> Sheet | None:
    if name:
        leaver = people.name_of(sitting.view, player_here(sitting, name).id)
        return Sheet(f"Is {leaver} leaving for good?", ["Their seat and their score go too."])
    return None if len(sitting.mine) > 1 else Sheet("Leave for good?", ["Your seat and your score go too."])


@GROUP.verb(
    "leave [NAME]",
    "Leave this room for good",
    offered=lambda sitting: sitting.mine - {sitting.view.host},
    sure=_sure_to_leave,
)
async def leave(sitting: Sitting, name: str) -> Answer:
    player = whose(sitting, "leave", name, "Who leaves?", members_here(sitting), sitting.me)
    if not isinstance(player, Player):
        return player
    await sitting.act(player, "leave")
    return None
