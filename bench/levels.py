"""Plays each house bot against the one below it, straight on the engine. Run `python -m bench.levels`."""

import argparse
import random
from collections import Counter
from itertools import pairwise

from shorewalk_protocol.four_shore import BOT_LEVELS, WAVES, WINDLESS, Position, Rules
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.four_shore.wire import BotLevel
from shorewalk_server.games.four_shore.engine import choose

RULES = {
    "Waves": WAVES,
    "Windless Day": WINDLESS,
    "Flotsam: 7 by 6": Rules("/".join(["." * 7] * 6)),
    "Flotsam: 8 by 8, five in a row, no waves": Rules("/".join(["." * 8] * 8), line=5, waves=False),
    "Flotsam: a line loses": Rules(line_loses=True),
}


def match(rules: Rules, level: BotLevel, rival: BotLevel, games: int, seconds: float) -> tuple[int, int, int]:
    """The wins, draws and losses of `level`. Starts alternate."""
    rng = random.Random(0)
    winners: Counter[str | None] = Counter()
    for game in range(games):
        position = Position.start(rules, first=CREATURES[game % 2])
        while position.result is None:
            position = position.play(choose(position, level if position.turn == "starfish" else rival, seconds, rng))
        winners[position.result.winner] += 1
    return winners["starfish"], winners[None], winners["crab"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="for each pair of levels")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each move")
    arguments = parser.parse_args()
    print("Wins-draws-losses of each level against the one below")
    print("| Rules |", " | ".join(BOT_LEVELS[1:]), "|")
    for name, rules in RULES.items():
        results = (
            match(rules, level, below, arguments.games, arguments.seconds) for below, level in pairwise(BOT_LEVELS)
        )
        print(f"| {name} |", " | ".join("-".join(map(str, result)) for result in results), "|", flush=True)


if __name__ == "__main__":
    main()
