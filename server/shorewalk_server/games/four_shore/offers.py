"""Resigning, and offers of a takeback, a draw and a rematch."""

import math

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.four_shore.position import Creature, Position, Result, other
from shorewalk_protocol.four_shore.wire import Answer, Ask, Offer, Resign, WithdrawOffer

from ...rooms.document import Room
from ...rooms.events import Step
from ...rooms.game import next_round
from ...runtime.documents.world import World
from . import exercises, play
from .table import Declined, FourShoreTable

# After an offer is declined, or two in a row are withdrawn, it cannot be made again for this long or until a move.
ASK_AGAIN_AFTER = 60 * 1000


def resign(step: Step, table: FourShoreTable, player: str, action: Resign) -> None:
    creature = play.creature_of(step.room, player)
    _need_playing(step.room, table)
    play.finish(step, table, Result(other(creature), "resignation"))


def ask(step: Step, table: FourShoreTable, player: str, action: Ask) -> None:
    room, world = step.room, step.world
    offer = Offer(action.what, play.creature_of(room, player))
    if table.exercise and offer.what == "takeback":
        return exercises.take_back(step, table, table.exercise)
    if table.exercise and offer.what == "rematch":
        return next_round(step, exercises.new_table(table.exercise.number))
    _need_valid_offer(room, table, offer)
    if offer.what == "takeback" and table.options.free_takebacks:
        return _grant(step, table, offer)
    if table.offer is not None:
        if table.offer == Offer(offer.what, other(offer.by)) and offer.what != "takeback":
            return _grant(step, table, table.offer)
        raise not_allowed("offer-open", f"The {table.offer.by}'s offer of a {table.offer.what} needs an answer first.")
    for declined in table.declined:
        if declined.offer == offer and 0 < (wait := declined.at + ASK_AGAIN_AFTER - world.now) <= ASK_AGAIN_AFTER:
            when = f"Ask again in {math.ceil(wait / 1000)} s."
            if table.withdrawn == offer:
                message = f"You have just withdrawn two offers. {when}"
                raise Refused(ErrorCode.NOT_ALLOWED, message, "just-withdrawn", wait / 1000)
            message = f"That {offer.what} was just declined. {when}"
            raise Refused(ErrorCode.NOT_ALLOWED, message, "just-declined", wait / 1000)
    if play.level_at(room, other(offer.by)) is None:
        room.table = replace(table, offer=offer, offered_at=room.version)
        return step.note("offer", room.seats[other(offer.by)])
    if offer.what == "draw":
        raise not_allowed("bot-plays-on", "A house bot always plays on to the end.")
    return _grant(step, table, offer)


def answer(step: Step, table: FourShoreTable, player: str, action: Answer) -> None:
    room, world = step.room, step.world
    creature, offer = play.creature_of(room, player), table.offer
    if offer is None:
        raise not_allowed("no-offer", "There is no offer to answer.")
    if offer.by == creature:
        raise not_allowed("own-offer", "Only the other side can answer your offer.")
    if action.yes:
        _grant(step, table, offer)
    else:
        room.table = replace(table, offer=None, declined=_declined_with(table, offer, world), withdrawn=None)


def withdraw(step: Step, table: FourShoreTable, player: str, action: WithdrawOffer) -> None:
    room, world = step.room, step.world
    creature, offer = play.creature_of(room, player), table.offer
    if offer is None or offer.by != creature:
        raise not_allowed("no-offer", "You have no offer to withdraw.")
    # Each new offer notifies the other side, so asking and withdrawing in turn must not go on for ever.
    again = table.withdrawn is not None and table.withdrawn.by == creature
    declined = _declined_with(table, offer, world) if again else table.declined
    room.table = replace(table, offer=None, declined=declined, withdrawn=offer)


def _declined_with(table: FourShoreTable, offer: Offer, world: World) -> tuple[Declined, ...]:
    return (*(each for each in table.declined if each.offer != offer), Declined(offer, world.now))


def _need_playing(room: Room, table: FourShoreTable) -> None:
    if play.turn(room, table) is None:
        raise not_allowed("not-playing", "No game is being played just now.")


def _need_valid_offer(room: Room, table: FourShoreTable, offer: Offer) -> None:
    if offer.what != "rematch":
        _need_playing(room, table)
    elif table.result is None:
        raise not_allowed("not-over", "A rematch comes after the game.")
    elif room.seated(other(offer.by)) is None:
        raise not_allowed("waiting", "The other seat is empty.")
    if offer.what == "takeback" and _to_take_back(table, offer.by) > table.moves_played:
        raise not_allowed("nothing-to-take-back", "You have no move to take back.")


def _to_take_back(table: FourShoreTable, asker: Creature) -> int:
    return 2 if table.position.turn == asker else 1


def _grant(step: Step, table: FourShoreTable, offer: Offer) -> None:
    if offer.what == "draw":
        play.finish(step, table, Result(None, "agreement"))
    elif offer.what == "rematch":
        next_round(step, play.new_table(table.options, other(table.first)))
    else:
        moves = table.moves[: -_to_take_back(table, offer.by)]
        play.move_to(step, table, Position.start(table.position.rules, moves, table.first))
