"""4 Shore's entry in the list of games."""

from ..definition import GameDefinition
from ..wire import Hint
from . import record_text, wire

DEFINITION = GameDefinition(
    name=wire.GAME,
    title=record_text.TITLE,
    options=wire.FourShoreOptions,
    view=wire.FourShoreView,
    record=wire.FourShoreRecord,
    actions=(Hint, wire.Place, wire.Resign, wire.Ask, wire.Answer, wire.WithdrawOffer, wire.Arrange, wire.AddBot),
    write_record=record_text.write,
    read_record=record_text.read,
    read_bare_record=record_text.read_bare,
)
