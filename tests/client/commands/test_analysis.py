"""`shorewalk analyse` and `shorewalk grade`."""

import json
import math
import re
import subprocess
import sys
from functools import partial

import pytest
from click.testing import CliRunner

from shorewalk_client.bots import grading
from shorewalk_client.commands import main
from shorewalk_protocol.four_shore import WAVES, Position
from shorewalk_server import engine
from tests.support.bots import bot_file
from tests.support.reference import reference

TIC_TAC_TOE = "--area", "3x3", "--line", 3, "--no-waves"
OUTCOMES = {"W": "win", "D": "draw", "L": "loss"}


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def grade(*arguments):
    return json.loads(run("grade", *arguments, "--json").stdout)


def test_analyse_agrees_with_another_solver():
    for row in reference("waves-values")[:10]:
        values = json.loads(run("analyse", *row["moves"].split(), "--json").stdout)
        assert {cell[0]: (value["outcome"], value["plies"]) for cell, value in values.items()} == {
            column: (OUTCOMES[outcome], int(plies) if plies else None)
            for column, outcome, plies in re.findall(r"(\w)=([WDL])(\d*)", row["values"])
        }


@pytest.mark.parametrize("typed", [["445566", "--area", "7x6"], ["Area:", "7x6", "445566"], ["ddeeff", "--area=7 x 6"]])
def test_analyse_draws_a_position_of_connect_four_and_lists_the_best_moves_first(typed):
    output = run("analyse", *typed).stdout
    assert output.startswith(" 1 . . . S S S .\n 2 . . . C C C .\n")
    assert "\n\nc1  wins at once\ng1  wins at once\na1  wins in 3 moves\n" in output


def test_analyse_tells_of_a_game_that_is_over_and_of_what_it_cannot_prove():
    assert "the crab has won" in run("analyse", "4545454", "--starts", "crab").stdout
    assert run("analyse", "--area", "10x10", "--seconds", 0.01).stdout.count("is not proved") == 10


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["analyse", "447"], 'Move 3 ("7"): There is no column 7'),
        (["analyse", "c1", "c3"], 'Move 2 ("c3"): The wave'),
        (["analyse", "--seconds", "nan"], "not a number of seconds"),
        (["analyse", "Area: 7x6", "--area", "5x5"], "not both"),
        (["grade", "house"], "one level"),
        (["grade", "missing.py"], "missing.py"),
        (["grade", "easy", "--area", "3x1", "--line", 3], "no positions were found"),
    ],
)
def test_bad_input_is_named(arguments, words):
    result = run(*arguments)
    assert result.exit_code and words in result.stderr


def test_perfect_play_keeps_every_outcome():
    output = run("grade", "perfect", "--positions", 7, *TIC_TAC_TOE).stdout
    rows = re.findall(r"^(\w+) .* (\d+) +(\d+) \(100%\)", output, re.MULTILINE)
    assert rows == [("opening", "2", "2"), ("middle", "2", "2"), ("ending", "3", "3"), ("all", "7", "7")]
    assert "Mistake" not in output


def test_a_bot_is_graded_on_seeded_positions_and_its_worst_mistake_is_drawn(tmp_path):
    arguments = bot_file(tmp_path, "first"), "--positions", 15
    report = grade(*arguments)
    assert [stage["positions"] for stage in report["stages"]] == [5, 5, 5]
    assert sum(stage["kept"] for stage in report["stages"]) == 15 - len(report["mistakes"])
    costs, points = [], ["loss", "draw", "win"].index
    for mistake in report["mistakes"]:
        assert mistake["played"] == Position.start(moves=mistake["moves"]).legal[0]
        worth = {cell: points(value["outcome"]) for cell, value in mistake["values"].items()}
        costs.append(max(worth.values()) - worth[mistake["played"]])
    assert costs == sorted(costs, reverse=True) and set(costs) == {1, 2}
    output, worst = run("grade", *arguments, "--mistakes", 1).stdout, report["mistakes"][0]
    assert output.startswith(f"Mistake 1. It played {worst['played']}, which loses") and "Mistake 2" not in output
    assert str(Position.start(moves=worst["moves"])) in output


def test_another_seed_gives_other_positions():
    reports = [grade("beginner", "--positions", 15, "--seed", seed, *TIC_TAC_TOE) for seed in (1, 2, 1)]
    first, other, again = ([mistake["moves"] for mistake in report["mistakes"]] for report in reports)
    assert first == again != other


def test_the_positions_that_were_solved_in_advance_are_those_that_the_engine_draws_and_proves():
    analyse = partial(engine.analyse, seconds=math.inf)
    assert list(grading.solved_problems(12, 1)) == list(grading.draw_problems(WAVES, 12, 1, analyse))
    others = list(grading.solved_problems(12, 2))
    assert others != list(grading.solved_problems(12, 1))
    assert all(each.values == analyse(each.position) for each in others)
    assert len({each.position.key for each in grading.solved_problems(10_000, 2)}) == 10_000


def test_a_fault_costs_that_position_and_is_shown(tmp_path):
    source = "def choose(view):\n    return view.legal[0] if view.round > 1 else 1 / 0\n"
    result = run("grade", bot_file(tmp_path, "shaky", source), "--positions", 3, *TIC_TAC_TOE)
    assert result.exit_code == 1 and "failed in 1 position. The first: choose raised ZeroDivisionError" in result.stderr
    assert re.search(r"opening .* 1 +0 \(0%\)", result.stdout) and re.search(r"all +3 ", result.stdout)


def test_a_program_and_a_connectx_agent_get_the_grade_of_the_same_bot_in_python(tmp_path):
    program = tmp_path / "program"
    answering = "for line in sys.stdin: print(json.loads(line)['legal'][0], flush=True)"
    program.write_text(f"#!{sys.executable}\nimport json, sys\n{answering}\n")
    program.chmod(0o755)
    agent = bot_file(tmp_path, "kaggle", "def agent(obs, config):\n    return obs.board[: config.columns].index(0)\n")
    flags = "--positions", 9, "--area", "4x3", "--line", 3
    expected = grade(bot_file(tmp_path, "first"), *flags)
    assert expected["mistakes"] and grade(program, *flags) == grade(agent, *flags) == expected
    refused = run("grade", agent, "--rules", "windless")
    assert (refused.exit_code, refused.stdout) == (1, "") and "needs waves" in refused.stderr


def test_to_resign_is_to_lose(tmp_path):
    bot = bot_file(tmp_path, "meek", "def choose(view):\n    return 'resign'\n")
    output = run("grade", bot, "--positions", 3, *TIC_TAC_TOE).stdout
    assert output.count("It resigned.") == 3 and re.search(r"all +3 +0 ", output)


def modules_after(statement):
    command = sys.executable, "-c", f"{statement}; import sys; print(*sys.modules)"
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def test_the_library_loads_no_terminal_engine_or_numpy():
    heavy = (
        "shorewalk_server",
        "shorewalk_client.terminal",
        "shorewalk_client.envs",
        "textual",
        "rich",
        "click",
        "numpy",
    )
    loaded = modules_after("from shorewalk_client import connect")
    assert "shorewalk_client.room" in loaded and [name for name in loaded if name.startswith(heavy)] == []


def test_the_help_loads_no_command_and_the_commands_load_no_engine():
    run = "from shorewalk_client.commands import COMMANDS, main; "
    loaded = modules_after(run + "main(['--help'], standalone_mode=False)")
    assert "click" in loaded and not {"shorewalk_protocol", "asyncio"} & set(loaded)
    loaded = modules_after(run + "assert all(main.get_command(None, name).name == name for name in COMMANDS)")
    assert "shorewalk_protocol" in loaded and not {"shorewalk_server", "numpy", "textual"} & set(loaded)
