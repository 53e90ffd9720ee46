"""An arena as its user sees it: a progress bar, forfeits as they happen, a folder of records, and the results."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import BOT_LEVELS
from shorewalk_protocol.records import write_record
from shorewalk_protocol.text import printable

from ...tasks import run_until_stopped
from ..calls import BotError
from .entrants import Entrant, loaded
from .games import Decided, Plan, Played, run_arena
from .results import as_json, pairs_table, standings, standings_table
from .sequential import ERROR_RATE, SequentialTest


def show_arena(plan: Plan, server: str | None, folder: Path | None, in_json: bool) -> None:
    """Only the results go to standard output. They are shown even if the arena is cut short."""
    arena = _Arena(plan, folder)
    try:
        with _prints_kept(folder, plan) as prints:
            run_until_stopped(arena.run(server, prints))
    finally:
        arena.show_results(in_json)


class _Arena:
    def __init__(self, plan: Plan, folder: Path | None) -> None:
        self._plan, self._folder = plan, folder
        self._notes = notes = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = TextColumn("Games"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self._progress = Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal)
        self._bar = self._progress.add_task("games")
        self._games: list[Played] = []
        self._left_out: dict[Entrant, BotError] = {}
        self._shown: set[tuple[str, str | None]] = set()
        self._test = SequentialTest()

    async def run(self, server: str | None, prints: dict[Entrant, IO[bytes]]) -> None:
        async with loaded(self._plan.entrants, self._plan.options, prints, self._leave_out) as pools:
            entrants = [each for each in self._plan.entrants if each not in self._left_out]
            # Someone who brings a bot to the whole house has not asked for the house's own games.
            if len(entrants) < 2 or (self._left_out and not pools and len(entrants) == len(BOT_LEVELS)):
                raise ShorewalkError("Too few bots are left to play.")
            self._plan = replace(self._plan, entrants=entrants)
            self._progress.update(self._bar, total=self._plan.total)
            with self._progress:
                await run_arena(self._plan, server, pools, self._finished, self._announce)

    def _leave_out(self, entrant: Entrant, error: BotError) -> None:
        self._left_out[entrant] = error
        self._notes.print(f"{entrant.name} is left out. {_story(error)}")

    def _announce(self, link: str) -> None:
        self._notes.print(f"{'The games begin when you open' if self._plan.wait_for_watcher else 'Watch at'} {link}")

    def _finished(self, game: Played) -> None:
        self._games.append(game)
        self._progress.advance(self._bar)
        if game.forfeit is not None:
            loser = game.record.crab if game.record.result.winner == "starfish" else game.record.starfish
            story = _story(game.forfeit)
            # In full only the first time: a bot that fails tends to fail in every game.
            if (loser, game.forfeit.reason) in self._shown:
                story = story.partition("\n")[0]
            self._shown.add((loser, game.forfeit.reason))
            self._notes.print(f"Game {game.pairing.number}: {loser} forfeits. {story}")
        if self._folder is not None:
            _keep(self._folder, game, len(str(self._plan.total)))
        if self._plan.until_decided:
            self._test.add(game.pairing.number, game.points(self._plan.entrants[0]))
            if self._test.stronger is not None:
                raise Decided

    def show_results(self, in_json: bool) -> None:
        plan, games = self._plan, self._games
        if not games:
            return
        stronger = None if self._test.stronger is None else plan.entrants[self._test.stronger]
        if in_json:
            print(json.dumps(as_json(plan, games, self._left_out, stronger), indent=2))
        else:
            self._show_tables(stronger)
        is_complete = stronger or len(games) == plan.total
        count = f"{len(games)} games" if is_complete else f"Stopped after {len(games)} of {plan.total} games"
        kept = f" The records are in {printable(str(self._folder))}" if self._folder else ""
        self._notes.print(f"{count}, with --seed {plan.seed}.{kept}")

    def _show_tables(self, stronger: Entrant | None) -> None:
        console, ranked = Console(highlight=False, markup=False, emoji=False), standings(self._plan, self._games)
        if not console.is_terminal:
            # Rich would wrap a wide table at 80 columns, which a file does not need.
            console.width = 10_000
        console.print(standings_table(ranked), "")
        if len(ranked) > 2:
            console.print("Wins-draws-losses in each pair:", pairs_table(ranked), "")
        if self._left_out:
            console.print(f"Left out: {', '.join(each.name for each in self._left_out)}.")
        if stronger:
            console.print(f"{stronger.name} is shown to be stronger, with {1 - ERROR_RATE:.0%} confidence.")
        elif self._plan.until_decided:
            console.print("Neither is shown to be stronger. That does not show them to be equal.")


def _story(error: BotError) -> str:
    return "\n".join([*map(printable, str(error).split("\n")), ""])


def _keep(folder: Path, game: Played, digits: int) -> None:
    record = game.record
    path = folder / f"{game.pairing.number:0{digits}}-{_file_name(record.starfish)}-v-{_file_name(record.crab)}.txt"
    with _writing(folder):
        path.write_text(write_record(record), encoding="utf-8")


@contextmanager
def _prints_kept(folder: Path | None, plan: Plan) -> Iterator[dict[Entrant, IO[bytes]]]:
    """Make the folder, and a log in it for what each bot prints. Those that stay empty are removed."""
    with ExitStack() as stack:
        prints: dict[Entrant, IO[bytes]] = {}
        if folder is not None:
            with _writing(folder):
                if not folder.is_dir():
                    folder.mkdir(parents=True)
                    stack.callback(_remove_if_empty, folder)
                elif any(folder.iterdir()):
                    raise ShorewalkError(f"{printable(str(folder))} is not empty. Give --records a new folder.")
                for entrant in filter(lambda each: each.file, plan.entrants):
                    log = folder / f"{_file_name(entrant.name)}.log"
                    stack.callback(_remove_if_empty, log)
                    prints[entrant] = stack.enter_context(log.open("ab"))
        yield prints


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            path.rmdir()
        elif not path.stat().st_size:
            path.unlink()


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ShorewalkError(f"Cannot keep the records in {printable(str(folder))}: {error.strerror}.") from None


def _file_name(name: str) -> str:
    return re.sub(r"\W+", "_", name)
