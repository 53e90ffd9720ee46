import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from shorewalk_client.errors import BadTokenFile
from shorewalk_client.tokens import TokenFile

HOME = "http://127.0.0.1:8440/"


@pytest.fixture
def file(tmp_path):
    return TokenFile(tmp_path / "new" / "players.json")


def test_a_name_on_a_server_is_one_player_and_only_the_owner_can_read_the_file(file):
    token = file.token_for(HOME, "Zoë")
    assert file.token_for("http://localhost:8440/", "zoe\u0308") == token
    assert len({token, file.token_for(HOME, "Ben"), file.token_for("https://example.com/", "Zoë")}) == 3
    assert [known.name for known in file.players()] == ["Zoë", "Ben", "Zoë"]
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600


def test_who_a_token_was_holds_under_each_of_its_names_and_addresses(file):
    token = file.token_for(HOME, "Ann")
    file.note(token, player="anns-id")
    file.token_for("https://example.com/", "Annie", token)
    file.relabel(file.find(HOME, "Ann"), "Ann 2")
    file.token_for(HOME, "Ann 2")
    other = file.token_for(HOME, "Ben")
    assert [known.player for known in file.players()] == [None, "anns-id", "anns-id"]
    assert (file.last_player(token), file.last_player(other)) == ("anns-id", None)


def test_programs_that_start_together_agree_and_lose_no_token(file):
    names = [f"bot {number % 5}" for number in range(20)]
    with ThreadPoolExecutor(8) as threads:
        tokens = list(threads.map(lambda name: TokenFile(file.path).token_for(HOME, name), names))
    assert set(zip(names, tokens, strict=True)) == {(known.name, known.token) for known in file.players()}


@pytest.mark.parametrize(("contents", "words"), [('{"format": 1, "pla', "is damaged"), ('{"format": 4}', "newer")])
def test_a_file_that_cannot_be_read_is_named_and_left_alone(file, contents, words):
    file.path.parent.mkdir()
    file.path.write_text(contents)
    with pytest.raises(BadTokenFile, match=words):
        file.token_for(HOME, "Ann")
    assert file.path.read_text() == contents


def test_a_place_that_cannot_be_written_is_named(file):
    file.path.parent.touch()
    with pytest.raises(BadTokenFile, match="SHOREWALK_TOKENS"):
        file.token_for(HOME, "Ann")


def test_a_file_that_was_saved_again_in_a_code_page_is_left_alone_and_the_cause_is_named():
    file = TokenFile()
    token = file.token_for("http://attic.local/", "Zoë")
    text = file.path.read_text(encoding="utf-8")
    file.path.write_text(text, encoding="cp1252")
    with pytest.raises(BadTokenFile, match="save it as UTF-8"):
        file.token_for("http://attic.local/", "Zoë")
    file.path.write_text(text, encoding="utf-8-sig")
    assert file.token_for("http://attic.local/", "Zoë") == token
