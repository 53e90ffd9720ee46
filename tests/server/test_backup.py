"""Backups, between real SQLite and Redis stores."""

import asyncio
import gzip
import io
import tracemalloc
from contextlib import closing

import msgpack
import pytest
from msgspec.structs import asdict, replace

from shorewalk_server.games.engines.pool import Pool
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.operating.backup import BadBackup, Restorer, save
from shorewalk_server.operating.backup.file import BackupReader, BackupWriter, Entry, Start
from shorewalk_server.rooms.document import Room
from shorewalk_server.rooms.kind import ROOMS, listing
from shorewalk_server.rooms.storing import decode_room, encode_room
from shorewalk_server.runtime.documents.effects import MOST_TRIES, first_tries
from shorewalk_server.runtime.documents.snapshot import encode_document
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write
from tests.support.ledgers import LEDGERS, WITH_LEDGERS, Ledger, Transfer
from tests.support.redis_server import RedisProcess
from tests.support.servers import PATIENCE
from tests.support.stored import stored_room
from tests.support.wire import play

KINDS = WITH_LEDGERS["kinds"]


class Newer(Room, tag=99):
    pass


def quietly(done, rooms):
    pass


@pytest.fixture
async def room(server, wire):
    """A real room, with a clock that runs."""
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    name, _ = await ann.host("four-shore", ben, clock={"seconds": 3600})
    await play(name, ann, ben, "cd")
    return await stored_room(server.store, name)


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path):
    if request.param == "sqlite":
        yield (store := await open_store(str(tmp_path / "rooms.sqlite")))
        await store.close()
    else:
        with RedisProcess(tmp_path) as redis:
            yield (store := await open_store(redis.patient_url))
            await store.close()


def copy_of(room, name, records=0):
    """Another room, with codes of its own and no clock."""
    keys = replace(room.door, play=f"{name}-play", watch=f"{name}-watch", recovery=f"{name}-recovery")
    return replace(room, id=name, door=keys, records=records, table=replace(room.table, time_left=None))


def against_the_rules(room):
    """A house bot faces a position that no game leads to."""
    bot = replace(room.joined[1], level="perfect")
    return replace(room, members=room.members | {bot.player: bot}, table=replace(room.table, moves=("c1", "c1", "c1")))


def numbered(count):
    return tuple((number, b"game %d" % number) for number in range(1, count + 1))


async def put(store, room):
    assert await store.swap(Write(room.id, None, 1, encode_room(room), None, listing(room), numbered(room.records)))


def backup_of(*rooms, uptime=0):
    file = io.BytesIO()
    writer = BackupWriter(file, Start(0, uptime))
    for room in rooms:
        with closing(Entry(room.id, encode_room(room))) as entry:
            entry.add_older(numbered(room.records)[::-1])
            writer.add(entry)
    writer.finish()
    return file.getvalue()


def contents(data):
    restorer = Restorer(io.BytesIO(data), KINDS, quietly)
    saved = [decode_room(room.document) for room in BackupReader(io.BytesIO(data)).documents()]
    return restorer.documents["room"], restorer.records, [room.id for room in saved if not room.deleted]


def peak_memory():
    """In bytes, since `tracemalloc.start()`."""
    try:
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


async def restore(store, data, overwrite=False):
    return await Restorer(io.BytesIO(data), KINDS, quietly).restore(store, quietly, overwrite=overwrite)


async def test_many_rooms_and_many_records_go_in_and_come_out_the_same(store, room):
    rooms = [copy_of(room, f"room{number:04}", 2500 if number == 7 else number % 3) for number in range(1100)]
    restored = await restore(store, backup_of(*rooms))
    assert (restored.documents["room"], restored.records) == (1100, sum(room.records for room in rooms))
    assert await store.find("room0007-play") == "room0007"

    file, steps = io.BytesIO(), []
    await save(store, file, KINDS, lambda done, rooms: steps.append((done, rooms)))
    entries = [gzip.decompress(data.partition(b"\n")[2]) for data in (file.getvalue(), backup_of(*rooms))]
    # All but the first entry, which has the time.
    assert len({each[4 + int.from_bytes(each[:4]) :] for each in entries}) == 1
    assert steps == sorted(steps) and (steps[0], steps[-1]) == ((0, 1100), (1100, 1100)) and len(steps) > 10


@pytest.mark.parametrize(
    ("meanwhile", "saved"), [("finishes a game", (1, 2)), ("is deleted", (0, 0)), ("expires", (0, 0))]
)
async def test_a_room_that_changes_while_it_is_read_agrees_with_its_records(store, room, meanwhile, saved, monkeypatch):
    room = copy_of(room, "a", records=2)
    await put(store, room)
    read_records = store.records

    async def change_and_read(*arguments):
        if meanwhile == "finishes a game":
            await store.swap(Write("a", 1, 2, encode_room(replace(room, records=3)), records=((3, b"later"),)))
        elif meanwhile == "is deleted":
            await store.swap(Write("a", 1, 2, encode_room(replace(room, records=0, deleted=True)), drop_records=True))
        else:
            await store.drop("a", 1)
        return await read_records(*arguments)

    monkeypatch.setattr(store, "records", change_and_read)
    await save(store, file := io.BytesIO(), KINDS, quietly)
    rooms, records, standing = contents(file.getvalue())
    assert (rooms, records) == saved
    assert ("a" in standing) == (meanwhile == "finishes a game")


async def test_a_room_that_cannot_be_read_is_named_and_costs_no_other(store, room):
    await put(store, copy_of(room, "sound"))
    await store.swap(Write("spoilt", None, 1, b"\xc1"))
    await put(store, against_the_rules(copy_of(room, "lawless")))
    saved = await save(store, file := io.BytesIO(), KINDS, quietly)
    assert saved.left_out == dict.fromkeys(["lawless", "spoilt"], "it is damaged")
    assert list(contents(file.getvalue())[2]) == ["sound"]


@pytest.mark.parametrize(("stopped_at", "left"), [(10**9 + 600_000, 3_000_000), (5, 3_600_000)])
async def test_a_running_clock_goes_on_from_where_it_stood(store, room, stopped_at, left):
    # The second clock was started after the backup began.
    data = backup_of(replace(room, table=replace(room.table, since=10**9)), uptime=stopped_at)
    before = (await store.tick()).uptime
    await restore(store, data)
    after = (await store.tick()).uptime
    assert (await store.due(before + left - 1, 9), await store.due(after + left, 9)) == ([], [room.id])
    assert before <= decode_room((await store.load(room.id)).document).table.since + 3_600_000 - left <= after


async def test_a_room_that_is_there_is_kept_or_overwritten_as_asked(store, room):
    old, other = copy_of(room, "a", records=1), copy_of(room, "b")
    newer = replace(old, version=old.version + 50, records=3, door=replace(old.door, play="replaced"))
    await put(store, newer)
    await put(store, copy_of(room, "not in the backup"))
    data = backup_of(old, other)

    kept = await restore(store, data)
    assert (kept.documents["room"], kept.kept["room"], (await store.load("a")).document) == (1, 1, encode_room(newer))

    assert (await restore(store, data, overwrite=True)).documents["room"] == 2
    version = newer.version + 1
    assert decode_room((await store.load("a")).document) == replace(
        old, version=version, round=replace(old.round, began_at=version), moved_at=version
    )
    assert await store.records("a", 9, 9) == [(1, b"game 1")]
    assert (await store.find("a-play"), await store.find("replaced")) == ("a", None)
    assert len(await store.ids("", 9)) == 3


async def test_a_room_whose_code_another_has_is_named_and_not_restored(store, room):
    await put(store, copy_of(room, "a"))
    assert (await restore(store, backup_of(replace(copy_of(room, "a"), id="b")))).refused == ["b"]
    assert await asyncio.gather(store.load("b"), store.find("a-play")) == [None, "a"]


async def test_a_backup_cut_or_changed_anywhere_is_refused_unless_it_says_the_same(room):
    data = backup_of(copy_of(room, "a", 2), copy_of(room, "b"))
    start = data.index(b"\n") + 1
    for place in range(len(data)):
        with pytest.raises(BadBackup):
            contents(data[:place])
        changed = data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]
        try:
            contents(changed)
        except BadBackup:
            continue
        # gzip's header has a few bytes, and its last block a few bits, that mean nothing.
        assert gzip.decompress(changed[start:]) == gzip.decompress(data[start:])


async def test_each_kind_of_wrong_file_is_named(room):
    data = backup_of(room)
    head, _, zipped = data.partition(b"\n")
    unfinished = gzip.decompress(zipped).rpartition(b"\0\0\0")[0]
    for wrong, named in [
        (b"", "not a Shorewalk backup"),
        (b"SQLite format 3\0", "It is a store"),
        (data[:-9], "cut short"),
        (data + b"more", "checksum"),
        (data.replace(b"\n", b"\r\n"), "copied as text"),
        (data.replace(b"backup 3", b"backup 4"), "newer Shorewalk"),
        (head + b"\n" + gzip.compress(unfinished), "never finished"),
        (head + b"\n" + gzip.compress(b"\xff\xff\xff\xff\x01"), "cannot be read"),
        (backup_of(room, uptime=2**63), "cannot be read"),
        (backup_of(against_the_rules(room)), "it is damaged"),
        (backup_of(Newer(**asdict(room))), "newer Shorewalk"),
    ]:
        with pytest.raises(BadBackup, match=named):
            contents(wrong)


async def test_deleted_rooms_are_kept_and_not_counted(store, room):
    data = backup_of(copy_of(room, "a"), replace(copy_of(room, "gone"), deleted=True))
    assert (
        contents(data)[0]
        == (await restore(store, data)).documents["room"]
        == (await restore(store, data)).kept["room"]
        == 1
    )
    assert (await save(store, file := io.BytesIO(), KINDS, quietly)).documents["room"] == 1
    assert len(await store.ids("", 9)) == BackupReader(file).end.documents == 2


async def put_ledger(store, ledger, effects=()):
    data, records = encode_document(LEDGERS, ledger, effects), numbered(len(ledger.done))
    assert await store.swap(Write(ledger.id, None, 1, data, None, LEDGERS.listing(None, ledger), records))


async def test_another_kind_comes_back_with_its_indexes_and_records_and_its_effects_are_due_at_once(store, room):
    # On its last try, and due far in the future of the store that it is restored to.
    effect = replace(first_tries((Transfer("ledger:b", 3),), "cause", 10**12)[0], tries=MOST_TRIES)
    await put_ledger(store, Ledger("ledger:a", "ann", 7, ("paid",)), (effect,))
    await put_ledger(store, Ledger("ledger:b", "ben", 0))
    await put(store, copy_of(room, "a"))
    saved = await save(store, file := io.BytesIO(), KINDS, quietly)
    for id in await store.ids("", 9):
        assert await store.drop(id, 1)

    restored = await restore(store, file.getvalue())
    assert saved.documents == restored.documents == {"room": 1, "ledger": 2}
    assert (await store.find("account:ledger:a"), await store.tagged("owner:ben", "", 9)) == ("ledger:a", ["ledger:b"])
    assert await store.records("ledger:a", 9, 9) == [(1, b"game 1")]
    assert await store.due((await store.tick()).uptime, 9) == ["ledger:a"]

    hub = Hub(store, Pool(1, 1), Settings(**WITH_LEDGERS))
    await hub.start()
    try:
        async with asyncio.timeout(PATIENCE):
            while await store.due(2**53, 9):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
    finally:
        await hub.stop()
    assert LEDGERS.decode("ledger:b", (await store.load("ledger:b")).document).balance == 3


async def test_a_kind_that_this_release_does_not_know_is_named(store):
    await put_ledger(store, Ledger("ledger:a", "ann", 7))
    saved = await save(store, io.BytesIO(), [ROOMS], quietly)
    assert "does not know the kind" in saved.left_out["ledger:a"]
    await save(store, file := io.BytesIO(), KINDS, quietly)
    with pytest.raises(BadBackup, match=r"does not know the kind .ledger.*Nothing was restored"):
        Restorer(file, [ROOMS], quietly)


ROOM = b"\x84" + b"".join(map(msgpack.packb, ["type", "document", "id", "a", "document"]))
RECORDS = ROOM + msgpack.packb(b"") + msgpack.packb("records")
MOST = b"\xff" * 4


@pytest.mark.parametrize(
    ("claim", "zeros"),
    [
        (b"", 0),
        (b"", 80),
        (ROOM + b"\xc6" + MOST, 0),
        (ROOM + b"\xc6" + MOST, 80),
        (ROOM + b"\xdd\x04\0\0\0", 80),
        (RECORDS + b"\xdd" + MOST, 0),
        (RECORDS + b"\x91\x92\x01\xc6" + MOST, 80),
    ],
    ids=["entry", "entry of zeros", "document", "document of zeros", "list of zeros", "records", "record of zeros"],
)
def test_what_a_backup_claims_or_unpacks_to_does_not_decide_the_memory(claim, zeros):
    data = b"Shorewalk backup 1\n" + gzip.compress(MOST + claim) + gzip.compress(bytes(2**20)) * zeros
    tracemalloc.start()
    try:
        with pytest.raises(BadBackup, match="damaged"):
            Restorer(io.BytesIO(data), KINDS, quietly)
    finally:
        peak = peak_memory()
    assert peak < 40 * 2**20


@pytest.mark.parametrize("numbers", [(1, 1), (2, 1), (-1,), (2**47,), (True,), ("1",)])
async def test_records_whose_numbers_no_store_has_are_refused(room, numbers):
    entries = [
        {"type": "start", "now": 0, "uptime": 0},
        {"type": "room", "document": encode_room(room), "records": [(number, b"") for number in numbers]},
        {"type": "end", "rooms": 1, "records": len(numbers)},
    ]
    stream = b"".join(len(entry).to_bytes(4) + entry for entry in map(msgpack.packb, entries))
    with pytest.raises(BadBackup, match="cannot be read"):
        contents(b"Shorewalk backup 1\n" + gzip.compress(stream))


@pytest.mark.long
async def test_a_large_room_passes_through_little_memory(store, room, tmp_path):
    room, file = replace(room, records=3000), tmp_path / "large.backup"
    records = tuple((number, bytes(10_000)) for number in range(1, 3001))
    assert await store.swap(Write(room.id, None, 1, encode_room(room), None, listing(room), records))
    tracemalloc.start()
    try:
        with file.open("w+b") as opened:
            await save(store, opened, KINDS, quietly)
            restored = await Restorer(opened, KINDS, quietly).restore(store, quietly, overwrite=True)
    finally:
        peak = peak_memory()
    assert peak < 15 * 10**6
    assert (restored.documents["room"], restored.records, await store.due(2**53, 9)) == (1, 3000, [room.id])
    assert await store.records(room.id, 9999, 9999) == list(reversed(records))


async def test_no_script_handles_more_than_a_few_of_a_room_s_records(room, tmp_path):
    data = backup_of(copy_of(room, "a", records=8000))
    with RedisProcess(tmp_path, "--slowlog-log-slower-than", 0, "--slowlog-max-len", 200_000) as redis:
        store = await open_store(redis.patient_url)
        for _ in range(2):
            assert (await restore(store, data, overwrite=True)).records == 8000
        (key,) = redis.client.keys("shorewalk:*records:*")
        assert await store.drop("a", (await store.load("a")).revision)
        assert redis.client.zcard(key) == 8000
        await store.tidy()
        await store.close()
        assert redis.client.keys() == [b"shorewalk:meta"]
        # The log has a script's commands, and then the script.
        commands = b" ".join(entry["command"].split()[0] for entry in redis.client.slowlog_get(-1))
    assert 0 < max(script.count(b"ZADD") for script in commands.split(b"EVAL")) < 1100
