"""A room's finished games."""

import re

import msgspec

from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.four_shore import FourShoreRecord
from shorewalk_protocol.games import Record
from shorewalk_protocol.records import read_record, write_record
from shorewalk_protocol.text import quoted

from ...dialog import Choice, Dialog
from ...room import Room
from ..controller import Controller
from ..files import path_of, read_saved, save_new
from ..words import records as words
from .command import Answer, Group

GROUP = Group("records", "Records")
NO_RECORDS = "There are no finished games to list."
_PAGE = 10
_NUMBER = re.compile(r"#?([0-9]{1,12})(?:\s+|$)")


def _has_records(controller: Controller) -> bool:
    return controller.view.records > 0


def _whole_number(typed: str) -> int:
    found = _NUMBER.fullmatch(typed)
    if not found:
        raise Malformed(f"{quoted(typed)} is not a number.")
    return int(found[1])


async def numbered_record(room: Room, number: int | None) -> Record:
    """With no number, the latest."""
    if not (latest := room.view.records):
        raise Illegal("No game has been finished in this room yet.")
    return (await room.replay(latest if number is None else number)).record


async def _numbered(controller: Controller, typed: str) -> tuple[int, Record, str]:
    """The record whose number begins the line, or else the latest, and the rest of the line."""
    found = _NUMBER.match(typed)
    number, rest = (int(found[1]), typed[found.end() :]) if found else (controller.view.records, typed)
    return number, await numbered_record(controller.me.room, number), rest


@GROUP.command("records [BEFORE]", "List the finished games")
async def records(controller: Controller, before: str) -> Answer:
    page = await controller.me.room.records(before=_whole_number(before) if before else None, limit=_PAGE)
    choices = [Choice(f"{each.number}. {words.summary(each.record)}", f"record {each.number}") for each in page.records]
    if page.before is not None:
        choices.append(Choice("Older games", f"records {page.before}"))
    return Dialog("Records", choices=choices) if choices else NO_RECORDS


@GROUP.command("record [N]", "Show the last game's record, or record N", offered=_has_records)
async def record(controller: Controller, typed: str) -> Answer:
    number, found, _ = await _numbered(controller, typed and str(_whole_number(typed)))
    choices = [Choice("Replay it", f"replay {number}")]
    if isinstance(found, FourShoreRecord):
        choices.append(Choice("See where it turned", f"review {number}"))
    choices.append(Choice("Save it…", f"export {number}", "Which file?"))
    return Dialog(f"Record {number}", [line for line in write_record(found).splitlines() if line], choices)


@GROUP.command("replay [N [STEP]]", "Go through the last game step by step, or record N", offered=_has_records)
async def replay(controller: Controller, typed: str) -> Answer:
    _, found, step = await _numbered(controller, typed)
    return words.replay(found, _whole_number(step) if step else 0)


@GROUP.command("review [N]", "See where a game of 4 Shore turned", offered=_has_records)
async def review(controller: Controller, typed: str) -> Answer:
    number, found, _ = await _numbered(controller, typed and str(_whole_number(typed)))
    if not isinstance(found, FourShoreRecord):
        raise Illegal(f"Record {number} is a puzzle. Only a game of 4 Shore has a review.")
    reviewed = await controller.me.client.review(found.moves, **msgspec.to_builtins(found.options))
    choices = [
        Choice(f"Look at the beach before move {turning.move}", f"replay {number} {turning.move - 1}")
        for turning in reversed(reviewed.turnings)
    ]
    return Dialog(f"Review of record {number}", words.review(found, reviewed), choices)


@GROUP.command("export [N] [FILE]", "Save the last game as a text file, or record N", offered=_has_records)
async def export(controller: Controller, typed: str) -> Answer:
    number, found, name = await _numbered(controller, typed)
    path = path_of(name or f"shorewalk-{number}.txt")
    save_new(path, write_record(found))
    return f"Saved record {number} as {path.absolute()}"


@GROUP.command(
    "import FILE", "Add a saved record to this room", offered=lambda controller: controller.seated or controller.is_host
)
async def import_file(controller: Controller, name: str) -> Answer:
    if not name:
        return Dialog("Import", choices=[Choice("A record from a text file…", "import", "Which file?")])
    # An absolute path, because here "-" must not mean the keyboard.
    return await import_record(controller, read_record(read_saved(path_of(name).absolute())))


async def import_record(controller: Controller, found: Record) -> str:
    # Written afresh, so that the rest of a mail stays on this machine.
    await controller.act(
        controller.host if controller.is_host else controller.mover, "import", text=write_record(found)
    )
    return f"Added to this room's records: {words.summary(found)}"
