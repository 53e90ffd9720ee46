"""Steps the PettingZoo environment beside PettingZoo's own Connect Four. Run `python -m bench.environment`."""

import argparse
from random import Random
from statistics import median
from time import process_time
from typing import Any

from pettingzoo import AECEnv
from pettingzoo.classic.connect_four import connect_four

from shorewalk_client.envs import four_shore_v0

GAMES: dict[str, tuple[Any, dict[str, Any]]] = {
    "PettingZoo's `connect_four_v3`": (connect_four, {}),
    "Flotsam: 7 by 6, the same game": (four_shore_v0, {"rules": "flotsam", "area": "7x6"}),
    "Waves": (four_shore_v0, {}),
    "Windless Day": (four_shore_v0, {"rules": "windless"}),
}


def moves_a_second(env: AECEnv[str, Any, Any], games: int) -> float:
    """The moves per second of CPU time in random games. Each move is observed with `last`, and chosen from the mask."""
    random, moves, began = Random(0), 0, process_time()
    for _ in range(games):
        env.reset()
        for _ in env.agent_iter():
            observation, _, over, _, _ = env.last()
            assert observation is not None
            env.step(None if over else random.choice(observation["action_mask"].nonzero()[0].tolist()))
            moves += not over
    return moves / (process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300, help="in each of five rounds")
    games = parser.parse_args().games
    envs = {name: (module.env(**options), module.raw_env(**options)) for name, (module, options) in GAMES.items()}
    # The environments take turns, so that whatever else the machine does slows them alike.
    rounds = [{name: [moves_a_second(env, games) for env in both] for name, both in envs.items()} for _ in range(5)]
    print("| Moves a second | `env` | `raw_env` |\n|---|---|---|")
    for name in envs:
        rates = (median(each[name][kind] for each in rounds) for kind in (0, 1))
        print(f"| {name} |", " | ".join(f"{round(rate, -2):,.0f}" for rate in rates), "|")


if __name__ == "__main__":
    main()
