"""Walk the Dog's entry in the list of games."""

from ..definition import GameDefinition
from ..wire import Hint
from . import record_text, wire

DEFINITION = GameDefinition(
    name=wire.GAME,
    title=record_text.TITLE,
    options=wire.WalkTheDogOptions,
    view=wire.WalkTheDogView,
    record=wire.WalkTheDogRecord,
    actions=(Hint, wire.Put, wire.Lift, wire.Undo, wire.Reset),
    write_record=record_text.write,
    read_record=record_text.read,
)
