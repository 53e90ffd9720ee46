from pathlib import Path
from random import Random

import pytest

from shorewalk_protocol.errors import Refused
from shorewalk_protocol.walk_the_dog import BOOKLET, LEVELS, Challenge, Park, Step, booklet, next_hint, solutions, solve
from shorewalk_server.games.engines.worker import answer
from shorewalk_server.games.walk_the_dog.engine import daily, deal
from shorewalk_server.games.walk_the_dog.engine.booklet import difficulty, module_text
from shorewalk_server.games.walk_the_dog.questions import Deal, Draft
from tests.support.puzzles import EMPTY, EXAMPLE, SOLUTION, park_with


def solved_by_hints(challenge):
    park = Park(challenge)
    for _ in range(4):
        hint = next_hint(park)
        park = park.play(Step(hint.piece, hint.placement))
    return park


@pytest.mark.parametrize("level", LEVELS)
def test_fifty_fresh_challenges_have_their_level_and_one_solution_that_hints_find(level):
    chance = Random(level)
    dealt = {deal(level, chance) for _ in range(50)}
    assert len(dealt) == 50
    for challenge in dealt:
        assert solve(challenge).level == level
        assert solutions(challenge) == [solved_by_hints(challenge)]


def test_hints_alone_solve_the_booklet():
    assert sum(solved_by_hints(Challenge.parse(letters)).solved for _, letters in BOOKLET.values()) == 80


@pytest.mark.parametrize("level", LEVELS[2:])
def test_hard_challenges_have_no_spare_clue(level):
    chance = Random(1)
    for letters in (deal(level, chance).letters for _ in range(5)):
        for at, letter in enumerate(letters):
            if letter not in ".CT":
                assert len(solutions(Challenge(f"{letters[:at]}.{letters[at + 1 :]}"))) == 2


def test_a_day_has_the_same_challenges_in_every_process_and_version_of_python():
    assert [str(daily(level, "2026-12-25")) for level in LEVELS] == [
        "...../.DW../..LDB/T.D../.R.D.",
        "W.L../C..../...BD/..L../.CWD.",
        "..C../L..../.WDL./.D.../..D..",
        ".C..W/.W.../C..../..LL./D....",
    ]
    assert daily("junior", "2026-12-26") != daily("junior", "2026-12-25")


def test_each_deal_is_fresh():
    assert len({answer(Deal("starter")) for _ in range(5)}) == 5


def test_a_draft_has_no_solution_or_two_shown_or_a_level():
    assert answer(Draft(EXAMPLE.lower())) == (EXAMPLE, (park_with(SOLUTION).placed,), "junior", ())
    assert answer(Draft("DD" + EMPTY[2:]))[1:3] == ((), None)
    _, (one, another), level, _ = answer(Draft(EMPTY))
    assert one != another and level is None
    with pytest.raises(Refused, match="Row 2 is missing") as error:
        answer(Draft("....."))
    assert (error.value.code, error.value.reason) == ("bad-options", "challenge-rows")


def test_the_booklet_rises_in_difficulty():
    difficulties = [difficulty(Challenge.parse(letters)) for _, letters in BOOKLET.values()]
    assert difficulties == sorted(difficulties)
    assert all(difficulties[first] < difficulties[first + 19] for first in range(0, 80, 20))


@pytest.mark.long
def test_rebuilding_the_booklet_gives_the_same_file():
    assert module_text() == Path(booklet.__file__).read_text(encoding="utf-8")
