import random
import re
import sys

import numpy as np
import pytest
from pettingzoo.classic.connect_four import connect_four
from pettingzoo.test import api_test, seed_test

from shorewalk_client.envs import four_shore_v0
from shorewalk_protocol import Illegal, ShorewalkError
from tests.support.bots import EXAMPLES, running

ISLAND = {"rules": "flotsam", "area": "#...#/...../..#../#...#", "line": 3}
OPTIONS = [
    {},
    {"rules": "windless"},
    ISLAND,
    {**ISLAND, "waves": False, "line_loses": True},
    {"starts": "crab", "opening": ["c1"], "clock": {"seconds": 60}, "render_mode": "ansi"},
]


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test")
@pytest.mark.parametrize("options", OPTIONS)
def test_it_passes_pettingzoos_own_tests(options):
    api_test(four_shore_v0.env(**options))
    seed_test(lambda: four_shore_v0.env(**options))


def test_on_7_by_6_it_is_pettingzoos_connect_four_upside_down():
    ours, theirs, dice = four_shore_v0.env(rules="flotsam", area="7x6"), connect_four.env(), random.Random(1)
    for _ in range(20):
        ours.reset()
        theirs.reset()
        for agent in theirs.agent_iter():
            (seen, *rest), (expected, *their_rest) = ours.last(), theirs.last()
            assert (ours.agent_selection, rest) == (agent, their_rest)
            assert np.array_equal(seen["observation"], expected["observation"][::-1])
            action = None
            if not theirs.terminations[agent]:
                assert np.array_equal(seen["action_mask"], expected["action_mask"])
                action = dice.choice(np.flatnonzero(seen["action_mask"]))
            ours.step(action)
            theirs.step(action)
        assert ours.agents == []


def test_with_no_waves_an_action_is_a_cell_row_by_row():
    env = four_shore_v0.env(rules="flotsam", area="#.../..../....", line=3, waves=False, starts="crab")
    env.reset()
    env.step(6)
    assert env.position.at("c2") == "crab"
    seen = env.observe("player_0")
    assert np.argwhere(seen["observation"]).tolist() == [[1, 2, 1]]
    assert np.flatnonzero(seen["action_mask"] == 0).tolist() == [0, 6]
    assert not env.observe("player_1")["action_mask"].any()


@pytest.mark.parametrize(
    ("options", "action", "rewards"),
    [
        ({"opening": "121212"}, 0, [1, -1]),
        ({"opening": ["a", "b"] * 3, "starts": "crab"}, 0, [-1, 1]),
        ({"opening": "121212", "rules": "flotsam", "line_loses": True}, 0, [-1, 1]),
        ({"opening": "12", "rules": "flotsam", "area": "3x1", "line": 3}, 2, [0, 0]),
        ({"opening": "11111"}, 0, [0, -1]),
    ],
)
def test_the_rewards_at_the_end(options, action, rewards):
    env = four_shore_v0.env(**options)
    env.reset()
    env.step(action)
    assert all(env.terminations.values()) and list(env.rewards.values()) == rewards


@pytest.mark.parametrize("action", [0, -1, 6])
def test_the_raw_environment_refuses_an_illegal_action(action):
    env = four_shore_v0.raw_env(opening="11111")
    env.reset()
    with pytest.raises(Illegal):
        env.step(action)
    assert (len(env.position.moves), env.agent_selection) == (5, "player_1")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rule": "windless"}, 'no option "rule"'),
        ({"rules": "chess"}, "chess"),
        ({"area": "7x6"}, "flotsam"),
        ({"opening": "1212121"}, "ends the game"),
        ({"render_mode": "rgb_array"}, "ansi"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ShorewalkError, match=words):
        four_shore_v0.env(**options)


async def test_without_the_extra_it_says_what_to_install():
    code = "import sys; sys.modules['pettingzoo'] = None; import shorewalk_client.envs.four_shore_v0"
    async with running("-c", code, program=sys.executable) as program:
        assert 'its extra "learn"' in (await program.ends())[2]


@pytest.mark.long
async def test_the_example_learns_to_beat_beginner_and_is_then_a_bot(tmp_path):
    example = EXAMPLES / "self_play.py"
    async with running(example, "--games", 3000, program=sys.executable, cwd=tmp_path) as learner:
        status, output, errors = await learner.ends()
    before, _, after = map(int, re.findall(r"(\d+)-\d+-\d+ against beginner", output))
    assert (status, errors) == (0, "") and before < 60 and after > 75
    async with running("grade", example, "--positions", 3, cwd=tmp_path) as grading:
        assert (await grading.ends())[::2] == (0, "")
