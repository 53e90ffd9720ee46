"""Reviewing a finished game of 4 Shore, and trying its mistakes again."""

from dataclasses import replace

import msgspec

from shorewalk_protocol import Illegal, ShorewalkError
from shorewalk_protocol.four_shore import FourShoreRecord, Mistake
from shorewalk_protocol.replies import Reviewed

from .. import review
from ..controller import Controller
from ..dialog import Choice, Dialog
from ..games import game_of
from .command import Answer, never
from .records import RECORDS, has_records, numbered, split_number, whole_number


async def _reviewed(controller: Controller, record: FourShoreRecord, *, exact: bool) -> Reviewed:
    return await controller.me.client.review(record.moves, exact=exact, **msgspec.to_builtins(record.options))


async def _find(controller: Controller, typed: str) -> tuple[int, FourShoreRecord, Reviewed, Mistake | None, str]:
    """Read "[N [MOVE]] …" as a record, its review, a mistake and the rest. With no move, take the deciding mistake."""
    number, record, rest = await numbered(controller, typed)
    if not isinstance(record, FourShoreRecord):
        kind = "another game" if game_of(record).sides else "a puzzle"
        raise Illegal(f"Record {number} is {kind}. Only a game of 4 Shore has a review.")
    (move, rest), reviewed = split_number(rest), await _reviewed(controller, record, exact=False)
    if move is None:
        return number, record, reviewed, review.deciding(record, reviewed), rest
    if mistake := next((each for each in reviewed.mistakes if each.move == move), None):
        return number, record, reviewed, mistake, rest
    raise Illegal(f'Record {number} has no mistake at move {move}. "review {number}" lists its mistakes.')


def _is_offered(controller: Controller) -> bool:
    """Offer the review only once a game is over, so that the playing screen gains no key. `record` always offers it."""
    return has_records(controller) and controller.facts.is_scored and controller.view.phase == "over"


@RECORDS.command(
    "review [N [MOVE]]",
    "See what decided a game of 4 Shore",
    before="export",
    offered=_is_offered,
    key="v",
    details="With no number, it is the last game. MOVE picks one of its mistakes.",
)
async def review_game(controller: Controller, typed: str) -> Answer:
    number, record, reviewed, shown, rest = await _find(controller, typed)
    if rest:
        whole_number(rest)

    async def verdict() -> list[str]:
        try:
            return review.exact_verdict(record, await _reviewed(controller, record, exact=True))
        except ShorewalkError as error:
            return [f"There is no exact verdict just now. {error}"]

    choices = [Choice(f"Try move {shown.move} again", f"try {number} {shown.move}")] if shown else []
    others = (each.move for each in reviewed.mistakes if each != shown)
    choices += [Choice(f"Show move {move}", f"review {number} {move}") for move in others]
    choices += [Choice("Replay the game", f"replay {number} {shown.move - 1 if shown else 0}")]
    seen = review.what_could_be_seen(f"Review of record {number}", record, reviewed, shown)
    return replace(seen, choices=choices, later=verdict)


@RECORDS.command("try [N [MOVE]] [CELL]", "Look for a better move than a mistake", before="export", offered=never)
async def try_again(controller: Controller, typed: str) -> Answer:
    number, record, _, mistake, cell = await _find(controller, typed)
    if mistake is None:
        raise Illegal(f'No mistake decided record {number}. "review {number}" says more.')
    title, line = f"Try move {mistake.move} again", f"try {number} {mistake.move}"
    before, back = review.position_after(record, mistake.move - 1), Choice("Back to the review", f"review {number}")
    if not cell:
        return Dialog(title, choices=[back], picture=review.puzzle(before, mistake, line))
    try:
        cell = before.play(cell).moves[-1]
    except ShorewalkError as error:
        return Dialog(title, [str(error)], [back], picture=review.puzzle(before, mistake, line))
    options = msgspec.to_builtins(record.options)
    tried = await controller.me.client.try_again(record.moves[: mistake.move], cell, **options)
    choices = [back] if tried.right else [Choice("Try another move", line), back]
    return Dialog(title, choices=choices, picture=review.answer(before, cell, tried, line))
