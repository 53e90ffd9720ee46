"""A review of 4 Shore in words and pictures: for a room, for `shorewalk review` and for `shorewalk mistakes`."""

from dataclasses import replace

from shorewalk_protocol.four_shore import FourShoreRecord, Merit, Mistake, Position, Turning, other
from shorewalk_protocol.four_shore.coach import Lines
from shorewalk_protocol.replies import Reviewed, Tried

from .dialog import Dialog, Picture
from .games.four_shore import mover, name_lines, outcome
from .words import counted, listed

_OUTCOMES = {"win": "a forced win", "draw": "a draw with best play", "loss": "a loss against best play"}
_MERITS = {
    "trap": "set a trap",
    "block": "blocked a line",
    "stopped-trap": "stopped a trap",
    "threat": "threatened to make a line",
    "careful": "kept clear of a cell that loses at once",
    "built": "built towards a line",
    "safe": "allowed no quick win",
}
_TASKS = {
    "missed-win": "Find the move that wins.",
    "own-line": "Find a move that makes no line.",
    "missed-block": "Find a move after which the other side cannot win at once.",
    "missed-trap": "Find the move that sets a trap.",
    "allowed-trap": "Find a move after which the other side cannot set a trap.",
}


def position_after(record: FourShoreRecord, moves: int) -> Position:
    return Position.start(record.options.to_rules(), record.moves[:moves], record.first)


def deciding(record: FourShoreRecord, reviewed: Reviewed) -> Mistake | None:
    """The loser's last mistake, or in a draw the last of all."""
    return next((each for each in reversed(reviewed.mistakes) if not _is_winners(record, each.move)), None)


def what_could_be_seen(
    title: str, record: FourShoreRecord, reviewed: Reviewed, shown: Mistake | None, fault: str | None = None
) -> Dialog:
    """The `shown` mistake on the board, the other mistakes, and what was well played. `fault` ended a bot's game."""
    end, winner = position_after(record, len(record.moves)), record.result.winner
    loser = winner and f"{getattr(record, other(winner))} ({other(winner)})"
    ending = f"{loser} lost by a fault: {fault}" if fault and loser else outcome(record, end)
    if shown:
        before = position_after(record, shown.move - 1)
        # If a clock or a resignation ended the game, say that before the mistake.
        caption = [ending] * (end.result is None) + [_told(record, shown)]
        picture = _picture(caption, before, shown)
    else:
        nobody = f"{loser} made no" if loser else "Nobody made a"
        picture = Picture([ending, f"{nobody} mistake that shows within two moves."], end, _marks((end.line,)))
    others = [f"  {_told(record, each)}" for each in reviewed.mistakes if each != shown]
    lines = ["Other mistakes:" if shown else "The winner's mistakes:"] * bool(others) + others
    lines += [_praise(record, each) for each in reviewed.merits if not _is_winners(record, each.move)]
    return Dialog(title, lines, picture=picture)


def exact_verdict(record: FourShoreRecord, reviewed: Reviewed) -> list[str]:
    """Put the engine's exact verdict in words, beginning with what decided the game."""
    sides = {"win": 1, "loss": 2}
    winner = record.result.winner
    result = "draw" if winner is None else "win" if winner == record.first else "loss"
    lines, slips, label = [], list(reviewed.turnings), "At move"
    if reviewed.end not in ("unknown", result):
        side = sides.get(reviewed.end)
        standing = f"{mover(record, side)} could still force a win" if side else "best play still led to a draw"
        lines.append(f"The game was not decided on the beach: at the end, {standing}.")
    elif slips:
        last, label = slips.pop(), "Earlier, at move"
        lines.append(f"The game turned at move {last.move}: {_turning(record, last)}")
    lines += [f"{label} {turning.move}: {_turning(record, turning)}" for turning in slips]
    if side := sides.get(reviewed.start):
        since = f"By move {reviewed.unproved}" if reviewed.unproved else "From the start"
        lines.append(f"{since}, {mover(record, side)} could force a win, whatever {mover(record, 3 - side)} did.")
    elif not reviewed.turnings and not reviewed.unproved:
        lines.append("No move gave anything away.")
    if reviewed.unproved:
        lines.append(f"The search could not judge the first {counted(reviewed.unproved, 'move')}.")
    return ["The exact verdict:", *(f"  {line}" for line in lines)]


def puzzle(before: Position, mistake: Mistake, plays: str) -> Picture:
    """The position in which to look for a better move. A cell completes the line `plays`."""
    task = f"The {before.turn} played {mistake.cell} here. {_TASKS[mistake.kind]}"
    return Picture([task], before, {mistake.cell: "()"}, ["( ) the move that was played."], plays)


def answer(before: Position, cell: str, tried: Tried, plays: str) -> Picture:
    """What came of a try. After a wrong one, the next cell is another try."""
    after = before.play(cell)
    if tried.right:
        return Picture([f"Yes, {cell}! Well seen."], after, {cell: "()"} | _marks((after.line,)))
    if (mistake := tried.mistake) is None or mistake.kind in ("missed-win", "missed-trap"):
        # For these kinds of mistake, the usual picture would give the answer away.
        goal = "win" if mistake and mistake.kind == "missed-win" else "set a trap"
        return Picture([f"{cell} does not {goal}. It is taken back."], before, {cell: "()"}, plays=plays)
    return replace(_picture([f"Not {cell}: {_harm(before, mistake)}. It is taken back."], before, mistake), plays=plays)


def _is_winners(record: FourShoreRecord, move: int) -> bool:
    return record.result.winner == (record.first if move % 2 else other(record.first))


def _told(record: FourShoreRecord, mistake: Mistake) -> str:
    harm = _harm(position_after(record, mistake.move - 1), mistake)
    return f"Move {mistake.move}: {mover(record, mistake.move)} played {mistake.cell}, but {harm}."


def _harm(before: Position, mistake: Mistake) -> str:
    assert before.turn
    rival, key = other(before.turn), mistake.key
    match mistake.kind:
        case "missed-win":
            return f"{key} would have won"
        case "own-line":
            return "that makes a line, and a line loses"
        case "missed-block" if key in before.legal:
            return f"the {rival}'s line had to be blocked at {key}"
        case "missed-block":
            return f"that lets the {rival} win at {key}"
        case "missed-trap":
            return f"{key} would have set a trap"
        case "allowed-trap":
            return f"that lets the {rival} set a trap at {key}"


def _picture(caption: list[str], before: Position, mistake: Mistake) -> Picture:
    """Draw a mistake, with a piece on the cell that was overlooked."""
    board = before if mistake.kind in ("missed-win", "missed-trap") else before.play(mistake.cell)
    marks, legend = _marks(mistake.lines) | {mistake.cell: "()"}, ["( ) the move that was played."]
    if mistake.kind != "own-line":
        board, marks = board.play(mistake.key), marks | {mistake.key: "!!"}
        legend.append("! ! the move that was overlooked.")
    lines = "the line"
    if mistake.kind.endswith("trap"):
        lines = "every move left makes a line:" if board.rules.line_loses else "the threats"
    return Picture(caption, board, marks, [*legend, f"= = {lines} {name_lines(mistake.lines)}."])


def _marks(lines: Lines) -> dict[str, str]:
    return {cell: "==" for line in lines for cell in line}


def _praise(record: FourShoreRecord, merit: Merit) -> str:
    return f"Well played: at move {merit.move}, {mover(record, merit.move)} {_MERITS[merit.kind]} with {merit.cell}."


def _turning(record: FourShoreRecord, turning: Turning) -> str:
    had, left = _OUTCOMES[turning.had], _OUTCOMES[turning.left]
    held = listed(turning.held, "or")
    return f"{mover(record, turning.move)} played {turning.cell}, and {had} became {left}. {held} would have held."
