"""Tokens, codes and solutions reach only those who may have them."""

import json
import re
from types import SimpleNamespace

import pytest

from shorewalk_protocol.pushes import Push
from tests.support.puzzles import EXAMPLE
from tests.support.raw import fetch, handshake
from tests.support.servers import free_port
from tests.support.wire import play


def bare(text):
    """A code is the same code in any letter case and without its dashes."""
    return re.sub(r"[\s-]", "", text).lower()


def found(secrets, where):
    text = bare(where if isinstance(where, str) else json.dumps(where))
    return [secret for secret in secrets if bare(secret) in text]


async def test_no_push_error_metric_log_or_store_gives_a_secret_away(start_server, wire):
    metrics = SimpleNamespace(port=free_port())
    server = start_server("--metrics-port", metrics.port)
    ann, bob, cem, watcher, stranger = everyone = [await wire(server, name) for name in ["Ann", "Bob", "Cem", "W", "S"]]
    for each in ann, bob:
        await each.ok("listen", changes=True)
    room, first = await ann.host("four-shore", bob, cem)
    await watcher.ok("join", code=first["watch"])
    await ann.latest("presence", room, lambda presence: presence["watchers"] == 1)
    key = (await bob.ok("make-key"))["code"]
    await bob.ok("rename", name="Robert")
    await cem.act(room, "claim", player=bob.player)
    await cem.ok("signal", room=room, gesture={"type": "react", "picture": "wave"})
    await play(room, ann, bob, "abababa")
    await ann.act(room, "remove", player=cem.player)
    second = (await ann.ok("invite", room=room))["codes"]
    await bob.ok("invite", room=room)
    await watcher.ok("join", code=second["watch"])
    await ann.act(room, "lock")
    for each in watcher, stranger, cem:
        for kind in "invite", "list-rooms", "list-records", "join":
            await each.ask(kind, room=room)
        await each.ask("replay", room=room, number=1)
        # The id that made the room, sent by someone else.
        await each.ask("create", next(said["id"] for said in ann.heard if said["type"] == "created"), game="four-shore")
    await stranger.refused("join", code=second["play"])
    await stranger.refused("join", code=first["play"] + "X")
    await stranger.refused("hello", name="S", token=ann.token + "!")
    await stranger.refused("hello", name="S", token=ann.token)
    await fetch(server, f"/?code={second['play']}")
    assert (await fetch(server, f"/%23{second['play']}")).status == 302
    await fetch(server, f"/%23{second['play']}", headers={"Host": "foreign.example"})
    await handshake(server, {"Origin": "https://foreign.example", "Referer": f"{server.url}#{second['play']}"})

    tokens = [each.token for each in everyone]
    codes = [*first.values(), *second.values(), key]
    assert found(codes, ann.heard + bob.heard) == codes, "the search finds what is there"

    pushes = {kind.__struct_config__.tag for kind in Push.__args__}
    told_unasked = [said for each in everyone for said in each.heard if said["type"] in pushes | {"error"}]
    assert {said["type"] for said in told_unasked} == pushes | {"error"}
    assert not found(tokens + codes, told_unasked)
    assert not found(tokens[:3] + codes, watcher.heard + stranger.heard)
    assert not found([*second.values(), first["recovery"], key], cem.heard)
    assert not found([first["recovery"]], bob.heard)
    assert not found([key], ann.heard)

    counted = (await fetch(metrics, "/metrics")).body.decode()
    assert "place" in counted
    assert server.stop() == 0
    assert not found(tokens + codes, counted + server.output)
    stored = b"".join(file.read_bytes() for file in server.store.parent.glob(f"{server.store.name}*"))
    assert ann.player.encode() in stored
    assert not found(tokens, stored.decode("latin-1"))


@pytest.mark.parametrize("options", [{"challenge": EXAMPLE}, {"number": 80}, {"level": "starter"}])
async def test_a_puzzle_s_view_places_no_piece_until_the_last_stage_of_a_hint(server, wire, options):
    ann = await wire(server)
    room, _ = await ann.host("walk-the-dog", **options)
    for _ in range(2):
        view = await ann.act(room, "hint")
    (solution,) = (await (await wire(server)).ok("check", challenge=view["challenge"]))["solutions"]

    def shown():
        return [piece for piece, placement in solution.items() if json.dumps(placement) in json.dumps(ann.heard)]

    # A hint's reasons may try a piece in its true place, on the way to ruling something else out.
    for said in ann.pushes("update", room):
        (said["view"]["hint"] or {}).pop("reasons", None)
    assert not shown()
    hint = (await ann.act(room, "hint"))["hint"]
    hint.pop("reasons", None)
    assert shown() == [hint["piece"]]
