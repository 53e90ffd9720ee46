"""Learns 4 Shore with waves by playing itself in the PettingZoo environment. It needs the extra `learn`.

    python examples/self_play.py              learns, and writes self_play.npy in the present folder
    shorewalk arena examples/self_play.py     plays with what it has learned

It is an n-tuple network. Every run of four cells has a table with a weight for each way to fill it, and a move's value
is the sum of those weights after the move. Temporal-difference learning moves each value towards what came next.
"""

import argparse
import time
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from shorewalk_client.envs import four_shore_v0
from shorewalk_protocol.four_shore import WAVES, FourShoreView, Position
from shorewalk_protocol.four_shore.wire import BotLevel
from shorewalk_server import engine

WEIGHTS = Path("self_play.npy")
ROWS, COLUMNS = WAVES.rows, WAVES.columns
LEARNING_RATE, EXPLORATION = 0.01, 0.1
# What a cell can hold. The next piece in a column goes to its OPEN cell.
EMPTY, OPEN, MINE, THEIRS = range(4)
RUNS = np.array(
    [
        [(row + down * step) * COLUMNS + column + across * step for step in range(4)]
        for row in range(ROWS)
        for column in range(COLUMNS)
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + 3 * down < ROWS and 0 <= column + 3 * across < COLUMNS
    ]
)
DIGITS = 4 ** np.arange(4)
TABLES = 4**4 * np.arange(len(RUNS))

Weights = NDArray[np.float64]


def options(observation: dict[str, NDArray[np.int8]]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The legal actions, and for each the weights that apply after it."""
    planes, actions = observation["observation"], observation["action_mask"].nonzero()[0]
    # One spare row, for the open cell of a column that the move fills.
    cells = np.full((ROWS + 1) * COLUMNS, EMPTY)
    cells[:-COLUMNS] = (planes @ (MINE, THEIRS)).ravel()
    landing = planes.sum(axis=(0, 2))[actions] * COLUMNS + actions
    cells[landing] = OPEN
    after, each = np.tile(cells, (len(actions), 1)), np.arange(len(actions))
    after[each, landing], after[each, landing + COLUMNS] = MINE, OPEN
    return actions, after[:, RUNS] @ DIGITS + TABLES


def learn(weights: Weights, games: int, random: Random) -> None:
    env = four_shore_v0.raw_env()
    for _ in range(games):
        env.reset()
        last_move = None
        for _ in env.agent_iter():
            observation, reward, over, _, _ = env.last()
            assert observation is not None
            if not over:
                actions, applying = options(observation)
                values = np.tanh(weights[applying].sum(axis=1))
            if last_move is not None:
                # The last move was the other side's, so it is worth the opposite of what this side now has.
                target = -(reward if over else values.max())
                weights[last_move] += LEARNING_RATE * (target - np.tanh(weights[last_move].sum()))
            if over:
                break
            chosen = random.randrange(len(actions)) if random.random() < EXPLORATION else int(values.argmax())
            last_move = applying[chosen]
            env.step(int(actions[chosen]))


def best_move(weights: Weights, position: Position) -> str:
    actions, applying = options(four_shore_v0.observation_of(position))
    return four_shore_v0.move_of(position, int(actions[weights[applying].sum(axis=1).argmax()]))


def match(weights: Weights, level: BotLevel, random: Random) -> str:
    """The wins, draws and losses of 100 games, with starts alternating."""
    winners = []
    for game in range(100):
        position = Position.start(first="crab" if game % 2 else "starfish")
        while position.result is None:
            mine = position.turn == "starfish"
            position = position.play(
                best_move(weights, position) if mine else engine.choose(position, level, random=random)
            )
        winners.append(position.result.winner)
    return "-".join(str(winners.count(winner)) for winner in ("starfish", None, "crab"))


@cache
def learned() -> Weights:
    weights: Weights = np.load(WEIGHTS)
    return weights


def choose(view: FourShoreView) -> str:
    return best_move(learned(), view.position)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=40_000, help="to learn from")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    weights, random, played = np.zeros(4**4 * len(RUNS)), Random(arguments.seed), 0
    for games in 0, arguments.games // 10, arguments.games:
        learn(weights, games - played, random)
        played, results = games, match(weights, "beginner", random)
        print(f"After {games} games, {time.process_time():.0f} s of CPU: {results} against beginner", flush=True)
    np.save(WEIGHTS, weights)
    print(f"Those are wins, draws and losses. The weights are in {WEIGHTS}.")


if __name__ == "__main__":
    main()
