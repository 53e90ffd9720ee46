"""An arena as its user sees it: a progress bar, forfeits as they happen, a folder of records, and the results."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.records import write_record
from shorewalk_protocol.text import printable

from ....bots.running import run_until_stopped
from .entrants import Entrant
from .games import Plan, Played, run_arena
from .results import as_json, pairs_table, standings, standings_table


def show_arena(plan: Plan, server: str | None, folder: Path | None, in_json: bool) -> None:
    """Only the results go to standard output. They are shown even if the arena is cut short."""
    notes = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    games: list[Played] = []
    total = plan.total
    columns = TextColumn("Games"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=notes, transient=True, disable=not notes.is_terminal)
    bar = progress.add_task("games", total=total)
    shown: set[tuple[str, str | None]] = set()

    def finished(game: Played) -> None:
        games.append(game)
        progress.advance(bar)
        if game.forfeit is not None:
            loser = game.record.crab if game.record.result.winner == "starfish" else game.record.starfish
            lines = [*map(printable, str(game.forfeit).split("\n")), ""]
            # In full only the first time: a bot that fails tends to fail in every game.
            story = lines[0] if (loser, game.forfeit.reason) in shown else "\n".join(lines)
            shown.add((loser, game.forfeit.reason))
            notes.print(f"Game {game.pairing.number}: {loser} forfeits. {story}")
        if folder is not None:
            _keep(folder, game, len(str(total)))

    try:
        with _prints_kept(folder, plan) as prints, progress:
            run_until_stopped(run_arena(plan, server, prints, finished))
    finally:
        if games:
            _show_results(plan, games, in_json)
            count = f"{total} games" if len(games) == total else f"Stopped after {len(games)} of {total} games"
            kept = f" The records are in {printable(str(folder))}" if folder else ""
            notes.print(f"{count}, with --seed {plan.seed}.{kept}")


def _show_results(plan: Plan, games: list[Played], in_json: bool) -> None:
    if in_json:
        print(json.dumps(as_json(plan, games), indent=2))
        return
    console, ranked = Console(highlight=False), standings(plan, games)
    if not console.is_terminal:
        # Rich would wrap a wide table at 80 columns, which a file does not need.
        console.width = 10_000
    console.print(standings_table(ranked), "")
    if len(ranked) > 2:
        console.print("Wins-draws-losses in each pair:", pairs_table(ranked), "")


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
