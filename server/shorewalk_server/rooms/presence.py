"""Who is here, and their gestures. None of it is stored: nodes tell one another, and repeat it before it expires."""

import asyncio

import msgspec
from msgspec import Struct

from shorewalk_protocol.pushes import Presence, Signalled

from ..stores.interface import Feed
from .audience import Audience, Listener, NodePresence

# Arrivals are told in batches, or a thousand watchers coming in would make a million pushes.
BATCH_SECONDS = 0.05
RENEW_SECONDS = 10
LEASE_SECONDS = 25
# How long the other nodes get to answer one that is new to a room.
ANSWER_SECONDS = 0.5


class _Here(Struct, frozen=True, tag=True):
    node: int
    here: tuple[str, ...]
    watchers: int
    holding: dict[str, str]
    # A node that is new to the room sets this, to ask the others who is there.
    asking: bool


class _Gesture(Struct, frozen=True, tag=True):
    node: int
    signalled: Signalled


_read_notice = msgspec.msgpack.Decoder(_Here | _Gesture).decode


class PresenceTracker:
    def __init__(self, feed: Feed | None, node: int) -> None:
        self._feed = feed
        self._node = node
        self._loop = asyncio.get_running_loop()
        # The rooms to look at in the next batch, and whether other nodes need to hear of each.
        self._changed: dict[Audience, bool] = {}
        self._batch: asyncio.TimerHandle | None = None

    def arrived(self, audience: Audience, listener: Listener) -> None:
        if audience.presence is not None:
            listener.push((audience.id, Presence), listener.frame(audience.presence))
        self.changed(audience)

    def changed(self, audience: Audience, *, here: bool = True) -> None:
        self._changed[audience] = here or self._changed.get(audience, False)
        if self._batch is None:
            self._batch = self._loop.call_later(BATCH_SECONDS, self._send_batch)

    def emptied(self, audience: Audience) -> None:
        """Announce now that the room is empty on this node. In a batch, a new arrival could overtake that."""
        self._changed.pop(audience, None)
        if audience.presence is not None:
            self._announce(audience, NodePresence((), 0, {}))
        audience.presence = None

    async def ask(self, audience: Audience) -> None:
        """Ask the other nodes who is in the room, and wait for their answers. The feed must already follow the room."""
        self._announce(audience, _count(audience))
        await asyncio.sleep(ANSWER_SECONDS)
        audience.has_asked = True

    def gesture(self, audience: Audience, signalled: Signalled) -> None:
        _show(audience, signalled)
        if self._feed is not None:
            self._feed.tell(audience.id, msgspec.msgpack.encode(_Gesture(self._node, signalled)))

    def told(self, audience: Audience, data: bytes) -> None:
        try:
            notice = _read_notice(data)
        except msgspec.DecodeError:
            return  # From a newer node, during an upgrade.
        if notice.node == self._node:
            return
        if isinstance(notice, _Gesture):
            _show(audience, notice.signalled)
            return
        stranger = notice.node not in audience.other_nodes
        audience.other_nodes[notice.node] = NodePresence(
            notice.here, notice.watchers, notice.holding, self._loop.time() + LEASE_SECONDS
        )
        self.changed(audience, here=notice.asking or stranger)

    def renew(self, audience: Audience) -> None:
        now = self._loop.time()
        audience.other_nodes = {node: those for node, those in audience.other_nodes.items() if those.expires > now}
        self.changed(audience)

    def stop(self) -> None:
        if self._batch is not None:
            self._batch.cancel()

    def _send_batch(self) -> None:
        changed, self._changed, self._batch = self._changed, {}, None
        for audience, announce in changed.items():
            if not audience.visits:
                self.emptied(audience)
                continue
            local = _count(audience)
            if announce:
                self._announce(audience, local)
            presence = _merge(audience, [local, *audience.other_nodes.values()])
            if presence != audience.presence:
                audience.presence = presence
                audience.tell((audience.id, Presence), presence)

    def _announce(self, audience: Audience, local: NodePresence) -> None:
        if self._feed is not None:
            notice = _Here(self._node, local.here, local.watchers, local.holding, asking=audience.presence is None)
            self._feed.tell(audience.id, msgspec.msgpack.encode(notice))


def _show(audience: Audience, signalled: Signalled) -> None:
    audience.tell((audience.id, signalled.player, type(signalled.gesture)), signalled)


def _count(audience: Audience) -> NodePresence:
    players = {visit.player for visit in audience.visits.values()}
    here = tuple(member.player for member in audience.room.joined if member.player in players) if audience.room else ()
    holding = {visit.player: visit.holding for visit in audience.visits.values() if visit.holding}
    return NodePresence(here, len(players) - len(here), holding)


def _merge(audience: Audience, nodes: list[NodePresence]) -> Presence:
    players = {player for node in nodes for player in node.here}
    members = audience.room.joined if audience.room else ()
    # A house bot is always here.
    here = tuple(member.player for member in members if member.player in players or member.level)
    holding = {player: piece for node in nodes for player, piece in node.holding.items() if player in here}
    return Presence(audience.id, here, sum(node.watchers for node in nodes), holding)
