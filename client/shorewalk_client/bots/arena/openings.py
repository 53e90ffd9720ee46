"""Openings, so that bots that never vary still play different games."""

import re
from collections.abc import Callable
from random import Random

from shorewalk_protocol import Illegal, Malformed, ShorewalkError
from shorewalk_protocol.four_shore import WAVES, MoveValue, Position, Rules
from shorewalk_protocol.four_shore.position import played_through
from shorewalk_protocol.text import fold_to_ascii, quoted

Opening = tuple[str, ...]
Analyse = Callable[[Position], dict[str, MoveValue]]

# After this many tries in a row without a new opening, the search stops with those that it has.
_TRIES = 200
_HEADER = re.compile(r"sep=|openings?:?|(moves? ?\d*+ ?)++:?")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


def usual_length(rules: Rules) -> int:
    # With waves, only 16 openings of two moves are fair to both sides.
    return 4 if rules == WAVES else 2


def draw_openings(rules: Rules, length: int, count: int, random: Random, analyse: Analyse) -> list[Opening]:
    """Different random openings, `count` of them where there are enough. None leaves a win in one move.

    On the standard beach with waves, where the engine can tell at once, each is also a draw under perfect play.
    """
    if length == 0:
        return [()]
    found: dict[int, Opening] = {}
    # For each position before an opening's last move, the cells that leave it fair.
    fair: dict[int, list[str]] = {}
    tries = 0
    while len(found) < count and tries < _TRIES:
        tries += 1
        before = Position.start(rules)
        while len(before.moves) < length - 1 and before.legal:
            before = before.play(random.choice(before.legal))
        if before.key not in fair:
            cells = [cell for cell in before.legal if is_quiet(before.play(cell))]
            values = analyse(before) if cells and rules == WAVES else {}
            fair[before.key] = [cell for cell in cells if not values or values[cell].outcome == "draw"]
        if ends := [after for after in map(before.play, fair[before.key]) if after.key not in found]:
            chosen, tries = random.choice(ends), 0
            found[chosen.key] = chosen.moves
    if not found:
        raise ShorewalkError(f"No fair opening of {length} moves was found for these rules. Try a smaller --opening.")
    return list(found.values())


def is_quiet(position: Position) -> bool:
    results = (position.play(cell).result for cell in position.legal)
    return position.result is None and not any(result and result.winner == position.turn for result in results)


def read_openings(text: str, rules: Rules) -> list[Opening]:
    """One on each line, as typed or as a spreadsheet saves them. What follows a # is a remark."""
    openings: list[Opening] = []
    for number, line in enumerate(text.splitlines(), 1):
        moves = re.sub(r"""[\s,;|"'\[\]]+""", " ", fold_to_ascii(line).partition("#")[0]).strip().lower()
        if moves and (openings or not _HEADER.fullmatch(moves)):
            try:
                openings.append(_read_opening(_LIST_MARK.sub("", moves), rules))
            except (Illegal, Malformed) as error:
                advice = " Put a # before a line that is no opening." * (not openings)
                raise Malformed(f"Line {number} of the openings, {quoted(line.strip())}: {error}{advice}") from None
    if not openings:
        raise Malformed("The file of openings has none. Write one on each line, such as c1 c2 or 33.")
    return openings


def _read_opening(moves: str, rules: Rules) -> Opening:
    if re.fullmatch(r"[-\d ]+", moves) and " " in moves and any(len(group) > 1 for group in moves.split()):
        raise Malformed("One of these numbers may be a score or a count. Keep only the moves, as one run of digits.")
    # Put spaces between letters or cells that were written together, such as "cdc" or "c1d1".
    spaced = " ".join(moves) if moves.isalpha() else re.sub(r"(?<=\d)-?(?=[a-z])", " ", moves)
    position = played_through(Position.start(rules), spaced)
    if position.result:
        raise Illegal("It ends the game.")
    return position.moves
