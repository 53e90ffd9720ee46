"""What only the room's host may do."""

from shorewalk_protocol.errors import Illegal
from shorewalk_protocol.wire import Member

from ...dialog import Choice, Dialog
from ..controller import Controller
from ..words.people import find_member, name_of
from .command import Answer, Group, one_of, whom
from .seats import invite

GROUP = Group("host", "For the host")


def _is_host(controller: Controller) -> bool:
    return controller.is_host


@GROUP.command(
    "lock", "Shut the room to newcomers", offered=lambda controller: controller.is_host and not controller.view.locked
)
async def lock(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "lock", locked=True)


@GROUP.command(
    "unlock", "Let newcomers in again", offered=lambda controller: controller.is_host and controller.view.locked
)
async def unlock(controller: Controller, _: str) -> None:
    await controller.act(controller.host, "lock", locked=False)


@GROUP.command("free NAME", "Free someone's seat", offered=_is_host)
async def free(controller: Controller, name: str) -> Answer:
    if not name:
        return whom(
            controller, "Whose seat?", "free", (member.player for member in controller.view.members if member.seat)
        )
    await controller.act(controller.host, "free-seat", player=find_member(controller.view, name))
    return None


def _member(controller: Controller, name: str) -> Member:
    player = find_member(controller.view, name)
    return next(member for member in controller.view.members if member.player == player)


def _cost_of_removing(member: Member) -> list[str]:
    if member.level:
        return ["Its wins leave the score."]
    return [
        "Their wins leave the score, unless they come back.",
        "The links are replaced: watchers need the new one.",
    ]


def _confirm_removing(controller: Controller, name: str) -> Dialog | None:
    if not name or not controller.is_host:
        return None
    member = _member(controller, name)
    return Dialog(f"Remove {name_of(controller.view, member.player)} from the room?", _cost_of_removing(member))


@GROUP.command("remove NAME", "Remove someone, and replace the links", offered=_is_host, confirm=_confirm_removing)
async def remove(controller: Controller, name: str) -> Answer:
    view = controller.view
    if not name:
        return whom(
            controller, "Remove whom?", "remove", (each.player for each in view.members if each.player != view.host)
        )
    member = _member(controller, name)
    await controller.act(controller.host, "remove", player=member.player)
    links = {} if member.level else (await invite(controller, "")).links
    return Dialog(f"{name_of(view, member.player)} is removed", _cost_of_removing(member), links=links)


@GROUP.command(
    "hand-over NAME",
    "Make someone else the host",
    offered=_is_host,
    confirm=lambda _, name: Dialog("Stop being the host?") if name else None,
)
async def hand_over(controller: Controller, name: str) -> Answer:
    view = controller.view
    if not name:
        heirs = (member.player for member in view.members if member.player != view.host and not member.level)
        return whom(controller, "Who is to be the host?", "hand-over", heirs)
    await controller.act(controller.host, "hand-over", player=find_member(view, name))
    return None


@GROUP.command(
    "new-links",
    "Replace the play link and the watch link",
    offered=_is_host,
    confirm=lambda *_: Dialog("Replace the links?", ["Members keep theirs. Watchers will need the new one."]),
)
async def new_links(controller: Controller, _: str) -> Answer:
    await controller.act(controller.host, "replace-codes")
    return await invite(controller, "")


@GROUP.command("recovery [new]", "Show the recovery link, or replace all three links", offered=_is_host)
async def recovery(controller: Controller, new: str) -> Dialog:
    if new:
        one_of(new, ["new"])
        await controller.act(controller.host, "replace-codes", recovery=True)
    link = (await controller.host.room.links()).recovery
    if link is None:
        raise Illegal("Only the room's host has its recovery link.")
    lines = ["Keep this to yourself, somewhere safe. Whoever opens it becomes the host."]
    return Dialog("Recovery link", lines, links={"To recover": link})


@GROUP.command("delete [yes]", "Delete the room and its records", offered=_is_host)
async def delete(controller: Controller, yes: str) -> Answer:
    if not yes:
        choices = [Choice("No, keep it", ""), Choice("Yes, delete it", "delete yes")]
        return Dialog("Delete this room and its records for good?", choices=choices)
    one_of(yes, ["yes"])
    await controller.act(controller.host, "delete")
    return None
