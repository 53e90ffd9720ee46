"""4 Shore as a PettingZoo AEC environment, with no server. `player_0` is the starfish, and `player_1` the crab."""

from typing import Any

import msgspec

from shorewalk_protocol import Illegal, Malformed
from shorewalk_protocol.cells import cell_name
from shorewalk_protocol.four_shore import Creature, FourShoreOptions, Position, Rules, other
from shorewalk_protocol.four_shore.position import CREATURES, played_through
from shorewalk_protocol.four_shore.rules import LARGEST_AREA
from shorewalk_protocol.text import quoted

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils import wrappers
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'{error}. Install Shorewalk with its extra "learn". In a checkout: pip install ".[learn]"', name=error.name
    ) from None

__all__ = ["action_of", "env", "move_of", "observation_of", "raw_env"]

Observation = dict[str, NDArray[np.int8]]

_AGENTS = dict(zip(CREATURES, ("player_0", "player_1"), strict=True))
_CREATURES = {agent: creature for creature, agent in _AGENTS.items()}
_PLACES = {cell_name(column, row): (row, column) for column in range(LARGEST_AREA) for row in range(LARGEST_AREA)}


def env(**options: Any) -> AECEnv[str, Observation, int]:
    """Make the environment. `options` are a room's, and `render_mode`.

    As in PettingZoo's board games, an illegal action ends the game, with a reward of -1 for its agent.

    >>> game = env(rules="flotsam", area="7x6")
    >>> game.reset()
    >>> game.step(3)
    >>> game.position.moves, game.agent_selection
    (('d1',), 'player_1')
    """
    game = wrappers.TerminateIllegalWrapper(raw_env(**options), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(game))


def move_of(position: Position, action: int) -> str:
    """Return the move that an action plays: with waves a column, and otherwise a cell, counted row by row from `a1`.

    >>> move_of(Position.start(), 2), move_of(Position.start(WINDLESS), 8)
    ('c', 'c2')
    """
    rules = position.rules
    if not 0 <= action < _actions(rules):
        raise Illegal(f"An action is from 0 to {_actions(rules) - 1}, not {action}.", "off-board")
    row, column = divmod(action, rules.columns)
    return cell_name(column, row)[0] if rules.waves else cell_name(column, row)


def action_of(position: Position, cell: str) -> int:
    """Return the action that plays a legal cell.

    >>> action_of(Position.start(), "c1"), action_of(Position.start(WINDLESS), "c2")
    (2, 8)
    """
    row, column = _PLACES[cell]
    return column if position.rules.waves else row * position.rules.columns + column


def observation_of(position: Position, creature: Creature | None = None) -> Observation:
    """Return what a creature observes, by default the one on turn.

    Plane 0 holds its own pieces, and plane 1 the other's.

    >>> seen = observation_of(Position.start(moves="c"))
    >>> seen["observation"][0, 2].tolist(), seen["action_mask"].tolist()
    ([0, 1], [1, 1, 1, 1, 1, 1])
    """
    rules, creature = position.rules, creature or position.turn or position.first
    planes = np.zeros((rules.rows, rules.columns, 2), np.int8)
    for number, cell in enumerate(position.moves, creature != position.first):
        row, column = _PLACES[cell]
        planes[row, column, number % 2] = 1
    mask = np.zeros(_actions(rules), np.int8)
    if creature == position.turn:
        for cell in position.legal:
            mask[action_of(position, cell)] = 1
    return {"observation": planes, "action_mask": mask}


class raw_env(AECEnv[str, Observation, int]):
    """The environment without PettingZoo's checks. An illegal action raises `Illegal`, and changes nothing.

    Its methods are those of PettingZoo's `AECEnv`, and `position` is the game so far.

    >>> game = raw_env(opening="c c")
    >>> game.reset()
    >>> game.step(2)
    >>> game.position.moves
    ('c1', 'c2', 'c3')
    """

    metadata = {  # noqa: RUF012
        "name": "four_shore_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise Malformed(f'The render_mode is "ansi" or "human", not {quoted(str(render_mode))}.')
        self.render_mode = render_mode
        self.position = self._start = _start(options)
        self.possible_agents = list(_CREATURES)
        rules = self.position.rules
        self.action_spaces = {agent: _action_space(rules) for agent in _CREATURES}
        self.observation_spaces = {agent: _observation_space(rules) for agent in _CREATURES}

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin a new game. The game has no chance in it, so `seed` changes nothing."""
        self.position = self._start
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        assert self.position.turn is not None
        self.agent_selection = _AGENTS[self.position.turn]

    def observe(self, agent: str) -> Observation:
        return observation_of(self.position, _CREATURES[agent])

    def step(self, action: int) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.position = self.position.play(move_of(self.position, action))
        self.agent_selection = _AGENTS[other(_CREATURES[agent])]
        if result := self.position.result:
            self.terminations = dict.fromkeys(self.agents, True)
            if result.winner:
                self.rewards = {each: 1 if each == _AGENTS[result.winner] else -1 for each in self.agents}
                self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position, end="\n\n")
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is a `render`."""


def _actions(rules: Rules) -> int:
    return rules.columns if rules.waves else rules.columns * rules.rows


def _action_space(rules: Rules) -> spaces.Space[Any]:
    return spaces.Discrete(_actions(rules))


def _observation_space(rules: Rules) -> spaces.Space[Any]:
    planes = spaces.Box(0, 1, (rules.rows, rules.columns, 2), np.int8)
    return spaces.Dict(observation=planes, action_mask=spaces.Box(0, 1, (_actions(rules),), np.int8))


def _start(given: dict[str, Any]) -> Position:
    known = FourShoreOptions.__struct_fields__
    if unknown := next((name for name in given if name not in known), None):
        raise Malformed(f"There is no option {quoted(unknown)}. The options are {', '.join(known)}.", "unknown-option")
    opening = given.get("opening", ())
    try:
        options = msgspec.convert(
            given | {"opening": [opening] if isinstance(opening, str) else opening}, FourShoreOptions
        )
    except msgspec.ValidationError as error:
        raise Malformed(f"These options are wrong: {error}.") from None
    empty = Position.start(options.to_rules(), first=options.starts or "starfish")
    position = played_through(empty, " ".join(options.opening))
    if position.result:
        raise Illegal("The opening ends the game.", "game-over")
    return position
