"""The coach, against a plain search that knows only the rules."""

import random

import pytest

from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position, Rules
from shorewalk_server.games.four_shore.engine.coach import coach, last_mistake
from tests.support.four_shore_oracle import rectangle, wins_within


def kinds_of(position):
    """For each legal cell, whether each kind fits, in the contract's order."""
    me, after = position.turn, {cell: position.play(cell) for cell in position.legal}
    other = "crab" if me == "starfish" else "starfish"
    wins = {cell: wins_within(each, me, 0) for cell, each in after.items()}
    forces = {cell: wins_within(each, me, 2) for cell, each in after.items()}
    return lambda cell: (
        ("missed-win", lambda: any(wins.values()) and not wins[cell]),
        ("own-line", lambda: wins_within(after[cell], other, 0)),
        ("missed-block", lambda: wins_within(after[cell], other, 1)),
        ("missed-trap", lambda: any(forces.values()) and not forces[cell]),
        ("allowed-trap", lambda: wins_within(after[cell], other, 3)),
    )


def plain_mistakes(game):
    position, found = Position.start(game.rules), []
    for number, cell in enumerate(game.moves, 1):
        kinds = kinds_of(position)
        for place, (kind, fits) in enumerate(kinds(cell)):
            if fits():
                better = [each for each in position.legal if not any(it() for _, it in kinds(each)[: place + 1])]
                found += [(number, cell, kind, tuple(better))] * bool(better)
                break
        position = position.play(cell)
    return found


def random_game(rules, rng):
    position = Position.start(rules)
    while position.result is None:
        position = position.play(rng.choice(position.legal))
    return position


LINE_WINS = {"missed-win", "missed-block", "missed-trap", "allowed-trap"}
LINE_LOSES = {"own-line", "missed-trap", "allowed-trap"}


@pytest.mark.parametrize(
    ("rules", "games", "kinds"),
    [
        (WAVES, 30, LINE_WINS),
        (WINDLESS, 2, LINE_WINS - {"allowed-trap"}),
        (Rules(".#.../...../..#../.....", 3), 20, LINE_WINS),
        (rectangle(4, 3, line=3, waves=False, diagonals=False), 10, LINE_WINS),
        (rectangle(4, 4, line=3, line_loses=True), 60, LINE_LOSES),
        (rectangle(3, 4, line=3, waves=False, line_loses=True), 30, LINE_LOSES),
        pytest.param(WAVES, 1000, LINE_WINS, marks=pytest.mark.slow),
        pytest.param(WINDLESS, 30, LINE_WINS, marks=pytest.mark.slow),
    ],
)
def test_the_mistakes_are_those_of_a_plain_search_and_each_has_its_picture(rules, games, kinds):
    rng, seen = random.Random(1), set()
    for game in (random_game(rules, rng) for _ in range(games)):
        mistakes, merits = coach(game)
        assert [(each.move, each.cell, each.kind, each.better) for each in mistakes] == plain_mistakes(game)
        for each in mistakes:
            seen.add(each.kind)
            assert each == last_mistake(Position.start(rules, game.moves[: each.move]))
            before = Position.start(
                rules, game.moves[: each.move - (each.kind not in ("missed-block", "allowed-trap"))]
            )
            after = before.play(each.key)
            if not each.kind.endswith("trap"):
                assert set(each.lines[0]) <= set(after.line)
                continue
            assert after.result is None and wins_within(after, before.turn, 2)
            for line in each.lines:
                owners = [after.at(cell) for cell in line]
                assert (
                    owners.count(after.turn if rules.line_loses else before.turn) == rules.line - 1 and None in owners
                )
        assert sorted(each.move % 2 for each in merits) == [0, 1] or {1, 2} & {each.move for each in mistakes}
        assert not {each.move for each in merits} & {each.move for each in mistakes}
    assert seen >= kinds


def test_three_in_a_column_that_were_left_unblocked_are_the_mistake():
    (mistake,), merits = coach(Position.start(WAVES, "c1 a1 c2 a2 c3 f1 c4"))
    assert (mistake.move, mistake.kind, mistake.better, mistake.key) == (6, "missed-block", ("c4",), "c4")
    assert mistake.lines == (("c1", "c2", "c3", "c4"),)
    assert [(each.move, each.kind) for each in merits] == [(4, "built"), (5, "threat")]


@pytest.mark.parametrize(
    ("moves", "kind", "lines"),
    [
        ("c c d d b", "trap", [("a1", "b1", "c1", "d1"), ("b1", "c1", "d1", "e1")]),
        ("c a c a c c", "block", [("c1", "c2", "c3", "c4")]),
        ("c c d b", "stopped-trap", [("a1", "b1", "c1", "d1"), ("b1", "c1", "d1", "e1")]),
        ("c a", "safe", []),
    ],
)
def test_a_side_s_best_move_is_found(moves, kind, lines):
    merit = coach(game := Position.start(WAVES, moves))[1][-1]
    assert (merit.move, merit.kind, list(merit.lines)) == (len(game.moves), kind, lines)
