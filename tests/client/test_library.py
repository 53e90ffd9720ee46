"""The client library, against a real server."""

import asyncio

import pytest

from shorewalk_client import Closed, Presence, Refused, Signalled, Unreachable, connect
from shorewalk_client.tokens import TokenFile
from tests.support.relay import Relay
from tests.support.servers import free_port
from tests.support.wire import eventually


@pytest.fixture
async def match(server, player):
    """One room, as Ann's and as Ben's client have it."""
    anns = await (await player(server, "Ann")).create("four-shore")
    link = (await anns.links()).play
    bens = await (await player(link, "Ben", encoding="json")).join(f' "{link.upper()}".')
    await anns.until(lambda view: view.phase == "playing")
    return anns, bens


async def test_two_iterate_over_views_to_the_end_of_a_game(match):
    async def play(room, column):
        async for view in room:
            if view.phase == "over":
                return view.result.winner
            if room.my_turn:
                await room.place(column)
        return None

    assert await asyncio.gather(*map(play, match, "ab")) == ["starfish", "starfish"]


async def test_the_same_name_is_the_same_player_and_another_name_is_not(server, player):
    ann, again, ben, unkept = [
        await player(server, name, tokens=kept)
        for name, kept in [("Ann", None), ("Ann", None), ("Ben", None), ("Ann", False)]
    ]
    assert ann.player == again.player == (await player(server, "Anna", token=ann.token)).player
    assert len({ann.player, ben.player, unkept.player}) == 3


async def test_the_host_is_the_same_player_at_the_address_in_their_links(start_server, player):
    ann = await player(start_server("--public-url", "https://example.com/"), "Ann")
    assert TokenFile().token_for("https://example.com/", "Ann") == ann.token


async def test_a_move_chosen_on_an_old_view_is_stale(match):
    anns, bens = match
    await anns.place("a")
    await bens.until(lambda view: view.moves)
    await bens.place("b")
    await eventually(lambda: anns.version == bens.version)
    with pytest.raises(Refused) as refusal:
        await anns.place("a")
    assert refusal.value.code == "stale"
    assert (await anns.place(anns.view.legal[0])).moves == ("a1", "b1", "a2")


async def test_events_bring_gestures_and_presence_and_end_with_the_room(match):
    anns, bens = match
    events = bens.events()
    await anext(events)
    await eventually(lambda: len(bens.presence.here) == 2)
    await anns.signal("react", picture="heart")
    await anns.act("delete")
    seen = [event async for event in events]
    assert [event.gesture.picture for event in seen if isinstance(event, Signalled)] == ["heart"]
    assert any(isinstance(event, Presence) for event in seen)
    assert (seen[-1].reason, bens.left, anns.left) == ("deleted",) * 3
    with pytest.raises(Closed, match="deleted"):
        await bens.until(lambda view: view.phase == "over")


async def test_the_recovery_link_moves_the_seat_to_another_device(server, player, match):
    anns, _ = match
    tablet = await (await player(server, "Ann", tokens=False)).join((await anns.links()).recovery)
    assert (await tablet.place("c")).moves == ("c1",)
    assert await eventually(lambda: anns.left) == "moved"


@pytest.mark.parametrize("lost", ["request", "reply"])
async def test_an_act_succeeds_once_when_the_connection_drops_during_it(server, player, lost):
    async with Relay(server) as relay:
        anns = await (await player(relay.url, "Ann")).create("four-shore", opening=["f", "f"])
        bens = await (await player(server, "Ben")).join((await anns.links()).play)
        await anns.until(lambda view: view.phase == "playing")
        relay.swallow(lost)
        move = asyncio.create_task(anns.place("c"))
        await relay.swallowed.wait()
        if lost == "reply":
            await bens.until(lambda view: len(view.moves) == 3)
            await bens.place("d")
        relay.cut()
        assert (await move).moves[2:] == (("c1", "d1") if lost == "reply" else ("c1",))


async def test_a_connection_that_falls_silent_is_replaced(server, player, monkeypatch):
    async with Relay(server) as relay:
        ann = await player(relay.url, "Ann")
        monkeypatch.setattr("shorewalk_client.connection.HEARTBEAT", 0.5)
        relay.cut()
        room = await ann.create("four-shore")
        relay.swallow("request")
        assert (await room.act("lock")).locked
        assert relay.swallowed.is_set()


async def test_someone_removed_while_away_learns_of_it(server, player):
    async with Relay(server) as relay:
        ann, ben = await player(server, "Ann"), await player(relay.url, "Ben")
        anns = await ann.create("four-shore")
        bens = await ben.join((await anns.links()).play)
        relay.swallow("reply")
        await anns.act("remove", player=ben.player)
        relay.cut()
        assert await eventually(lambda: bens.left) == "gone"


async def test_slow_down_is_waited_out(start_server, player):
    ann = await player(start_server("--limit", "requests-per-second=3", rate_limits=True))
    room = await ann.create("four-shore")
    before = room.version
    for _ in range(9):
        await room.act("lock")
    assert room.version == before + 9


async def test_a_request_that_is_too_large_is_refused_and_not_sent_for_ever(match):
    anns, _ = match
    with pytest.raises(Refused, match="larger than the server takes"):
        await anns.act("import", text="x" * 70_000)
    assert (await anns.place("a")).moves == ("a1",)


async def test_closing_ends_what_waits(server):
    async with connect(server.url, name="Ann") as ann:
        room = await ann.create("four-shore")
        waiting = asyncio.create_task(room.until(lambda view: view.phase == "over"))
    for ended in waiting, ann.rooms():
        with pytest.raises(Closed):
            await ended


async def test_a_proxy_for_the_internet_does_not_capture_this_machine(server, player, monkeypatch):
    for name in "http_proxy", "https_proxy", "all_proxy":
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    assert (await player(server)).connected


async def test_a_server_that_is_not_there_is_one_helpful_line(server, player):
    with pytest.raises(Unreachable, match="no server is running there"):
        await player(f"127.0.0.1:{free_port()}")
    with pytest.raises(Unreachable, match="HTTP 404"):
        await player(server.url + "games/")
    assert TokenFile().players() == []


async def test_rooms_that_fill_several_pages_are_each_listed_once(server, player):
    ann = await player(server)
    clubs = [await ann.create("club") for _ in range(11)]
    for club in clubs:
        await club.add_members(f"Pupil {number}" for number in range(99))
    first_page = await ann._connection.send({"type": "list-rooms", "clubs": True})
    assert len(first_page.rooms) == 10
    assert sorted(each.room for each in await ann.rooms(clubs=True)) == sorted(club.id for club in clubs)
