"""Who is in the room, and on which device."""

from ...dialog import Choice, Dialog
from ...sockets import is_this_machine
from ..controller import Controller, Player
from ..words import people, state
from .command import Answer, Group, is_member, members_here, other_people, player_here, seated_here, whom, whose

GROUP = Group("seats", "People and seats")
_ONLY_HERE = "These links work on this machine only. For others, start the server with --lan or --public-url."


@GROUP.command("invite", "Show the links to invite others with", offered=is_member, key="i")
async def invite(controller: Controller, _: str) -> Dialog:
    me = controller.me
    links = await me.room.links()
    lines = [_ONLY_HERE] if is_this_machine(me.client.server) else []
    return Dialog("Invite", lines, links={"To play": links.play, "To watch": links.watch})


@GROUP.command("who", "Who is here, and the score")
async def who(controller: Controller, _: str) -> Dialog:
    view = controller.view
    roster = people.roster(view, controller.mine, controller.away, controller.presence)
    lines = [f"{name}: {said}." for name, said in roster.items()]
    lines += [f"{people.watchers(controller.presence)}.", people.score(view), f"{people.booklet_score(view)}."]
    return Dialog("In this room", [*lines, *state.clocks(view, controller.now())])


@GROUP.command("with NAME", "Bring in another player at this device", offered=is_member)
async def add_player(controller: Controller, name: str) -> Answer:
    if not name:
        return Dialog("Another player", choices=[Choice("Someone who shares this device…", "with", "Their name?")])
    await controller.add_player(name)
    return None


@GROUP.command("as NAME", "Act as another player at this device", offered=lambda controller: len(controller.mine) > 1)
async def act_as(controller: Controller, name: str) -> Answer:
    if not name:
        return whom(controller, "Who has the keys?", "as", (player.id for player in members_here(controller)))
    controller.chosen = player_here(controller, name)
    return f"{people.name_of(controller.view, controller.me.id)} has the keys."


@GROUP.command(
    "sit",
    "Take a free seat",
    offered=lambda controller: is_member(controller) and not controller.seat_of(controller.me),
)
async def sit(controller: Controller, _: str) -> None:
    await controller.act(controller.me, "sit")


@GROUP.command("stand [NAME]", "Give up your seat, and stay in the room", offered=seated_here)
async def stand(controller: Controller, name: str) -> Answer:
    player = whose(controller, "stand", name, "Who gives up their seat?", seated_here(controller), controller.me)
    if not isinstance(player, Player):
        return player
    await controller.act(player, "free-seat")
    return None


@GROUP.command("seat-link [NAME]", "Move your place to another device", offered=is_member)
async def seat_link(controller: Controller, name: str) -> Answer:
    player = whose(controller, "seat-link", name, "Whose place?", members_here(controller), controller.me)
    if not isinstance(player, Player):
        return player
    lines = ["Open this on the other device. It works once, within ten minutes."]
    return Dialog("Move your place", lines, links={"To take your seat": await player.room.seat_link()})


@GROUP.command(
    "claim [NAME]",
    "Ask for your old place back",
    offered=lambda controller: is_member(controller) and other_people(controller),
)
async def claim(controller: Controller, name: str) -> Answer:
    view = controller.view
    player = people.find_member(view, name) if name else people.namesake(view, controller.me.id)
    if player is None:
        return whom(controller, "Who were you?", "claim", other_people(controller))
    await controller.act(controller.me, "claim", player=player)
    return None


def _confirm_leaving(controller: Controller, name: str) -> Dialog | None:
    if name:
        leaver = people.name_of(controller.view, player_here(controller, name).id)
        return Dialog(f"Is {leaver} leaving for good?", ["Their seat and their score go too."])
    return None if len(controller.mine) > 1 else Dialog("Leave for good?", ["Your seat and your score go too."])


@GROUP.command(
    "leave [NAME]",
    "Leave this room for good",
    offered=lambda controller: controller.mine - {controller.view.host},
    confirm=_confirm_leaving,
)
async def leave(controller: Controller, name: str) -> Answer:
    player = whose(controller, "leave", name, "Who leaves?", members_here(controller), controller.me)
    if not isinstance(player, Player):
        return player
    await controller.act(player, "leave")
    return None
