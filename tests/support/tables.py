"""A room with no server: `step`, a clock that the test turns, and the real engines."""

import itertools
from random import Random

import msgspec
import pytest

from shorewalk_protocol.actions import Action
from shorewalk_protocol.errors import Refused
from shorewalk_server.games.engines.worker import answer
from shorewalk_server.limits import Limits
from shorewalk_server.people.identity import room_made_by
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Act, Create
from shorewalk_server.rooms.held import view_of
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.rooms.records import decode_record
from shorewalk_server.rooms.step import is_overdue, step
from shorewalk_server.rooms.storing import amended, decode_room, encode_room
from shorewalk_server.runtime.documents.kind import Due
from shorewalk_server.runtime.documents.questions import Unanswered
from shorewalk_server.runtime.documents.world import World

CHRISTMAS = 1_798_209_000_000


class Table:
    """Ann is the host. The room is stored and loaded between commands, as if the server restarted each time."""

    def __init__(self, game="four-shore", players=("ann", "ben", "cy"), engine=answer, **options):
        self.now, self.uptime = CHRISTMAS, 0
        self.room, self.records, self.effects = None, [], []
        self._roll, self._ids, self._engine = Random(0).randrange, itertools.count(), engine
        self.run(Create("room", "ann", game, options))
        for player in players:
            self.join(player)

    def world(self, answers=None):
        return World(self.now, self.uptime, self._roll, answers or {}, Limits(members_per_room=12))

    @property
    def view(self):
        return view_of(self.room, self.world())

    @property
    def seats(self):
        return {member.player: member.seat for member in self.room.joined}

    def wait(self, seconds, *, serving=True):
        self.now += round(seconds * 1000)
        self.uptime += round(seconds * 1000) * serving

    def run(self, command):
        if not isinstance(command, Due) and is_overdue(self.room, self.world()):
            self.run(Due())
        try:
            stepped = step(self.room, command, self.world())
        except Unanswered as asked:
            stepped = step(self.room, command, self.world({asked.question: self._engine(asked.question)}))
        if stepped is not None:
            if stepped.amendment or stepped.same_listing:
                assert ROOMS.listing(self.room, stepped.value) is None
            if stepped.amendment is None:
                self._whole = decode_room(encode_room(stepped.value))
            self.room = self._whole if stepped.amendment is None else amended(self._whole, stepped.amendment)
            assert self.room == stepped.value
            self.events = stepped.events
            self.effects += stepped.effects
            self.records += (decode_record(record) for _, record in stepped.records if record)
        return self.view

    def join(self, player, code=None, **fields):
        return self.run(Join(player, player.title(), False, code or self.room.door.play, **fields))

    def act(self, player, action, /, *, id=None, version=None, since=None, **fields):
        """`action` is a typed action, or its `type` on the wire."""
        if isinstance(action, str):
            action = msgspec.convert({"type": action, **fields}, Action)
        return self.run(Act(player, id or f"{next(self._ids):08}", action, version, since))

    def give_place(self, old, new, by):
        self.join(new)
        self.act(new, "claim", player=old)
        return self.act(by, "vouch", player=new, yes=True)

    def refusal(self, player, action, /, **fields):
        return self.refusal_of(self.act, player, action, **fields)

    def refusal_of(self, method, /, *arguments, **fields):
        with pytest.raises(Refused) as error:
            method(*arguments, **fields)
        return error.value

    def place(self, cells):
        """4 Shore moves, each by whoever is on turn."""
        for cell in cells:
            self.act(self.room.seated(self.view.turn).player, "place", cell=cell)
        return self.view


async def create_room(hub, player, request, game, options, **fields):
    command = Create(room_made_by(player, request), player, game, options, **fields)
    return (await hub.runner.run(ROOMS, command.room, command)).value
