"""Namesakes, getting back in, slow games and the bell, through the commands that both front ends share."""

import asyncio

import pytest

from shorewalk_client.terminal import state, words
from shorewalk_client.terminal.bell import Bell
from shorewalk_protocol import Member, ShorewalkError
from tests.support.terminal import play
from tests.support.wire import eventually


async def test_two_members_called_sam_are_told_apart(server, seats, player):
    first = await seats.new("Sam")
    second = await (await player(server, "sam", tokens=False)).join(await first.link())
    await first.do("a")
    await second.until(lambda _: second.my_turn)
    await second.act("ask", what="draw")
    await first.sees(lambda view: view.offer)
    assert state.questions(first.view, first.controller.mine) == ["sam 2 (crab) offers a draw. Yes or no?"]
    await first.do("resign")
    assert "Games won: Sam 0, sam 2 1." in " ".join((await first.do("who")).lines)
    assert (await first.do("records")).choices[0].label.startswith("1. 4 Shore. sam 2 beat Sam")
    assert {"Starfish: Sam", "Crab: sam 2"} <= set((await first.do("record")).lines)
    await first.do("hand-over Sam 2", "leave")
    assert [member.name for member in (await second.until(lambda view: len(view.members) == 1)).members] == ["sam"]


async def test_a_guest_lets_the_host_back_in_as_the_host_by_a_claim_and_by_a_knock(
    server, seats, player, tmp_path, monkeypatch
):
    ann, ben = await seats.pair()
    link = await ann.link()
    monkeypatch.setenv("SHOREWALK_TOKENS", str(tmp_path / "new-laptop.json"))
    again = await seats.join("ann", link)
    await again.do("claim Ann")
    await ben.do("yes")
    assert (ben.view.host, len(ben.view.members)) == (again.controller.me.id, 2)

    await again.do("lock")
    third = await player(server, "Ann", tokens=False)
    await third.knock(link)
    await ben.do("turn-away")
    digits = (await third.knock(link)).number
    with pytest.raises(ShorewalkError, match="Nobody who asks"):
        await ben.do(f"admit Ann {(int(digits) + 1) % 10000:04}")
    assert "asks to come back in" in state.questions(ben.view, ben.controller.mine)[0]
    (choice,) = (await ben.do(f"admit {digits[:2]} {digits[2:]}")).choices
    await ben.do(choice.line)
    assert ben.view.host == third.player


async def test_a_slow_game_is_begun_alone_and_labelled(seats):
    ann = await seats.new(early_move=True, clock={"seconds": 5 * 86400, "increment": 0})
    assert state.clocks(ann.view, 0) == ["Time left: starfish 5 days, crab 5 days."]
    await ann.do("c", "label With Gran", "mute", "put-away", "unmute")
    assert state.status(ann.view, ann.controller.mine) == "Waiting for someone to play the crab."
    (summary,) = await ann.controller.me.client.rooms()
    assert (summary.label, summary.muted, summary.archived) == ("With Gran", False, True)


async def test_after_the_latest_record_is_deleted_the_one_before_is_the_latest(seats):
    ann, ben = await seats.pair()
    await ann.do("resign", "rematch")
    await ben.do("yes", "resign")
    await ann.sees(lambda view: view.records == 2)
    assert (await ann.do("delete-record 2")).title == "Delete record 2 for good?"
    await ann.do("delete-record 2 yes")
    assert (await ben.do("record")).title == "Record 1"
    await ann.do("delete-record 1 yes")
    with pytest.raises(ShorewalkError, match="no finished games"):
        await ben.do("replay")


async def test_the_bell_rings_for_my_turn_here_and_elsewhere_but_not_for_a_muted_room(seats, monkeypatch):
    monkeypatch.setattr("shorewalk_client.terminal.bell._SECONDS_BETWEEN", 0)
    (ann, ben), (ann_elsewhere, _) = await seats.pair(), await seats.pair()
    rings = []
    bell = asyncio.create_task(Bell(ben.controller, lambda: rings.append(len(ben.view.moves))).run())
    # The second round trip ends after the bell has listed what waited from before.
    for _ in range(2):
        await ben.controller.me.client.rooms()
    await ann.do("a")
    await eventually(lambda: rings)
    await ben.do("mute")
    await play(ben, ann, "ab")
    await ann_elsewhere.do("a")
    await ben.hears("Your turn, Ben, in another room: 4 Shore with Ann.")
    assert (set(rings), rings.count(3)) == ({1, 3}, 1)
    bell.cancel()


def test_a_long_name_is_shortened_unless_that_makes_it_another_s():
    long = "Wilhelmina Featherstonehaugh"
    given = (long, None), (long, f"{long} 2"), (f"Dr {long}", None), (f"Dr {long}s", None)
    members = [Member(str(number), name, None, shown=shown) for number, (name, shown) in enumerate(given)]
    short = "Wilhelmina Featherstone…"
    assert list(words.names(members).values()) == [short, f"{short} 2", f"Dr {long}", f"Dr {long}s"]


async def test_a_claim_is_made_by_a_person_of_that_name_and_never_by_whoever_has_the_keys(server, seats, player):
    ann, gran = await seats.new("Ann"), await player(server, "Gran", tokens=False)
    await gran.join(await ann.link())
    mia = await seats.join("Mia", await ann.link())
    await mia.do("claim Gran")
    await ann.do("yes")
    seating = {each.player: (each.name, each.seat) for each in ann.view.members}
    assert seating[mia.controller.me.id] == ("Mia", None)
    assert seating[(await player(server, "Gran")).player] == ("Gran", "crab")
    assert "still has that place" in await mia.do("claim Ann")


async def test_a_namesake_who_has_played_is_told_how_to_claim_as_a_new_person(server, seats, player):
    first = await (await player(server, "Sam", tokens=False)).create("four-shore", starts="crab")
    second = await seats.join("Sam", (await first.links()).play)
    await second.do("c")
    with pytest.raises(ShorewalkError, match=r"another person.*shorewalk join .* --name 'Sam 2'"):
        await second.do("claim")


async def test_a_name_chosen_on_another_device_or_typed_otherwise_makes_no_second_person(server, seats, player):
    here, phone = await player(server, "Leo"), await player(server, "Leo", tokens=False)
    await phone.redeem(await here.device_link())
    await phone.rename("Leo B")
    mia = await seats.new("Mia")
    await mia.do("with leo  b")
    assert here.player in mia.controller.mine
    again = await seats.join("MIA", await mia.link())
    assert [each.name for each in again.view.members] == ["Mia", "Leo B"]


async def test_the_score_is_between_the_two_who_are_seated(seats):
    ann, ben = await seats.pair()
    await ben.do("resign", "stand")
    await ann.do("bot easy")
    (line,) = [each for each in (await ann.do("who")).lines if each.startswith("Games won")]
    assert line.startswith("Games won: Ann 0, ") and "Ben" not in line
