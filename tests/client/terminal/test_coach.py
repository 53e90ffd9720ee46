"""Reviews, tries and exercises: in a room, from a file, and on paper."""

import json
import re
from xml.etree import ElementTree

import msgspec
import pytest
from click.testing import CliRunner

from shorewalk_client.commands import main
from shorewalk_client.terminal.plain import dialog_lines
from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.four_shore import WAVES, Position
from shorewalk_protocol.four_shore.booklet import BOOKLET
from shorewalk_protocol.replies import Reviewed
from tests.support.terminal import play, shorewalk

UNBLOCKED = ["c1", "a1", "c2", "a2", "c3", "f1", "c4"]


def record(moves, result="starfish wins by a line", rules="Waves"):
    return f"Game: 4 Shore\nRules: {rules}\nStarfish: Ann\nCrab: Ben\n\n{moves}\n\nResult: {result}\n"


def review(text, *flags):
    return CliRunner().invoke(main, ["review", "-", "--seconds=0.05", *flags], input=text)


async def test_a_review_begins_with_the_deciding_mistake_which_can_be_tried_again(seats):
    ann, ben = await seats.pair()
    await play(ann, ben, UNBLOCKED)
    await ben.sees(lambda view: view.records)
    shown = await ben.do("review")
    assert dialog_lines(shown)[1:6] == [
        "Move 6: Ben (crab) played f1, but the starfish's line had to be blocked at c4.",
        " 1  C   .  =S=  .   .  (C)",
        " 2  C   .  =S=  .   .   .",
        " 3  .   .  =S=  .   .   .",
        " 4  .   .  !S!  .   .   .",
    ]
    assert shown.lines[-1].startswith("Well played: at move 4, Ben (crab)")
    assert "The game turned at move 2" in (await shown.later())[1]

    asked = (await ben.do(shown.choices[0].line)).picture
    assert asked.board.moves == tuple(UNBLOCKED[:5])
    assert (await ben.do(f"{asked.plays} c1")).lines == ["There is already a starfish on c1."]
    assert (await ben.do(f"{asked.plays} a")).picture.caption[0].startswith("Not a3: the starfish's line")
    assert [own.mistake.move for own in await ben.controller.me.client.mistakes()] == [6]
    assert (await ben.do("try c")).picture.caption == ["Yes, c4! Well seen."]
    assert await ben.controller.me.client.mistakes() == []
    with pytest.raises(ShorewalkError, match="no mistake at move 2"):
        await ben.do("try 1 2")


def test_my_mistakes_come_back_until_they_are_put_right(server):
    flags = "--server", server.url, "--name", "Ann"
    played = shorewalk("new", *flags, "--with", "Ben", input="\n".join([*UNBLOCKED, "try", "a", "look"]))
    assert "Not a3" in played.stdout and played.returncode == 0
    assert "Ann has no mistake" in shorewalk("mistakes", "--name", "Ann").stdout
    tried = shorewalk("mistakes", "--name", "Ben", input="a\nC 4\n1\n").stdout
    assert re.search("(?s)My mistakes: 1 of 1.*Not a3.*Yes, c4.*put 1 of 1 mistake right", tried)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (
            record("c3 a1 d3 a5 b3 e3 a3", rules="Windless Day"),
            "Move 4: Ben (crab) played a5, but that lets the starfish set a trap at",
        ),
        (
            record("a1 b1 a2 b2 a3 c1 a4", "crab wins by a line", "Flotsam\nLine loses: yes"),
            "Move 7: Ann (starfish) played a4, but that makes a line, and a line loses.",
        ),
        (
            record("c1 d1 c2 d2 c3 d3 a1", "draw by agreement"),
            "A draw, by agreement.\nMove 7: Ann (starfish) played a1",
        ),
        (record("c1", "starfish wins on time"), "Ann (starfish) wins on time.\nBen (crab) made no mistake"),
        (record("", "crab wins, starfish resigned"), "Ben (crab) wins: Ann (starfish) resigned."),
    ],
)
def test_a_saved_game_is_told_why_it_was_lost(text, first):
    said = review(text).output
    assert said.partition("\n")[2].startswith(first) and "The exact verdict" in said


def test_each_game_of_a_file_is_reviewed_and_a_fault_stays_with_its_game():
    text = record(" ".join(UNBLOCKED)) + record("c1", "starfish wins, crab resigned") + "Fault: It took too long.\n"
    one, two = review(text.replace("\n", "\r\n").encode("utf-16")).output.split("\n\n")
    assert "fault" not in one and "Ben (crab) lost by a fault: It took too long." in two
    replies = [msgspec.convert(json.loads(line), Reviewed) for line in review(text, "--json").output.splitlines()]
    assert [len(each.mistakes) for each in replies] == [1, 0]
    assert review(text, "--number=2").output == two
    assert "no game 3" in review(text, "--number=3").output


def test_an_exercise_says_its_goal_takes_a_wrong_move_back_and_leads_to_the_next(server):
    flags = "--server", server.url, "--name", "Mia"
    first = Position.start(WAVES, BOOKLET[1][2])
    right = next(cell for cell in first.legal if first.play(cell).result)
    wrong = next(cell for cell in first.legal if cell != right)
    done = shorewalk("new", "--exercise", *flags, input=f"{wrong}\nhint\nhint\nhint\n{right}\nwho\nnext\n")
    steps = "exercise 1, starter: make four", f"{wrong} does not win", "Look at", "makes the line", f"play {right}"
    assert re.search("(?s)" + ".*".join([*steps, "Solved", "exercises solved: 1", "exercise 2"]), done.stdout)
    listed = shorewalk("rooms").stdout
    assert done.returncode == 0 and "exercise 2" in listed
    assert not re.search("perfect|Games won", done.stdout + listed)
    assert re.search(r"(?s)exercises solved: 1\..*--exercise 2", shorewalk("progress").stdout)


def test_the_printed_booklet_has_each_exercise_and_a_solution_that_wins_in_time():
    page = CliRunner().invoke(main, ["booklet", "--game=four-shore", "-"]).output
    figures = [ElementTree.fromstring(figure) for figure in re.findall("<figure>.*?</figure>", page)][2:]
    for (_, within, columns), task, solution in zip(BOOKLET.values(), figures[:80], figures[80:], strict=True):
        assert len(task.findall(".//use")) == len(columns) and not task.findall(".//circle")
        moves = solution.find("svg").get("aria-label").split()
        end = Position.start(WAVES, [*columns, *moves], "crab" if len(columns) % 2 else "starfish")
        assert (len(moves), end.result.winner) == (2 * within - 1, "starfish")
    assert set(re.findall('href="#([^"]*)"', page)) == set(re.findall(' id="([^"]*)"', page))
