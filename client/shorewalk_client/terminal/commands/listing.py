"""How the room is listed among my rooms. Nobody else sees any of it."""

from functools import partial

from ..controller import Controller
from ..dialog import Choice, Dialog
from .command import Answer, Group, is_member

LISTING = Group("listing", "In your list of rooms")


@LISTING.command("label [TEXT|off]", "Give this room a label", offered=is_member)
async def label(controller: Controller, text: str) -> Answer:
    if not text:
        choices = [Choice("A label of your own…", "label", "Which label?"), Choice("No label", "label off")]
        return Dialog("Label", choices=choices)
    text = "" if text.lower() == "off" else text
    await controller.act(controller.me, "prefer", label=text)
    return f"Your label for this room is {text}." if text else "This room has no label now."


async def _prefer(answer: str, wishes: dict[str, bool], controller: Controller, _: str) -> str:
    await controller.act(controller.me, "prefer", **wishes)
    return answer


for _name, _summary, _wishes, _answer in (
    ("mute", "No bell or notification for this room", {"muted": True}, "This room is muted, on all your devices."),
    ("unmute", "Hear of this room again", {"muted": False}, "This room is no longer muted."),
    ("put-away", "Hide this room until its next news", {"archived": True}, "Put away, until its next news."),
    ("bring-back", "List this room again", {"archived": False}, "This room is in your list again."),
):
    LISTING.command(_name, _summary, offered=is_member)(partial(_prefer, _answer, _wishes))
