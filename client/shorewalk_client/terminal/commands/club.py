"""What a club's members and watchers can type."""

import locale
import os
import re
from collections.abc import Sequence
from functools import partial

from shorewalk_protocol import Illegal, Malformed, Refused
from shorewalk_protocol.club import ClubView, Tournament
from shorewalk_protocol.replies import Results
from shorewalk_protocol.text import quoted

from ...clubs import Table, is_open, unfinished_tables
from ...room import Room
from ..controller import Controller
from ..dialog import Choice, Dialog
from ..files import make_folder, path_of, save_new
from ..games import GAMES
from ..games.club import called, heading, podium, standings_line, table_line
from ..setups import Setup, setup_choices
from ..words import counted, find_member, moment, names
from .command import Answer, Group, Incomplete, is_member, whom
from .records import split_number

CLUB = Group("club", "The club")
_anywhere = partial(CLUB.command, needs_club=True)
_in_the_club = partial(CLUB.command, game="club")
_NAME_AND_SETUP = re.compile(rf"(.*?)(?:\s+(\?|(?:--[a-z]|{'|'.join(GAMES)}).*))?", re.IGNORECASE | re.DOTALL)


def club_of(controller: Controller) -> Room:
    assert controller.club is not None
    return controller.club


def view_of(controller: Controller) -> ClubView:
    return club_of(controller).club_view


def _my_tables(controller: Controller) -> list[Table]:
    return unfinished_tables(view_of(controller), controller.me.id) if club_of(controller).member else []


def _pick(controller: Controller, typed: str, question: str, tables: Sequence[Table]) -> Table:
    """Find a table by its id, or by the name of someone who plays there. With nothing typed, ask the `question`."""
    view = view_of(controller)
    named, tables = called(view), sorted(tables, key=lambda table: (not is_open(view, table), table.over))
    if found := next((table for table in view.tables if table.room == typed), None):
        return found
    first = {player: table for table in reversed(tables) for player in table.players if player in named}
    if typed:
        player = find_member(view, typed)
        if player not in first:
            raise Illegal(f"{named[player]} is at no such table just now.")
        return first[player]
    if not tables:
        raise Illegal("There is no such table just now.")
    shortest = {table.room: named[player] for player, table in first.items() if player != controller.me.id}
    choices = [(table_line(table, named), shortest.get(table.room, table.room)) for table in tables]
    raise Incomplete(question, dict(choices))


@_anywhere(
    "play [NAME]",
    "Go to your table",
    offered=lambda controller: any(table.room != controller.me.room.id for table in _my_tables(controller)),
    ready=lambda controller: not controller.club or not controller.club.member or _my_tables(controller),
    key="j",
)
async def play(controller: Controller, name: str) -> None:
    if not (tables := _my_tables(controller)):
        raise Illegal("You have no game to play just now.")
    tables = [table for table in tables if table.room != controller.me.room.id] or tables
    is_clear = not name and (len(tables) == 1 or tables[0].kind != "challenge")
    await controller.go_to((tables[0] if is_clear else _pick(controller, name, "Which table?", tables)).room)


@_anywhere("back", "Go back to the club", offered=lambda controller: controller.view.club, key="z")
async def back(controller: Controller, _: str) -> None:
    await controller.go_to(club_of(controller).id)


@_in_the_club("challenge NAME [GAME] [OPTIONS]", "Challenge a member", offered=is_member, key="c")
async def challenge(controller: Controller, typed: str) -> Answer:
    if not typed:
        others = [name for player, name in names(controller.view.members).items() if player != controller.me.id]
        raise Incomplete("Challenge whom?", {name: f"{name} ?" for name in others})
    found = _NAME_AND_SETUP.fullmatch(typed)
    assert found is not None
    name, rest = found[1], found[2] or ""
    player = find_member(controller.view, name)
    if rest == "?":
        return Dialog("To which game?", choices=setup_choices(f"challenge {name}"))
    setup = Setup.parse(rest)
    await controller.act(controller.me, "challenge", player=player, game=setup.game, options=setup.options)
    return await setup.keep_drawing(controller.me.client) or hints_remark(controller, setup)


def hints_remark(controller: Controller, setup: Setup) -> str | None:
    is_overruled = (setup.options or {}).get("hints") and not view_of(controller).hints
    return "This club plays without hints, so there are none until its host allows them." if is_overruled else None


@_anywhere("watch [NAME]", "Watch a table", offered=lambda controller: view_of(controller).tables)
async def watch(controller: Controller, name: str) -> None:
    view = view_of(controller)
    table = _pick(controller, name, "Which table?", view.tables)
    if table.kind == "puzzle" and is_open(view, table) and controller.me.id not in table.players:
        raise Illegal("Nobody can watch the puzzle for all until the host ends it.")
    await controller.go_to(table.room)


def _closable(controller: Controller) -> list[Table]:
    challenges = (table for table in view_of(controller).tables if table.kind == "challenge")
    return [table for table in challenges if controller.is_host or controller.me.id in table.players]


@_in_the_club("close NAME", "Close a challenge's table", offered=_closable)
async def close(controller: Controller, name: str) -> Answer:
    table = _pick(controller, name, "Close which table?", _closable(controller))
    await controller.act(controller.me, "close-table", room=table.room)
    return "The table is closed."


def _entrants(controller: Controller) -> list[str]:
    """The players whom this player may withdraw from the tournament."""
    tournament, members = view_of(controller).tournament, names(controller.view.members)
    rows = tournament.standings if tournament and not tournament.over else ()
    playing = (row.player for row in rows if not row.withdrawn and row.player in members)
    return [player for player in playing if controller.is_host or player == controller.me.id]


@_in_the_club(
    "withdraw [NAME]",
    "Withdraw from the tournament",
    offered=_entrants,
    confirm=lambda controller, name: (
        Dialog("Withdraw?", ["An unfinished game is lost."]) if name or not controller.is_host else None
    ),
)
async def withdraw(controller: Controller, name: str) -> None:
    is_for_me = not name and not controller.is_host
    player = controller.me.id if is_for_me else whom(controller, name, "Withdraw whom?", _entrants(controller))
    await controller.act(controller.me, "withdraw", player=player)


def has_tournament(controller: Controller) -> bool:
    return view_of(controller).tournament is not None


async def _results(controller: Controller, typed: str, *, takes_more: bool = False) -> tuple[Results, str]:
    """The results of the tournament whose number begins the line, or else of the latest, and the rest of the line."""
    number, rest = split_number(typed)
    if rest and not takes_more:
        raise Malformed(f'{quoted(typed)} is not a number. "tournaments" lists them.')
    if not has_tournament(controller):
        raise Illegal("This club has had no tournament yet.")
    return await club_of(controller).results(number), rest


@_anywhere(
    "standings [N]",
    "Show the standings",
    offered=has_tournament,
    details="N is a tournament's number. The tie-breaks are Buchholz and Sonneborn-Berger.",
)
async def standings(controller: Controller, typed: str) -> Answer:
    tournament = (await _results(controller, typed))[0].tournament
    named, number = names(tournament.standings), tournament.number
    lines = [
        f"{standings_line(row, named)}. Won {row.wins}, drew {row.draws}, lost {row.losses}. "
        f"Tie-breaks {row.buchholz:g}, {row.sonneborn_berger:g}."
        for row in tournament.standings
    ]
    choices = [
        Choice("Its games", f"games {number}"),
        Choice("Save the standings as a workbook", f"export-standings {number} tournament-{number}.xlsx"),
        Choice("Save the standings as CSV", f"export-standings {number}"),
        Choice("Save the games as records", f"export-games {number}"),
    ]
    return Dialog(heading(tournament), lines, choices)


@_anywhere("games [N]", "List a tournament's games", offered=has_tournament)
async def list_games(controller: Controller, typed: str) -> Answer:
    results, _ = await _results(controller, typed)
    named = names(results.tournament.standings)
    lines = [
        f"Round {game.round}: {table_line(game, named)}.{f' Record {game.record}.' if game.record else ''}"
        for game in results.games
    ]
    return Dialog(heading(results.tournament), lines)


@_anywhere("tournaments", "List past tournaments", offered=has_tournament)
async def tournaments(controller: Controller, _: str) -> Answer:
    view = view_of(controller)
    past = view.past or await _fetch_past(club_of(controller))
    choices = [
        Choice(
            f"{moment(each.started)} " + (podium(each) if each.over else f"{heading(each)}."),
            f"standings {each.number}",
        )
        for each in filter(None, (view.tournament, *past))
    ]
    return Dialog("Tournaments", choices=choices) if choices else "This club has had no tournament yet."


async def _fetch_past(club: Room) -> list[Tournament]:
    """Fetch the earlier tournaments, which a watcher's view lacks, back to the oldest that the club still keeps."""
    latest, past = club.club_view.tournament, []
    try:
        for number in range(latest.number - 1 if latest else 0, 0, -1):
            past.append((await club.results(number)).tournament)
    except Refused as refusal:
        if refusal.reason != "no-tournament":
            raise
    return past


@_anywhere(
    "export-standings [N] [FILE]",
    "Save the standings as .xlsx or .csv",
    offered=has_tournament,
    details="The file is tournament-N.csv unless you name one. A workbook is in your system's language.",
)
async def export_standings(controller: Controller, typed: str) -> Answer:
    results, name = await _results(controller, typed, takes_more=True)
    path = path_of(name or f"tournament-{results.tournament.number}.csv")
    if (ending := path.suffix.lower()) in (".xls", ".ods", ".numbers"):
        raise Malformed(f"Shorewalk writes no {ending} files. End the name in .xlsx, which every spreadsheet opens.")
    if ending == ".xlsx":
        save_new(path, await club_of(controller).workbook(results.tournament.number, language=_system_language()))
    else:
        save_new(path, results.csv)
    return f"Saved the standings as {path.absolute()}"


def _system_language() -> str:
    """Windows sets none of these variables, and calls its language such as "German_Germany"."""
    named = next(
        filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), locale.setlocale(locale.LC_CTYPE)
    )
    found = re.match("[a-z]{2}(?![a-z])", locale.normalize(re.split("[^A-Za-z]", named)[0]))
    return found[0] if found else "en"


@_anywhere(
    "export-games [N] [FOLDER]",
    "Save a tournament's games as records",
    offered=has_tournament,
    details="Each gets a file, in the folder tournament-N unless you name one.",
)
async def export_games(controller: Controller, typed: str) -> Answer:
    results, name = await _results(controller, typed, takes_more=True)
    rounds = {game.record: game.round for game in results.games if game.record}
    if not rounds:
        raise Illegal("No game of this tournament has been played to its end.")
    number = results.tournament.number
    folder, before, saved = make_folder(path_of(name or f"tournament-{number}")), max(rounds) + 1, 0
    while before:
        page = await club_of(controller).records(before=before, limit=50, tournament=number, texts=True)
        for each in (each for each in page.records if each.number in rounds):
            save_new(folder / f"round-{rounds[each.number]:02}-record-{each.number}.txt", each.text or "")
            saved += 1
        before = page.before or 0
    return f"Saved {counted(saved, 'game')} in {folder.absolute()}"
