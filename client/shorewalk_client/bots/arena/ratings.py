"""Elo ratings that best explain a set of results (the Bradley-Terry model, with a draw as half a win)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

Matrix = list[list[float]]

_ELO = 400 / math.log(10)
_NINETY_FIVE_PERCENT = 1.96


@dataclass(frozen=True, slots=True)
class Rating:
    """How far above the field's average, and half the width of that figure's 95% interval."""

    elo: float
    error: float


def rate(players: int, results: Iterable[tuple[int, int, float]]) -> list[Rating]:
    """A result is two players' numbers and the first one's points: 1, 0.5 or 0."""
    # One imagined draw each, shared among the rivals, keeps the rating of a bot that wins or loses everything finite.
    points = [[0.5 / (players - 1)] * players for _ in range(players)]
    for one, another, won in results:
        points[one][another] += won
        points[another][one] += 1 - won
    strengths = [0.0] * players
    while True:
        slopes, covariance = _fit(points, strengths)
        steps = [sum(weight * slope for weight, slope in zip(row, slopes, strict=True)) for row in covariance]
        longest = max(map(abs, steps))
        if longest < 1e-7:
            errors = (_NINETY_FIVE_PERCENT * math.sqrt(covariance[one][one]) for one in range(players))
            return [Rating(_ELO * strength, _ELO * error) for strength, error in zip(strengths, errors, strict=True)]
        # Newton's method, in steps short enough that it cannot overshoot.
        strengths = [strength + step / max(1, 2 * longest) for strength, step in zip(strengths, steps, strict=True)]


def _fit(points: Matrix, strengths: list[float]) -> tuple[list[float], Matrix]:
    """The slopes of the log-likelihood at these strengths, and the strengths' covariance about their mean."""
    players = len(points)
    slopes = [0.0] * players
    # Only differences between strengths matter, so the information matrix is singular. Adding a constant to every entry
    # fixes the mean and makes it invertible. The constant is taken off again below.
    information = [[1 / players] * players for _ in range(players)]
    for one, another in combinations(range(players), 2):
        games = points[one][another] + points[another][one]
        chance = 1 / (1 + math.exp(strengths[another] - strengths[one]))
        surprise, weight = points[one][another] - games * chance, games * chance * (1 - chance)
        for me, rival, sign in (one, another, 1), (another, one, -1):
            slopes[me] += sign * surprise
            information[me][me] += weight
            information[me][rival] -= weight
    return slopes, [[entry - 1 / players for entry in row] for row in _inverse(information)]


def _inverse(matrix: Matrix) -> Matrix:
    """Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping."""
    size = len(matrix)
    rows = [[*row, *(float(column == number) for column in range(size))] for number, row in enumerate(matrix)]
    for number in range(size):
        pivot = [entry / rows[number][number] for entry in rows[number]]
        rows = [[entry - row[number] * above for entry, above in zip(row, pivot, strict=True)] for row in rows]
        rows[number] = pivot
    return [row[size:] for row in rows]
