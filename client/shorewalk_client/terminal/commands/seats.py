"""Who is in the room, and on which device."""

from shorewalk_protocol import Illegal, Link, Refused, View
from shorewalk_protocol.links import server_address

from ...sockets import is_this_machine
from ...tokens import TokenFile
from .. import state, words
from ..controller import Controller
from ..dialog import Choice, Dialog
from ..games import GAMES
from .command import Answer, Group, is_member, members_here, player_here, seated_here, whom, whose

SEATS = Group("seats", "People and seats")
ONLY_HERE = "These links work on this machine only. For others, start the server with --lan or --online."


@SEATS.command("invite", "Show the links to invite others with", offered=is_member, key="i")
async def invite(controller: Controller, _: str) -> Dialog:
    me = controller.me
    links = await me.room.links()
    lines = [ONLY_HERE] if is_this_machine(me.client.server) else []
    if controller.view.locked:
        lines.append('The room is locked: the link to play lets nobody new in until the host types "unlock".')
    return Dialog("Invite", lines, links={"To play": links.play, "To watch": links.watch})


@SEATS.command("who", "Who is here, and the score")
async def who(controller: Controller, _: str) -> Dialog:
    view = controller.view
    roster = state.roster(view, controller.mine, controller.away, controller.presence)
    lines = [f"{name}: {said}." for name, said in roster.items()]
    lines += [f"{controller.presence.watchers} watching."]
    lines += words.score(view) if controller.facts.is_scored else []
    for player in members_here(controller) if controller.connected else ():
        progress, name = await player.client.progress(), words.name_of(view, player.id)
        lines += [f"{name}, {each}." for game in GAMES.values() for each in game.achieved(progress, view, player.id)]
    return Dialog("In this room", [*lines, *state.clocks(view, controller.now())])


@SEATS.command("with NAME", "Bring in another player at this device", offered=is_member)
async def add_player(controller: Controller, name: str) -> Answer:
    if not name:
        return Dialog("Another player", choices=[Choice("Someone who shares this device…", "with", "Their name?")])
    await controller.add_player(name)
    return None


@SEATS.command(
    "as NAME",
    "Act as another player at this device",
    offered=lambda controller: len(controller.mine) > 1,
    details="They act when it is nobody's turn in particular.",
)
async def act_as(controller: Controller, name: str) -> Answer:
    controller.chosen = player_here(controller, name, "Who has the keys?", members_here(controller))
    return f"{words.name_of(controller.view, controller.me.id)} has the keys."


@SEATS.command(
    "sit",
    "Take a free seat",
    offered=lambda controller: is_member(controller) and not controller.seat_of(controller.me),
)
async def sit(controller: Controller, _: str) -> None:
    await controller.act(controller.me, "sit")


@SEATS.command("stand [NAME]", "Give up your seat, and stay in the room", offered=seated_here)
async def stand(controller: Controller, name: str) -> None:
    player = whose(controller, name, "Who gives up their seat?", seated_here(controller), controller.me)
    await controller.act(player, "free-seat")


def other_people(view: View, player: str) -> list[str]:
    return [member.player for member in view.members if member.player != player and not member.level]


def _may_claim(controller: Controller) -> bool:
    return is_member(controller) and bool(other_people(controller.view, controller.me.id))


@SEATS.command(
    "claim [NAME]",
    "Ask for your old place back",
    offered=_may_claim,
    details="You ask as this terminal's person of that name, or else as a new one.",
)
async def claim(controller: Controller, name: str) -> str | None:
    """Claim a place as the person here who has its name, and never as someone else who happens to be at the keys."""
    view, me = controller.view, controller.me
    namesake = None if name else words.namesake(view, me.id)
    place = namesake or whom(controller, name, "Who were you?", other_people(view, me.id))
    called = next(each.name for each in view.members if each.player == place)
    alike = {each.player for each in view.members if words.are_alike(each.name, called)}
    asker = next((each for each in members_here(controller) if each.id in alike), None)
    if asker is None and controller.club:
        raise Illegal(f"This is {me.client.name}. {await _how_to_ask(controller, called)}")
    asker = asker or await controller.add_player(called)
    if place in controller.mine:
        return f"{words.name_of(view, place)} is at this terminal, and still has that place."
    try:
        await controller.act(asker, "claim", player=place)
    except Refused as refusal:
        if refusal.reason != "would-merge":
            raise
        how = await _how_to_ask(controller, TokenFile().spare_name(controller.server, called))
        raise Illegal(f"{asker.client.name} has played here in a place of their own. {how}") from None
    return None


async def _how_to_ask(controller: Controller, name: str) -> str:
    link = Link(Link.parse((await controller.me.room.links()).play).code, server_address(controller.server))
    return f'Come in as another person, and type "claim" there: {words.rejoin_command(link, [name])}'


def _confirm_leaving(controller: Controller, name: str) -> Dialog | None:
    if name:
        leaver = words.name_of(controller.view, player_here(controller, name).id)
        return Dialog(f"Is {leaver} leaving for good?", ["Their seat and their score go too."])
    return None if len(controller.mine) > 1 else Dialog("Leave for good?", ["Your seat and your score go too."])


@SEATS.command(
    "leave [NAME]",
    "Leave this room for good",
    offered=lambda controller: controller.mine - {controller.view.host},
    confirm=_confirm_leaving,
)
async def leave(controller: Controller, name: str) -> None:
    player = whose(controller, name, "Who leaves?", members_here(controller), controller.me)
    await controller.act(player, "leave")
