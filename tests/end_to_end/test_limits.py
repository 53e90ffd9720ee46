"""Each limit, met on a real server whose memory and CPU time are capped."""

import asyncio
import json
from contextlib import ExitStack
from pathlib import Path

import pytest

import shorewalk_client
from shorewalk_protocol.close_codes import CloseCode
from tests.support.raw import (
    BEHIND_A_PROXY,
    PING,
    TEXT,
    Raw,
    cap,
    coming_from,
    fetch,
    frame,
    handshake,
    request,
    until_status,
)
from tests.support.wire import play

PAGE = Path(shorewalk_client.__file__).parent / "bundle"
WRONG = "2222-2222-2222"
RECORD = "Game: 4 Shore\nStarfish: {}\n1. a b\nResult: draw by agreement"
# No search settles this, so each question takes all the time that it is given.
OPEN_BEACH = {"rules": "flotsam", "area": "/".join(["." * 10] * 10), "line": 5, "waves": False}
HOME, SCHOOL = coming_from("192.0.2.1"), coming_from("198.51.100.1")


@pytest.fixture
def limited(start_server):
    def start(*flags, **limits):
        settings = (word for name, value in limits.items() for word in ("--limit", f"{name}={value}"))
        return cap(start_server(*flags, *settings, rate_limits=True))

    return start


def slowed(reply):
    """The reason, if this is a `slow-down` that says how long to wait."""
    return reply["reason"] if reply.get("code") == "slow-down" and reply["retry_after"] > 0 else None


async def test_sizes_hold_even_with_no_rate_limits(limited, wire):
    server = limited("--no-rate-limits", frame_bytes=1000, nesting=4, name_length=100)
    ann = await wire(server, "é" * 100)
    assert await ann.refused("hello", name="é" * 101) == ("bad-message", "name-too-long")
    await ann.ok("ping", extra=[[[1]]])
    assert await ann.refused("ping", extra=[[[[1]]]]) == ("bad-message", "too-deep")
    assert (await ann.ok("replay", text=RECORD.format("é" * 100)))["record"]["starfish"] == "é" * 100
    with await Raw.websocket(server) as raw:
        ping = json.dumps({"type": "ping", "id": "1"}).encode()
        raw.send(frame(TEXT, ping.ljust(1000)))
        assert (await raw.message())["type"] == "pong"
        raw.send(frame(TEXT, ping.ljust(1001)))
        assert await raw.close_code() == CloseCode.TOO_BIG


async def test_requests_a_second(limited, wire):
    server = limited(requests_per_second=2)
    ann = await wire(server)
    await ann.host()
    replies = await asyncio.gather(*(ann.ask("list-rooms", f"id {number}") for number in range(100)))
    assert {slowed(reply) for reply in replies} == {None, "too-fast"}
    await (await wire(server, "Bob")).ok("ping")
    await asyncio.sleep(replies[-1]["retry_after"] + 0.01)
    await ann.ok("list-rooms", replies[-1]["id"])


async def test_requests_waiting(limited):
    with await Raw.websocket(limited(requests_waiting=3)) as raw:
        raw.send(b"".join(request("create", str(number), game="four-shore") for number in range(10)))
        replies = {reply["id"]: reply for reply in [await raw.message() for _ in range(10)]}
        assert [slowed(replies[str(number)]) for number in range(10)] == [None] * 3 + ["too-many-waiting"] * 7
        assert len((await raw.ask("list-rooms"))["rooms"]) == 3


@pytest.mark.parametrize(
    "piece",
    [request("ping"), frame(PING), frame(TEXT, b"{"), frame(TEXT, bytes(60000)), frame(0, fin=False)],
    ids=["requests", "pings", "rubbish", "large-frames", "empty-fragments"],
)
async def test_a_flood_is_ended_and_its_neighbours_play_on(limited, wire, piece):
    server = limited(flood_seconds=0.2)
    ann, bob = await wire(server), await wire(server, "Bob")
    room, _ = await ann.host("four-shore", bob)
    with await Raw.websocket(server) as flood:
        if piece == frame(0, fin=False):
            flood.send(frame(TEXT, fin=False))
        flood.send(piece * (2**22 // len(piece)))
        code, view = await asyncio.gather(flood.close_code(), play(room, ann, bob, "abababa"))
    assert code == CloseCode.FLOODING
    assert view["result"]["winner"] == "starfish"


async def test_connections_per_address_with_ipv6_by_its_64(limited, wire):
    server = limited(*BEHIND_A_PROXY, connections_per_address=2)
    first, _ = [await wire(server, **coming_from(f"2001:db8:0:1::{number}")) for number in (1, 2)]
    same_home = {"X-Forwarded-For": "2001:db8:0:1:ffff::3"}
    answer = await handshake(server, same_home)
    assert (answer.status, answer.headers["Retry-After"]) == (429, "10")
    assert b"--limit connections-per-address" in answer.body
    assert (await fetch(server, "/healthz", headers=same_home)).status == 200
    assert (await handshake(server, {"X-Forwarded-For": "2001:db8:0:2::1"})).status == 101
    await first.drop()
    await until_status(101, lambda: handshake(server, same_home))


@pytest.mark.parametrize(("limit", "status"), [("downloads_per_address", 429), ("connections", 503)])
async def test_connections_that_send_nothing_are_counted(limited, wire, limit, status):
    server = limited(**{limit: 4}, hello_seconds=100)
    ann = await wire(server)
    with ExitStack() as stack:
        for _ in range(4 if status == 429 else 3):
            stack.enter_context(await Raw.open(server))
        answer = await stack.enter_context(await Raw.open(server)).answer()
        assert (answer.status, answer.headers["Retry-After"]) == (status, "10")
        await ann.host()
    while True:
        try:
            await until_status(200, lambda: fetch(server, "/healthz"))
            break
        except ConnectionError:
            continue  # Turned away before its request was read, since the server has not yet seen the others go.


async def test_rate_limits_of_an_address_span_its_connections_and_spare_the_others(limited, wire):
    server = limited(*BEHIND_A_PROXY, new_rooms_per_hour=3, imports_per_hour=2, wrong_codes_per_minute=0.5)
    pupils = [await wire(server, **SCHOOL) for _ in range(12)]
    home = await wire(server, **HOME)

    for _ in range(5):
        assert await pupils[0].refused("create", game="chess") == ("bad-options", "unknown-game")
    room, codes = await pupils[0].host()
    replies = await asyncio.gather(*(pupil.ask("create", game="four-shore") for pupil in pupils))
    assert [slowed(reply) for reply in replies].count("too-many-rooms") == 10
    await home.ok("create", game="four-shore")

    importing = {"room": room, "action": {"type": "import", "text": RECORD.format("Ann")}}
    assert [slowed(await pupils[0].ask("act", **importing)) for _ in range(3)] == [None, None, "too-many-imports"]
    assert (await pupils[0].act(room, "lock", locked=False))["records"] == 2

    guesses = await asyncio.gather(*(pupil.ask("join", code=WRONG) for pupil in pupils))
    assert [slowed(reply) for reply in guesses].count("too-many-codes") == 11
    # Otherwise the guessing could go on: the right code would stand out.
    assert slowed(await pupils[1].ask("join", code=codes["play"])) == "too-many-codes"
    await pupils[0].ok("join", room=room)
    await home.ok("join", code=codes["play"])


async def test_lookups(limited, wire):
    server = limited(*BEHIND_A_PROXY, lookups_per_second=0.2)
    ann = await wire(server, **SCHOOL)
    room, _ = await ann.host()
    await ann.ok("replay", text=RECORD.format("Ann"))
    for kind, fields in [
        ("replay", {"text": RECORD}),
        ("replay", {"room": room, "number": 1}),
        ("list-rooms", {}),
        ("list-records", {"room": room}),
        ("create", {"game": "four-shore", "options": OPEN_BEACH}),
        ("analyse", {"moves": [], "options": OPEN_BEACH}),
        ("act", {"room": room, "action": {"type": "switch", "game": "four-shore", "options": OPEN_BEACH}}),
        ("act", {"room": room, "action": {"type": "import", "text": RECORD}}),
    ]:
        assert slowed(await ann.ask(kind, **fields)) == "too-many-lookups", kind
    await ann.act(room, "lock")
    await (await wire(server, **HOME)).ok("list-rooms")


async def test_rooms_per_connection_members_and_watchers(limited, wire):
    server = limited(rooms_per_connection=2, members_per_room=2, watchers_per_room=1)
    ann, bob, cem, dee = [await wire(server, name) for name in ("Ann", "Bob", "Cem", "Dee")]
    room, codes = await ann.host("four-shore", bob)
    assert await cem.refused("join", code=codes["play"]) == ("not-allowed", "room-full")
    await cem.ok("join", code=codes["watch"])
    assert await dee.refused("join", code=codes["watch"]) == ("not-allowed", "too-many-watchers")
    await cem.ok("part", room=room)
    await dee.ok("join", code=codes["watch"])

    await ann.host()
    third = (await ann.ok("create", game="four-shore"))["codes"]["play"]
    assert await ann.refused("join", code=third) == ("not-allowed", "too-many-joined")
    await ann.ok("join", code=codes["play"])
    await ann.ok("part", room=room)
    await ann.ok("join", code=third)


async def test_one_address_cannot_fill_the_engines_queue_with_analyses(limited, wire):
    server = limited(*BEHIND_A_PROXY, "--engines", 2, questions_per_address=3, engine_queue=1)
    school, home, late = [await wire(server, **address) for address in (SCHOOL, HOME, coming_from("203.0.113.1"))]
    for _ in range(3):
        await school.send("analyse", moves=[], options=OPEN_BEACH)
    assert slowed(await school.ask("analyse", moves=[])) == "too-many-questions"
    asked = await home.send("analyse", moves=list("ababab"))
    await home.ok("list-rooms")
    assert slowed(await late.ask("analyse", moves=[])) == "engine-busy"
    await school.drop()
    assert (await home.hears(lambda message: message.get("id") == asked))["type"] == "analysis"


@pytest.mark.long
async def test_a_class_of_thirty_at_one_address_meets_no_limit(limited, wire):
    server = limited()
    teacher = await wire(server, "Teacher")
    lesson, codes = await teacher.host("walk-the-dog", number=1)
    everyone = [teacher]
    files = ["/", "/texts/el.json", "/styles.css", "/pictures.svg", *(f"/{file.name}" for file in PAGE.glob("*.js"))]

    async def pupil(number):
        first = await wire(server, f"Pupil {number}")
        tabs = [first, *[await wire(server, f"Pupil {number}", token=first.token) for _ in range(3)]]
        everyone.extend(tabs)
        # A browser fetches a page's files six at a time.
        for start in range(0, len(files), 6):
            answers = await asyncio.gather(*(fetch(server, path) for path in files[start : start + 6]))
            assert {answer.status for answer in answers} == {200}
        for _ in range(2):
            assert await first.refused("join", code=WRONG) == ("unknown-code", None)
        for tab in tabs:
            tried = await tab.refused("join", code=codes["play"], watch_code_only=True)
            assert tried == ("not-allowed", "not-watch-code")
            await tab.ok("join", code=codes["play"])
            await tab.ok("list-rooms")
        await first.ok("signal", room=lesson, gesture={"type": "react", "picture": "wave"})

        puzzle, _ = await tabs[1].host("walk-the-dog", level="starter")
        await tabs[1].act(puzzle, "hint")
        await tabs[1].act(puzzle, "switch", game="walk-the-dog", options={"level": "starter"})

        match, _ = await tabs[2].host()
        await tabs[2].act(match, "add-bot", level="beginner")
        for column in "ab":
            await tabs[2].act(match, "place", cell=column)
            await tabs[2].view(match, lambda view: view["turn"] == "starfish")
        await tabs[2].act(match, "resign")
        await tabs[3].ok("list-records", room=match)
        await tabs[3].ok("replay", room=match, number=1)
        await tabs[3].ok("analyse", moves=list("ababab"))

    await asyncio.gather(*map(pupil, range(30)))
    errors = [message for each in everyone for message in each.heard if message["type"] == "error"]
    assert {error.get("reason") or error["code"] for error in errors} == {"unknown-code", "not-watch-code"}
    assert len((await teacher.act(lesson, "lock"))["members"]) == 31


async def test_no_rate_limits_lifts_the_counts(server):
    async def ask_all(raw, kind, each_fields):
        raw.send(b"".join(request(kind, f"{kind} {number}", **fields) for number, fields in enumerate(each_fields)))
        replies = []
        while len(replies) < len(each_fields):
            if "id" in (message := await raw.message()):
                replies.append(message)
        return replies

    with ExitStack() as stack:
        clients = [stack.enter_context(await Raw.websocket(server)) for _ in range(260)]
        created = await asyncio.gather(*(ask_all(raw, "create", [{"game": "four-shore"}] * 8) for raw in clients))
        assert {reply["type"] for replies in created for reply in replies} == {"created"}
        joined = await ask_all(clients[0], "join", [{"code": replies[0]["codes"]["watch"]} for replies in created])
        assert {reply["type"] for reply in joined} == {"joined"}
        guesses = await ask_all(clients[0], "join", [{"code": WRONG}] * 130)
        assert {reply["code"] for reply in guesses} == {"unknown-code"}
