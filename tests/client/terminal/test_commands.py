"""The commands that both front ends share, against a real server."""

import asyncio
from contextlib import suppress

import pytest

from shorewalk_client.terminal import commands, state
from shorewalk_client.terminal.dialog import Dialog
from shorewalk_client.terminal.games.walk_the_dog import SOLVED
from shorewalk_protocol import ShorewalkError
from tests.support.terminal import play, seats_at

LETTERS = ".CRD./....W/..T../.D.../.B..."
SOLUTION = ["blue b5 b4", "put Yellow from e2 to e4", "ｒｅｄ ｃ１ーｄ３", "loose on d1"]


def seating(view):
    return {member.name: member.seat for member in view.members}


def status(seat):
    return state.status(seat.view, seat.controller.mine)


async def test_a_match_a_rematch_and_the_score(seats):
    ann, ben = await seats.pair()
    assert (status(ann), status(ben)) == ("Your turn, Ann (starfish).", "Ann (starfish) is on turn.")
    await play(ann, ben, ["с", "Ｄ", "c ٢", "place d", "c", "d3", "c"])
    assert status(ann) == "Ann (starfish) wins with the line c1 c2 c3 c4."
    await ben.do("rematch")
    await ann.do("y")
    assert status(ann) == "Ben (crab) is on turn."
    assert "Games won: Ann 1, Ben 0." in " ".join((await ann.do("score")).lines)


async def test_a_new_clock_keeps_the_order_of_starts(seats):
    ann, _ = await seats.pair()
    await ann.do("resign", "clock 5m")
    assert ann.view.first == "crab"
    await ann.do("switch --rules windless")
    assert ann.view.first == "crab"


async def test_the_menu_and_the_invitation_promise_only_what_holds(seats):
    ann, ben = await seats.pair()
    await ann.do("lock")
    assert "lets nobody new in" in " ".join((await ann.do("invite")).lines)
    await ben.do("leave")
    await ann.do("bot beginner")

    async def robots():
        choices = [*(await ann.do("menu table")).choices, *(await ann.do("menu host")).choices]
        return {choice.line for choice in choices} & {"bot", "invite-bot"}

    assert await robots() == {"bot", "invite-bot"}
    await ann.do("c")
    assert await robots() == set()


async def test_offers_are_asked_declined_and_granted(seats):
    ann, ben = await seats.pair()
    await ann.do("c", "draw")
    await ben.sees(lambda view: view.offer)
    assert state.questions(ben.view, ben.controller.mine) == ["Ann (starfish) offers a draw. Yes or no?"]
    assert state.questions(ann.view, ann.controller.mine) == ["Ann (starfish) offers a draw."]
    await ben.do("no", "d")
    await ann.hears("Ben (crab) said no to the draw.")
    await ann.do("takeback")
    await ben.sees(lambda view: view.offer)
    await ann.do("withdraw")
    await ben.hears("Ann (starfish) withdrew the offer of a takeback.")
    await ann.do("takeback")
    await ben.sees(lambda view: view.offer)
    await ben.do("yes")
    await ann.hears("Taken back: c1 and d1.")
    await ben.do("resign")
    assert status(ben) == "Ann (starfish) wins: Ben (crab) resigned."


async def test_a_clock_runs_out(seats):
    ann, ben = await seats.pair()
    await ann.do("clock 1")
    assert state.clocks(ann.view, 0) == ["Time left: starfish 0:01, crab 0:01."]
    await play(ann, ben, "cd")
    await ben.do("wait")
    assert status(ben) == "Ben (crab) wins on time."


async def test_the_table_is_arranged_and_one_rule_changes_at_a_time(seats):
    ann, _ = await seats.pair(area="..../..../....", line=3, rules="flotsam")
    await seats.join("Cleo May", await ann.link())
    await ann.sees(lambda view: len(view.members) == 3)
    await ann.do("starfish cleo  may", "crab Ann", "starts crab", "hints on", "free-takebacks on", "clock 5m+3")
    assert seating(ann.view) == {"Ann": "crab", "Ben": None, "Cleo May": "starfish"}
    options = ann.view.options
    assert (ann.view.turn, options.line, options.hints, options.clock.increment) == ("crab", 3, True, 3)
    await ann.do("hint")
    assert ann.controller.facts.hint == [f"Ann (crab) could play {ann.view.hint.cell}."]
    await ann.do("a", "takeback")
    assert ann.view.moves == ()


async def test_a_puzzle_is_solved_together(seats):
    ann, ben = await seats.pair("walk-the-dog", challenge=LETTERS)
    await ben.do("hold loose")
    await ann.hears("Ben holds the loose dog.")
    await ben.do("loose b2")
    assert ben.controller.facts.problems == ["The loose dog on b2 stands beside the cat on b1."]
    await ann.do(SOLUTION[0])
    await ben.do("undo")
    assert [piece for piece, at in ben.view.pieces.items() if at] == ["blue"]
    await ben.do("loose a5", "reset")
    await ann.hears(cleared := 'Ben has cleared the park. "undo" brings the pieces back.')
    assert cleared in status(ann)
    await ben.do("undo", "lift loose", "lift blue", "hint", "hint", "hint")
    assert ben.controller.facts.hint[-1].startswith("Put the ")
    await play(ann, ben, SOLUTION)
    assert status(ben) == SOLVED
    assert "Ben: you, holds loose, put yellow and loose." in (await ben.do("who")).lines


async def test_next_follows_the_booklet_or_the_level(seats):
    ann = await seats.new(game="walk-the-dog", number=7)
    await ann.do("next")
    assert ann.view.number == 8
    await ann.do("switch --level junior --daily")
    daily = ann.view
    await ann.do("next")
    assert daily.day and (ann.view.level, ann.view.day, ann.view.number) == ("junior", None, None)


async def test_gestures_and_presence(seats):
    ann, ben = await seats.pair()
    watcher = await seats.join("Gran", await ann.link(), watch=True)
    await ben.do("point C2", "react clap")
    await watcher.hears("Ben points at c2.")
    await ann.hears("Ben claps.")
    await ben.controller.me.room.part()
    await ann.hears("Ben is away.")
    assert (await ann.do("who")).lines[:3] == ["Ann: starfish, you, host.", "Ben: crab, away.", "1 watching."]
    with pytest.raises(ShorewalkError, match="You are watching"):
        await watcher.do("c")


async def test_the_hosts_controls(seats):
    ann, ben = await seats.pair()
    link = await ann.link()
    await ann.do("lock")
    with pytest.raises(ShorewalkError, match="locked"):
        await seats.join("Cleo", link)
    await ann.do("unlock", "free Ben")
    assert seating(ann.view)["Ben"] is None
    await ben.do("sit", "stand", "sit")
    assert (await ann.do("new-links")).links["To play"] != link
    await ann.do("hand-over ben")
    with pytest.raises(ShorewalkError, match="host"):
        await ann.do("recovery")
    await ben.do("remove Ann")
    assert await ann.controller.ended == "The host has removed you from this room."
    assert isinstance(await ben.do("delete"), Dialog)
    assert not ben.controller.ended.done()
    await ben.do("delete yes")
    assert await ben.controller.ended == "This room has been deleted."


async def test_the_recovery_link_moves_the_host_s_place(seats):
    ann, _ = await seats.pair()
    old, new = [(await ann.do(line)).links["To recover"] for line in ("recovery", "recovery new")]
    assert old != new
    assert (await seats.join("Ann again", new)).controller.is_host


async def test_someone_who_lost_their_token_is_offered_a_claim_and_vouched_for(seats, tmp_path, monkeypatch):
    ann, _ = await seats.pair()
    monkeypatch.setenv("SHOREWALK_TOKENS", str(tmp_path / "new-laptop.json"))
    again = await seats.join("ben", await ann.link())
    assert "Were you Ben" in state.lost_seat(again.view, again.controller.me.id)
    await again.do("claim")
    assert state.questions(again.view, again.controller.mine) == [
        "ben 2 asks for the place of Ben, as the same person."
    ]
    await ann.do("yes")
    assert seating(ann.view) == {"Ann": "starfish", "Ben": "crab"}


async def test_two_at_one_device_are_asked_about_a_draw_but_not_about_their_rematch(seats):
    both = await seats.new()
    asked = []
    both.controller.listeners.append(lambda *_: asked.extend(state.questions(both.view, both.controller.mine)))
    await both.do("with Ben", "c", "draw", "yes", "rematch")
    assert {question.partition(") ")[2] for question in asked} == {"offers a draw. Yes or no?", "asks for a rematch."}


async def test_two_at_one_device_each_act_for_themselves(seats):
    both = await seats.new()
    await both.do("with Ben", "c", "d", "takeback")
    assert both.view.offer.by == "crab"
    await both.do("yes", "resign", "rematch")
    assert (status(both), list(both.view.score.wins.values())) == ("Your turn, Ben (crab).", [1])
    await both.do(f"switch --challenge {LETTERS}", SOLUTION[0], "as Ben", SOLUTION[1])
    assert both.news[-2:] == ["Ann put blue from b5 to b4.", "Ben put yellow from e2 to e4."]
    with pytest.raises(ShorewalkError, match="at this device already"):
        await both.do("with ann")
    await both.do("hand-over Ben", "as Ann", "leave", SOLUTION[2])
    assert both.news[-1] == "Ben put red from c1 to d3."


@pytest.mark.parametrize(
    ("command", "done"),
    [
        ("resign", lambda view: view.result.winner == "starfish"),
        ("draw", lambda view: view.offer.by == "crab"),
        ("stand", lambda view: seating(view) == {"Ann": "starfish", "Ben": None}),
        ("leave", lambda view: seating(view) == {"Ann": "starfish"}),
    ],
)
async def test_two_at_one_device_are_asked_who_is_meant(seats, command, done):
    both = await seats.new()
    await both.do("with Ben")
    before = both.view
    asked = await both.type(command)
    assert ([choice.label for choice in asked.choices], both.view) == (["Ann", "Ben"], before)
    await both.type(asked.choices[1].line)
    await both.sees(done)


async def test_a_script_names_who_is_meant_or_says_it_with_as(seats):
    both = await seats.new()
    await both.do("with Ben", "c", "d", "takeback Ann", "yes", "as Ben", "resign")
    assert (both.view.moves, status(both)) == ((), "Ann (starfish) wins: Ben (crab) resigned.")


async def test_a_script_s_stand_for_one_without_a_seat_leaves_the_other_seated(seats):
    ann, _ = await seats.pair()
    with suppress(ShorewalkError):
        await ann.do("with Cleo", "as Cleo", "stand")
    assert seating(ann.view) == {"Ann": "starfish", "Ben": "crab", "Cleo": None}


async def test_a_result_names_those_who_played_and_not_those_who_sit_there_now(seats):
    ann = await seats.new()
    await ann.do("bot beginner", "resign", "bot easy")
    assert status(ann) == "House bot (beginner) as crab wins: Ann (starfish) resigned."


async def test_removing_a_member_says_what_it_costs_before_and_after(seats):
    ann, _ = await seats.pair()
    before = commands.read(ann.controller, "remove")[0].confirm(ann.controller, "ben")
    after = await ann.do("remove ben")
    for dialog in before, after:
        assert all(words in " ".join([dialog.title, *dialog.lines]) for words in ("Ben", "wins leave", "watchers need"))
    assert after.links["To watch"] == await ann.link("To watch")


async def test_the_switch_menu_leads_back_to_an_unfinished_challenge(seats):
    ann = await seats.new(game="walk-the-dog", number=7)
    await ann.do("hint", "hint", "hint")
    hint = ann.view.hint
    await ann.do(f"{hint.piece} {hint.placement.walker or ''} {hint.placement.dog}")
    pieces = ann.view.pieces
    first = (await ann.do("switch four-shore", "switch")).choices[0]
    assert "number 7" in first.label and "1 dog in the park" in first.label
    await ann.do(first.line)
    assert ann.view.pieces == pieces


async def test_offline_the_clocks_stand_still_and_a_move_reads_as_unsent(start_server, monkeypatch):
    server = start_server()
    async with seats_at(server) as seats:
        ann, ben = await seats.pair(clock={"seconds": 60})
        await play(ann, ben, "cd")
        await ann.sees(lambda view: view.turn == "starfish")
        assert "0:00" not in state.clocks(ann.view, ann.controller.now() + 61_000)[0]
        server.kill()
        await ann.hears("The connection is lost. Trying again. The clocks may still be running.")
        shown, client = (await ann.do("who")).lines[-1], ann.controller.me.client
        with monkeypatch.context() as later:
            later.setattr(client, "now", lambda now=client.now: now() + 30_000)
            assert (await ann.do("who")).lines[-1] == shown
        move = asyncio.create_task(ann.type("c"))
        await ann.hears("Not sent yet: place c. Your time may run out meanwhile.")
        await asyncio.to_thread(server.start)
        await move
        assert ann.view.moves == ("c1", "d1", "c2")
        assert abs(ann.controller.now() - client.now()) < 50


async def test_a_house_bot_answers(seats):
    ann = await seats.new()
    await ann.do("bot Beginner", "c")
    await ann.sees(lambda view: len(view.moves) == 2)
    assert f"House bot (beginner) as crab played {ann.view.moves[1]}." in ann.news


async def test_a_review_blames_no_move_of_a_winner_who_stood_worse(seats):
    ann, ben = await seats.pair()
    await play(ann, ben, "ba")
    await ann.do("resign Ann")
    _, first, slip = map(str.strip, await (await ann.do("review")).later())
    assert first == "The game was not decided on the beach: at the end, Ann (starfish) could still force a win."
    assert slip.startswith("At move 2: Ben (crab) played a1")


async def test_records_are_listed_replayed_and_carried_to_another_room(seats, tmp_path):
    ann, ben = await seats.pair()
    await play(ann, ben, "cdcdcdc")
    replay = await ann.do("replay")
    assert [len(board.moves) for board, _ in replay.frames] == list(range(8))

    file = tmp_path / "our game.txt"
    await ann.do(f"export 1 {file}")
    cleo = await seats.new("Cleo")
    await cleo.do(*[f"import {file}"] * 11)
    page = await cleo.do("records")
    assert [choice.line for choice in page.choices] == [*(f"record {n}" for n in range(11, 1, -1)), "records 2"]
    assert (await cleo.do("records 2")).choices[0].label.startswith("1. 4 Shore. Ann beat Ben, 2")

    file.write_text("a shopping list")
    with pytest.raises(ShorewalkError, match="already there"):
        await ann.do(f"export {file}")
    assert file.read_text() == "a shopping list"


async def test_two_rooms_first_records_are_saved_side_by_side(seats, tmp_path, monkeypatch):
    (folder := tmp_path / "games").mkdir()
    monkeypatch.chdir(folder)
    for name in "Ann", "Ben":
        player = await seats.new(name)
        await player.do("bot beginner", "resign", "export", "export")
    assert len(list(folder.iterdir())) == 2
    assert "Starfish: Ann" in (folder / "shorewalk-1.txt").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("z", "no column z"),
        ("c4", "wave would carry"),
        ("resing", 'Did you mean "resign"'),
        ("lock now", "takes nothing"),
        ("resign Ben", "Ben is not at this device"),
        ("resume", "no unfinished challenge"),
        ("blue a1 a2", "other game"),
        ("point k9", "no cell k9"),
        ("react hello there", "not one of wave"),
        ("remove Zed", 'Nobody here is called "Zed"'),
        ("replay", "No game has been finished"),
        ("records ²", "not a number"),
        ("import \0", "Cannot read"),
        ("hint", "without hints"),
    ],
)
async def test_a_wrong_line_names_its_cause_and_changes_nothing(seats, line, cause):
    ann, _ = await seats.pair()
    before = ann.view
    with pytest.raises(ShorewalkError, match=cause):
        await ann.do(line)
    assert ann.view == before


@pytest.mark.parametrize("game", ["four-shore", "walk-the-dog"])
async def test_the_menu_offers_only_lines_that_are_understood(seats, game):
    ann, _ = await seats.pair(game)
    pages = [choice.line for choice in (await ann.do("menu")).choices if choice.line.startswith("menu ")]
    lines = [choice.line for page in ["menu", *pages] for choice in (await ann.do(page)).choices]
    assert {"switch", "invite", "lock", "records", "quit"} <= set(lines)
    assert all(commands.read(ann.controller, line)[0].fits(ann.controller) for line in lines)


async def test_help_explains_listingkeys_and_options(seats):
    ann = await seats.new()
    listing, keys, options = ["\n".join((await ann.do(f"help {topic}")).lines) for topic in ("", "keys", "options")]
    assert "export [N] [FILE]" in listing and "shorewalk-N.txt" in listing
    assert "t: Ask to take your move back" in keys and "Lift" not in keys
    assert "--clock TIME" in options and "--daily" in options
