"""The coach, over the wire."""

import asyncio

from shorewalk_protocol.four_shore.booklet import BOOKLET
from tests.support.clubs import Club
from tests.support.stored import effects_done
from tests.support.wire import play

UNBLOCKED = ["c1", "a1", "c2", "a2", "c3", "f1", "c4"]


async def my_mistakes(client):
    listed = (await client.ok("list-mistakes"))["mistakes"]
    return [(each["room"], " ".join(each["moves"]), each["mistake"]["kind"]) for each in listed]


async def test_a_review_begins_with_what_could_be_seen(server, wire):
    ann = await wire(server)
    quick, exact = [await ann.ok("review", moves=UNBLOCKED, exact=exact) for exact in (False, True)]
    assert [(each["move"], each["kind"], each["better"]) for each in quick["mistakes"]] == [(6, "missed-block", ["c4"])]
    assert (quick["turnings"], quick["unproved"]) == ([], 7)
    assert (exact["mistakes"], exact["turnings"][0]["move"], exact["unproved"]) == (quick["mistakes"], 2, 0)


async def test_my_mistakes_are_served_until_i_have_put_each_right(start_server, wire):
    server = start_server()
    ann, ben = await wire(server), await wire(server, "Ben")
    one, _ = await ann.host("four-shore", ben)
    await play(one, ann, ben, UNBLOCKED)
    other, _ = await ben.host("four-shore", ann, rules="windless", starts="crab")
    await play(other, ann, ben, ["a1", "f5", "a2", "f3", "a3", "e1", "c4", "a4"])
    await ann.act(other, "resign")
    unblocked = (one, " ".join(UNBLOCKED[:6]), "missed-block")
    assert await my_mistakes(ben) == [(other, "a1 f5 a2 f3 a3 e1", "missed-block"), unblocked]
    assert await my_mistakes(ann) == [(other, "a1 f5 a2 f3 a3 e1 c4", "missed-win")]

    before = await ben.ok("list-rooms", views=True)
    wrong = await ben.ok("try-again", moves=UNBLOCKED[:6], cell="a")
    assert (wrong["right"], wrong["mistake"]["cell"], wrong["mistake"]["key"]) == (False, "a3", "c4")
    assert await ben.refused("try-again", moves=UNBLOCKED[:6], cell="c1") == ("illegal-move", "cell-taken")
    assert await ben.refused("try-again", moves=UNBLOCKED[:5], cell="a") == ("not-allowed", "no-mistake")
    assert unblocked in await my_mistakes(ben)
    assert (await ben.ok("try-again", moves=UNBLOCKED[:6], cell="c"))["right"]
    assert (await ben.ok("list-rooms", views=True))["rooms"] == before["rooms"]
    await asyncio.to_thread(server.restart)
    assert [room for room, *_ in await my_mistakes(await wire(server, token=ben.token))] == [other]


async def test_a_game_in_a_club_is_listed_once_and_only_for_its_player(server, wire):
    club = await Club.of(wire, server, "Ann", "Ben")
    (table,) = await club.start("round-robin")
    first, second = await club.seated(table)
    await play(table["room"], first, second, UNBLOCKED)
    await first.view(club.id, lambda view: view["records"])
    assert [kind for *_, kind in await my_mistakes(second)] == ["missed-block"] and not await my_mistakes(first)


async def test_an_exercise_s_tick_is_the_solver_s(server, wire):
    mia, gran = await wire(server, "Mia"), await wire(server, "Gran")
    number = next(number for number, each in BOOKLET.items() if each[1] == 2)
    room, _ = await mia.host("four-shore", gran, exercise=number)
    assert (await mia.view(room))["exercise"] == {"number": number, "within": 2}
    for _ in range(2):
        await mia.view(room, lambda view: view["turn"] == "starfish")
        *_, view = [await mia.act(room, "hint") for _ in range(3)]
        view = await mia.act(room, "place", cell=view["hint"]["cell"])
    assert view["exercise"]["solved"] and view["records"] == 0
    await effects_done(server, room)
    progress = [await each.ok("progress") for each in (mia, gran)]
    assert [(each["exercises"], each["robots"]) for each in progress] == [([number], []), ([], [])]
