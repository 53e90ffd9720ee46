"""An exercise from the booklet is a game with an opening, in which a person is the starfish and the house the crab."""

from msgspec.structs import replace

from shorewalk_protocol.errors import Illegal, not_allowed
from shorewalk_protocol.four_shore import WAVES, Advice, Clue, Exercise, FourShoreOptions, Position
from shorewalk_protocol.four_shore.booklet import BOOKLET
from shorewalk_protocol.four_shore.wire import Place

from ...rooms.events import Step
from ...rooms.members import seat_only
from . import play
from .questions import Defence, Explanation
from .seats import add_house_bot, remove_house_bots
from .table import FourShoreTable


def new_table(number: int, chosen: FourShoreOptions | None = None) -> FourShoreTable:
    """The table for an exercise. `chosen` may hold only the options that a view of this exercise shows."""
    if number not in BOOKLET:
        raise Illegal(f"The booklet has exercises 1 to {len(BOOKLET)}, and no {number}.", "no-such-exercise")
    _, within, columns = BOOKLET[number]
    moves = Position.start(WAVES, columns).moves
    options = FourShoreOptions(opening=moves, hints=True, exercise=number)
    if chosen and replace(chosen, opening=chosen.opening or moves, hints=True) != options:
        raise Illegal("An exercise brings its own position and rules, and takes no other option.", "exercise")
    return FourShoreTable(options, "crab" if len(moves) % 2 else "starfish", moves, exercise=Exercise(number, within))


def seat(step: Step, player: str) -> None:
    """Seat the house and this player, and nobody else. A creator who has not joined yet sits down on joining."""
    remove_house_bots(step)
    seats = {add_house_bot(step, "perfect"): "crab"}
    seat_only(step, seats | {player: "starfish"} if step.room.member(player) else seats)


def defend(step: Step, table: FourShoreTable, exercise: Exercise) -> None:
    room = step.room
    cell, is_lost = step.world.ask(Defence(WAVES, table.moves, _moves_left(table, exercise), room.id))
    if not is_lost:
        table = replace(table, exercise=replace(exercise, astray=len(table.moves)))
    play.place(step, table, room.seats["crab"], Place(cell))


def hint(step: Step, table: FourShoreTable, exercise: Exercise) -> None:
    """Give the next hint. The first says where to look, the second why, and the third gives the move."""
    if exercise.astray is not None:
        raise not_allowed("astray", "From here the exercise cannot be solved. Take your move back.")
    cell, clue = step.world.ask(Explanation(WAVES, table.moves, _moves_left(table, exercise)))
    advice = Advice(cell, "starfish") if table.clue == clue else None
    step.room.table = replace(table, clue=clue if table.clue else Clue(clue.look), hint=advice)


def take_back(step: Step, table: FourShoreTable, exercise: Exercise) -> None:
    """Go back to before the wrong move, or else the player's last move, even if the house has won."""
    if exercise.solved or not table.moves_played:
        raise not_allowed("nothing-to-take-back", "You have no move to take back.")
    kept = exercise.astray - 1 if exercise.astray else len(table.moves) - 2 + table.moves_played % 2
    table = replace(table, exercise=replace(exercise, astray=None))
    play.move_to(step, table, Position.start(WAVES, table.moves[:kept], table.first))


def _moves_left(table: FourShoreTable, exercise: Exercise) -> int:
    return exercise.within - (table.moves_played + 1) // 2
