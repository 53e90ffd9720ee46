"""A second kind of document, which exists only in the tests: a ledger that pays other ledgers through effects.

Money is neither made nor lost exactly if every effect happens, and a repeat of one is harmless.
"""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.errors import not_allowed
from shorewalk_server.kinds import KINDS
from shorewalk_server.runtime.documents.effects import Effect
from shorewalk_server.runtime.documents.kind import Change, Kind, Lifetime, Listing, Unreadable


class Ledger(Struct, frozen=True):
    """`done` holds the ids of the payments made and received, so that neither counts twice."""

    id: str
    owner: str
    balance: int
    done: tuple[str, ...] = ()
    closes_at: int | None = None
    closed: bool = False


class Open(Struct, frozen=True):
    id: str
    owner: str
    balance: int
    closes_in: int | None = None


class Pay(Struct, frozen=True):
    id: str
    to: str
    amount: int


class Receive(Struct, frozen=True):
    id: str
    amount: int


class Transfer(Effect, frozen=True, tag="transfer"):
    to: str
    amount: int


class LedgerKind(Kind[Ledger]):
    """Each payment is a record."""

    name = "ledger"

    def encode(self, ledger):
        return msgspec.msgpack.encode(ledger)

    def decode(self, id, data):
        try:
            return msgspec.msgpack.decode(data, type=Ledger)
        except msgspec.DecodeError:
            raise Unreadable("it is damaged") from None

    def step(self, ledger, command, world):
        if isinstance(command, Open):
            closes_at = command.closes_in and world.uptime + command.closes_in
            return None if ledger else Change(Ledger(command.id, command.owner, command.balance, (), closes_at))
        if isinstance(command, Pay | Receive):
            return self._book(ledger, command)
        is_due = ledger and ledger.closes_at is not None and world.uptime >= ledger.closes_at
        return Change(replace(ledger, closes_at=None, closed=True)) if is_due else None

    def _book(self, ledger, command):
        if ledger is None:
            raise not_allowed("no-ledger", "There is no such ledger.")
        if command.id in ledger.done:
            return None
        paying, done = isinstance(command, Pay), (*ledger.done, command.id)
        after = replace(ledger, balance=ledger.balance + (-command.amount if paying else command.amount), done=done)
        effects = (Transfer(command.to, command.amount),) if paying else ()
        return Change(after, records=((len(done), msgspec.msgpack.encode(command)),), effects=effects)

    def listing(self, before, after):
        keys, tags = frozenset({f"account:{after.id}"}), frozenset({f"owner:{after.owner}"})
        return None if before else Listing(keys, tags, Lifetime.ENDLESS)

    def due_at(self, ledger):
        return ledger.closes_at

    def record_count(self, ledger):
        return len(ledger.done)


async def transfer(runner, effect, document, id):
    await runner.run(LEDGERS, effect.to, Receive(id, effect.amount))


LEDGERS = LedgerKind()
# For the hub's `Settings`.
WITH_LEDGERS = {"kinds": (*KINDS, LEDGERS), "effect_handlers": {Transfer: transfer}}
