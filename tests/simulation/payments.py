"""Ledgers that pay one another through effects, beside the games and under the same faults."""

import asyncio
from contextlib import suppress

from shorewalk_server.runtime.documents.snapshot import decode_document
from shorewalk_server.stores.interface import Unavailable
from tests.support.ledgers import LEDGERS, Open, Pay

from .history import require

IDS = [f"ledger:{name}" for name in "abc"]
# A node that has not answered by then may be frozen or dead. In seconds.
PATIENCE = 2


class Payments:
    def __init__(self, rng, nodes, disk, seen):
        self._rng, self._nodes, self._disk, self._seen = rng, nodes, disk, seen
        # What each ledger should hold in the end.
        self._owed = dict.fromkeys(IDS, 0)

    async def make(self):
        rng = self._rng
        for id in IDS:
            await self._insist(id, Open(id, "family", 0))
        for number in range(rng.randint(2, 6)):
            (payer, payee), amount = rng.sample(IDS, 2), 1 << number
            self._owed[payer] -= amount
            self._owed[payee] += amount
            await self._insist(payer, Pay(str(number), payee, amount))
            self._seen["effects stored"] += 1
            await asyncio.sleep(rng.random() / 20)

    async def _insist(self, id, command):
        """Give the command to one node after another, as a client would, until one has stored it."""
        loop = asyncio.get_running_loop()
        while True:
            node = self._rng.choice(self._nodes)
            if node.service is not None:
                running = node.service.hub.runner.run(LEDGERS, id, command)
                task = loop.create_task(running, context=node.process.context.copy())
                await asyncio.wait([task], timeout=PATIENCE)
                with suppress(Unavailable, asyncio.InvalidStateError):
                    return task.result()
            await asyncio.sleep(0.1)

    def _stored(self):
        return {id: decode_document(LEDGERS, id, self._disk.documents[id].document) for id in IDS}

    def pending(self):
        return next((effects for _, effects in self._stored().values() if effects), None)

    def check(self):
        """Once no effect is pending."""
        ledgers = [ledger for ledger, _ in self._stored().values()]
        total, balances = sum(ledger.balance for ledger in ledgers), {ledger.id: ledger.balance for ledger in ledgers}
        require(total <= 0, "a repeated effect does no harm", balances)
        require(balances == self._owed, "no effect is lost", balances, "and not", self._owed)
