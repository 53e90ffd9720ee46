"""Narrows down what each move is worth, with the books and a search, for as long as the budget lasts."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from shorewalk_protocol.four_shore import WAVES, WINDLESS, Rules
from shorewalk_protocol.four_shore.wire import Outcome

from ...engines.budget import Budget, BudgetExceeded
from .beach import Beach, Pieces, each, win_score
from .books import waves as waves_book
from .books import windless as windless_book
from .search import search_for

_FIRST_ATTEMPT_NODES = 20
# To look ahead to within so many moves of a full beach costs about as much as to look to the end.
_NEAR_THE_END = 10


def outcome_of(score: int) -> Outcome:
    return "win" if score > 0 else "loss" if score < 0 else "draw"


@dataclass(slots=True)
class Bounds:
    """The least and the most that a move can score for its player, as far as that is proved."""

    low: int
    high: int

    @property
    def exact(self) -> bool:
        return self.low == self.high

    @property
    def outcome(self) -> Outcome:
        least = outcome_of(self.low)
        return least if least == outcome_of(self.high) else "unknown"


# A goal gives the next score to test a move for, or None when it has nothing more to ask.
Goal = Callable[[Bounds], int | None]


class Prover:
    """Proves things about positions under one set of rules. What it remembers is freed with it."""

    def __init__(self, rules: Rules, seconds: float) -> None:
        self.beach = Beach(rules)
        self.budget = Budget(seconds)
        self._search = search_for(self.beach, self.budget)

    def initial_bounds(self, pieces: Pieces) -> dict[int, Bounds]:
        """Each open cell's bounds, with no search and no book. Only a move that ends the game is exact."""
        beach, free = self.beach, self.beach.free(pieces)
        if beach.rules.line_loses:
            line, low, high = -win_score(free - 1), -win_score(free - 3), win_score(free - 2)
        else:
            line, low, high = win_score(free - 1), -win_score(free - 2), win_score(free - 3)
        threats = beach.threats(pieces.mine)
        return {
            move: Bounds(line, line) if move & threats else Bounds(low, high)
            for move in each(beach.open_cells(pieces.taken))
        }

    def book_bounds(self, pieces: Pieces) -> dict[int, Bounds]:
        """As `initial_bounds`, with what the books add."""
        move_bounds = self.initial_bounds(pieces)
        for move, bounds in move_bounds.items():
            if bounds.exact:
                continue
            after = pieces.after(move)
            if self.beach.rules == WAVES and (score := waves_book.score(after)) is not None:
                bounds.low = bounds.high = -score
            elif self.beach.rules == WINDLESS:
                outcome = windless_book.outcome(after)
                if outcome == 0:
                    bounds.low = bounds.high = 0
                elif outcome == -1 or move in windless_book.winning_moves(pieces):
                    bounds.low = 1
                elif outcome == 1 or windless_book.winning_moves(after):
                    bounds.high = -1
                elif (best := windless_book.outcome(pieces)) in (0, -1):
                    # No move is worth more than its position.
                    bounds.high = best
        return move_bounds

    def narrow(self, pieces: Pieces, move_bounds: Mapping[int, Bounds], *goals: Goal, nodes: float = math.inf) -> None:
        """Search until no goal has a score left to test, the time is up, or about `nodes` nodes are spent.

        Moves and goals take turns, with more nodes in each round, so that a hard question cannot starve an easy one.
        """
        allowance = _FIRST_ATTEMPT_NODES
        while questions := [
            (move, goal) for goal in goals for move in move_bounds if goal(move_bounds[move]) is not None
        ]:
            for move, goal in questions:
                if self.budget.seconds <= 0 or nodes <= 0:
                    return
                self.budget.nodes = allowance
                self._search_towards(goal, pieces.after(move), move_bounds[move])
                nodes -= allowance - self.budget.nodes
            allowance *= 2

    def settle(
        self, pieces: Pieces, move_bounds: Mapping[int, Bounds], matters: Callable[[Bounds], bool] = lambda bounds: True
    ) -> None:
        """Tell wins from draws from losses, for each move as long as it `matters`."""
        horizon = self.beach.free(pieces) - _NEAR_THE_END

        def outright(bounds: Bounds) -> int | None:
            return int(bounds.high > 0) if bounds.outcome == "unknown" and matters(bounds) else None

        def by_a_quick_end(bounds: Bounds) -> int | None:
            """Finds the short wins and losses where a search to the end would get lost."""
            return None if outright(bounds) is None else self.soonest_end(pieces, bounds, horizon)

        self.narrow(pieces, move_bounds, by_a_quick_end, outright)

    def look_ahead(
        self, pieces: Pieces, move_bounds: Mapping[int, Bounds], plies: int, nodes: float = math.inf
    ) -> None:
        """Find the wins and losses that come within so many moves, nearest first."""
        for horizon in range(2, min(plies, self.beach.free(pieces)) + 1):
            if best_of(move_bounds.values()).low > 0:
                return
            self.narrow(pieces, move_bounds, partial(self.soonest_end, pieces, within=horizon), nodes=nodes)

    def soonest_end(self, pieces: Pieces, bounds: Bounds, within: float = math.inf) -> int | None:
        """A goal: the exact score, by ruling out the quickest endings first. Those are the cheapest to test."""
        if bounds.exact:
            return None
        to_win = self.beach.plies(pieces, bounds.high) if bounds.high > 0 else math.inf
        to_lose = self.beach.plies(pieces, bounds.low) if bounds.low < 0 else math.inf
        if min(to_win, to_lose) > within:
            return None
        return bounds.high if to_win < to_lose else bounds.low + 1

    def _search_towards(self, goal: Goal, after: Pieces, bounds: Bounds) -> None:
        with suppress(BudgetExceeded):
            while (target := goal(bounds)) is not None:
                if self._search.reaches(after, 1 - target):
                    bounds.high = target - 1
                else:
                    bounds.low = target


def best_of(move_bounds: Iterable[Bounds]) -> Bounds:
    """What a position is worth, given its moves."""
    lows, highs = zip(*((bounds.low, bounds.high) for bounds in move_bounds), strict=True)
    return Bounds(max(lows), max(highs))


def best_moves(move_bounds: Mapping[int, Bounds]) -> list[int]:
    """The quickest wins, or else the moves with the best prospects, or else the slowest losses."""
    ranks = {move: _rank(bounds) for move, bounds in move_bounds.items()}
    best = max(ranks.values())
    return [move for move, rank in ranks.items() if rank == best]


def _rank(bounds: Bounds) -> tuple[int, int]:
    if bounds.low > 0:
        return 2, bounds.low
    if bounds.high < 0:
        return -1, bounds.low
    # A move that is proved safe comes before one that might win and might lose.
    return int(bounds.low == 0), int(bounds.high > 0)
