"""What one address may add to the store, and what the whole store may hold."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.raw import BEHIND_A_PROXY, coming_from
from tests.support.wire import eventually, play

RECORD = "Game: 4 Shore\n1. a1 b1\nResult: draw by agreement"
WIDE = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 6, "waves": False}


def bytes_in(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        pages, free, size = (
            db.execute(f"PRAGMA {it}").fetchone()[0] for it in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size


async def refusals_of_new_things(ann, over):
    return [
        await ann.refused("create", game="four-shore"),
        await ann.refused("act", room=over, action={"type": "arrange"}),
        await ann.refused("act", room=over, action={"type": "switch", "game": "four-shore"}),
        await ann.refused("act", room=over, action={"type": "import", "text": RECORD}),
    ]


@pytest.mark.parametrize(("name", "options"), [("Ann", {}), ("🐚" * 64, WIDE)], ids=["small", "large"])
async def test_an_address_that_resigns_in_a_loop_stores_no_more_than_its_share(start_server, wire, name, options):
    share = 200_000
    server = start_server("--limit", f"stored-bytes-per-hour={share}", *BEHIND_A_PROXY)
    ann, ben = [await wire(server, name, **coming_from("192.0.2.1")) for _ in range(2)]
    under_way, _ = await ann.host("four-shore", ben)
    looping, _ = await ann.host("four-shore", ben, **options)
    before = bytes_in(server.store)
    for _ in range(5000):
        await ben.ok("act", room=looping, action={"type": "resign"})
        if (reply := await ann.ask("act", room=looping, action={"type": "arrange"}))["type"] == "error":
            break
    assert (reply["code"], reply["reason"], reply["retry_after"] > 0) == ("not-allowed", "too-much-stored", True)
    assert share * 0.6 < bytes_in(server.store) - before < share * 1.1
    assert (await play(under_way, ann, ben, "abababa"))["records"] == 1
    await (await wire(server, "Cy", **coming_from("192.0.2.2"))).host()


async def test_past_its_share_an_address_still_gets_its_receipts_and_can_delete(start_server, wire):
    server = start_server("--limit", "stored-bytes-per-hour=100")
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    created = await ann.ok("create", "first", game="four-shore")
    room = created["room"]
    for player in ann, ben:
        await player.ok("join", code=created["codes"]["play"])
    await ben.act(room, "resign")
    assert await refusals_of_new_things(ann, room) == [("not-allowed", "too-much-stored")] * 4
    assert await ann.ok("create", "first", game="four-shore") == created
    for number in range(8):
        await (await wire(server, f"Guest {number}")).ok("join", code=created["codes"]["play"])
    eleventh = await wire(server, "Eleventh")
    assert await eleventh.refused("join", code=created["codes"]["play"]) == ("not-allowed", "too-much-stored")
    await ann.ok("act", room=room, action={"type": "delete"})


async def test_a_full_store_refuses_what_is_new_until_rooms_are_deleted(start_server, wire):
    server = start_server()
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    (under_way, _), (large, _) = await ann.host("four-shore", ben), await ann.host("four-shore", ben)
    cap = bytes_in(server.store) + 20_000
    while bytes_in(server.store) < cap:
        await ann.ok("act", room=large, action={"type": "import", "text": RECORD})
    server.kill()

    server = start_server("--limit", f"store-bytes={cap}")
    ann, ben = await wire(server, "Ann", token=ann.token), await wire(server, "Ben", token=ben.token)
    for player in ann, ben:
        await player.ok("join", room=under_way)
    assert (await play(under_way, ann, ben, "abababa"))["records"] == 1
    assert await refusals_of_new_things(ann, under_way) == [("not-allowed", "store-full")] * 4
    assert server.output.count("is full") == 1
    assert "--limit store-bytes" in server.output
    assert "--limit store-bytes" in (await ann.ask("create", game="four-shore"))["message"]
    await ann.ok("act", room=large, action={"type": "delete"})
    await eventually(lambda: "has room again" in server.output)
    await ann.act(under_way, "arrange")
