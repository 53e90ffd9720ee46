"""A slow game beside the tables, under the same faults: a second device, a chosen name and a notification."""

import asyncio
import json

from shorewalk_client import Closed
from shorewalk_protocol import Refused
from shorewalk_protocol.replies import Done, Key, Ok
from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, solutions
from shorewalk_server.people.document import person_id
from shorewalk_server.people.kind import PEOPLE
from shorewalk_server.runtime.documents.snapshot import decode_document

from .chaos import Fault
from .history import require
from .tables import SMALL_BEACH

SOLUTION = solutions(Challenge.parse(BOOKLET[1][1]))[0].placed
ENDPOINT = "https://push.test/phone"


class StandInPushService:
    """It takes the place of the sender, with its encryption and HTTP. `accepted` holds (endpoint, room, news)."""

    def __init__(self, chaos):
        self.accepted = []
        self._chaos = chaos
        self._down_until = 0.0
        self.will_fail = False

    def check(self, subscription):
        pass

    async def send(self, subscription, payload, topic, private_key):
        chaos, time = self._chaos, asyncio.get_running_loop().time
        await asyncio.sleep(chaos.latency() * 5)
        if self.will_fail or chaos.draw(0.5, Fault.PUSH_FAILS):
            self.will_fail, self._down_until = False, time() + chaos.span(5)
        if time() < self._down_until:
            raise ConnectionError
        message = json.loads(payload)
        self.accepted.append((subscription.endpoint, message["room"], message["what"]))


class Household:
    def __init__(self, chaos, connect, history, push_service, disk):
        self._chaos, self._connect, self._history, self._push_service = chaos, connect, history, push_service
        self._disk, self._signed_out, self._ticks, self.rooms = disk, None, {}, 1

    async def play(self):
        rng, seen = self._chaos.rng, self._history.seen
        # Drawn now, since a seed's faults are mostly used up by the time of its first notification.
        self._push_service.will_fail = bool(self._chaos.draw(0.6, Fault.PUSH_FAILS))
        child, tablet, phone = await asyncio.gather(*map(self._connect, ("Child", "Tablet", "Phone")))
        self._grandma = tablet.player
        table = await child.create("four-shore", **SMALL_BEACH)
        self._room = table.id
        link = (await table.links()).play

        async def come_in():
            room = await tablet.join(link)
            # Otherwise the tablet has gone to sleep with the room open.
            if rng.random() < 0.6:
                await room.part()

        async def add_the_phone():
            while True:
                try:
                    await phone.redeem(await tablet.device_link())
                    break
                except Refused as refusal:
                    # A jump of the time of day ends a link's ten minutes. She then makes another.
                    jumped = self._chaos.struck[Fault.WRONG_CLOCK]
                    if not require(jumped and refusal.reason == "link-gone", "a device link works", refusal):
                        raise
            require(phone.player == self._grandma, "a linked device is that person", phone.player)
            keys = {"p256dh": "p" * 87, "auth": "a" * 22}
            await phone._connection.ask({"type": "subscribe", "endpoint": ENDPOINT, "keys": keys}, Ok)
            await phone.rename("Granny")

        # Side by side, so that a change of profile races the arrival in the room.
        await asyncio.gather(come_in(), add_the_phone())
        await table.until(lambda view: view.phase == "playing")
        if rng.random() < 0.5:
            self._chaos.insist()
        await table.act("place", cell="a1")
        await (self._rename_without_waiting(phone) if rng.random() < 0.5 else phone.rename("Grandma"))
        if rng.random() < 0.4:
            first = next(device for device in await phone.devices() if not device.current)
            await phone.sign_out(first.device)
            self._signed_out = tablet
            seen["devices signed out"] += 1
        seen["slow games"] += 1
        if rng.random() < 0.5:
            await self._come_back_by_key(child)

    async def _rename_without_waiting(self, phone):
        """A fault comes between storing her name and telling her room of it, and the phone does not ask again."""
        renaming = asyncio.create_task(phone.rename("Grandma"))

        def once_it_is_stored():
            if self._stored(self._grandma).name == "Grandma":
                self._chaos.insist()
                renaming.cancel()
            else:
                self._disk.at_next_write[person_id(self._grandma)] = once_it_is_stored

        once_it_is_stored()
        await asyncio.wait([renaming])

    def _stored(self, player):
        return decode_document(PEOPLE, "", self._disk.documents[person_id(player)].document)[0]

    async def _come_back_by_key(self, child):
        """The child solves a challenge, deletes its room, and goes on at a wiped tablet."""
        park = await child.create("walk-the-dog", number=1)
        self.rooms += 1
        for piece, placed in SOLUTION.items():
            if piece == list(SOLUTION)[-1]:
                # A fault between the last piece and its tick.
                self._disk.at_next_write[park.id] = self._chaos.insist
            await park.act("put", piece=piece, walker=placed.walker, dog=placed.dog)
        await child._connection.ask({"type": "act", "room": park.id, "action": {"type": "delete"}}, Done)
        key = await child._connection.ask({"type": "make-key"}, Key)
        wiped = await self._connect("Wiped")
        await wiped.redeem(key.code)
        require(wiped.player == child.player, "a key gives its own person back", wiped.player)
        self._ticks = {child.player: (1,), self._grandma: ()}
        self._history.seen["keys redeemed"] += 1

    def wrong_tick(self):
        for player, earned in self._ticks.items():
            if self._stored(player).achievements.solved != earned:
                return f"{player} should have {earned}"
        return None

    def missing_notification(self):
        return None if (ENDPOINT, self._room, "turn") in self._push_service.accepted else "the phone has heard nothing"

    def wrong_name(self):
        name = self._history.versions[self._room][-1].member(self._grandma).name
        return None if name == "Grandma" else f"the room calls her {name}"

    def still_signed_in(self):
        if self._signed_out is None or isinstance(self._signed_out._connection._ended, Closed):
            return None
        return "the tablet is still connected"
