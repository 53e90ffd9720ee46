"""A club in the terminal, against a real server."""

import asyncio
import csv
import re
from contextlib import asynccontextmanager

import openpyxl
import pytest

from shorewalk_client.terminal import club_moves, commands
from shorewalk_client.terminal.cards import read_names
from shorewalk_client.terminal.games import game_of
from shorewalk_client.terminal.plain import say
from shorewalk_client.terminal.words import are_alike
from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.records import read_record
from tests.support.terminal import Typed, link_in, play, shorewalk
from tests.support.wire import eventually


async def class_of(seats, *names):
    teacher = await seats.new("Teacher", "club")
    link = await teacher.link()
    pupils = [await seats.join(name, link) for name in names]
    for each in teacher, *pupils:
        await each.sees(lambda view: len(view.members) == len(names) + 1)
    return teacher, *pupils


@asynccontextmanager
async def taken_around(seat):
    task = asyncio.create_task(club_moves.follow_club(seat.controller))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


def points(view):
    return {row.name: row.points for row in view.tournament.standings}


async def test_an_untidy_tournament_from_its_start_to_its_files(seats, tmp_path, monkeypatch):
    teacher, ann, ben, _ = await class_of(seats, "Ann Lee", "Ben", "Cy")
    await teacher.do("rename Cy = +Cy", "hints off", "name Class 3b")
    assert "without hints" in await teacher.do("tournament swiss --rounds 3 --held --me --hints")
    assert (teacher.view.name, teacher.view.hints, len(points(teacher.view))) == ("Class 3b", False, 4)
    await teacher.do("end-tournament", "tournament swiss --rounds 2 --held --players Ann Lee, ben, +Cy")
    await teacher.sees(lambda view: view.tournament.number == 2 and view.tables and not view.tables[0].over)
    await teacher.do("end-tournament", "tournament round robin --players Ann Lee, Ben --hints")
    for each in ann, ben:
        await each.sees(lambda view: view.tournament and view.tournament.number == 3)
        await each.do("play")
    first, second = (ann, ben) if ann.controller.may_move else (ben, ann)
    assert "hint" not in [each.line for each in (await first.do("menu")).choices]
    await teacher.sees(lambda view: view.tables and not view.tables[0].over)
    await teacher.do("watch Ben")
    with pytest.raises(ShorewalkError, match='Go "back"'):
        await teacher.do("decide 1 Ben won")
    await play(first, second, "abababa")
    await teacher.do("wait", "back", "wait", "decide 1 ann lee drew", "rename Ben = -1+1")
    assert points(teacher.view) == {"Ann Lee": 0.5, "-1+1": 0.5}
    await ann.sees(lambda _: ann.controller.facts.status == "A draw, as the host decided.")
    await ann.do(f"export-standings {tmp_path}/s.csv", f"export-games 3 {tmp_path}/games")
    rows = csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines())
    assert {row["name"] for row in rows} == {"Ann Lee", "'-1+1"}
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    await ann.do(f"export-standings {tmp_path}/s.XLSX", f"export-standings {tmp_path}/s.XLSX")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "s.XLSX").active["C"]] == ["Punkte", 0.5, 0.5]
    with pytest.raises(ShorewalkError, match="End the name in"):
        await ann.do(f"export-standings {tmp_path}/s.xls")
    assert "In the tournament: A draw, as the host decided" in (await ann.do("records")).choices[0].label
    assert [len(read_record(each.read_bytes()).moves) for each in (tmp_path / "games").iterdir()] == [7]
    assert [each.line for each in (await ann.do("tournaments")).choices] == [f"standings {n}" for n in (3, 2, 1)]
    assert "did not finish" in (await ann.do("games 2")).lines[0]


async def test_a_sleeping_bot_is_not_here_and_one_that_declines_is_heard_in_the_lobby(seats, server, wire):
    (teacher, ann, _), bot = await class_of(seats, "Ann", "Ben"), await wire(server, "Robo")
    await teacher.do(f"invite-bot {(await bot.ok('stand'))['code']}")
    await bot.ok("join", room=teacher.controller.club.id)
    await eventually(lambda: bot.player in teacher.controller.presence.here)
    await bot.ok("part", room=teacher.controller.club.id)
    await eventually(lambda: bot.player in teacher.controller.away)
    assert "Robo: bot, asleep" in "\n".join((await teacher.do("who")).lines)
    async with taken_around(ann):
        await ann.do("challenge Robo")
        await ann.sees(lambda view: view.club)
        heard_in_lobby = []
        ann.controller.listeners.append(lambda _, said: ann.controller.in_club and heard_in_lobby.extend(said))
        await bot.ok("act", room=ann.controller.me.room.id, action={"type": "decline", "reason": "rules"})
        await eventually(lambda: "Robo has left: it does not play by these rules." in heard_in_lobby)
    await teacher.do("tournament swiss --here")
    assert set(points(teacher.view)) == {"Ann", "Ben"}


def test_names_that_run_from_right_to_left_are_isolated_and_can_be_typed_back(capsys):
    say(["1. عبد الله 2, דנה: saved as /tmp/דנה.csv"])
    assert capsys.readouterr().out == "1. \u2068عبد الله\u2069 2, \u2068דנה\u2069: saved as /tmp/דנה.csv\n"
    assert are_alike("\u2068דנה\u2069", "דנה")


async def test_a_pupil_is_taken_from_round_to_round_and_back(seats, monkeypatch):
    monkeypatch.setattr(club_moves, "RESULT_SECONDS", 0.05)
    teacher, ann, *_ = await class_of(seats, "Ann", "Ben", "Cy", "Di", "Late")
    async with taken_around(ann):
        await teacher.do("tournament swiss --players Ann, Ben, Cy, Di")
        await ann.sees(lambda view: view.club)
        table, seen = ann.controller.me.room.id, ann.controller.version
        await teacher.do("hold-rounds", "add Late", "withdraw Di")
        for name in "Ben", "Cy", "Ann", "Ann":
            await teacher.do(f"decide 1 {name} won")
        await ann.sees(lambda _: ann.controller.in_club)
        await teacher.do("next-round")
        await ann.sees(lambda view: view.club)
        assert ann.controller.me.room.id != table
        with pytest.raises(ShorewalkError, match="another table"):
            await commands.run(ann.controller, *commands.read(ann.controller, "resign"), seen)
        await teacher.do("remove Ann")
        await eventually(ann.controller.ended.done)
    assert "removed you" in ann.controller.ended.result()


async def test_a_table_that_refuses_a_pupil_is_tried_again_with_the_club_s_next_view(seats, monkeypatch):
    teacher, ann, _ = await class_of(seats, "Ann", "Ben")
    tried = []

    async def refuse_once(room):
        monkeypatch.undo()
        tried.append(room)
        raise ShorewalkError("You are not a member of this room.")

    monkeypatch.setattr(ann.controller, "go_to", refuse_once)
    async with taken_around(ann):
        await teacher.do("tournament swiss --players Ann, Ben")
        await eventually(lambda: tried)
        await teacher.do("hold-rounds")
        await ann.sees(lambda view: view.club)
        assert [ann.controller.me.room.id] == tried


async def test_challenges_and_a_puzzle_for_all(seats, monkeypatch):
    monkeypatch.setattr(club_moves, "RESULT_SECONDS", 0.05)
    teacher, ann, ben, cy = await class_of(seats, "Ann", "Ben B", "Cy")
    async with taken_around(ben):
        await ann.do("challenge ben b --rules windless", "play", "c3")
        await ben.sees(lambda view: view.club and view.moves)
        await cy.do("challenge Ben B walk-the-dog")
        await ben.hears('Another table is ready for you. "play" goes there.')
        await teacher.do("puzzle --challenge .CRD./....W/..T../.D.../.B... --pair Ann, Ben B")
        await ben.sees(lambda view: view.club and view.club.kind == "puzzle")
        await ben.do("loose d1")
        await teacher.sees(lambda _: "Ann and Ben B: 1 piece placed" in str(teacher.controller.facts.board))
        (table,) = (each.room for each in teacher.view.tables if each.kind == "puzzle" and each.placed)
        with pytest.raises(ShorewalkError, match="Nobody can watch"):
            await teacher.do(f"watch {table}")
        await teacher.do("end-puzzle", "close Cy")
        await ben.sees(lambda _: ben.controller.in_club)
    await teacher.do("watch Ann")
    assert teacher.view.club.kind == "challenge"


async def test_every_choice_in_a_club_s_menus_leads_somewhere(seats):
    teacher, *_ = await class_of(seats, "Ann", "Ben", "Cy")
    for start in "challenge", "tournament", "decide", "puzzle --pairs", "add", "hints", "rename":
        line = start
        while line and (answer := await teacher.do(line)) and not isinstance(answer, str):
            choice = answer.choices[0]
            line = choice.line + " Zed" * bool(choice.ask)
    await teacher.sees(lambda view: {table.kind for table in view.tables} == {"challenge", "tournament", "puzzle"})
    assert teacher.view.members[0].name == "Zed"


async def test_every_result_is_announced_once_also_the_one_that_ends_a_round(seats):
    teacher, *_ = await class_of(seats, "Ann", "Ben")
    said = []
    teacher.controller.listeners.append(lambda _, sentences: said.extend(sentences))
    await teacher.do("tournament round-robin --twice")
    for round, winner in (1, "Ann"), (2, "Ben"):
        await teacher.sees(lambda view, round=round: view.tables and view.tournament.round == round)
        await teacher.do(f"decide {round} {winner} won")
    ruled = ", as the host decided."
    assert said == ["Ann plays Ben.", f"Ann beat Ben{ruled}", "Ben plays Ann.", f"Ben beat Ann{ruled}"]


async def test_a_room_says_nothing_of_clubs(seats):
    ann = await seats.new()
    shown = [*(await ann.do("help")).lines, *(each.label for each in (await ann.do("menu")).choices)]
    assert not [line for line in shown if "club" in line.lower() or "tournament" in line.lower()]


async def test_a_typed_terminal_makes_a_club_goes_to_a_table_and_finds_the_club_again(server, player):
    with Typed("club", "Class", "3b", "--name=Teacher", f"--server={server.url}") as teacher:
        link = (await asyncio.to_thread(teacher.says, "No tables yet")).split("To play: ")[1].split()[0]
        club = await (await player(server, "Ann")).join(link)
        await club.act("challenge", player=club.view.host)
        await asyncio.to_thread(teacher.says, '"back" for the club')
        teacher.type("back", "quit")
        assert link in (await asyncio.to_thread(teacher.says, "To come back")).splitlines()[-1]
    listed = (await asyncio.to_thread(shorewalk, "rooms")).stdout
    assert "the club Class 3b" in listed and "with Ann, in Class 3b" in listed and listed.count(link) == 4


@pytest.mark.parametrize(
    ("line", "reason", "status", "for_a_bot"),
    [
        ("decide 1 Ann neither", "forfeit", "Both lose this game.", "Ann loses by forfeit."),
        ("end-tournament", "cancelled", "This game was stopped, and does not count.", "does not count."),
    ],
)
async def test_a_game_that_both_lose_or_that_is_stopped_is_no_draw(seats, line, reason, status, for_a_bot):
    teacher, ann, _ = await class_of(seats, "Ann", "Ben")
    await teacher.do("tournament swiss")
    await ann.sees(lambda view: view.tables)
    await ann.do("play")
    await teacher.sees(lambda view: view.tables)
    await teacher.do(line)
    await ann.sees(lambda view: view.result)
    assert (ann.view.result.reason, ann.controller.facts.status, ann.view.score.draws) == (reason, status, 0)
    member = next(each for each in ann.view.members if each.name == "Ann")
    assert game_of(ann.view).bot_progress(ann.view, member).endswith(f"{for_a_bot}\n")


async def test_a_watcher_is_sent_no_past_and_can_still_list_it(seats):
    teacher, *_ = await class_of(seats, "Ann", "Ben")
    await teacher.do("tournament swiss", "end-tournament", "tournament swiss")
    watcher = await seats.join("Eve", (await teacher.controller.me.room.links()).watch)
    assert teacher.view.past and not watcher.view.past
    assert [each.line for each in (await watcher.do("tournaments")).choices] == ["standings 2", "standings 1"]
    assert "Ben, 0 points" in " ".join((await watcher.do("standings 1")).lines)


async def test_a_class_gets_cards_once_and_a_lost_one_is_replaced(server, seats, player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    teacher, ivo = await class_of(seats, "Ivo")
    (tmp_path / "class 3b.txt").write_text('Name;\r\n1. Jo;\r\n\r\n"<b>Zoë";\r\nJo\r\nivo\r\n', encoding="utf-16")
    for line, cause in ("--output no/where.txt", "Cannot write"), ("--output class 3b.txt", "already there"):
        with pytest.raises(ShorewalkError, match=cause):
            await teacher.do(f"add-members class 3b.txt {line}")
    with pytest.raises(ShorewalkError, match="host"):
        await ivo.do("add-members class 3b.txt")

    made = await teacher.do("add-members class 3b.txt")
    assert (made.title, made.lines[-1]) == ("3 new cards", "In the club already, and so left out: ivo.")
    sheet = (tmp_path / "cards.html").read_text(encoding="utf-8")
    cards = dict(re.findall(r"<h2>(.*?)</h2><svg.*?<code>(.*?)</code>", sheet))
    assert [*cards] == ["Jo", "&lt;b&gt;Zoë", "Jo 2"] and (tmp_path / "cards.html").stat().st_mode & 0o077 == 0
    await teacher.sees(lambda view: len(view.members) == 5)
    assert (await teacher.do("add-members class 3b.txt")).title == "Nobody was added"
    with pytest.raises(ShorewalkError, match=r"This is Ivo.*--name Jo$"):
        await ivo.do("claim Jo")

    await teacher.do("new-card Jo 2 --output jo.txt")
    tablet = await player(server, "Tablet", tokens=False)
    with pytest.raises(ShorewalkError, match="no longer works"):
        await tablet.redeem(cards["Jo 2"])
    await tablet.redeem(link_in((tmp_path / "jo.txt").read_text(), "The key of Jo 2"))
    club = await tablet.join(room=teacher.controller.club.id)
    assert [each.shown for each in club.view.members if each.player == tablet.player] == ["Jo 2"]


@pytest.mark.parametrize(
    "line", ["Lee, Ann", "Ann\t3b", "Ann <ann@example.org>", "The class:", "Name", '"Ann', "\x1b[2J"]
)
def test_a_line_that_is_not_just_a_name_is_refused_by_its_number(line):
    with pytest.raises(ShorewalkError, match="Line 3: "):
        read_names(f"Jo\n\n{line}\n")
