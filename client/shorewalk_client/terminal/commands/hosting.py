"""What only the room's host may do."""

from shorewalk_protocol import Illegal, Malformed, View
from shorewalk_protocol.bots import StandingBot
from shorewalk_protocol.club import ClubView

from ..controller import Controller
from ..dialog import Choice, Dialog
from ..games import summary
from ..words import find_member, name_of
from .command import Answer, Group, never, one_of, whom
from .records import numbered_record, whole_number
from .seats import invite, other_people

HOSTING = Group("host", "For the host")


def _is_host(controller: Controller) -> bool:
    return controller.is_host


@HOSTING.command(
    "lock", "Shut the room to newcomers", offered=lambda controller: controller.is_host and not controller.view.locked
)
async def lock(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "lock", locked=True)


@HOSTING.command(
    "unlock", "Let newcomers in again", offered=lambda controller: controller.is_host and controller.view.locked
)
async def unlock(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "lock", locked=False)


@HOSTING.command("free NAME", "Free someone's seat", offered=_is_host)
async def free(controller: Controller, name: str) -> None:
    seated = (member.player for member in controller.view.members if member.seat)
    await controller.act(controller.host, "free-seat", player=whom(controller, name, "Whose seat?", seated))


def _is_house_bot(view: View, player: str) -> bool:
    return any(member.level for member in view.members if member.player == player)


def _cost_of_removing(view: View, player: str) -> list[str]:
    if _is_house_bot(view, player):
        return ["Its wins leave the score."]
    if isinstance(view, ClubView):
        return [
            "They lose their tables, and are withdrawn.",
            "The link to play is replaced. Your link to watch stays as it is.",
        ]
    return ["Their wins leave the score, unless they come back.", "The links are replaced: watchers need the new one."]


def _confirm_removing(controller: Controller, name: str) -> Dialog | None:
    if not name or not controller.is_host:
        return None
    view, player = controller.view, find_member(controller.view, name)
    return Dialog(f"Remove {name_of(view, player)} from the room?", _cost_of_removing(view, player))


@HOSTING.command(
    "remove NAME",
    "Remove someone, and replace the links",
    offered=_is_host,
    confirm=_confirm_removing,
    details="Their wins leave the score unless they come back.",
)
async def remove(controller: Controller, name: str) -> Answer:
    view = controller.view
    player = whom(controller, name, "Remove whom?", (each.player for each in view.members if each.player != view.host))
    await controller.act(controller.host, "remove", player=player)
    links = {} if _is_house_bot(view, player) else (await invite(controller, "")).links
    return Dialog(f"{name_of(view, player)} is removed", _cost_of_removing(view, player), links=links)


@HOSTING.command(
    "hand-over NAME",
    "Make someone else the host",
    offered=_is_host,
    confirm=lambda _, name: Dialog("Stop being the host?") if name else None,
)
async def hand_over(controller: Controller, name: str) -> None:
    heirs = other_people(controller.view, controller.view.host)
    await controller.act(controller.host, "hand-over", player=whom(controller, name, "Who is to be the host?", heirs))


@HOSTING.command(
    "new-links",
    "Replace the play link and the watch link",
    offered=_is_host,
    confirm=lambda *_: Dialog("Replace the links?", ["Members keep theirs. Watchers will need the new one."]),
)
async def new_links(controller: Controller, _: str) -> Answer:
    await controller.act(controller.host, "replace-codes")
    return await invite(controller, "")


@HOSTING.command("recovery [new]", "Show the recovery link, or replace all three links", offered=_is_host)
async def recovery(controller: Controller, new: str) -> Dialog:
    if new:
        one_of(new, ["new"])
        await controller.act(controller.host, "replace-codes", recovery=True)
    link = (await controller.host.room.links()).recovery
    if link is None:
        raise Illegal("Only the room's host has its recovery link.")
    lines = ["Keep this to yourself, somewhere safe. Whoever opens it becomes the host."]
    return Dialog("Recovery link", lines, links={"To recover": link})


@HOSTING.command("delete-record N [yes]", "Delete one record", offered=never)
async def delete_record(controller: Controller, typed: str) -> Answer:
    if not typed:
        raise Malformed('Which record? "records" lists their numbers.')
    digits, _, yes = typed.partition(" ")
    number, record = await numbered_record(controller.host.room, whole_number(digits))
    if not yes:
        choices = [Choice("No, keep it", ""), Choice("Yes, delete it", f"delete-record {number} yes")]
        return Dialog(f"Delete record {number} for good?", [summary(record)], choices)
    one_of(yes.strip(), ["yes"])
    await controller.act(controller.host, "delete-record", number=number)
    return f"Record {number} is deleted."


@HOSTING.command("delete [yes]", "Delete the room and its records", offered=_is_host)
async def delete(controller: Controller, yes: str) -> Answer:
    if not yes:
        choices = [Choice("No, keep it", ""), Choice("Yes, delete it", "delete yes")]
        what = "club, its tables and its tournaments" if controller.in_club else "room and its records"
        return Dialog(f"Delete this {what} for good?", choices=choices)
    one_of(yes, ["yes"])
    await controller.act(controller.host, "delete")
    return None


def if_asleep(bot: StandingBot) -> str | None:
    return None if bot.awake else f"{bot.name} is asleep. It plays when its author starts it again."


async def bot_choices(controller: Controller) -> list[Choice]:
    played = await controller.host.client.bots()
    known = [Choice(f"{bot.name} ({'awake' if bot.awake else 'asleep'})", f"invite-bot {bot.code}") for bot in played]
    return [*known, Choice("A bot whose link I have…", "invite-bot", "Its link?")]


@HOSTING.command(
    "invite-bot [LINK]",
    "Seat a standing bot",
    offered=lambda controller: controller.is_host and not controller.facts.is_under_way,
)
async def invite_bot(controller: Controller, link: str) -> Answer:
    if not link:
        return Dialog("Which bot?", choices=await bot_choices(controller))
    bot = await controller.host.client.bot(link)
    await controller.act(controller.host, "invite-bot", code=bot.code)
    return if_asleep(bot)
