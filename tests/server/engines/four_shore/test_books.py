import lzma
import random
from math import inf

import pytest

from shorewalk_protocol.four_shore import WAVES, WINDLESS, Position
from shorewalk_server.games.engines.budget import Budget
from shorewalk_server.games.four_shore.engine import analyse, choose
from shorewalk_server.games.four_shore.engine.beach import Beach, Pieces
from shorewalk_server.games.four_shore.engine.bookmaking import waves as waves_making
from shorewalk_server.games.four_shore.engine.bookmaking import windless as windless_making
from shorewalk_server.games.four_shore.engine.books import waves, windless
from shorewalk_server.games.four_shore.engine.prover import Prover, best_of
from shorewalk_server.games.four_shore.engine.search import search_for
from tests.support.four_shore_oracle import key_of, played_out


def test_the_books_take_under_a_megabyte():
    assert sum(file.stat().st_size for file in (waves.FILE, windless.FILE, windless.OUTCOMES)) < 1_000_000


@pytest.mark.parametrize(
    ("pieces", "samples"),
    [
        (12, 60),
        (11, 20),
        (10, 6),
        pytest.param(12, 3000, marks=pytest.mark.slow),
        pytest.param(8, 100, marks=pytest.mark.slow),
    ],
)
def test_the_waves_book_agrees_with_the_search(pieces, samples):
    rng, search = random.Random(pieces), search_for(Beach(WAVES), Budget(inf))
    for _ in range(samples):
        position = Pieces.of(played_out(WAVES, pieces, rng))
        score = waves.score(position)
        assert search.reaches(position, score) and not search.reaches(position, score + 1)


def test_a_score_in_the_waves_book_is_that_of_its_best_move():
    rng, prover = random.Random(0), Prover(WAVES, inf)
    for count in list(range(waves.DEPTH)) * 100:
        pieces = Pieces.of(played_out(WAVES, count, rng))
        best = best_of(prover.book_bounds(pieces).values())
        assert best.low == best.high == waves.score(pieces)


def test_the_waves_book_ends_at_its_depth():
    assert waves.score(Pieces.of(played_out(WAVES, waves.DEPTH + 1, random.Random(0)))) is None


def test_the_tool_lists_positions_in_the_order_of_the_waves_book():
    scores = memoryview(lzma.decompress(waves.FILE.read_bytes())).cast("b")
    for score, line in zip(scores[:5000], waves_making.positions(), strict=False):
        mine, taken = map(int, line.split())
        assert waves.score(Pieces(mine, mine ^ taken)) == score


def test_the_windless_book_is_what_the_tool_builds():
    assert windless_making.winning_line() == windless.entries()


def test_all_29_replies_to_c3_lose_and_the_book_says_so_at_once():
    assert analyse(Position.start(WINDLESS), 0)["c3"].outcome == "win"
    assert [value.outcome for value in analyse(Position.start(WINDLESS, ["c3"]), 0).values()] == ["loss"] * 29


def test_every_move_of_a_windless_day_s_first_four_has_its_outcome_and_the_best_is_the_position_s():
    rng, scores = random.Random(0), {"win": 1, "draw": 0, "loss": -1}
    first_moves = [Position.start(WINDLESS, [cell]) for cell in WINDLESS.cells]
    later = [played_out(WINDLESS, pieces, rng) for pieces in (2, 3) for _ in range(100)]
    for position in Position.start(WINDLESS), *first_moves, *later:
        best = max(scores[value.outcome] for value in analyse(position, 0).values())
        assert best == windless.outcome(Pieces.of(position))


@pytest.mark.parametrize(
    "samples",
    [pytest.param(2, marks=pytest.mark.long), pytest.param(100, marks=[pytest.mark.slow, pytest.mark.timeout(3600)])],
)
def test_the_windless_book_agrees_with_the_search(samples):
    rng, search = random.Random(3), search_for(Beach(WINDLESS), Budget(inf))
    for _ in range(samples):
        pieces = Pieces.of(played_out(WINDLESS, windless.DEPTH, rng))
        assert windless.outcome(pieces) == (1 if search.reaches(pieces, 1) else 0 if search.reaches(pieces, 0) else -1)


def beats_every_defence(position, rng, beaten):
    """The perfect bot, on turn and with no time at all, against all that the rules allow."""
    if key_of(position) in beaten:
        return
    beaten.add(key_of(position))
    after = position.play(choose(position, "perfect", 0, rng))
    if after.result:
        assert after.result.winner == position.turn, after.moves
    for cell in after.legal:
        defended = after.play(cell)
        assert defended.result is None, defended.moves
        beats_every_defence(defended, rng, beaten)


def test_the_perfect_bot_beats_every_defence_after_c3_d3():
    beats_every_defence(Position.start(WINDLESS, ["c3", "d3"]), random.Random(0), set())


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("opening", ["c3", "d3"])
def test_the_perfect_bot_beats_every_defence_on_a_windless_day(opening):
    start, beaten = Position.start(WINDLESS, [opening]), set()
    for reply in start.legal:
        beats_every_defence(start.play(reply), random.Random(0), beaten)
    print(f"{len(beaten):,} positions")
