"""Exact searches, one for each kind of rules. Each answers one question: does the side on turn reach this score?

Asking for a high score is asking for a quick win, so the same question serves to look a few moves ahead.
"""

from ....engines.budget import Budget
from ..beach import Beach
from .line_loses import LineLosesSearch
from .waves import WavesSearch
from .windless import WindlessSearch


def search_for(beach: Beach, budget: Budget) -> LineLosesSearch | WavesSearch | WindlessSearch:
    """The search for these rules. Its `reaches` tells if the side on turn can force a score, or runs out of budget."""
    if beach.rules.line_loses:
        return LineLosesSearch(beach, budget)
    return WavesSearch(beach, budget) if beach.rules.waves else WindlessSearch(beach, budget)
