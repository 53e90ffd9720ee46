"""A sequential test of which of two bots is stronger. It stays valid when it is checked after every pair of games.

Imagine betting a fixed share of a purse on one bot, pair after pair. Unless that bot is the stronger, no bet gains on
average, and then the chance that the purse ever grows n-fold is at most 1/n (Ville's inequality). That holds however
often the bots draw, and however much the two games of an opening depend on each other.
"""

from statistics import fmean

# The greatest chance of naming one of two equal bots. Half of it goes to each.
ERROR_RATE = 0.05
# A purse is split between these shares: large ones soon show a great difference, and small ones a slight one.
_SHARES = (0.05, 0.1, 0.2, 0.4, 0.8)


class SequentialTest:
    """`stronger` is None until the test decides. Then it stays 0 for the first bot, or 1 for the second."""

    def __init__(self) -> None:
        self.stronger: int | None = None
        self.games = 0
        self._waiting: dict[int, float] = {}
        self._purses = [[1.0] * len(_SHARES) for _ in range(2)]

    def add(self, number: int, points: float) -> None:
        """The first bot's points in a game. Games 1 and 2 are a pair, then 3 and 4, and so on."""
        self._waiting[number] = points
        # Pairs are counted in their planned order, because short games end first and may favour one bot.
        while self.stronger is None and {self.games + 1, self.games + 2} <= self._waiting.keys():
            lead = self._waiting.pop(self.games + 1) + self._waiting.pop(self.games + 2) - 1
            self.games += 2
            for bot, (purse, gain) in enumerate(zip(self._purses, (lead, -lead), strict=True)):
                purse[:] = (part * (1 + share * gain) for part, share in zip(purse, _SHARES, strict=True))
                if fmean(purse) >= 2 / ERROR_RATE:
                    self.stronger = bot
