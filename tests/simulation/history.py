"""Every version that the store ever held, each checked against the one before."""

import asyncio
from collections import Counter

from msgspec.structs import replace

from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_server.games.four_shore.table import FourShoreTable
from shorewalk_server.games.walk_the_dog.table import WalkTheDogTable
from shorewalk_server.rooms import receipts
from shorewalk_server.rooms.held import view_of
from shorewalk_server.rooms.kind import ROOMS, listing
from shorewalk_server.runtime.documents.kind import kind_name
from shorewalk_server.runtime.documents.snapshot import decode_document
from shorewalk_server.runtime.documents.world import World
from shorewalk_server.stores.interface import LONGEST_GAP

from .meaning import meant_the_same

# How far a node's reading of the uptime may be from the store's, in milliseconds.
CLOCK_ERROR = LONGEST_GAP * 1000 + 5
_NO_WORLD = World(0, 0, None, {}, 0)


class Broken(AssertionError):
    """A history that breaks the promise. `rule` is the sentence that does not hold."""

    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


def require(holds, rule, *detail):
    if not holds:
        asyncio.get_running_loop().fail(Broken(rule, " ".join(map(str, detail))))
    return holds


def timeless(view):
    """The view without the one number that each node works out for itself."""
    if isinstance(view, FourShoreView) and view.clock is not None:
        return replace(view, clock=replace(view.clock, since=0))
    return view


def deadline(table):
    left = table.time_left if isinstance(table, FourShoreTable) else None
    return table.since + getattr(left, left.running) if left and left.running else None


def _as_seen(room):
    members = {player: replace(each, notice=None, profile=None) for player, each in room.members.items()}
    return replace(room, members=members)


def _with_receipts(room):
    return [player for player, each in (*room.members.items(), *room.former.items()) if each.receipts]


class History:
    """`versions[room][n - 1]` is version n. `stored[id]` is the version that an act made, and when.

    `requests` holds what the clients have sent, by id.
    """

    def __init__(self, note):
        self.versions, self.stored, self.requests = {}, {}, {}
        self.seen = Counter()
        self._views, self._listings = {}, {}
        self.on_version = lambda room: None
        self._pairings = set()
        self._note = note

    def view(self, room, version):
        """None for a version that was never stored."""
        if (room, version) not in self._views and 0 < version <= len(self.versions.get(room, ())):
            self._views[room, version] = timeless(view_of(self.versions[room][version - 1], _NO_WORLD))
        return self._views.get((room, version))

    def wrote(self, write, uptime):
        if kind_name(write.id) != ROOMS.name:
            self._note("stored:", write.id)
            return
        room, _ = decode_document(ROOMS, write.id, write.document, write.base)
        versions = self.versions.setdefault(room.id, [])
        if versions and _as_seen(room) == _as_seen(versions[-1]):
            # What no view shows makes no new version.
            self._note("stored again:", room.id, room.version)
            return
        acts = {id: by for by in _with_receipts(room) for id, at in receipts.of(room, by).items() if at == room.version}
        self._note("stored:", room.id, room.version, *acts)
        rule = "each version follows the last"
        if not require(room.version == len(versions) + 1, rule, room.version, "came after", len(versions)):
            return
        for id, player in acts.items():
            self._check_meaning(self.requests[id], player, versions)
            require(id not in self.stored, "no act is played twice", id, self.stored.get(id), "and", room.version)
            self.stored[id] = room.version, asyncio.get_running_loop().time()
        self._listings[room.id] = write.listing or self._listings[room.id]
        self.seen["amendments"] += bool(write.base)
        require(self._listings[room.id] == listing(room), "the indexes follow the room", room.id)
        if versions and not room.deleted:
            self._compare(versions[-1], room, write, bool(acts), uptime)
        elif room.club:
            pairing = room.club.shown.room, frozenset(room.club.players)
            require(pairing not in self._pairings, "every pairing has exactly one table", room.id)
            self._pairings.add(pairing)
        versions.append(room)
        self.on_version(room)

    def _check_meaning(self, request, player, versions):
        if "version" in request:
            since_seen = versions[request["version"] - 1 :]
            rule = "no act takes effect on something that its sender had not seen"
            require(meant_the_same(since_seen, request["action"], player), rule, request)
            self.seen["acts played from an old view"] += len(since_seen) > 1

    def _compare(self, before, after, write, by_an_act, uptime):
        old, new = before.table, after.table
        self.seen["leavers' receipts dropped"] += bool(set(_with_receipts(before)) - set(_with_receipts(after)))
        for player in before.members.keys() & after.members.keys():
            was, now = before.members[player], after.members[player]
            # Nobody here takes another's place, so no win can pass to anyone else.
            won = now.seat and write.records and getattr(new, "result", None) and new.result.winner == now.seat
            require(now.wins == was.wins + bool(won), "a win is its winner's", was, now)
        if before.round.number != after.round.number or not isinstance(new, FourShoreTable):
            self.seen["puzzles solved"] += bool(write.records) and isinstance(new, WalkTheDogTable)
            return
        ended = old.result is None and new.result is not None
        rule = "a game has one outcome and one record"
        require(old.result is None or (old.result, old.moves) == (new.result, new.moves), rule, old, new)
        require(after.records - before.records == len(write.records) == ended, rule, after.records, write.records)
        if new.since != old.since:
            require(abs(new.since - uptime) <= CLOCK_ERROR, "an outage is charged to no one", new.since, uptime)
        if ended and new.result.reason == "time":
            self.seen["flags fallen"] += 1
            require(uptime >= deadline(old) - CLOCK_ERROR, "an outage is charged to no one", deadline(old), uptime)
        elif ended:
            self.seen["games finished"] += 1
        if len(new.moves) < len(old.moves):
            self.seen["takebacks"] += 1
        elif new.moves != old.moves:
            self._compare_move(before, old, new, by_an_act)

    def _compare_move(self, before, old, new, by_an_act):
        mover = before.seated(old.position.turn)
        rule = "a move is its player's act, or a house bot's turn"
        require(new.moves[:-1] == old.moves and by_an_act == (mover.level is None), rule, old.moves, new.moves)
        self.seen["house bots' moves"] += not by_an_act
        if (limit := deadline(old)) is not None:
            require(new.since < limit, "no move is played after the flag", new.since, limit)
            self.seen["moves in the last 10 ms"] += new.since >= limit - 10
