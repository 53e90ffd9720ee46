"""Every action, by every role, at any time: the room's invariants hold."""

from typing import get_args

import msgspec
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from shorewalk_protocol.actions import Action
from shorewalk_protocol.club.wire import DEFINITION as CLUB
from shorewalk_protocol.errors import Refused
from shorewalk_protocol.four_shore import FourShoreView, Position
from shorewalk_protocol.records import read_record, write_record
from shorewalk_protocol.walk_the_dog import PIECES, Park
from shorewalk_server.games.engines.worker import answer
from shorewalk_server.games.four_shore.questions import BestMove, BotMove
from shorewalk_server.rooms import receipts
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Act, Touch
from shorewalk_server.rooms.document import Profile
from shorewalk_server.rooms.held import contents_of, table_due_at
from shorewalk_server.rooms.host_actions import Recover
from shorewalk_server.rooms.keys import all_codes
from shorewalk_server.rooms.kind import ROOMS, listing
from shorewalk_server.rooms.members import DEPARTURES_KEPT
from shorewalk_server.rooms.returning import Knock
from shorewalk_server.rooms.standing_bots import InvitedBot
from shorewalk_server.rooms.step import is_overdue, step
from shorewalk_server.runtime.documents.kind import Due
from tests.support.puzzles import EXAMPLE, SOLUTION, steps
from tests.support.tables import Table

PEOPLE = ["ann", "ben", "cy", "di", "ed"]
SMALL = {"rules": "flotsam", "area": ".../.../...", "line": 3}
SETUPS = [
    {"game": "four-shore", "options": {**SMALL, "clock": {"seconds": 5, "increment": 1}, "hints": True}},
    {"game": "four-shore", "options": {**SMALL, "free_takebacks": True, "early_move": True, "opening": ["b"]}},
    {"game": "walk-the-dog", "options": {"challenge": EXAMPLE}},
]
TAGS = [kind.__struct_config__.tag for kind in get_args(Action) if kind not in CLUB.actions]
HOST_ONLY = {"lock", "remove", "replace-codes", "hand-over", "delete", "delete-record", "add-bot", "invite-bot"}
SEATED_ONLY = {"place", "resign", "ask", "answer", "withdraw-offer", "hint", "put", "lift", "undo", "reset"}


def fields_for(tag, rng, room):
    """Mostly sensible, so that games get somewhere. An action with no entry fails the test."""
    someone = rng.choice(
        [*PEOPLE[:2], *(member.player for member in room.joined), *(claim.player for claim in room.door.comebacks)]
    )
    put = rng.choice(steps(SOLUTION) * 3 + steps("loose:a1 blue:d1-d2 red:a1-a2"))
    plain = "sit", "leave", "delete", "resign", "hint", "undo", "reset", "turn-away", "withdraw-offer"
    return {
        **{tag: {} for tag in plain},
        **{tag: {"player": someone} for tag in ("remove", "hand-over", "claim")},
        "switch": rng.choice(SETUPS),
        "free-seat": {"player": rng.choice([someone, None])},
        "lock": {"locked": rng.random() < 0.3},
        "replace-codes": {"recovery": rng.random() < 0.5},
        "vouch": {"player": someone, "yes": rng.random() < 0.8, "host": rng.random() < 0.3},
        "import": {"text": rng.choice(["Game: 4 Shore\nResult: draw by agreement", "Dear Ben"])},
        "place": {"cell": rng.choice("aabbccd?")},
        "ask": {"what": rng.choice(["takeback", "draw", "rematch"])},
        "answer": {"yes": rng.random() < 0.7},
        "arrange": {
            "starfish": rng.choice([someone, None]),
            "crab": rng.choice([*PEOPLE, None, None]),
            "starts": rng.choice(["crab", None]),
        },
        "admit": {
            "player": someone,
            "number": rng.choice(["0000", *(each.number for each in room.door.comebacks if each.number)]),
        },
        "prefer": {"archived": rng.random() < 0.5, "label": rng.choice(["", "Sunday"])},
        "delete-record": {"number": rng.randint(1, 3)},
        "invite-bot": {"code": "looked up before the step"},
        "decline": {"reason": "rules"},
        "add-bot": {"level": "beginner"},
        "put": {"piece": put.piece, "walker": put.placement.walker, "dog": put.placement.dog},
        "lift": {"piece": rng.choice(PIECES)},
    }[tag]


def engine(question):
    if isinstance(question, BotMove | BestMove):
        return Position.start(question.rules, question.moves).legal[0]
    return answer(question)


class Family(RuleBasedStateMachine):
    succeeded = set()  # noqa: RUF012

    @initialize(setup=st.sampled_from(SETUPS), present=st.integers(0, 4), rng=st.randoms(use_true_random=True))
    def open(self, setup, present, rng):
        self.table = Table(setup["game"], PEOPLE[:present], engine, **setup["options"])
        self.rng, self.codes, self.done = rng, [], []

    def run(self, command):
        """True if the command was carried out."""
        table = self.table
        if is_overdue(table.room, table.world()) and not isinstance(command, Due):
            self.run(Due())
        before, view, stored = table.room, table.view, msgspec.msgpack.encode(table.room)
        try:
            table.run(command)
        except Refused as refusal:
            assert str(refusal).endswith(".") and (refusal.reason or refusal.code != "not-allowed")
            assert table.room is before
            return False
        finally:
            assert msgspec.msgpack.encode(before) == stored, "a step changed the room that it was given"
        after = table.room
        assert after.version == before.version + 1 or (after.version, table.view) == (before.version, view)
        assert after.deleted or ROOMS.is_sound(after.id, after)
        assert listing(after) == (ROOMS.listing(before, after) or listing(before))
        self.codes += sorted(all_codes(after) - {"", *self.codes})
        return True

    def perform(self, player, tag):
        room, id = self.table.room, f"act{len(self.done)}"
        action = msgspec.convert({"type": tag, **fields_for(tag, self.rng, room)}, Action)
        bot = InvitedBot(PEOPLE[-1], "Bot", Profile(0, None, ())) if tag == "invite-bot" else None
        command = Act(player, id, action, self.rng.choice([None, room.version, room.version - 1]), bot=bot)
        if self.run(command):
            assert player == room.host or (room.member(player) and tag not in HOST_ONLY)
            assert room.seat_of(player) or tag not in SEATED_ONLY
            self.done.append((command, self.table.room.version))
            self.succeeded.add(tag)

    @rule(player=st.sampled_from(PEOPLE), tag=st.sampled_from(TAGS))
    def anyone_tries_anything(self, player, tag):
        self.perform(player, tag)

    @rule(player=st.sampled_from(PEOPLE))
    def someone_knocks(self, player):
        self.run(Knock(player, self.rng.choice([self.table.room.door.play, *self.codes[:3]])))

    @precondition(lambda self: len(self.done) > 60)
    @rule()
    def the_host_deletes_the_room(self):
        self.perform(self.table.room.host, "delete")

    @rule()
    def members_try_things(self):
        for _ in range(8):
            players = [self.table.room.host, *(member.player for member in self.table.room.joined if not member.level)]
            self.perform(self.rng.choice(players), self.rng.choice([tag for tag in TAGS if tag != "delete"]))

    @rule(times=st.integers(1, 20))
    def the_table_plays(self, times):
        for _ in range(times):
            if seated := [member.player for member in self.table.room.joined if member.seat and not member.level]:
                self.perform(self.rng.choice(seated), self.rng.choice(["place", "put"] * 3 + ["ask", "answer"]))
                if getattr(self.table.room.table, "offer", None) and self.rng.random() < 0.3:
                    self.perform(self.rng.choice(seated), "withdraw-offer")

    @rule(player=st.sampled_from(PEOPLE))
    def someone_joins(self, player):
        before = self.table.room
        code = self.rng.choice([None, before.door.play or None, *self.codes[-6:]])
        if self.run(Join(player, player.title(), False, code)) and not before.member(player) and player != before.host:
            returned = before.door.takeover and before.door.takeover.former == player
            assert returned or code in {before.door.play, before.door.watch, before.door.recovery}

    @rule(
        seconds=st.sampled_from([0.1, 3, 700]),
        serving=st.booleans(),
        command=st.sampled_from([Due(), Due(), Touch(), Recover()]),
    )
    def time_passes(self, seconds, serving, command):
        self.table.wait(seconds, serving=serving)
        self.run(command)

    @invariant()
    def the_last_eight_acts_of_each_player_are_never_done_twice(self):
        room = self.table.room
        for player in PEOPLE:
            for command, version in [each for each in self.done if each[0].player == player][-receipts.KEPT :]:
                assert receipts.of(room, player)[command.id] == version
                assert step(room, command, self.table.world()) is None

    @invariant()
    def members_and_seats_add_up(self):
        room = self.table.room
        players, seats = (
            [member.player for member in room.joined],
            [member.seat for member in room.joined if member.seat],
        )
        assert len(set(players)) == len(players)
        assert len(set(seats)) == len(seats) and set(seats) <= set(contents_of(room).seats)
        assert set(room.members) <= {room.host, *players} or room.deleted
        for claim in (each for each in room.door.comebacks if each.of):
            assert claim.player in players and claim.of in players and claim.player != claim.of
        assert room.notices_beyond_seats or not any(member.notice and not member.seat for member in room.joined)
        assert not any(member.seat and member.stood_up for member in room.joined)
        departed = {player for player, leaver in room.former.items() if leaver.reason}
        assert room.host in PEOPLE and room.host not in departed
        assert len(departed) <= DEPARTURES_KEPT and departed.isdisjoint(players)
        assert sum(member.level is not None for member in room.joined) <= 2

    @invariant()
    def the_view_keeps_the_rules_and_the_secrets(self):
        table = self.table
        view, shown = table.view, msgspec.json.encode(table.view).decode()
        assert not any(code in shown for code in self.codes)
        if not isinstance(view, FourShoreView):
            assert (view.phase == "over") == Park.from_view(view).solved
            return
        position, playing = view.position, view.phase == "playing"
        starter = table.room.seated(position.turn)
        early = view.options.early_move and view.moves == view.options.opening and view.phase == "waiting"
        may_move = playing or (early and starter and not starter.level)
        assert (view.turn, view.legal) == ((position.turn, position.legal) if may_move else (None, ()))
        assert (view.phase == "over") == (view.result is not None)
        assert position.result in (None, view.result)
        assert view.offer is None or (view.offer.what == "rematch") == (view.phase == "over")
        assert view.hint is None or view.hint.cell in position.legal
        if view.clock:
            assert min(view.clock.starfish, view.clock.crab) >= 0
            assert view.clock.running == (view.turn if len(view.moves) - len(view.options.opening) >= 2 else None)
        bot_on_turn = playing and table.room.seated(view.turn).level
        assert (table_due_at(table.room) is not None) == bool(bot_on_turn or (view.clock and view.clock.running))

    @invariant()
    def every_finished_game_is_kept_once(self):
        room, records = self.table.room, self.table.records
        assert room.deleted or room.records == len(records)
        assert sum(member.wins for member in room.joined) + room.score.draws <= len(records)
        for record in records[-1:]:
            assert write_record(read_record(write_record(record))) == write_record(record)


def test_the_invariants_hold():
    run_state_machine_as_test(Family, settings=settings(max_examples=200, stateful_step_count=40))
    assert Family.succeeded == set(TAGS), "some action was never carried out, so it was not really tried"
