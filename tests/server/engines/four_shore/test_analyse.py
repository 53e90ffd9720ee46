import random
from math import inf

import pytest
from hypothesis import given

from shorewalk_protocol.four_shore import WAVES, WINDLESS, MoveValue, Position
from shorewalk_server.games.four_shore.engine import analyse, choose
from shorewalk_server.games.four_shore.engine.search import table
from tests.support.four_shore_oracle import flotsam_endings, key_of, minimax, played_out, rectangle, reference, seeded


def outcomes(values):
    return {cell: value.outcome for cell, value in values.items()}


def test_waves_values_match_the_reference():
    positions = reference("waves-values.tsv", WAVES)
    assert len(positions) == 150
    for position, values in positions:
        assert analyse(position, inf) == values, position.moves


def test_windless_outcomes_match_the_reference():
    positions = reference("windless-values.tsv", WINDLESS)
    assert len(positions) == 50
    for position, values in positions:
        assert outcomes(analyse(position, inf)) == outcomes(values), position.moves


@seeded(200)
@given(flotsam_endings())
def test_any_house_rules_agree_with_minimax(position):
    assert analyse(position, inf) == minimax(position)


@pytest.mark.parametrize("waves", [True, False])
@pytest.mark.parametrize("line_loses", [True, False])
def test_every_position_of_three_by_three_agrees_with_minimax(waves, line_loses):
    rules, known = rectangle(3, 3, line=3, waves=waves, line_loses=line_loses), {}
    minimax(Position.start(rules), known)
    unchecked = [Position.start(rules)]
    while unchecked:
        position = unchecked.pop()
        if (values := known.pop(key_of(position), None)) is not None:
            assert analyse(position, inf) == values, position.moves
            unchecked += [position.play(cell) for cell in position.legal]
    assert not known


@pytest.mark.slow
@pytest.mark.parametrize("rules", [WINDLESS, rectangle(4, 4, waves=False), rectangle(6, 3, line=3, waves=False)])
@pytest.mark.parametrize("seed", range(20))
def test_longer_windless_endings_agree_with_minimax(rules, seed):
    rng, position = random.Random(seed), Position.start(rules)
    while len(position.legal) != 10:
        position = position.play(choose(position, "easy", inf, rng)) if position.turn else Position.start(rules)
    assert analyse(position, inf) == minimax(position)


def test_cells_come_in_the_order_of_legal():
    position = Position.start(rectangle(1, 10, line=3, waves=False))
    assert tuple(analyse(position, inf)) == position.legal


def test_a_finished_game_has_no_values():
    assert analyse(Position.start(WAVES, "ababab" + "a"), inf) == {}


def test_with_no_time_only_a_move_that_ends_the_game_is_known():
    values = analyse(Position.start(rectangle(7, 6), "ababab"), 0)
    assert values.pop("a4") == MoveValue("win", 1)
    assert set(values.values()) == {MoveValue("unknown", None)}


@pytest.mark.parametrize(
    "rules", [WAVES, WINDLESS, rectangle(5, 4, line_loses=True)], ids=["waves", "windless", "loses"]
)
def test_a_search_cut_short_never_guesses(rules, clock):
    rng, seen = random.Random(3), set()
    for _ in range(6):
        position = played_out(rules, len(rules.cells) - (11 if rules.line_loses else 17), rng)
        truth = analyse(position, inf)
        for seconds in 0.02, 0.1, 0.5, 3:
            for cell, value in analyse(position, seconds).items():
                assert value in (truth[cell], MoveValue(truth[cell].outcome, None), MoveValue("unknown", None))
                seen.add(value.outcome)
    assert "unknown" in seen and len(seen) > 1


def test_a_short_win_on_a_large_area_is_not_starved_by_the_hard_moves(clock):
    position = Position.start(rectangle(10, 10), "eeff")
    values = analyse(position, 3)
    assert values["d1"] == values["g1"] == MoveValue("win", 3)
    assert values["a1"].outcome == "unknown"


@pytest.mark.parametrize("waves", [True, False])
@pytest.mark.parametrize("line_loses", [True, False])
def test_the_largest_area_stops_at_its_deadline(waves, line_loses, clock):
    start = clock()
    values = analyse(Position.start(rectangle(10, 10, line=5, waves=waves, line_loses=line_loses)), 0.3)
    assert clock() - start < 0.31
    assert set(outcomes(values).values()) == {"unknown"}


def test_a_table_that_keeps_filling_up_changes_no_value(monkeypatch):
    monkeypatch.setattr(table, "ENTRIES", 200)
    late = [row for row in reference("waves-values.tsv", WAVES) if len(row[0].moves) >= 15]
    assert late
    for position, values in late:
        assert analyse(position, inf) == values


def test_a_full_table_forgets(monkeypatch):
    monkeypatch.setattr(table, "ENTRIES", 10)
    remembered = table.Table()
    for key in range(25):
        remembered.note(key, 1, True)
    assert [key for key in range(25) if remembered.recall(key, 1)] == [20, 21, 22, 23, 24]
