"""Times the 4 Shore engine on seeded games. Run `python -m bench.engine`.

The games come from house bots of mixed levels, since random play ends in easy positions.
"""

import argparse
import math
import random
import statistics
import time
from collections.abc import Callable, Iterable

from shorewalk_protocol.four_shore import BOT_LEVELS, WAVES, WINDLESS, Position, Rules
from shorewalk_protocol.four_shore.wire import BotLevel
from shorewalk_server.games.four_shore.engine import ANALYSIS_SECONDS, analyse, choose, coach
from shorewalk_server.games.four_shore.engine.books import waves as waves_book
from shorewalk_server.games.four_shore.engine.books import windless as windless_book
from shorewalk_server.games.four_shore.engine.verdicts import judge_game

BOT_SECONDS = 1.8
LARGE = {
    "waves": Rules("10x10", 5),
    "no waves": Rules("10x10", 5, waves=False),
    "a line loses": Rules("10x10", 4, waves=False, line_loses=True),
}


def games(rules: Rules, count: int, levels: tuple[BotLevel, ...] = BOT_LEVELS[:-1]) -> list[Position]:
    rng, finished = random.Random(0), []
    for _ in range(count):
        position, level = Position.start(rules), rng.choice(levels)
        while position.result is None:
            position = position.play(choose(position, level, math.inf, rng))
        finished.append(position)
    return finished


def positions(finished: Iterable[Position], pieces: range = range(100)) -> list[Position]:
    """The unfinished positions of these games whose number of pieces is in `pieces`."""
    return [
        Position.start(game.rules, game.moves[:count])
        for game in finished
        for count in pieces
        if count < len(game.moves)
    ]


def report(what: str, work: Callable[[Position], object], cases: list[Position]) -> None:
    times = []
    for position in cases:
        start = time.process_time()
        work(position)
        times.append((time.process_time() - start) * 1000)
    print(f"{what:50} {len(times):6} {statistics.median(times):10.1f} {max(times):10.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="for each set of rules")
    count = parser.parse_args().games
    waves, windless, rng = games(WAVES, count), games(WINDLESS, count), random.Random(0)

    def exactly(position: Position) -> object:
        return analyse(position, math.inf)

    def perfectly(position: Position) -> object:
        return choose(position, "perfect", BOT_SECONDS, rng)

    print(f"{'4 Shore engine, CPU time':50} {'cases':>6} {'median ms':>10} {'worst ms':>10}")
    report("waves: first analysis, which loads the book", exactly, [Position.start()])
    report("waves: analyse, any position", exactly, positions(waves))
    past_the_book = range(waves_book.DEPTH, waves_book.DEPTH + 1)
    report("waves: analyse, just past the book", exactly, positions(waves, past_the_book))
    report("waves: review a whole game", lambda game: judge_game(game, math.inf), waves)
    report("waves: a move of the perfect bot", perfectly, positions(waves[: count // 4 + 1]))
    report("windless: analyse, 12 pieces", exactly, positions(windless, range(12, 13)))
    report("windless: analyse, 12 pieces or more", exactly, positions(windless, range(12, 30)))
    report("windless: a move of the perfect bot", perfectly, positions(windless[: count // 20 + 1]))
    report("waves: find a game's mistakes", coach, waves)
    report("windless: find a game's mistakes", coach, windless)
    for name, rules in LARGE.items():
        report(f"10 by 10, {name}: find a game's mistakes", coach, games(rules, count // 10 + 1, ("beginner", "easy")))
    for pieces in range(7):
        show_unknown(pieces, count // 10 + 1)


def show_unknown(pieces: int, count: int) -> None:
    rng = random.Random(pieces)
    cases = [Position.start(WINDLESS, rng.sample(WINDLESS.cells, pieces)) for _ in range(count)]
    # The book gives outcomes at once. More time would only be spent on finding how far away each one is.
    seconds = 0 if pieces < windless_book.DEPTH else ANALYSIS_SECONDS
    outcomes = [value.outcome for position in cases for value in analyse(position, seconds).values()]
    print(f"windless, {pieces} pieces: {outcomes.count('unknown')} of {len(outcomes)} moves stay unknown", flush=True)


if __name__ == "__main__":
    main()
