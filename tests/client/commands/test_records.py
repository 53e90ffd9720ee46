import pytest
from click.testing import CliRunner

from shorewalk_client.commands import main
from shorewalk_protocol import read_records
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
        (b" " * 2**25, "far too large"),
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


async def test_all_my_games_are_one_file_that_can_be_imported_and_replayed(server, player, tmp_path):
    ann, ben, cy = [await player(server, name) for name in ("Ann", "Ben", "Cy")]
    home, club = await ann.create("four-shore"), await ann.create("club")
    link = (await home.links()).play
    bens = await ben.join(link)
    for _ in range(2):
        await bens.act("resign")
        await bens.act("ask", what="rematch")
        await home.act("answer", yes=True)
        await bens.until(lambda view: view.phase == "playing")
    in_club = [await each.join((await club.links()).play) for each in (ben, cy)]
    for rival in ben, ann:
        await in_club[1].act("challenge", player=rival.player, game="four-shore")
        view = await in_club[1].until(
            lambda view, rival=rival: any(rival.player in each.players for each in view.tables)
        )
        id = next(each.room for each in view.tables if rival.player in each.players)
        await rival.join(room=id)
        await (await cy.join(room=id)).act("resign")
    await home.act("import", text=RECORD)
    file, again = tmp_path / "games.txt", tmp_path / "again.txt"

    assert shorewalk("export", "--all", "--name=Ann", "-o", file).stderr.startswith("4 games of Ann")
    games = read_records(file.read_bytes())
    assert [sorted([each.starfish, each.crab]) for each in games] == [
        ["Ben", "Zoë"],
        *[["Ann", "Ben"]] * 2,
        ["Ann", "Cy"],
    ]
    assert file.read_text(encoding="utf-8").startswith(f"{RECORD}\nGame: ")

    other = (await (await ann.create("four-shore")).links()).play
    assert shorewalk("import", file, other).stdout == "Added 4 games to this room's records.\n"
    assert shorewalk("import", file, other).stdout == "Added 0 games to this room's records. It had 4 already.\n"
    shorewalk("export", "--all", "--name=Ann", "-o", again)
    assert again.read_bytes() == file.read_bytes()
    assert "holds 4 games. Choose one with --number" in run("replay", file).stderr
    assert "Ann beat Cy" in run("replay", file, "--number=4").stdout


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (RECORD.replace("d2", "d4"), "Line 17, move 4"),
        (RECORD.replace("Game", "Gme"), "Line 19: a record ends here"),
        (RECORD.partition("Result")[0], "cut short"),
    ],
    ids=["move", "beginning", "end"],
)
def test_no_damaged_game_in_a_file_of_several_is_passed_over(second, cause):
    assert cause in run("replay", "-", "--number=1", input=f"{RECORD}\n{second}").stderr
