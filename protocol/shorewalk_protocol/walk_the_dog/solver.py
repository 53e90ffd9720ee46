"""Solving as a person does: take one clue or one piece, and rule out all of its candidates but one.

Each level looks further than the one before. A challenge's level is the easiest that solves it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import Illegal
from .challenge import Challenge
from .park import Park
from .search import layouts
from .solver_state import Constraint, SolverState
from .wire import LAST_STAGE, LEVELS, Level, PuzzleHint, Reason

# An expert weighs at most this many candidates at once.
FEW_CANDIDATES = 3
# A hint is stored and sent whole, so its cases have a limit. Only a home-made challenge comes near it.
_MOST_TRIES_TOLD = 40


class _DeadEnd(NamedTuple):
    """Why a candidate fails, and how many pieces one has to try out to see it."""

    reason: Reason
    tries: int


class _Move(NamedTuple):
    level: Level
    state: SolverState
    constraint: Constraint
    number: int
    dead_ends: tuple[_DeadEnd, ...]

    @property
    def tries(self) -> int:
        return sum(dead_end.tries for dead_end in self.dead_ends)


@dataclass(frozen=True, slots=True)
class Solving:
    """The steps to a solution: a hint for each piece, in order. `tries` counts the pieces tried out in vain."""

    level: Level
    tries: int
    hints: tuple[PuzzleHint, ...]


def solve(challenge: Challenge) -> Solving:
    """Solve by the easiest deductions that will do. Raises `Illegal` unless there is exactly one solution.

    >>> solving = solve(Challenge.parse(BOOKLET[1][1]))
    >>> solving.level, len(solving.hints)
    ('starter', 4)
    """
    _only_solution(challenge)
    moves, state = [], SolverState.of(challenge)
    while state.constraints:
        moves.append(_easiest_move(state))
        state = state.after(moves[-1].number)
    level = max((move.level for move in moves), key=LEVELS.index)
    return Solving(level, sum(move.tries for move in moves), tuple(map(_hint, moves)))


def next_hint(park: Park) -> PuzzleHint:
    """Return the hint for the next step, with all its stages. If a piece is wrong, the hint is to lift it.

    >>> hint = next_hint(Park.of(".CRD./....W/..T../.D.../.B...").put("loose", dog="a1"))
    >>> hint.deduction, hint.piece
    ('wrong-piece', 'loose')
    """
    if park.solved:
        raise Illegal("This challenge is solved.", "game-over")
    solution, state = _only_solution(park.challenge), SolverState.of(park.challenge)
    placed = [number for number, it in enumerate(state.candidates.all) if park.pieces[it.piece] == it.placement]
    for number in placed:
        if number in solution:
            state = state.after(number)
    if wrong := [_wrong_piece(state, number) for number in placed if number not in solution]:
        return min(wrong, key=lambda found: found[0])[1]
    return _hint(_easiest_move(state))


def _only_solution(challenge: Challenge) -> tuple[int, ...]:
    found = layouts(challenge)
    solution = next(found, None)
    if solution is None:
        raise Illegal("This challenge has no solution.", "no-solution")
    if next(found, None):
        raise Illegal("This challenge has more than one solution.", "many-solutions")
    return solution


def _easiest_move(state: SolverState) -> _Move:
    constraints = sorted(state.constraints, key=state.count)
    for level, (looks_at, rule_out) in _TECHNIQUES.items():
        best = None
        for constraint in constraints:
            # Ruling out a candidate takes a try, so a constraint with too many cannot be easier than the best.
            if not looks_at(state, constraint) or (best and state.count(constraint) > best.tries):
                continue
            tried = {number: rule_out(state, number) for number in state.choices(constraint)}
            left = [number for number, dead_end in tried.items() if dead_end is None]
            if len(left) == 1:
                move = _Move(level, state, constraint, left[0], tuple(filter(None, tried.values())))
                if best is None or move.tries < best.tries:
                    best = move
        if best:
            return best
    raise AssertionError("trying every case rules out all but the solution")


def _has_one_piece(state: SolverState, constraint: Constraint) -> bool:
    """Whether only one piece can meet a constraint: a coloured walker, a clue that no other fits, or the last piece."""
    pieces = [other for other in state.constraints if other.piece]
    if constraint.piece:
        return len(pieces) == 1
    return sum(bool(piece.candidates & constraint.candidates) for piece in pieces) == 1


def _look_ahead(state: SolverState, number: int) -> _DeadEnd | None:
    """Find a dead end in which this candidate leaves a clue with nothing to explain it, or another piece no room."""
    after = state.after(number)
    for constraint in after.constraints:
        if not constraint.candidates & after.open:
            deduction = "no-room" if constraint.piece else "strands-clue"
            return _DeadEnd(Reason(deduction, constraint.cells, constraint.piece, state.candidates.all[number].step), 1)
    return None


def _chain(state: SolverState, number: int) -> _DeadEnd | None:
    """Find a dead end that is reached by following the placements that this candidate forces, one after another."""
    if at_once := _look_ahead(state, number):
        return at_once
    after = state.after(number)
    forced = dict.fromkeys(after.choices(each)[0] for each in after.constraints if after.count(each) == 1)
    dead_ends = [dead_end for following in forced if (dead_end := _chain(after, following))]
    if not dead_ends:
        return None
    end, tries = min(dead_ends, key=lambda dead_end: dead_end.tries)
    assert end.tried
    tried = state.candidates.all[number].step
    return _DeadEnd(replace(end, deduction="chain", tried=tried, forced=(end.tried, *end.forced)), tries + 1)


def _cases(state: SolverState, number: int) -> _DeadEnd | None:
    """Find a dead end by trying, after this candidate, every case of the clue or the piece that has the fewest."""
    if plainer := _chain(state, number):
        return plainer
    after = state.after(number)
    if not after.constraints:
        return None
    constraint, dead_ends = min(after.constraints, key=after.count), []
    for case in after.choices(constraint):
        dead_end = _cases(after, case)
        if dead_end is None:
            return None
        dead_ends.append(dead_end)
    tries = 1 + sum(dead_end.tries for dead_end in dead_ends)
    cases = tuple(dead_end.reason for dead_end in dead_ends) if tries <= _MOST_TRIES_TOLD else ()
    tried = state.candidates.all[number].step
    return _DeadEnd(Reason("cases", constraint.cells, constraint.piece, tried, cases=cases), tries)


class _Technique(NamedTuple):
    """Which constraints a level looks at, and how it may rule out a candidate that is still open."""

    looks_at: Callable[[SolverState, Constraint], bool]
    rule_out: Callable[[SolverState, int], _DeadEnd | None] = lambda state, number: None


_TECHNIQUES: dict[Level, _Technique] = {
    "starter": _Technique(_has_one_piece),
    "junior": _Technique(lambda state, constraint: True),
    "expert": _Technique(lambda state, constraint: state.count(constraint) <= FEW_CANDIDATES, _look_ahead),
    "master": _Technique(lambda state, constraint: True, _cases),
}


def _hint(move: _Move) -> PuzzleHint:
    state, constraint = move.state, move.constraint
    candidate = state.candidates.all[move.number]
    reasons = (*state.why_not(constraint.candidates), *(_explained(state, each.reason) for each in move.dead_ends))
    deduction, cells = ("last-place", state.free_cells) if constraint.piece else ("one-way", constraint.cells)
    return PuzzleHint(LAST_STAGE, cells, deduction, candidate.piece, candidate.placement, reasons)


def _explained(state: SolverState, reason: Reason) -> Reason:
    """A dead end with its `because`. That is left out during the search, which tells few of those that it finds."""
    assert reason.tried
    state, because = state.after(state.number_of(reason.tried)), list[Reason]()
    for step in reason.forced:
        number = state.number_of(step)
        forcing = {
            each: state.why_not(each.candidates) for each in state.constraints if state.choices(each) == [number]
        }
        plainest = min(forcing, key=lambda each: len(forcing[each]))
        deduction = "last-place" if plainest.piece else "one-way"
        because += *forcing[plainest], Reason(deduction, plainest.cells, plainest.piece, step)
        state = state.after(number)
    stuck = next(each for each in state.constraints if (each.cells, each.piece) == (reason.cells, reason.piece))
    because += state.why_not(stuck.candidates)
    return replace(reason, because=tuple(because), cases=tuple(_explained(state, case) for case in reason.cases))


def _wrong_piece(state: SolverState, number: int) -> tuple[int, PuzzleHint]:
    """The tries needed to see that this candidate is wrong, given the right pieces, and the hint that says so."""
    candidate = state.candidates.all[number]
    reasons, tries = state.why_not(1 << number), 0
    if not reasons:
        dead_end = _cases(state, number)
        assert dead_end, "a candidate that is not in the only solution leads nowhere"
        reasons, tries = (_explained(state, dead_end.reason),), dead_end.tries
    return tries, PuzzleHint(LAST_STAGE, candidate.cells, "wrong-piece", candidate.piece, None, reasons)
