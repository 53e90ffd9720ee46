import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from shorewalk_client.commands.puzzles import booklet_command, solve_command
from shorewalk_protocol.errors import ShorewalkError
from shorewalk_protocol.walk_the_dog import BOOKLET
from tests.support.puzzles import EMPTY, EXAMPLE


def run(command, *arguments, **options):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)


def test_solve_prints_the_level_the_solution_and_the_steps():
    result = run(solve_command, EXAMPLE)
    assert result.exit_code == 0
    assert "has one solution. Its level is junior." in result.output
    assert "3 . . T . .       3 . . T r |" in result.output
    assert "1. Look at the red walker on c1.\n   No dog may stand beside the dog on b4.\n" in result.output
    assert result.output.count("Put the ") == 4


def test_solve_reads_a_file_or_standard_input_as_it_reads_letters(tmp_path):
    saved = ("My puzzle\r\n" + EXAMPLE.replace("/", "\r\n").replace("...", "…")).encode("utf-16")
    (tmp_path / "mine.txt").write_bytes(saved)
    expected = run(solve_command, EXAMPLE).output
    assert run(solve_command, tmp_path / "mine.txt").output == expected
    assert run(solve_command, "-", input=saved).output == expected


def test_solve_fits_the_hardest_steps_in_eighty_columns():
    assert 60 < max(map(len, run(solve_command, BOOKLET[80][1]).output.splitlines())) <= 80


@pytest.mark.parametrize(
    ("draft", "says"),
    [("DD" + EMPTY[2:], "fit what is on a1 and b1."), (".L.D./.W.../...../DW.../.TD..", "They differ in: blue.")],
)
def test_an_unfinished_draft_is_explained_and_fails(draft, says):
    result = run(solve_command, draft)
    assert result.exit_code == 1
    assert says in result.output


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ("missing.txt", 'Cannot read "missing.txt"'),
        ("../../missing/dry.txt", "Cannot read"),
        (".", "Cannot read"),
        (EXAMPLE.replace("T", "X"), 'Row 3 has "X"'),
        (EXAMPLE[:-12], "Row 4 is missing"),
    ],
)
def test_solve_tells_a_missing_file_from_mistyped_letters(given, says):
    with pytest.raises(ShorewalkError, match=says):
        run(solve_command, given)


def test_solve_refuses_a_huge_file():
    with pytest.raises(ShorewalkError, match="too large"):
        run(solve_command, "-", input=b"." * (17 << 20))


def test_the_booklet_holds_every_challenge_then_every_solution_and_needs_no_other_file(tmp_path):
    assert "Wrote 80 challenges" in run(booklet_command, tmp_path / "booklet.html").output
    page = (tmp_path / "booklet.html").read_text(encoding="utf-8")
    figures = [ElementTree.fromstring(figure) for figure in re.findall("<figure>.*?</figure>", page)][2:]
    assert [figure.findtext("figcaption") for figure in figures] == [str(number) for number in BOOKLET] * 2
    for (_, letters), challenge, solution in zip(BOOKLET.values(), figures[:80], figures[80:], strict=True):
        assert len(challenge.findall(".//use")) == 25 - letters.count(".")
        assert not challenge.findall(".//polyline")
        assert len(solution.findall(".//use[@href='#dog']")) == 4
    assert {link[1:] for link in re.findall('(?:href|src)="([^"]*)"', page)} == set(re.findall(' id="([^"]*)"', page))
    assert run(booklet_command, "-").stdout_bytes == (tmp_path / "booklet.html").read_bytes()


def test_the_booklet_replaces_another_file_only_when_forced(tmp_path):
    file = tmp_path / "letter.html"
    file.write_text("Dear Ann")
    with pytest.raises(ShorewalkError, match="--force"):
        run(booklet_command, file)
    assert file.read_text() == "Dear Ann"
    assert run(booklet_command, file, "--force").exit_code == run(booklet_command, file).exit_code == 0
    with pytest.raises(ShorewalkError, match="Cannot write"):
        run(booklet_command, tmp_path / "nowhere" / "booklet.html")
