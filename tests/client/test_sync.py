"""The library with no event loop, and in a notebook."""

import asyncio
import gc
import signal
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

import shorewalk_client
from shorewalk_client import Closed, Refused, Unreachable, sync
from tests.support.servers import PATIENCE, free_port, wait_for

ROOT = Path(__file__).parents[2]
SVG = "{http://www.w3.org/2000/svg}"


def client_threads():
    return [each for each in threading.enumerate() if each.name == "shorewalk"]


@pytest.fixture
def match(server):
    with sync.connect(server.url, name="Ann") as ann, sync.connect(server.url, name="Ben") as ben:
        anns = ann.create("four-shore")
        bens = ben.join(anns.links().play)
        anns.until(lambda view: view.phase == "playing")
        yield anns, bens


async def test_it_has_all_that_the_async_one_has_and_works_inside_an_event_loop(server):
    with sync.connect(server.url, name="Ann") as client:
        room = client.create("four-shore", bot=" Easy")
        assert [each.level for each in room.view.members] == [None, "easy"]
        for face in client, room:
            public = [name for name in dir(face._inner) if not name.startswith("_")]
            assert set(public) <= set(dir(face))
            assert not any(asyncio.iscoroutinefunction(getattr(type(face), name)) for name in public)
        with pytest.raises(Refused):
            room.place("z")
    with pytest.raises(Closed):
        room.place("a")


def test_in_a_loop_my_turn_is_about_the_view_in_hand(match):
    anns, bens = match
    for view in bens:
        anns.place("a")
        wait_for(lambda: bens._inner.my_turn)
        assert (view.moves, bens.my_turn) == ((), False)
        break
    assert bens.my_turn


def test_news_events_and_a_club_s_tables_are_iterators(server):
    with (
        sync.connect(server.url, name="Ann") as ann,
        sync.connect(server.url, name="Ben") as ben,
        ann.timeout(PATIENCE),
    ):
        club = ann.create("club")
        ben.join(club.links().play)
        club.act("start-tournament", system="swiss", players=[ann.player, ben.player])
        for table in ann.tables(club):
            assert next(table.events()).view.club.room == club.id
            assert next(ann.news()).room == table.id
            table.act("resign")
            break
        assert next(club.finished(after=0)).record.result.reason == "resignation"


def test_a_wait_times_out_and_the_client_goes_on(server):
    with sync.connect(server.url, name="Ann") as client:
        room = client.create("four-shore")
        with pytest.raises(TimeoutError), client.timeout(0.05):
            room.until(lambda view: view.phase == "over")
        assert room.until(lambda _: room.links()).phase == "waiting"


def test_no_thread_outlives_a_client_that_failed_was_closed_or_was_dropped(server):
    with pytest.raises(Unreachable):
        sync.connect(f"http://127.0.0.1:{free_port()}/", name="Ann")
    closed = sync.connect(server.url, name="Ann")
    closed.close()
    closed.close()
    room = sync.connect(server.url, name="Ann").create("four-shore")
    gc.collect()
    assert room.links().play
    del room
    gc.collect()
    wait_for(lambda: not client_threads())


def test_ctrl_c_ends_a_wait_and_a_script_that_never_closes_ends_quietly(server):
    script = """
import sys
from shorewalk_client.sync import connect
room = connect(sys.argv[1], name="Ann").create("four-shore")
try:
    room.until(lambda view: print("waiting", flush=True))
except KeyboardInterrupt:
    print(room.act("add-bot", level="easy").phase)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, server.url], **pipes) as program:
        assert program.stdout.readline() == "waiting\n"
        program.send_signal(signal.SIGINT)
        assert (program.stdout.read(), program.wait()) == ("playing\n", 0)


async def test_the_async_connect_can_be_awaited_and_otherwise_says_what_to_write(server):
    client = await shorewalk_client.connect(server.url, name="Ann")
    assert await client.rooms() == []
    await client.close()
    with pytest.raises(TypeError, match=r"shorewalk_client\.sync"), shorewalk_client.connect(server.url, name="Ann"):
        pass
    with pytest.raises(AttributeError, match=r"shorewalk_client\.sync"):
        shorewalk_client.connect(server.url, name="Ann").create("four-shore")


@pytest.mark.long
def test_the_notebook_runs_in_a_kernel_and_draws(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SHOREWALK_SERVER", server.url)
    for folder in "IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR":
        monkeypatch.setenv(folder, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=PATIENCE).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    pictures = [ElementTree.fromstring(each.data["image/svg+xml"]) for each in outputs if "data" in each]
    beach, park, answered, _ = ({each.text for each in picture.iter(f"{SVG}text")} for picture in pictures)
    assert {"S", "C"} <= beach & answered and set("BYRbyro") <= park
    assert outputs[-1].text.startswith("Game 1 Result(")
