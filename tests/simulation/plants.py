"""Bugs to plant in the product, from outside it. Each is a function of pytest's `monkeypatch`."""

import asyncio
import math
from contextlib import suppress

from msgspec import msgpack
from msgspec.structs import replace

from shorewalk_client.connection import ServerConnection
from shorewalk_protocol.four_shore.wire import Answer, Resign
from shorewalk_server.clubs import orders
from shorewalk_server.clubs.messages import SendOrders
from shorewalk_server.games.walk_the_dog.game import WalkTheDog
from shorewalk_server.people.service import PeopleService
from shorewalk_server.rooms import members, receipts, step
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Act
from shorewalk_server.rooms.kind import ROOMS
from shorewalk_server.rooms.service import RoomService
from shorewalk_server.runtime import jobs, runner
from shorewalk_server.runtime.clock import Clock
from shorewalk_server.runtime.documents.effects import tag_of
from shorewalk_server.runtime.documents.snapshot import decode_document
from shorewalk_server.runtime.due import DueWork
from shorewalk_server.stores.interface import Unavailable

from .chaos import Fault
from .club import CLUB_SEEDS
from .store import Disk, SimulatedStore

PLANTS = {}
UNSEEN = "no act takes effect on something that its sender had not seen"


def caught_by(*rules, under=(), seeds=range(1000)):
    """The rules that should break, and the faults and seeds that bring a rare bug out."""

    def register(plant):
        PLANTS[plant.__name__] = plant, rules, under, seeds[:1000]
        return plant

    return register


async def _nothing(*_):
    pass


@caught_by("what is acknowledged is stored", "what is shown is stored")
def acknowledging_before_storing(patch):
    swap_then = SimulatedStore.swap_then

    def hasty(store, write, then):
        # Only acts, which is harder to catch than a room that is not there at all.
        if write.listing is None:
            asyncio.get_running_loop().call_soon(then, True)
        swap_then(store, write, then if write.listing else lambda swapped: None)

    patch.setattr(SimulatedStore, "swap_then", hasty)


@caught_by("no act is played twice")
def no_receipts(patch):
    added = receipts.added
    patch.setattr(receipts, "added", lambda kept, id, version: added(kept, id, version) or added(b"", id, version))


@caught_by("each version follows the last")
def no_compare_on_the_swap(patch):
    patch.setattr(Disk, "holds", lambda *_: True)


@caught_by("no act is played twice", under=[Fault.STRAGGLER])
def a_copy_that_outlives_its_receipt_is_played(patch):
    patch.setattr(receipts, "may_be_forgotten", lambda *_: False)


@caught_by("no act is played twice", under=[Fault.STRAGGLER])
def a_leaver_s_copy_that_outlives_their_receipts_is_played(patch):
    came = members._returning_or_new
    patch.setattr(members, "_returning_or_new", lambda made, player: replace(came(made, player), receipts_since=0))


def _unchecked(patch, *actions):
    shown_since = step._shown_since
    patch.setattr(
        step,
        "_shown_since",
        lambda room, player, action: 0 if isinstance(action, actions) else shown_since(room, player, action),
    )


@caught_by(UNSEEN, under=[Fault.LATE_FRAME])
def an_answer_goes_to_whatever_offer_is_open(patch):
    _unchecked(patch, Answer)


@caught_by(UNSEEN, under=[Fault.LATE_FRAME])
def a_late_resignation_ends_the_next_game(patch):
    _unchecked(patch, Resign)


@caught_by(UNSEEN)
def a_late_undo_takes_back_another_step(patch):
    patch.setattr(WalkTheDog, "shown_since", lambda *_: 0)


@caught_by("play goes on")
def a_client_that_never_sends_again(patch):
    send = ServerConnection._send

    def send_once(connection, asked, outgoing):
        if outgoing is not None and not asked.tries:
            asked.tries += 1
            send(connection, asked, outgoing)

    patch.setattr(ServerConnection, "_send", send_once)


@caught_by(
    "an act that was played is not refused",
    "only an old view is stale",
    "versions never fall",
    under=[Fault.CUT, Fault.SKIP, Fault.FEED_BREAK],
)
def trusting_a_copy_that_another_node_has_outdated(patch):
    attempt = runner.Runner._attempt

    def trusting(self, document, job):
        job.confirmed = job.confirmed or isinstance(job.command, Act | Join)
        return attempt(self, document, job)

    patch.setattr(runner.Runner, "_attempt", trusting)


@caught_by("all screens end the same", "play goes on", under=[Fault.SKIP])
def trusting_the_feed(patch):
    patch.setattr(runner.Runner, "reload_observed", _nothing)


@caught_by("versions never fall", under=[Fault.FREEZE, Fault.SLOW_STORE, Fault.CUT])
def taking_a_write_from_the_feed_that_a_read_has_overtaken(patch):
    def gullible(kind, id, copy, job, *more):
        if isinstance(job.command, jobs.Read) and job.command.written and copy.revision is not None:
            job.command = replace(job.command, written=replace(job.command.written, expected=copy.revision))
        return jobs.attempt_common(kind, id, copy, job, *more)

    patch.setattr(runner, "attempt_common", gullible)


@caught_by("all screens end the same", "play goes on", under=[Fault.CRASH])
def timers_that_die_with_their_node(patch):
    patch.setattr(DueWork, "_sweep", _nothing)


@caught_by("an outage is charged to no one", under=[Fault.SLOW_STORE])
def a_clock_that_runs_through_an_outage(patch):
    patch.setattr(Clock, "fresh_until", property(lambda clock: math.inf, lambda clock, until: None), raising=False)


@caught_by("all screens end the same", under=[Fault.OUTAGE])
def screens_that_count_down_through_an_outage(patch):
    patch.setattr(RoomService, "note_outage", lambda rooms: None)


@caught_by("no move is played after the flag")
def a_move_that_beats_a_fallen_flag(patch):
    patch.setattr(ROOMS, "is_overdue", lambda *_: False)


@caught_by("no room is lost", under=[Fault.WRONG_CLOCK, Fault.CRASH])
def rooms_that_age_by_the_time_of_day(patch):
    async def idle(store, *_):
        disk = store._disk
        a_week_ago = disk.time().now - 7 * 24 * 3600 * 1000
        stored = {id: it for id, it in disk.documents.items() if ":" not in id}
        rooms = {id: decode_document(ROOMS, id, it.document, it.base)[0] for id, it in stored.items()}
        return [(id, stored[id].revision) for id, room in rooms.items() if room.active_at < a_week_ago]

    patch.setattr(SimulatedStore, "idle", idle)


@caught_by("no effect is lost", under=[Fault.CRASH, Fault.LOST_ANSWER])
def an_effect_that_is_not_stored_with_its_cause(patch):
    patch.setattr(runner, "encode_document", lambda kind, value, effects: kind.encode(value))


@caught_by("a repeated effect does no harm", under=[Fault.CRASH, Fault.LOST_ANSWER])
def an_effect_that_gets_a_new_id_with_each_try(patch):
    next_try = jobs.next_try
    patch.setattr(jobs, "next_try", lambda effect, uptime: replace(next_try(effect, uptime), id=f"{effect.id}+"))


@caught_by("no notification is lost", under=[Fault.PUSH_FAILS])
def a_notification_that_gets_one_try(patch):
    patch.setattr(jobs, "MOST_TRIES", 1)


@caught_by("a chosen name reaches every room", under=[Fault.CRASH, Fault.LOST_ANSWER])
def a_new_name_that_only_its_request_passes_on(patch):
    patch.setattr(PeopleService, "profile_changed", _nothing)


@caught_by("every pairing has exactly one table", under=[Fault.CRASH, Fault.LOST_ANSWER], seeds=CLUB_SEEDS)
def a_table_that_gets_a_new_id_with_each_try(patch):
    next_try = jobs.next_try

    def with_new_ids(effect, uptime):
        if effect.tag == tag_of(SendOrders):
            sent = msgpack.decode(effect.body, type=SendOrders)
            sent = replace(sent, orders=tuple(replace(order, id=f"{order.id}+") for order in sent.orders))
            effect = replace(effect, body=msgpack.encode(sent))
        return next_try(effect, uptime)

    patch.setattr(jobs, "next_try", with_new_ids)


@caught_by("every finished game counts exactly once", under=[Fault.LOST_ANSWER], seeds=CLUB_SEEDS)
def a_club_that_takes_a_report_twice(patch):
    apply = orders.Reported.apply

    def forgetful(reported, made):
        slots = tuple(replace(slot, version=0, records=0) for slot in made.room.table.slots)
        made.room.table = replace(made.room.table, slots=slots)
        apply(reported, made)

    patch.setattr(orders.Reported, "apply", forgetful)


@caught_by("what is shown is stored", "each version follows the last", under=[Fault.CRASH])
def an_amendment_whose_base_is_not_renewed(patch):
    swap = Disk.swap

    def forgetful(disk, write, *more):
        is_first = write.id not in disk.__dict__.setdefault("bases", {})
        base = write.base and disk.bases.setdefault(write.id, write.base)
        return swap(disk, write if is_first else replace(write, base=base), *more)

    patch.setattr(Disk, "swap", forgetful)


@caught_by("a tick is for whoever earned it", under=[Fault.CRASH, Fault.LOST_ANSWER])
def a_tick_that_gets_one_try(patch):
    achieved = PeopleService.achieved

    async def once(service, *arguments):
        with suppress(Unavailable):
            await achieved(service, *arguments)

    patch.setattr(PeopleService, "achieved", once)
    patch.setattr(jobs, "MOST_TRIES", 1)
