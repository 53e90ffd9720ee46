"""Whole games of Flotsam, for property tests."""

from hypothesis import assume
from hypothesis import strategies as st

from shorewalk_protocol import Illegal
from shorewalk_protocol.four_shore import Position, Rules


@st.composite
def games(draw):
    """The last position of a random game under random house rules."""
    rng = draw(st.randoms(use_true_random=True))
    columns, rows = draw(st.integers(1, 10)), draw(st.integers(1, 10))
    area = "/".join("".join(rng.choices(".#", [6, 1], k=columns)) for _ in range(rows))
    try:
        position = Position.start(Rules(area, draw(st.integers(3, 6)), *(draw(st.booleans()) for _ in range(3))))
    except Illegal:
        assume(False)
    while position.legal:
        position = position.play(rng.choice(position.legal))
    return position
