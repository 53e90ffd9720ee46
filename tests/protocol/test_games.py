from typing import get_args

from shorewalk_protocol import Record, View
from shorewalk_protocol.actions import Action
from shorewalk_protocol.club.wire import ClubView
from shorewalk_protocol.games import GAMES, Frame
from tests.support.tables import Table


def test_the_unions_hold_every_game_and_a_shared_action_once():
    assert get_args(Frame) == tuple(game.view for game in GAMES.values())
    assert View == Frame | ClubView
    assert get_args(Record) == tuple(game.record for game in GAMES.values())
    tags = [action.__struct_config__.tag for action in get_args(Action)]
    assert tags.count("hint") == 1 and len(set(tags)) == len(tags)


def test_in_a_game_of_turns_one_seat_may_move_and_is_waited_for():
    view = Table().view
    assert isinstance(view, GAMES["four-shore"].view)
    for seat in "starfish", "crab", None:
        assert view.may_move(seat) == view.waits_for(seat) == (seat == "starfish")
    waiting = Table(players=["ann"]).view
    assert not any(waiting.may_move(seat) or waiting.waits_for(seat) for seat in ("starfish", None))


def test_in_a_puzzle_every_seat_may_move_and_none_is_waited_for():
    view = Table("walk-the-dog", number=1).view
    assert [view.may_move(seat) for seat in ("1", "2", None)] == [True, True, False]
    assert not any(view.waits_for(seat) for seat in ("1", "2", None))
