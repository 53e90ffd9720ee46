"""What the hub relies on, from every store."""

import asyncio

from shorewalk_server.runtime.documents.kind import Lifetime, Listing
from shorewalk_server.stores.interface import LONGEST_GAP, Stored, Write, ids_of_kind
from tests.support.servers import PATIENCE

LARGEST = 2**62 - 1
SHORT, LONG, ENDLESS = Lifetime


def listing(keys=(), tags=(), lifetime=SHORT):
    return Listing(frozenset(keys), frozenset(tags), lifetime)


async def make(store, id, due_at=None, records=(), **listed):
    assert await store.swap(Write(id, None, 1, b"first", due_at, listing(**listed), records))


async def listed_as(store, lifetime):
    """The ids that have this lifetime."""
    await store.idle(lifetime, -1)
    return sorted(id for id, _ in await store.idle(lifetime, 2**53))


def given(write):
    async def make_write():
        return write

    return make_write


async def test_an_empty_store_has_nothing(store):
    assert await store.load("a") is None
    assert await store.find("KEY") is None
    assert await store.ids("", 9) == await store.tagged("ann", "", 9) == await store.records("a", 9, 9) == []
    assert await store.due(2**53, 9) == await listed_as(store, SHORT) == []


async def test_the_count_is_of_documents_with_a_key_and_no_prefix(store):
    assert await store.count() == (0, 0)
    await asyncio.gather(*(make(store, f"{number}", keys=[f"K{number}", f"L{number}"]) for number in range(1100)))
    await make(store, "played", records=((1, b"one"), (2, b"")), keys=["K"])
    await make(store, "deleted")
    await make(store, "person:ann", records=((1, b"one"),), keys=["L"])
    assert await store.count() == (1101, 2)


async def test_any_bytes_and_the_largest_revision_come_back_whole(store):
    document = bytes(range(256)) * 400
    assert await store.swap(Write("a", None, LARGEST, document, listing=listing(), records=((1, document),)))
    assert await store.load("a") == Stored(LARGEST, document)
    assert await store.records("a", 2, 1) == [(1, document)]
    # As floating-point numbers, these two revisions are the same.
    assert not await store.swap(Write("a", LARGEST - 1, 5, b"no"))
    assert await store.swap(Write("a", LARGEST, 0, b"zero"))
    assert not await store.swap(Write("a", None, 5, b"no", listing=listing()))
    assert await store.swap(Write("a", 0, 5, b"five"))


async def test_a_swap_needs_the_revision_that_is_there(store):
    assert not await store.swap(Write("a", 1, 2, b"no document yet"))
    assert await store.load("a") is None
    await make(store, "a")
    assert not await store.swap(Write("a", None, 2, b"made twice", listing=listing()))
    assert not await store.swap(Write("a", 7, 2, b"another revision"))
    assert await store.load("a") == Stored(1, b"first")
    assert await store.swap(Write("a", 1, 2, b"second"))
    assert await store.load("a") == Stored(2, b"second")


async def test_a_refused_swap_changes_no_index_and_no_record(store):
    await make(store, "a", 5, ((1, b"one"),), keys=["OLD"], tags=["ann"])
    assert not await store.swap(Write("a", 7, 2, b"no", 1, listing(["NEW"], ["ben"], LONG), ((2, b"two"),), True))
    assert (await store.find("OLD"), await store.find("NEW")) == ("a", None)
    assert (await store.tagged("ann", "", 9), await store.tagged("ben", "", 9)) == (["a"], [])
    assert (await store.due(4, 9), await listed_as(store, LONG)) == ([], [])
    assert await store.records("a", 9, 9) == [(1, b"one")]


async def test_of_swaps_that_race_exactly_one_wins(store):
    await make(store, "a")
    won = await asyncio.gather(*(store.swap(Write("a", 1, revision, b"%d" % revision)) for revision in range(10, 30)))
    assert won.count(True) == 1
    winner = 10 + won.index(True)
    assert await store.load("a") == Stored(winner, b"%d" % winner)


async def test_a_refusal_does_not_touch_the_writes_beside_it(store):
    ids = [f"id{number:03}" for number in range(300)]
    await asyncio.gather(*(make(store, id) for id in ids))
    wanted = [number % 7 != 0 for number in range(300)]
    writes = [Write(id, 1 if right else 9, 2, id.encode()) for id, right in zip(ids, wanted, strict=True)]
    assert await asyncio.gather(*map(store.swap, writes)) == wanted
    for id, right in zip(ids, wanted, strict=True):
        assert await store.load(id) == (Stored(2, id.encode()) if right else Stored(1, b"first"))


async def test_swaps_of_absent_documents_make_none_and_spare_the_writes_beside_them(store):
    ids = [f"id{number:03}" for number in range(250)]
    await asyncio.gather(*(make(store, id) for id in ids[::2]))
    for revision in 1, 2:
        swapped = await asyncio.gather(*(store.swap(Write(id, revision, revision + 1, b"next")) for id in ids))
        assert swapped == [True, False] * 125
        assert await store.ids("", 999) == ids[::2]


async def test_an_outcome_can_be_called_back_and_a_callback_that_fails_spoils_no_other(store):
    await asyncio.gather(make(store, "a"), make(store, "b"), make(store, "c"))
    outcomes = asyncio.Queue()
    store.swap_then(Write("a", 1, 2, b"second"), lambda outcome: 1 / 0)
    store.swap_then(Write("b", 7, 2, b"second"), outcomes.put_nowait)
    store.swap_then(Write("c", 1, 2, b"second"), outcomes.put_nowait)
    assert [await outcomes.get(), await outcomes.get()] == [False, True]
    assert [(await store.load(id)).revision for id in "abc"] == [2, 1, 2]


async def test_a_caller_that_gives_up_does_not_touch_the_writes_beside_it(store):
    await asyncio.gather(make(store, "a"), make(store, "b"))
    impatient = asyncio.ensure_future(store.swap(Write("a", 1, 2, b"second")))
    patient = asyncio.ensure_future(store.swap(Write("b", 1, 2, b"second")))
    await asyncio.sleep(0)
    impatient.cancel()
    assert await patient
    assert await store.load("b") == Stored(2, b"second")


async def test_a_listing_replaces_the_last_and_none_keeps_it(store):
    await make(store, "a", keys=["ONE", "TWO"], tags=["ann", "ben"])
    assert await store.swap(Write("a", 1, 2, b"second"))
    assert (await store.find("ONE"), await listed_as(store, SHORT)) == ("a", ["a"])

    assert await store.swap(Write("a", 2, 3, b"third", listing=listing(["TWO", "SIX"], ["ben", "cy"], LONG)))
    assert [await store.find(key) for key in ("ONE", "TWO", "SIX")] == [None, "a", "a"]
    assert [await store.tagged(tag, "", 9) for tag in ("ann", "ben", "cy")] == [[], ["a"], ["a"]]
    assert (await listed_as(store, SHORT), await listed_as(store, LONG)) == ([], ["a"])


async def test_a_base_is_kept_until_a_write_replaces_it(store):
    await make(store, "a")
    assert not await store.swap(Write("a", 7, 2, b"no", base=b"wrong"))
    assert await store.load("a") == Stored(1, b"first")
    assert await store.swap(Write("a", 1, 2, b"one", base=b"base"))
    assert await store.swap(Write("a", 2, 3, b"two", base=None))
    assert not await store.swap(Write("a", 7, 4, b"no"))
    assert await store.load("a") == Stored(3, b"two", b"base")
    assert await store.swap(Write("a", 3, 4, b"whole"))
    assert await store.load("a") == Stored(4, b"whole")
    assert await store.swap(Write("a", 4, 5, b"one", base=b"base")) and await store.drop("a", 5)
    assert await store.swap(Write("a", None, 6, b"new", base=None))
    assert await store.load("a") == Stored(6, b"new")


async def test_a_unique_key_belongs_to_one_document_only(store):
    await make(store, "a", keys=["SAME"])
    assert not await store.swap(Write("b", None, 1, b"first", listing=listing(["FREE", "SAME"])))
    assert (await store.load("b"), await store.find("SAME"), await store.find("FREE")) == (None, "a", None)


async def test_documents_come_a_page_at_a_time_in_order(store):
    for id in "cadb":
        await make(store, id, tags=["ann"] if id != "b" else ["ben"])
    assert [await store.ids(after, 3) for after in ("", "c", "d")] == [["a", "b", "c"], ["d"], []]
    assert [await store.tagged("ann", after, 2) for after in ("", "c", "d")] == [["a", "c"], ["d"], []]


async def test_one_kind_is_paged_through_without_reading_the_others(store, monkeypatch):
    kinds = {
        "room": ["a", "ledger", "ledger2", "ledgers", "m", "z"],
        "ledger": [f"ledger:{number:03}" for number in range(200)],
        "ledgers": ["ledgers:1", "ledgers:a:b"],
        "y": [f"y:{number:03}" for number in range(200)],
        "none": [],
    }
    await asyncio.gather(*(make(store, id) for ids in kinds.values() for id in ids))
    read, ids = [], store.ids

    async def counting(after, most):
        read.extend(page := await ids(after, most))
        return page

    monkeypatch.setattr(store, "ids", counting)
    for kind, wanted in kinds.items():
        found, read[:] = [], []
        while page := await ids_of_kind(store, kind, found[-1] if found else "", 4):
            assert len(page) <= 4
            found += page
        assert found == wanted
        assert len(read) < len(wanted) + 30


async def test_ids_keys_and_tags_that_look_alike_are_kept_apart(store):
    names = sorted(
        ["a", "a b", "a b c", "b c", "c", "a:b", "a:1", "a!", "a*", "(a", "[a", "-", "%_", "'\"\\", "ü 犬 🦀"]
    )
    for name in names:
        await make(store, name, records=((1, name.encode()),), keys=[name], tags=[name, "all of them"])
    assert await store.ids("", 99) == await store.tagged("all of them", "", 99) == names
    assert await store.tagged("all of them", "a b", 1) == ["a b c"]
    for name in names:
        assert (await store.find(name), await store.tagged(name, "", 9)) == (name, [name])
        assert await store.records(name, 9, 9) == [(1, name.encode())]
        assert await store.drop(name, 1)
    assert await store.tagged("all of them", "", 99) == []


async def test_a_document_has_one_lifetime_at_a_time_and_an_endless_one_is_never_idle(store):
    await make(store, "a", lifetime=ENDLESS)
    for revision, lifetime in enumerate([ENDLESS, SHORT, ENDLESS, LONG, ENDLESS], 1):
        assert await store.swap(Write("a", revision, revision + 1, b"", listing=listing(lifetime=lifetime)))
        idle = [await listed_as(store, each) for each in Lifetime]
        assert idle == [["a"] * (lifetime is SHORT), ["a"] * (lifetime is LONG), []]


async def test_records_come_newest_first_and_can_be_dropped(store):
    await make(store, "a", records=tuple((number, b"%d" % number) for number in range(1, 12)))
    await make(store, "b", records=((1, b"other"),))
    assert await store.swap(Write("a", 1, 2, b"second", records=((12, b"12"),)))
    assert await store.records("a", 2**53, 3) == [(12, b"12"), (11, b"11"), (10, b"10")]
    assert await store.records("a", 3, 9) == [(2, b"2"), (1, b"1")]
    assert await store.records("a", 1, 9) == await store.records("a", 0, 9) == []

    assert await store.swap(Write("a", 2, 3, b"third", records=((1, b"anew"),), drop_records=True))
    assert (await store.records("a", 99, 99), await store.records("b", 99, 99)) == ([(1, b"anew")], [(1, b"other")])


async def test_due_documents_come_earliest_first_until_they_are_not_due(store):
    for id, due_at in ("a", 30), ("b", 0), ("c", None), ("d", 20):
        await make(store, id, due_at)
    assert (await store.due(30, 9), await store.due(29, 9), await store.due(30, 1)) == (
        ["b", "d", "a"],
        ["b", "d"],
        ["b"],
    )
    assert await store.swap(Write("b", 1, 2, b"second"))
    assert await store.swap(Write("c", 1, 2, b"second", 25))
    assert await store.due(30, 9) == ["d", "c", "a"]


async def test_time_served_is_counted_once_by_those_who_count_side_by_side(store, reopen):
    assert await store.add_time_served(None, 1) == 1
    assert [await store.add_time_served(1, 2**40) for _ in range(2)] == [2**40 + 1] * 2
    assert await (await reopen()).add_time_served(None, 1) == 2**40 + 2


async def test_a_document_is_idle_from_when_its_revision_was_first_seen(store, reopen):
    await asyncio.gather(make(store, "left"), make(store, "used"), make(store, "long", lifetime=LONG))
    await store.add_time_served(None, 10)
    assert await store.idle(SHORT, 99) == []
    await store.add_time_served(None, 10)
    assert await store.swap(Write("used", 1, LARGEST, b"second"))
    store = await reopen()
    assert [await store.idle(SHORT, until) for until in (9, 10, 19)] == [[], [("left", 1)], [("left", 1)]]
    assert sorted(await store.idle(SHORT, 20)) == [("left", 1), ("used", LARGEST)]

    assert await store.drop("left", 1)
    await make(store, "left")
    assert await store.idle(SHORT, 99) == [("used", LARGEST)]


async def test_idle_documents_are_found_among_many(store):
    ids = [f"id{number:04}" for number in range(1000)]
    await asyncio.gather(*(make(store, id, lifetime=LONG if id < "id0600" else SHORT) for id in ids))
    assert (await listed_as(store, LONG), await listed_as(store, SHORT)) == (ids[:600], ids[600:])


async def test_many_records_take_the_place_of_the_old_ones_all_at_once_or_not_at_all(store):
    def pages(text):
        return (tuple((number, text) for number in range(first, first + 600)) for first in (1, 601))

    async def texts():
        return [record for _, record in await store.records("a", 9999, 9999)]

    assert await store.swap_with_records(pages(b"old"), given(Write("a", None, 1, b"first", listing=listing())))
    assert not await store.swap_with_records(pages(b"no"), given(Write("a", 7, 2, b"no")))
    assert await store.swap(Write("a", 1, 2, b"second", records=((1201, b"old"),)))
    assert await texts() == [b"old"] * 1201
    assert await store.swap_with_records(pages(b"new"), given(Write("a", 2, 3, b"third")))
    await store.tidy()
    assert (await store.load("a"), await texts()) == (Stored(3, b"third"), [b"new"] * 1200)


async def test_many_records_are_gone_at_once_and_tidying_spares_those_that_came_since(store):
    many = tuple((number, b"old") for number in range(1, 2500))
    await make(store, "emptied", records=many)
    await make(store, "dropped", records=many)
    assert await store.swap(Write("emptied", 1, 2, b"second", records=((1, b"new"),), drop_records=True))
    assert await store.drop("dropped", 1)
    await make(store, "dropped")
    assert await store.swap(Write("dropped", 1, 2, b"second", records=((1, b"new"),)))
    for _ in range(2):
        assert await store.records("emptied", 9999, 9) == await store.records("dropped", 9999, 9) == [(1, b"new")]
        await store.tidy()


async def test_a_dropped_document_leaves_no_trace(store):
    await make(store, "a", 5, ((1, b"one"),), keys=["KEY"], tags=["ann"])
    assert not await store.drop("a", 2)
    assert await store.load("a") is not None
    assert await store.drop("a", 1)
    assert not await store.drop("a", 1)
    await test_an_empty_store_has_nothing(store)


async def test_the_size_rises_with_what_is_stored_and_falls_when_it_goes(store):
    empty, megabyte = await store.size(), 10**6
    await make(store, "a", records=tuple((number, b"x" * 10_000) for number in range(1, 201)))
    # Redis also counts, for a moment, the buffer that the write came through.
    assert empty + 1.8 * megabyte < await store.size() < empty + 8 * megabyte
    assert await store.drop("a", 1)
    async with asyncio.timeout(PATIENCE):
        while await store.size() > empty + megabyte / 2:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_everything_is_there_after_a_restart(store, reopen):
    await make(store, "a", 5, ((1, b"one"),), keys=["KEY"], tags=["ann"], lifetime=LONG)
    store = await reopen()
    assert await store.load("a") == Stored(1, b"first")
    assert (await store.find("KEY"), await store.records("a", 9, 9)) == ("a", [(1, b"one")])
    assert await store.tagged("ann", "", 9) == await store.due(5, 9) == await listed_as(store, LONG) == ["a"]


async def test_uptime_runs_while_a_clock_does_and_never_outruns_the_day(store, reopen):
    await make(store, "a", due_at=10**9)
    first = last = await store.tick()
    while last.uptime < first.uptime + 20:
        await asyncio.sleep(0.005)
        last = await store.tick()
    assert last.uptime - first.uptime <= last.now - first.now + 5
    assert (await (await reopen()).tick()).uptime >= last.uptime


async def test_uptime_stands_still_through_an_outage(store):
    before = await store.tick()
    await asyncio.sleep(LONGEST_GAP * 1.1)  # The outage.
    after = await store.tick()
    assert after.uptime == before.uptime
    assert after.now - before.now >= LONGEST_GAP * 1000
