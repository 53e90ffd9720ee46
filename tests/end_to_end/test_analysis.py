"""Hints, analyses and reviews, over the wire."""

import pytest

from tests.support.wire import play

TIC_TAC_TOE = {"rules": "flotsam", "area": ".../.../...", "line": 3, "waves": False}


async def test_a_hint_is_seen_by_both_sides_and_by_watchers_until_the_next_move(server, wire):
    ann, ben, cy = [await wire(server, name) for name in ("Ann", "Ben", "Cy")]
    room, codes = await ann.host("four-shore", ben, hints=True)
    await cy.ok("join", code=codes["watch"])
    await play(room, ann, ben, "afafa")
    hint = {"room": room, "action": {"type": "hint"}}
    assert (await ann.refused("act", **hint))[0] == "not-your-turn"
    assert (await cy.refused("act", **hint))[0] == "not-allowed"

    version = (await ben.ok("act", **hint))["version"]
    for each in ann, ben, cy:
        assert (await each.view(room, version=version))["hint"] == {"cell": "a4", "to": "crab"}
    # A hint changes no position, so a move that was chosen before it is not stale.
    await ben.ok("act", room=room, action={"type": "place", "cell": "a"}, version=version - 1)
    assert (await ann.view(room, version=version + 1))["hint"] is None


async def test_a_table_has_no_hints_unless_it_allows_them(server, wire):
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben)
    assert await ann.refused("act", room=room, action={"type": "hint"}) == ("not-allowed", "no-hints")


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
async def test_an_analysis_gives_each_cell_its_outcome_and_distance(server, wire, encoding):
    ann = await wire(server, encoding=encoding)
    assert (await ann.ok("analyse", moves=["a1", "a2", "b1", "b2"], options=TIC_TAC_TOE))["values"] == {
        "a3": {"outcome": "loss", "plies": 2},
        "b3": {"outcome": "loss", "plies": 2},
        "c1": {"outcome": "win", "plies": 1},
        "c2": {"outcome": "draw", "plies": None},
        "c3": {"outcome": "loss", "plies": 2},
    }


async def test_the_empty_beach_is_a_draw_and_a_finished_game_has_no_moves(server, player):
    ann = await player(server)
    values = await ann.analyse([])
    assert {cell: value.outcome for cell, value in values.items()} == {f"{column}1": "draw" for column in "abcdef"}
    assert await ann.analyse("abababa") == {}


async def test_a_review_of_a_rooms_record_names_the_turning_move_and_what_would_have_held(server, wire):
    ann, ben = await wire(server, "Ann"), await wire(server, "Ben")
    room, _ = await ann.host("four-shore", ben, **TIC_TAC_TOE)
    # Only the centre answers a corner.
    await play(room, ann, ben, ["a1", "c3", "c1", "b1", "a3", "a2", "b2"])
    record = (await ben.ok("replay", room=room, number=1))["record"]
    reviewed = await ben.ok("review", moves=record["moves"], options=record["options"])
    assert reviewed["turnings"] == [{"move": 2, "cell": "c3", "had": "draw", "left": "loss", "held": ["b2"]}]
    assert reviewed["unproved"] == 0


@pytest.mark.parametrize("kind", ["analyse", "review"])
async def test_a_bad_question_gets_an_error_that_names_the_cause(server, wire, kind):
    ann = await wire(server)
    for fields, code, words in [
        ({"moves": ["c1", "c3"]}, "illegal-move", 'Move 2 ("c3")'),
        ({"moves": list("aaaaaa")}, "illegal-move", "Column a is full"),
        ({"moves": list("abababab")}, "illegal-move", "The game is over"),
        ({"moves": ["c1", "?"]}, "illegal-move", "not a cell"),
        ({"moves": ["c"], "options": {"rules": "windless"}}, "illegal-move", "whole cell"),
        ({"moves": [], "options": {"rules": "chess"}}, "bad-options", "rules"),
        ({"moves": [], "options": {"wavs": False}}, "bad-options", '"wavs"'),
        ({"moves": [], "options": {"rules": "flotsam", "area": "../.."}}, "bad-options", "No line of 4"),
        ({"moves": "c1"}, "bad-message", "moves"),
        ({"moves": ["a"] * 101}, "bad-message", "moves"),
        ({}, "bad-message", "moves"),
    ]:
        reply = await ann.ask(kind, **fields)
        assert reply.get("code") == code and words in reply["message"], reply
    await ann.ok(kind, moves=[], options=TIC_TAC_TOE)


async def test_connect_fours_notation_serves_for_an_opening_an_analysis_and_an_import(server, player):
    client, options = await player(server), {"rules": "flotsam", "area": "7x6"}
    room = await client.create("four-shore", opening=["4", "7"], **options)
    assert (room.view.moves, room.view.options.area) == (("d1", "g1"), "/".join(["......."] * 6))
    await room.act("import", text="Area: 7x6\n7676767")
    assert (await room.records()).records[0].record.moves[-1] == "g4"
    assert await client.analyse("343434") == await client.analyse(["c1", "d1", "c2", "d2", "c3", "d3"])
