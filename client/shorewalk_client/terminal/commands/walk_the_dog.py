"""What can be typed in a Walk the Dog puzzle."""

import re
from functools import partial

from shorewalk_protocol import Malformed
from shorewalk_protocol.text import fold_to_ascii
from shorewalk_protocol.walk_the_dog import PIECES, WalkTheDogView

from ..controller import Controller
from ..games.walk_the_dog import WALK_THE_DOG, next_challenge
from .command import never, one_of
from .next_game import NEXT_GAME, arranger, may_arrange
from .playing import PLAYING, in_play

_command = partial(PLAYING.command, game=WALK_THE_DOG.id, before="yes", offered=never)


@_command("put PIECE CELLS", "Put a piece, walker first: blue b5 b4, loose d1", first_words=PIECES)
async def put(controller: Controller, rest: str) -> None:
    piece, *cells = re.findall(r"\w+", fold_to_ascii(rest).lower()) or [""]
    cells = [word for word in cells if word not in ("from", "to", "on", "walker", "dog")]
    if piece not in PIECES or len(cells) not in (1, 2):
        raise Malformed('Name the piece, its walker\'s cell and its dog\'s, as in "blue b5 b4" or "loose d1".')
    walker = cells[0] if len(cells) == 2 else None
    await controller.act(controller.mover, "put", piece=piece, walker=walker, dog=cells[-1])


@_command("lift PIECE", "Take a piece out of the park")
async def lift(controller: Controller, piece: str) -> None:
    await controller.act(controller.mover, "lift", piece=one_of(piece, PIECES))


@_command("hold [PIECE]", "Show which piece you have in hand, or let go")
async def hold(controller: Controller, piece: str) -> None:
    await controller.mover.room.signal("hold", piece=one_of(piece, PIECES) if piece else None)


@_command("undo", "Take back your last step, or anyone's reset", before="hint", offered=in_play, key="u")
async def undo(controller: Controller, _: str) -> None:
    await controller.act(controller.mover, "undo")


@_command("reset", "Clear the park", before="point", offered=lambda controller: controller.seated)
async def reset(controller: Controller, _: str) -> None:
    await controller.act(controller.mover, "reset")


@NEXT_GAME.command(
    "next",
    "Go on to the next challenge",
    game=WALK_THE_DOG.id,
    offered=lambda controller: may_arrange(controller) and controller.view.phase == "over",
    key="g",
    details="That is the booklet's next that you have not solved, or another of the same level.",
)
async def go_on(controller: Controller, _: str) -> None:
    view = controller.view
    assert isinstance(view, WalkTheDogView)
    number = view.number and next_challenge((await controller.me.client.progress()).solved, view.number)
    options = {"number": number} if number else {"level": view.level}
    await controller.act(arranger(controller), "switch", game=WALK_THE_DOG.id, options=options)
