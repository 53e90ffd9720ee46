"""What only the room's host may do."""

from shorewalk_protocol.errors import Illegal
from shorewalk_protocol.wire import Member

from ..sheets import Choice, Sheet
from ..sitting import Sitting
from ..words.people import find_member, name_of
from .seats import invite
from .verb import Answer, Group, one_of, whom

GROUP = Group("host", "For the host")


def _is_host(sitting: Sitting) -> bool:
    return sitting.is_host


@GROUP.verb("lock", "Shut the room to newcomers", offered=lambda sitting: sitting.is_host and not sitting.view.locked)
async def lock(sitting: Sitting, _: str) -> None:
    await sitting.act(sitting.host, "lock", locked=True)


@GROUP.verb("unlock", "Let newcomers in again", offered=lambda sitting: sitting.is_host and sitting.view.locked)
async def unlock(sitting: Sitting, _: str) -> None:
    await sitting.act(sitting.host, "lock", locked=False)


@GROUP.verb("free NAME", "Free someone's seat", offered=_is_host)
async def free(sitting: Sitting, name: str) -> Answer:
    if not name:
        return whom(sitting, "Whose seat?", "free", (member.player for member in sitting.view.members if member.seat))
    await sitting.act(sitting.host, "free-seat", player=find_member(sitting.view, name))
    return None


def _member(sitting: Sitting, name: str) -> Member:
    player = find_member(sitting.view, name)
    return next(member for member in sitting.view.members if member.player == player)


def _cost_of_removing(member: Member) -> list[str]:
    if member.level:
        return ["Its wins leave the score."]
    return [
        "Their wins leave the score, unless they come back.",
        "The links are replaced: watchers need the new one.",
    ]


def _sure_to_remove(sitting: Sitting, name: str) -> Sheet | None:
    if not name or not sitting.is_host:
        return None
    member = _member(sitting, name)
    return Sheet(f"Remove {name_of(sitting.view, member.player)} from the room?", _cost_of_removing(member))


@GROUP.verb("remove NAME", "Remove someone, and replace the links", offered=_is_host, sure=_sure_to_remove)
async def remove(sitting: Sitting, name: str) -> Answer:
    view = sitting.view
    if not name:
        return whom(
            sitting, "Remove whom?", "remove", (each.player for each in view.members if each.player != view.host)
        )
    member = _member(sitting, name)
    await sitting.act(sitting.host, "remove", player=member.player)
    links = {} if member.level else (await invite(sitting, "")).links
    return Sheet(f"{name_of(view, member.player)} is removed", _cost_of_removing(member), links=links)


@GROUP.verb(
    "hand-over NAME",
    "Make someone else the host",
    offered=_is_host,
    sure=lambda _, name: Sheet("Stop being the host?") if name else None,
)
async def hand_over(sitting: Sitting, name: str) -> Answer:
    view = sitting.view
    if not name:
        heirs = (member.player for member in view.members if member.player != view.host and not member.level)
        return whom(sitting, "Who is to be the host?", "hand-over", heirs)
    await sitting.act(sitting.host, "hand-over", player=find_member(view, name))
    return None


@GROUP.verb(
    "new-links",
    "Replace the play link and the watch link",
    offered=_is_host,
    sure=lambda *_: Sheet("Replace the links?", ["Members keep theirs. Watchers will need the new one."]),
)
async def new_links(sitting: Sitting, _: str) -> Answer:
    await sitting.act(sitting.host, "replace-codes")
    return await invite(sitting, "")


@GROUP.verb("recovery [new]", "Show the recovery link, or replace all three links", offered=_is_host)
async def recovery(sitting: Sitting, new: str) -> Sheet:
    if new:
        one_of(new, ["new"])
        await sitting.act(sitting.host, "replace-codes", recovery=True)
    link = (await sitting.host.room.links()).recovery
    if link is None:
        raise Illegal("Only the room's host has its recovery link.")
    lines = ["Keep this to yourself, somewhere safe. Whoever opens it becomes the host."]
    return Sheet("Recovery link", lines, links={"To recover": link})


@GROUP.verb("delete [yes]", "Delete the room and its records", offered=_is_host)
async def delete(sitting: Sitting, yes: str) -> Answer:
    if not yes:
        choices = [Choice("No, keep it", ""), Choice("Yes, delete it", "delete yes")]
        return Sheet("Delete this room and its records for good?", choices=choices)
    one_of(yes, ["yes"])
    await sitting.act(sitting.host, "delete")
    return None
