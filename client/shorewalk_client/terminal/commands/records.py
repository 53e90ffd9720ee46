"""A room's finished games."""

import re
from collections import Counter
from collections.abc import Sequence

from shorewalk_protocol.errors import Illegal, Malformed, Refused, ShorewalkError
from shorewalk_protocol.games import Record
from shorewalk_protocol.records import read_records, write_record
from shorewalk_protocol.replies import NumberedRecord
from shorewalk_protocol.text import quoted

from ...room import Room
from ..controller import Controller
from ..dialog import Choice, Dialog
from ..files import holds, path_of, read_saved, save_new
from ..games import Replay, game_of, summary
from ..words import counted
from .command import Answer, Group
from .next_game import arranger

RECORDS = Group("records", "Records")
NO_RECORDS = "There are no finished games to list."
_PAGE = 10
_NUMBER = re.compile(r"#?([0-9]{1,12})(?:\s+|$)")


def has_records(controller: Controller) -> bool:
    return controller.view.records > 0


def whole_number(typed: str) -> int:
    found = _NUMBER.fullmatch(typed)
    if not found:
        raise Malformed(f"{quoted(typed)} is not a number.")
    return int(found[1])


async def numbered_record(room: Room, number: int | None) -> tuple[int, Record]:
    """Fetch a record with its number. With no number, it is the latest that has not been deleted."""
    if not (latest := room.view.records):
        raise Illegal("No game has been finished in this room yet.")
    wanted = latest if number is None else number
    try:
        return wanted, (await room.replay(wanted)).record
    except Refused as refusal:
        if number is not None or refusal.reason != "no-such-record":
            raise
    page = await room.records(limit=_PAGE)
    while not page.records and page.before is not None:
        page = await room.records(before=page.before)
    if not page.records:
        raise Illegal(NO_RECORDS)
    return page.records[0].number, page.records[0].record


def split_number(typed: str) -> tuple[int | None, str]:
    found = _NUMBER.match(typed)
    return (int(found[1]), typed[found.end() :]) if found else (None, typed)


async def numbered(controller: Controller, typed: str) -> tuple[int, Record, str]:
    """The record whose number begins the line, or else the latest, and the rest of the line."""
    number, rest = split_number(typed)
    return *await numbered_record(controller.me.room, number), rest


@RECORDS.command("records [BEFORE]", "List the finished games")
async def records(controller: Controller, before: str) -> Answer:
    page = await controller.me.room.records(before=whole_number(before) if before else None, limit=_PAGE)
    choices = [Choice(f"{each.number}. {summary(each.record)}", f"record {each.number}") for each in page.records]
    if page.before is not None:
        choices.append(Choice("Older games", f"records {page.before}"))
    return Dialog("Records", choices=choices) if choices else NO_RECORDS


@RECORDS.command("record [N]", "Show the last game's record, or record N", offered=has_records)
async def record(controller: Controller, typed: str) -> Answer:
    number, found, _ = await numbered(controller, typed and str(whole_number(typed)))
    uses = Choice("Replay it", "replay"), *game_of(found).record_choices, Choice("Save it…", "export", "Which file?")
    choices = [Choice(each.label, f"{each.line} {number}", each.ask) for each in uses]
    choices += [Choice("Delete it", f"delete-record {number}")] * controller.is_host
    return Dialog(f"Record {number}", [line for line in write_record(found).splitlines() if line], choices)


@RECORDS.command("replay [N [STEP]]", "Go through the last game step by step, or record N", offered=has_records)
async def replay(controller: Controller, typed: str) -> Answer:
    _, found, step = await numbered(controller, typed)
    return Replay.of(found, whole_number(step) if step else 0)


@RECORDS.command(
    "export [N] [FILE]",
    "Save the last game as a text file, or record N",
    offered=has_records,
    details="The file is shorewalk-N.txt unless you name one.",
)
async def export(controller: Controller, typed: str) -> Answer:
    number, found, name = await numbered(controller, typed)
    path, text = path_of(name or f"shorewalk-{number}.txt"), write_record(found)
    # Another room's record of the same number may be saved here already, so add part of this room's id.
    if not name and path.exists() and not holds(path, text):
        path = path_of(f"shorewalk-{number}-{controller.me.room.id[:8]}.txt")
    save_new(path, text)
    return f"Saved record {number} as {path.absolute()}"


@RECORDS.command(
    "import FILE", "Add saved records to this room", offered=lambda controller: controller.seated or controller.is_host
)
async def import_file(controller: Controller, name: str) -> Answer:
    if not name:
        return Dialog("Import", choices=[Choice("A record from a text file…", "import", "Which file?")])
    # An absolute path, because here "-" must not mean the keyboard.
    return await import_records(controller, read_records(read_saved(path_of(name).absolute())))


async def import_records(controller: Controller, found: Sequence[Record]) -> str:
    """Add records to the room. Of several, those that it has are skipped, so an interrupted import can be repeated."""
    stored = await all_records(controller.me.room) if len(found) > 1 else []
    has = Counter(write_record(each.record) for each in stored)
    added = 0
    # Only the records are sent, not the text around them in the file, which may be a private mail.
    for text in map(write_record, found):
        has[text] -= 1
        if has[text] < 0:
            try:
                await controller.act(arranger(controller), "import", text=text)
            except Refused as refusal:
                if not added:
                    raise
                raise ShorewalkError(f"Added {counted(added, 'game')}, but not the rest. {refusal}") from None
            added += 1
    if len(found) == 1:
        return f"Added to this room's records: {summary(found[0])}"
    known = len(found) - added
    return f"Added {counted(added, 'game')} to this room's records." + f" It had {known} already." * bool(known)


async def all_records(room: Room, before: int | None = None) -> list[NumberedRecord]:
    found: list[NumberedRecord] = []
    while True:
        page = await room.records(before=before, limit=50)
        found += page.records
        if (before := page.before) is None:
            return found
