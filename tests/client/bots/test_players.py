"""Which player a bot's file is."""

from contextlib import AsyncExitStack

import pytest

from shorewalk_client.bots.bot_file import BotFile
from shorewalk_client.bots.players import bot_name
from shorewalk_client.errors import BadTokenFile
from shorewalk_client.tokens import TokenFile
from tests.support.bots import FIRST_CELL, bot_file, running, soon

SERVER = "https://games.example.org/"


@pytest.fixture
def files(tmp_path):
    """ann/bot.py and ben/bot.py, which hold the same text."""
    for author in "ann", "ben":
        (tmp_path / author).mkdir()
    return bot_file(tmp_path / "ann", "bot"), bot_file(tmp_path / "ben", "bot")


def name_of(file, given=None, server=SERVER):
    return bot_name(BotFile.read(str(file)), given, server, TokenFile())


async def test_two_files_of_one_name_are_two_members_and_each_comes_back(server, player, files, tmp_path):
    club = await (await player(server)).create("club")
    link = (await club.links()).play
    # Ann's bot has a token from before any file was noted.
    anns = await player(server, "bot", tokens=tmp_path / "players.bots.json", bot=True)
    await anns.join(link)
    for ways in [("ann/bot.py", tmp_path), ("ben/bot.py", tmp_path)], [("bot.py", each.parent) for each in files[::-1]]:
        async with AsyncExitStack() as stack:
            for file, folder in ways:
                bot = await stack.enter_async_context(running("bot", file, link, cwd=folder))
                said = await bot.says(".* is in the club")
                assert said.startswith("bot is" if (folder / file).samefile(files[0]) else "bot 2 is")
    view = await soon(club.until(lambda view: len(view.members) > 2))
    assert [each.name for each in view.members[1:]] == ["bot", "bot 2"] and view.members[1].player == anns.player


async def test_two_standing_bots_have_two_links_and_the_first_keeps_its_own(server, player, files, tmp_path):
    link = await (await player(server, "bot", tokens=tmp_path / "players.standing.json", bot=True)).stand()
    links = []
    for file in *files, files[0]:
        async with running("bot", file, "--standing", "--server", server.url) as bot:
            links.append(await bot.says(r"http\S+#\S+"))
    assert links[0] == links[2] == link != links[1]


def test_a_file_keeps_its_name_through_an_edit_a_move_and_a_link(files, tmp_path, capsys):
    anns, bens = files
    assert [name_of(anns), name_of(bens), name_of(bens, server="https://other.example.org/")] == ["bot", "bot 2", "bot"]
    assert 'this one is "bot 2"' in capsys.readouterr().err
    bens.write_text(f"{FIRST_CELL}# Better.\n")
    assert name_of(bens) == "bot 2"
    moved = bens.parent.rename(tmp_path / "moved")
    (current := tmp_path / "current").symlink_to(moved)
    assert name_of(current / "bot.py") == name_of(moved / "bot.py") == "bot 2"

    (tmp_path / "next").mkdir()
    current.unlink()
    current.symlink_to(bot_file(tmp_path / "next", "bot", "# The next version.").parent)
    assert name_of(current / "bot.py") == "bot 2"


def test_another_bot_does_not_get_the_place_of_one_whose_file_has_gone(files):
    anns, bens = files
    assert name_of(anns) == "bot"
    anns.unlink()
    bens.write_text("# Ben's own.")
    assert [name_of(bens), name_of(bens, "bot")] == ["bot 2", "bot"]


def test_a_name_that_was_given_goes_to_no_other_file_unasked(files, tmp_path):
    anns, bens = files
    assert [name_of(anns, "bot"), name_of(anns, "Robo"), name_of(anns, "bot 2")] == ["bot", "Robo", "bot 2"]
    assert [name_of(bens), name_of(anns), name_of(bot_file(tmp_path, "robo"))] == ["bot 3", "bot", "robo 2"]


def test_long_names_that_are_cut_alike_stay_apart(tmp_path):
    names = [name_of(bot_file(tmp_path, "x" * 45 + each)) for each in "ab"]
    assert names == ["x" * 40, "x" * 38 + " 2"]


def test_damaged_notes_are_not_guessed_at(files, tmp_path):
    (tmp_path / "players.json.files").write_text("[")
    with pytest.raises(BadTokenFile, match="damaged"):
        name_of(files[0])
