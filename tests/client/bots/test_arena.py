"""`shorewalk arena`, run as its user runs it."""

import asyncio
import json
import os
import pty
import re
import signal
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from shorewalk_client.bots.arena.entrants import read_entrants
from shorewalk_client.bots.arena.plan import Plan
from shorewalk_client.bots.arena.stage import stage_on
from shorewalk_client.commands import main
from shorewalk_protocol.records import read_record
from shorewalk_server.rooms.storing import decode_room
from tests.support.bots import bot_file, program_file, running, soon
from tests.support.servers import BIN, clean_environment
from tests.support.wire import eventually
from tests.support.workers import children, has_ended

# It plays two games, and then thinks for ever. With one table, those are the arena's first two.
TIRING = """
    import threading
    rounds = set()
    def choose(view):
        rounds.add(view.round)
        if len(rounds) > 2:
            open(__file__ + ".tired", "w").close()
            threading.Event().wait()
        return view.legal[0]
"""


def rooms_deleted(server):
    with closing(sqlite3.connect(server.store)) as store:
        rooms = store.execute("SELECT document FROM documents WHERE id NOT LIKE '%:%'")
        return [decode_room(document).deleted for (document,) in rooms]


async def test_bots_and_the_house_play_each_opening_from_both_sides(tmp_path):
    lefty = bot_file(tmp_path, "lefty", "def choose(view):\n    print('hm')\n    return view.legal[0]")
    async with running("arena", lefty, "perfect", "beginner", "--games", 4, "--json", cwd=tmp_path) as arena:
        status, output, errors = await arena.ends()
    results = json.loads(output)
    games, standings = results["games"], results["standings"]
    assert (status, results["complete"]) == (0, True)
    seated = Counter((game["starfish"], game["crab"], *game["opening"]) for game in games)
    assert len(seated) == 8 and all(seated[crab, starfish, *opening] == 1 for starfish, crab, *opening in seated)
    assert len({tuple(game["opening"]) for game in games}) == 2

    # The openings are even, so the perfect bot cannot lose one.
    assert next(each["losses"] for each in standings if each["name"] == "house perfect") == 0
    for standing in standings:
        assert standing["wins"] == sum(game.get(game["winner"]) == standing["name"] for game in games)
        assert standing["wins"] + standing["draws"] + standing["losses"] == (8 if standing["name"] == "lefty" else 4)
        assert standing["error"] > 0 and 0 < standing["mean_seconds"] <= standing["worst_seconds"]

    (folder,) = tmp_path.glob("arena-*")
    assert f"8 games, with --seed {results['seed']}. The records are in {folder.name}\n" in errors
    lost = read_record((tmp_path / re.search(r"why lefty lost .*: shorewalk review (.+)", errors)[1]).read_bytes())
    assert getattr(lost, lost.result.winner).startswith("house")
    assert (folder / "lefty.log").read_text().startswith("hm\n")
    for game, path in zip(games, sorted(folder.glob("*.txt")), strict=True):
        record = read_record(path.read_bytes())
        assert record == read_record(game["record"]) and list(record.moves) == game["moves"]
        assert game["moves"][:4] == game["opening"] and record.starfish == game["starfish"]
        assert len(game["seconds"]) == len(game["moves"]) - 4


async def test_the_same_games_played_again_do_not_narrow_the_error_bars(tmp_path):
    bots = bot_file(tmp_path, "lefty"), bot_file(tmp_path, "righty", "def choose(view):\n    return view.legal[-1]")
    flags = "--opening", 0, "--at-once", 1, "--json", "--no-records"
    errors = set()
    for games in 2, 10:
        async with running("arena", *bots, "--games", games, *flags) as arena:
            errors.add(json.loads((await arena.ends())[1])["standings"][0]["error"])
    assert len(errors) == 1


@pytest.mark.long
async def test_a_bot_that_crashes_exits_or_hangs_forfeits_that_game_only(start_server, tmp_path):
    # With this limit, an arena that made a room for each game would stall.
    server = start_server("--limit", "new-rooms-per-hour=2", rate_limits=True)
    source = """
        import os, pathlib, threading
        def choose(view):
            for number, slip in enumerate([lambda: 1 / 0, lambda: os._exit(0), lambda: "z9", threading.Event().wait]):
                try:
                    pathlib.Path(f"{__file__}.{number}").touch(exist_ok=False)
                except FileExistsError:
                    continue
                return slip()
            return view.legal[0]
    """
    bots = bot_file(tmp_path, "shaky", source), bot_file(tmp_path, "steady")
    flags = "--games", 8, "--at-once", 2, "--seconds", 5, "--server", server.url, "--no-records", "--json"
    async with running("arena", *bots, *flags, cwd=tmp_path) as arena:
        status, output, errors = await arena.ends()
    results = json.loads(output)
    forfeited = [game for game in results["games"] if game["forfeit"]]
    assert (status, len(results["games"])) == (0, 8)
    assert sorted(game["forfeit"]["reason"] for game in forfeited) == ["exception", "exit", "illegal-move", "time"]
    assert {game[game["winner"]] for game in forfeited} == {"steady"}
    assert {each["name"]: each["forfeits"] for each in results["standings"]} == {"shaky": 4, "steady": 0}
    assert errors.count("shaky forfeits") == 4 and "ZeroDivisionError: division by zero" in errors
    assert rooms_deleted(server) == [True] and not list(tmp_path.glob("arena-*"))


@pytest.fixture
def not_under_nohup():
    """A program inherits an ignored SIGHUP, as when the tests run under nohup."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("not_under_nohup")
async def test_an_arena_whose_terminal_is_closed_shows_what_it_has_and_deletes_its_rooms(start_server, tmp_path):
    server = start_server()
    flags = "--at-once", 1, "--seconds", 1000, "--server", server.url, "--records", tmp_path / "games"
    async with running("arena", bot_file(tmp_path, "[b]tiring", TIRING), "perfect", *flags) as arena:
        await eventually((tmp_path / "[b]tiring.py.tired").exists)
        processes = children(arena.process.pid)
        arena.process.send_signal(signal.SIGHUP)
        status, output, errors = await arena.ends()
    header, _, *rows = (line.split() for line in output.strip().splitlines())
    assert header == ["Bot", "Wins", "Draws", "Losses", "Forfeits", "Rating", "95%", "Mean", "Worst"]
    assert [row[:-2] for row in rows] == [
        ["1", "house", "perfect", "2", "0", "0", "0", "+140", "±264"],
        ["2", "[b]tiring", "0", "0", "2", "0", "-140", "±264"],
    ]
    assert status == 130 and "Stopped after 2 of 20 games" in errors
    assert len(list((tmp_path / "games").glob("*.txt"))) == 2 and "To go on: shorewalk arena --resume" in errors
    assert rooms_deleted(server) == [True] and len(processes) == 2 and all(map(has_ended, processes))


async def test_the_arena_waits_and_tries_again_when_its_address_has_stored_too_much(start_server, monkeypatch):
    server = start_server("--limit", "stored-bytes-per-hour=100")
    waits, sleep = [], asyncio.sleep

    async def sleep_or_lift_the_limit(seconds):
        if seconds < 60:
            return await sleep(seconds)
        # The wait is hours long. A server that restarts has forgotten what an address stored.
        waits.append(seconds)
        return await asyncio.to_thread(server.restart)

    monkeypatch.setattr(asyncio, "sleep", sleep_or_lift_the_limit)
    plan = Plan(read_entrants(["beginner", "easy"]), {}, games=2, openings=[()], seed=0, seconds=10, at_once=1)
    async with stage_on(server.url, plan, is_temporary=False) as stage:
        for pairing in plan.pairings():
            await stage.begin(pairing)
            await stage.move("starfish", None)
        assert waits and stage.room.view.records == 2


async def test_an_arena_whose_own_server_dies_says_so(tmp_path):
    async with running("arena", bot_file(tmp_path, "one"), bot_file(tmp_path, "two"), "--watch", cwd=tmp_path) as arena:
        assert b"when you open" in await soon(arena.process.stderr.readline())
        (server,) = children(arena.process.pid, "--no-rate-limits")
        server.kill()
        status, _, errors = await arena.ends()
    assert status == 1 and "has stopped" in errors and "Traceback" not in errors


async def test_an_arena_that_was_killed_and_resumed_has_played_each_game_once(tmp_path):
    source = """
        import os, threading
        def choose(view):
            if view.round == 5 and os.path.exists("hang"):
                os.rename("hang", "hung")
                threading.Event().wait()
            if len(view.moves) < 2:
                print(view.round)
            return view.legal[0]
    """
    bot, folder = bot_file(tmp_path, "mine", source), tmp_path / "games"
    (tmp_path / "hang").touch()
    flags = "--games", 10, "--opening", 0, "--at-once", 1, "--seconds", 1000, "--records", "games"
    async with running("arena", "mine.py", "easy", *flags, cwd=tmp_path) as arena:
        await eventually((tmp_path / "hung").exists)
        assert "still running" in CliRunner().invoke(main, ["arena", "--resume", str(folder)]).stderr
        arena.process.kill()
    before = {path: path.read_bytes() for path in folder.glob("*.txt")}
    assert len(before) == 4
    max(before).write_bytes(before[max(before)][:30])
    with (folder / "games.jsonl").open("ab") as lines:
        lines.write(b'{"number":5,"open')

    async def resumed():
        async with running("arena", "--resume", folder, "--json") as arena:
            return await arena.ends()

    written = bot.read_text()
    bot.write_text(f"{written}# Better now")
    status, _, errors = await resumed()
    assert status == 1 and "mine.py has changed" in errors
    bot.write_text(written)
    status, output, _ = await resumed()
    results = json.loads(output)
    assert (status, results["complete"], [game["number"] for game in results["games"]]) == (0, True, [*range(1, 11)])
    assert (await resumed())[1] == output
    assert (folder / "mine.log").read_text().split() == [str(number) for number in range(1, 11)]
    assert [path.read_text() for path in sorted(folder.glob("*.txt"))] == [each["record"] for each in results["games"]]
    assert all(path.read_bytes() == text for path, text in before.items())


async def test_two_settings_of_a_bot_play_given_openings_on_a_clock(tmp_path):
    source = """
        import sys, time
        def think(view):
            sys.stdout.write(f"{getattr(view.clock, view.turn)}+{view.options.clock.increment}\\n")
            time.sleep(float(sys.argv[2]))
            return view.legal[0]
    """
    bot_file(tmp_path, "my bot", source)
    (tmp_path / "openings.csv").write_text("Opening\r\nc1,d1\r\n", "utf-16")
    bots = "my bot.py:think --sleep 0", "'my bot.py':think --sleep 0.7"
    flags = "--clock", "1+0.1", "--openings", "openings.csv", "--at-once", 2, "--records", "games", "--json"
    async with running("arena", *bots, *flags, cwd=tmp_path) as arena:
        _, output, errors = await arena.ends()
    results = json.loads(output)
    quick, slow = results["standings"]
    assert (quick["name"], quick["wins"], quick["function"]) == ("my bot:think --sleep 0", 2, "think")
    assert slow["worst_seconds"] >= 0.7 and slow["forfeits"] == 2 and "think plays" in errors
    assert [(game["opening"], game["reason"]) for game in results["games"]] == [(["c1", "d1"], "time")] * 2
    seen = (tmp_path / "games" / "my_bot_think_sleep_0_7.log").read_text()
    lefts = sorted(int(left) for left in re.findall(r"(\d+)\+0\.1", seen))
    assert lefts[2:] == [1000, 1000] and 100 <= lefts[0] <= lefts[1] <= 400


async def test_a_program_gets_its_arguments_and_sees_its_seconds_as_a_clock(tmp_path):
    program_file(tmp_path, "bot", 'while read -r view; do echo "$1 $view" >&2; echo resign; done')
    for command in ("grade", "--positions", 3), ("bot", "--against", "easy"):
        async with running(command[0], "./bot 'two words'", *command[1:], "--seconds", 7, cwd=tmp_path) as run:
            _, _, errors = await run.ends()
        clock = json.loads(re.search("two words (.+)", errors)[1])["clock"]
        assert (clock["starfish"], clock["crab"]) == (7000, 7000)


async def test_a_terminal_gets_a_progress_bar_and_a_table_of_pairs():
    screen, terminal = pty.openpty()
    arguments = "arena", "beginner", "easy", "easy", "--games", "2", "--no-records"
    rules = "--area", "3x3", "--line", "3", "--no-waves"
    arena = await asyncio.create_subprocess_exec(
        BIN / "shorewalk", *arguments, *rules, stdout=terminal, stderr=terminal, env=clean_environment(TERM="xterm")
    )
    os.close(terminal)
    shown = b""
    # Linux reports the end of a terminal as an error.
    with os.fdopen(screen, "rb", buffering=0) as reading, suppress(OSError):
        while more := await asyncio.to_thread(reading.read, 4096):
            shown += more
    assert await arena.wait() == 0
    assert all(words in shown.decode() for words in ("0/6", "6/6", "━", "house easy 2", "in each pair"))


async def test_files_that_cannot_play_are_left_out_and_the_rest_play(tmp_path):
    for folder in "ann", "ben", "cy", "dee":
        (tmp_path / folder).mkdir()
    bots = [
        bot_file(tmp_path / "ann", "bot"),
        bot_file(tmp_path / "ben", "bot", "def choose("),
        program_file(tmp_path / "cy", "bot", "while read view; do echo resign; done"),
        bot_file(tmp_path / "dee", "bot", "def agent(observation, configuration): pass"),
    ]
    flags = "--games", 2, "--at-once", 1, "--rules", "windless", "--no-records", "--json"
    async with running("arena", *(path.relative_to(tmp_path) for path in bots), *flags, cwd=tmp_path) as arena:
        status, output, errors = await arena.ends()
    results = json.loads(output)
    assert (status, results["complete"]) == (0, True) and "ben/bot is left out. ben/bot.py does not load." in errors
    assert {each["name"]: each["reason"] for each in results["left_out"]} == {"ben/bot": "load", "dee/bot": "rules"}
    ranked = [(each["name"], each["wins"], each["forfeits"]) for each in results["standings"]]
    assert ranked == [("ann/bot", 2, 0), ("cy/bot", 0, 0)]


@pytest.mark.long
async def test_an_arena_is_watched_from_its_link_game_after_game(server, player, tmp_path):
    quitter = bot_file(tmp_path, "quitter", "def choose(view):\n    return 'resign'")
    flags = "--watch", "--games", 2, "--opening", 0, "--server", server.url, "--no-records"
    async with running("arena", quitter, "easy", *flags) as arena:
        link = re.search(r"when you open (\S+)", (await soon(arena.process.stderr.readline())).decode())[1]
        room = await (await player(server)).join(link)
        assert not room.member and room.view.records == 0
        for game, seat in (1, "starfish"), (2, "crab"):
            view = await soon(room.until(lambda view, game=game: view.records == game))
            assert view.phase == "over" and {each.name: each.seat for each in view.members}["quitter"] == seat


async def test_an_arena_stops_once_one_bot_is_shown_to_be_stronger(tmp_path):
    quitter = bot_file(tmp_path, "quitter", "def choose(view):\n    return 'resign'")
    flags = "--until-decided", "--opening", 0, "--at-once", 1, "--no-records", "--json"
    async with running("arena", quitter, "easy", *flags) as arena:
        status, output, _ = await arena.ends()
    results = json.loads(output)
    assert (status, results["complete"], results["stronger"], len(results["games"])) == (0, True, "house easy", 18)


def test_one_bot_alone_meets_the_whole_house(tmp_path):
    new = str(bot_file(tmp_path, "mine"))
    assert [each.level for each in read_entrants([new])] == [None, "beginner", "easy", "medium", "hard", "perfect"]
    assert read_entrants([new]) == read_entrants([new, "House"])


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("ann/bot.py ben/bot.py cy/own.py", ["ann/bot", "ben/bot", "own"]),
        ("class/ann/src/bot.py class/ben/src/bot.py", ["ann/src/bot", "ben/src/bot"]),
        ("mine.py old/Mine.py ./mine.py", ["mine", "old/Mine", "mine 2"]),
        ("bot.py bot.js", ["bot.py", "bot.js"]),
    ],
)
def test_names_tell_entrants_apart(tmp_path, monkeypatch, files, names):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, files.split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert [each.name for each in read_entrants(files.split())] == names


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["genius"], "The levels of the house are"),
        (["python broken.py"], "Begin with the bot's own file"),
        (["broken.py 'a"], "No closing quotation"),
        ([], "or --resume"),
        (["--resume", "."], "holds no arena"),
        (["house", "--resume", "."], "Leave them out"),
        (["house", "--clock", "0.5"], "from one second"),
        (["house", "--games", "5"], "try 6"),
        (["house", "--seconds", "nan"], "--seconds"),
        (["house", "--area", "2x2"], "No line of 4"),
        (["house", "--rules", "windless", "--line", "3"], "flotsam"),
        (["house", "--records", "."], "is not empty"),
        (["house", "--records", "broken.py/games"], "Cannot keep the records"),
        (["house", "--records", "games", "--no-records"], "not both"),
        (["broken.py"], "does not load"),
        (["broken.py", "easy"], "Too few bots"),
        (["house", "--until-decided"], "two bots, not 5"),
    ],
)
def test_a_wrong_command_says_what_is_wrong_and_leaves_no_files(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(bot_file(tmp_path, "broken", "def choose(").parent)
    result = CliRunner().invoke(main, ["arena", *arguments])
    assert result.exit_code in (1, 2) and words in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["broken.py"]
