import pytest
from click.testing import CliRunner

from shorewalk_client.commands import main
from tests.support.terminal import link_in, shorewalk

RECORD = """\
Game: 4 Shore
Rules: Waves
Starfish: Zoë
Crab: Ben
Starts: starfish

1. c1 d1  2. c2 d2  3. c3 d3  4. c4

Result: starfish wins by a line
"""


def run(*arguments, **settings):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **settings)


def test_a_record_from_notepad_is_imported_listed_by_the_page_and_exported(server, tmp_path):
    made = shorewalk("new", "--name=Ann", "--server", server.url).stdout
    play, watch = link_in(made), link_in(made, "To watch")
    saved, exported = tmp_path / "game.txt", tmp_path / "exported.txt"
    saved.write_text(RECORD.replace("\n", "\r\n"), encoding="utf-16")

    for _ in range(21):
        assert run("import", saved, play).output == "Added to this room's records: 4 Shore. Zoë beat Ben.\n"

    *page, more = run("records", watch).output.splitlines()
    assert (page[0], len(page), more) == ("21. 4 Shore. Zoë beat Ben.", 20, "For older ones, add --before 2")
    assert run("records", watch, "--before", 2).output == "1. 4 Shore. Zoë beat Ben.\n"
    assert run("export", watch).output == RECORD
    run("export", play, "--number", 3, "-o", exported, "--name", "Gran")
    assert exported.read_text(encoding="utf-8") == RECORD
    assert "Gran" not in shorewalk("join", play).stdout
    assert run("export", watch, "--number", 22).stderr == "Error: This room has no record 22.\n"


def test_a_file_is_replayed_with_no_server():
    lines = run("replay", "-", input=RECORD).output.splitlines()
    moves = [line for line in lines if line.startswith("Move")]
    assert (len(moves), moves[1]) == (7, "Move 2: Ben (crab) played d1.")
    assert moves[-1].endswith("Zoë (starfish) wins with the line c1 c2 c3 c4.")
    assert lines[-3] == " 4 . . S . . ."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RECORD.replace("d2", "d4").encode(), 'Line 7, move 4 ("d4")'),
        (b"", "not a record"),
        (b"\x89PNG\x81\x8d", "save it as UTF-8"),
        (b" " * 2**21, "far too large"),
        (None, "No such file"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    file = tmp_path / "game.txt"
    if content is not None:
        file.write_bytes(content)
    result = run("replay", file)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
