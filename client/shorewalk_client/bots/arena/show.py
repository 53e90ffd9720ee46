"""An arena as its user sees it: a progress bar, forfeits as they happen, and the results."""

import json
import os
import shlex
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.text import printable

from ...tasks import run_until_stopped
from ..bot_file import BotFile
from ..calls import BotError
from ..own_server import on_server
from ..pool import BotPool
from .entrants import HOUSE, Entrant, pool_of
from .folder import Folder
from .games import Pools, play_games
from .plan import Fault, Plan, Played
from .results import as_json, pairs_table, standings, standings_table
from .sequential import ERROR_RATE, SequentialTest
from .stage import Stage, stage_on


class _Decided(Exception):
    """Ends an arena without the games that remain."""


class Arena:
    """Runs a plan, and shows its progress. `games` are those that a resumed arena has played already."""

    def __init__(self, plan: Plan, games: list[Played], folder: Folder | None) -> None:
        self._plan, self._folder = plan, folder
        self._notes = notes = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = TextColumn("Games"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        self._progress = Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal)
        self._bar = self._progress.add_task("games", completed=len(games))
        self._games: list[Played] = []
        self._shown: set[tuple[str, str | None]] = set()
        self._test = SequentialTest()
        for game in games:
            self._count(game)

    def run(self, server: str | None, watch: bool, in_json: bool) -> None:
        """Only the results go to standard output. They are shown even if the arena is cut short."""
        try:
            if not self._is_complete:
                self._keep(self._plan)
                # The bots' files and arguments may be relative to the directory in which the arena began. If that has
                # been moved, assume that the user is now in it.
                with suppress(OSError):
                    os.chdir(self._plan.directory)
                run_until_stopped(self._run(server, watch))
        finally:
            if self._games:
                self._show_results(in_json)

    @property
    def _stronger(self) -> Entrant | None:
        return None if self._test.stronger is None else self._plan.entrants[self._test.stronger]

    @property
    def _is_complete(self) -> bool:
        return self._stronger is not None or len(self._games) == self._plan.total

    def _keep(self, plan: Plan) -> None:
        self._plan = plan
        if self._folder:
            self._folder.keep_plan(plan)

    async def _run(self, server: str | None, watch: bool) -> None:
        async def play(stage: Stage | None) -> None:
            self._progress.update(self._bar, total=self._plan.total)
            with self._progress, suppress(_Decided):
                await play_games(self._plan, {game.number for game in self._games}, pools, self._finished, stage)

        async def play_on(address: str) -> None:
            async with stage_on(address, self._plan, is_temporary=server is None) as stage:
                link = (await stage.room.links()).watch
                self._notes.print(f"{'The games begin when you open' if watch else 'Watch at'} {link}")
                if watch:
                    await stage.until_watched()
                await play(stage)

        async with AsyncExitStack() as stack:
            pools = await self._load(stack)
            await (on_server(server, play_on) if server or watch else play(None))

    async def _load(self, stack: AsyncExitStack) -> Pools:
        """Start a pool for each file that loads and can play these rules. Any other is left out of the arena."""
        plan, pools = self._plan, dict[BotFile, BotPool]()
        digests, functions, left_out = {}, {}, dict(plan.left_out)
        for name, file in ((each.name, each.file) for each in plan.entrants if each.file):
            try:
                if file not in pools:
                    prints = self._folder.log_of(name) if self._folder else None
                    pools[file] = await stack.enter_async_context(pool_of(file, plan.options, prints))
            except BotError as error:
                # A resumed arena cannot leave a bot out, because that would renumber its games.
                if self._games:
                    raise
                left_out[name] = Fault.of(error)
                self._notes.print(f"{name} is left out. {_story(str(error))}")
                continue
            digests[name], functions[name] = file.digest(), pools[file].first.function
            if self._games and digests[name] != plan.digests.get(name):
                raise ShorewalkError(
                    f"{file.path} has changed since this arena began, and its results would mix two bots. "
                    "Put the old file back, or start a new arena."
                )
            if note := pools[file].first.note:
                self._notes.print(note)
        entrants = [each for each in plan.entrants if each.name not in left_out]
        # If every bot's file was left out, the user does not want the house to play itself.
        if len(entrants) < 2 or (left_out and not pools):
            raise ShorewalkError("Too few bots are left to play.")
        self._keep(replace(plan, entrants=entrants, digests=digests, functions=functions, left_out=left_out))
        if any(each.level for each in entrants):
            pools[HOUSE] = await stack.enter_async_context(pool_of(HOUSE, plan.options))
        return pools

    def _finished(self, game: Played) -> None:
        if self._folder:
            self._folder.keep(game)
        self._count(game)
        self._progress.advance(self._bar)
        if game.forfeit is not None:
            loser, story = min(game.names, key=game.points), _story(game.forfeit.message)
            # A fault is shown in full only the first time, because a bot that fails tends to fail in every game.
            if (loser, game.forfeit.reason) in self._shown:
                story = story.partition("\n")[0]
            self._shown.add((loser, game.forfeit.reason))
            self._notes.print(f"Game {game.number}: {loser} forfeits. {story}")
        if self._stronger:
            raise _Decided

    def _count(self, game: Played) -> None:
        self._games.append(game)
        if self._plan.until_decided:
            self._test.add(game.number, game.points(self._plan.entrants[0].name))

    def _show_results(self, in_json: bool) -> None:
        plan, games, folder = self._plan, sorted(self._games, key=lambda game: game.number), self._folder
        if in_json:
            print(json.dumps(as_json(plan, games, self._stronger), indent=2))
        else:
            self._show_tables()
        count = f"{len(games)} games" if self._is_complete else f"Stopped after {len(games)} of {plan.total} games"
        kept = f" The records are in {printable(str(folder.shown))}" if folder else ""
        self._notes.print(f"{count}, with --seed {plan.seed}.{kept}")
        if folder is None:
            return
        # A forfeit's cause has been shown already.
        played_out = [game for game in games if not game.forfeit]
        authors = (each.name for each in plan.entrants if each.file)
        lost = ((name, game) for name in authors for game in played_out if name in game.names and not game.points(name))
        if first := next(lost, None):
            record = _typed(folder.shown / folder.file_of(first[1]))
            self._notes.print(f"To see why {first[0]} lost game {first[1].number}: shorewalk review {record}")
        if not self._is_complete:
            self._notes.print(f"To go on: shorewalk arena --resume {_typed(folder.shown)}")

    def _show_tables(self) -> None:
        console, ranked = Console(highlight=False, markup=False, emoji=False), standings(self._plan, self._games)
        if not console.is_terminal:
            # Rich would wrap a wide table at 80 columns, which a file does not need.
            console.width = 10_000
        console.print(standings_table(ranked), "")
        if len(ranked) > 2:
            console.print("Wins-draws-losses in each pair:", pairs_table(ranked), "")
        if self._plan.left_out:
            console.print(f"Left out: {', '.join(self._plan.left_out)}.")
        if self._stronger:
            console.print(f"{self._stronger.name} is shown to be stronger, with {1 - ERROR_RATE:.0%} confidence.")
        elif self._plan.until_decided:
            console.print("Neither is shown to be stronger. That does not show them to be equal.")


def _story(message: str) -> str:
    return "\n".join([*map(printable, message.split("\n")), ""])


def _typed(path: Path) -> str:
    return printable(f'"{path}"' if os.name == "nt" else shlex.quote(str(path)))
