"""The `shorewalk` command as a process: in pipes, and in a real terminal."""

import base64
import os
import pty
import signal
import subprocess
import sys

import pytest

from shorewalk_client.commands.names import last_name
from shorewalk_client.tokens import TokenFile
from tests.support.nginx import Nginx
from tests.support.servers import BIN, PATIENCE, free_port, wait_for
from tests.support.terminal import Running, Typed, environment, link_in, shorewalk

LETTERS = ".CRD./....W/..T../.D.../.B..."


def test_two_households_play_both_games_while_a_third_watches_and_the_server_is_killed(start_server):
    server = start_server()
    with Running("new", "--name", "Ann", "--server", server.url) as ann:
        ann.type("c", "c")
        links = ann.says("To recover")
        with Running("watch", link_in(links, "To watch")) as gran, Running("join", link_in(links), "--name=Ben") as ben:
            gran.says("In the room")
            ben.type("d")
            for each in ann, ben, gran:
                each.says("played c2")
            server.kill()
            for each in ann, ben, gran:
                each.says("The connection is lost.")
            ben.type("d", "d")
            ann.type("c", "c")
            server.start()
            for each in ann, ben, gran:
                each.says("Ann (starfish) wins with the line c1 c2 c3 c4.")
            ann.type(f"switch --challenge {LETTERS}", "blue b5 b4", "yellow e2 e4", "wait")
            ben.says("New game: Walk the Dog")
            ben.type("red c1 d3", "loose d1", "wait")
            for each in ann, ben, gran:
                each.says("Solved!")
                assert each.finish() == 0
                assert each.output.count("Ben (crab) played d2.") == 1
                assert "\x1b" not in each.output


def test_a_link_works_as_pasted_and_the_name_is_remembered(server):
    link = link_in(shorewalk("new", "--name", "Ann", "--server", server.url).stdout)
    address, code = link.split("#")
    pasted = f"“{address.upper()}#{code.lower().replace('-', ' ')}”.".split()
    assert "Ben (crab, you)" in shorewalk("join", *pasted, "--name", "Ben").stdout
    assert "Ben (crab, you)" in shorewalk("--server", address, "join", *code.split("-")).stdout


def test_watching_by_the_play_link_takes_no_seat(server):
    link = link_in(shorewalk("new", "--name", "Ann", "--server", server.url).stdout)
    with Running("watch", link) as gran:
        gran.says("Waiting for someone to play the crab.")
        gran.process.stdin.close()
        assert "\n1 watching.\n" in shorewalk("join", link, "--name", "Ben", input="who\nresign\n").stdout
        assert gran.finish() == 0
        assert "Ann (starfish) wins: Ben (crab) resigned." in gran.output


def test_a_script_saved_by_notepad_goes_on_after_a_refusal_and_ends_with_status_1(server, tmp_path):
    script = tmp_path / "moves.txt"
    script.write_text("# Ours\r\nc\r\n\r\n\x1b[2Jz\r\nd\r\nlook\r\n", encoding="utf-16")
    with script.open() as lines:
        done = shorewalk("new", "--name=Ann", "--with=Ben", "--server", server.url, stdin=lines)
    assert done.returncode == 1
    assert done.stderr == '"\ufffd[2Jz" is not a move or a command. Type "help" for a list.\n'
    assert "Starfish: c1.\nCrab: d1.\n" in done.stdout


def test_a_terminal_that_knows_only_ascii_still_plays(server):
    done = shorewalk("new", "--name=Zoë", "--server", server.url, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "Zo? (starfish, you, host)" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "--server", "{nowhere}"], "no server is running there"),
        (["join", "{server}#CCCC-CCCC-CCCC"], "No room has this code"),
        (["watch", "{server}#CCCC"], "this one has 4"),
        (["watch", "{server}#CCCC-CCCC-CCCC", "{server}#FFFF-FFFF-FFFF"], "more than one link"),
        (["bot", __file__, "{server}#CCCC-CCCC-CCCC", "{server}#FFFF"], "more than one link"),
        (["new", "--server", "{server}", "--area", "2x2"], "No line of 4 fits"),
        (["new", "--server", "{server}", "--name", " "], "at least one visible character"),
    ],
)
def test_trouble_is_one_line(server, arguments, cause):
    done = shorewalk(*(each.format(server=server.url, nowhere=f"127.0.0.1:{free_port()}") for each in arguments))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_ctrl_c_says_how_to_come_back(server):
    with Running("new", "--name", "Ann", "--server", server.url) as ann:
        link = link_in(ann.says("Waiting for someone"))
        ann.process.send_signal(signal.SIGINT)
        assert ann.process.wait(PATIENCE) == 130
        assert ann.output.endswith(f"To come back: shorewalk join '{link}' --name Ann\n")


def test_a_closed_pipe_ends_it_quietly(server):
    reading, writing = os.pipe()
    os.close(reading)
    done = shorewalk("new", "--name", "Ann", "--server", server.url, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")


def test_typed_lines_are_tried_at_once_and_the_name_is_asked_for(server):
    with Typed("new", "--server", server.url) as ann:
        ann.says("What is your name?")
        ann.type("Ann")
        ann.says("Ann (starfish, you, host)")
        ann.type("c", "with Ben", "c", "d", "resign", "resign Ben", "replay")
        assert "The other seat is still empty." in ann.says("Ann (starfish) starts.")
        assert "Who gives up?" in ann.output and "Ben (crab) played d1." in ann.output
        assert "Move 1" not in ann.output
        ann.type("", "remove Ben", "no", "remove Ben", "y", "quit")
        assert ann.finish() == 0
        assert "Move 1: Ann (starfish) played c1." in ann.output
        assert ann.output.index("Nothing was changed.") < ann.output.index("Ben is no longer in the room.")


def test_lines_that_are_typed_offline_mean_the_game_that_was_on_the_screen(start_server):
    server = start_server()
    with Typed("new", "--name=Ann", "--with=Ben", "--server", server.url) as both:
        both.says("Your turn, Ann")
        server.kill()
        both.says("A move made now waits until it is back.")
        both.type("c", "c", "look")
        assert "Not sent yet: place c." in both.says("Starfish: none.")
        server.start()
        both.says("Not done: place c.")
        both.type("look", "quit")
        assert both.finish() == 0
        assert "Starfish: c1.\nCrab: none." in both.output


def test_a_recovery_link_never_gives_the_host_s_place_to_the_guest(server):
    elsewhere = {"SHOREWALK_TOKENS": os.environ["SHOREWALK_TOKENS"] + ".ann"}
    made = shorewalk("new", "--name=Ann", "--starts=crab", "--server", server.url, env=elsewhere)
    assert shorewalk("join", link_in(made.stdout), "--name=Ben", input="c\n").returncode == 0
    link = link_in(made.stdout, "To recover")
    refused = shorewalk("join", link, "--name=Ben")
    assert refused.returncode == 1 and "--name THEIR_NAME --with Ben" in refused.stderr
    with Typed("join", link, "--name=Ben") as ben:
        ben.says("Whose link is this?")
        ben.type("1", "Ann")
        assert "Ben (crab, you), Ann (starfish, you, host)" in ben.says("In the room")
    assert last_name() == "Ben"


def test_a_wait_at_a_rate_limit_is_announced(start_server):
    server = start_server("--limit", "new-rooms-per-hour=1", rate_limits=True)
    assert shorewalk("new", "--name=Ann", "--server", server.url).stderr == ""
    with Running("new", "--name=Ann", "--server", server.url) as ann:
        assert "Trying again in" in ann.says("Waiting for the server: ")


@pytest.mark.long
def test_a_link_s_password_reaches_the_proxy_and_nothing_else(start_server, tmp_path):
    proxy = Nginx(tmp_path)
    server = start_server("--public-url", proxy.url)
    basic = base64.b64encode("family:s3cret#é".encode()).decode()
    guard = f'if ($http_authorization != "Basic {basic}") {{ return 401; }} proxy_pass '
    address = proxy.url.replace("://", "://family:s3cret%23é@")
    with proxy.over(server, changes={"proxy_pass ": guard}):
        made = shorewalk("new", "--name=Ann", "--server", address)
        link = link_in(made.stdout)
        joined = shorewalk("join", link.replace(proxy.url, address), "--name=Ben", "--with=Cleo")
        again = shorewalk("join", link, env={"SHOREWALK_SERVER": address})
        listed, checked = shorewalk("rooms", "--server", address), shorewalk("check", address)
        wrong = shorewalk("join", link.replace(proxy.url, address.replace("family", "guest")))
    runs = made, joined, again, listed, checked, wrong
    assert [run.returncode for run in runs] == [0, 0, 0, 0, 0, 1]
    assert "user name and password" in wrong.stderr
    assert "s3cret" not in "".join(run.stdout + run.stderr for run in runs) + TokenFile().path.read_text()


def test_the_plain_menu_starts_a_game_and_then_lists_it(server):
    first = shorewalk("--server", server.url, input="nine\n5\nBen\nAnn\nc\n")
    assert "Ann (starfish) played c1." in first.stdout
    again = shorewalk(input="1\nd\n")
    assert "1. Your turn, Ben: 4 Shore with Ann\n" in again.stdout
    assert "Ben (crab) played d1." in again.stdout


def test_a_real_terminal_gets_the_menu_and_the_full_screen_and_is_given_back(server):
    keys, terminal = pty.openpty()
    os.set_blocking(keys, False)
    shown = bytearray()

    def shows(words):
        def read():
            try:
                shown.extend(os.read(keys, 65536))
            except BlockingIOError:
                return words in shown

        wait_for(read, words)

    settings = environment(TERM="xterm-256color", COLUMNS="80", LINES="24")
    command = [BIN / "shorewalk", "--name", "Ann", "--server", server.url]
    process = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=settings)
    try:
        shows(b"Make a room")
        os.write(keys, b"\r")
        shows(b"Windless Day")
        os.write(keys, b"\r")
        shows(b"Send this link")
        os.write(keys, b"p")
        shows(b"Ann points at c1.")
        os.write(keys, b"\x03")
        shows(b"Your place is kept.")
        assert process.wait(PATIENCE) == 0
    finally:
        process.kill()
        process.wait()
        os.close(keys)
        os.close(terminal)
    assert shown.rindex(b"\x1b[?1049h") < shown.rindex(b"\x1b[?1049l") < shown.index(b"Your place is kept.")


@pytest.mark.long
def test_the_demo_plays_both_games_through_a_restart(pytestconfig):
    demo = [sys.executable, pytestconfig.rootpath / "examples/demo.py", "--pause", "0"]
    done = subprocess.run(demo, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=environment())
    assert (done.returncode, done.stderr) == (0, "")
    for words in "The connection is lost.", "Connected again.", "Result: starfish wins by a line", "Result: solved":
        assert words in done.stdout
