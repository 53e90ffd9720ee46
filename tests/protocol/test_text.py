import pytest

from shorewalk_protocol.errors import Malformed
from shorewalk_protocol.text import decode_saved, printable, quoted

TEXT = "Game: 4 Shore\r\nCrab: Zoë’s\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_tells_the_encoding(encoding):
    assert decode_saved(f"\ufeff{TEXT}".encode(encoding)) == decode_saved(TEXT.encode()) == TEXT


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("cp1252"),
        "Crab: さくら".encode("shift_jis"),
        "Crab: Ελένη".encode("cp1253"),
        "Crab: Ann".encode("utf-16-le"),
        TEXT.encode("utf-32"),
        b"\x89PNG\r\n\x1a\n\0",
        b"\xff\xfe\x00\xd8",
    ],
)
def test_any_other_encoding_is_refused_and_not_guessed_at(data):
    with pytest.raises(Malformed, match="save it as UTF-8"):
        decode_saved(data)


def test_printable_text_cannot_steer_a_terminal_or_forge_a_line():
    assert printable("a\x1b[2J\nb\u202e\u2028さ\ud800") == "a\ufffd[2J\ufffdb\ufffdさ\ufffd"


def test_a_quotation_is_short_and_shows_where_it_was_cut():
    assert quoted("abc", 3) == '"abc"'
    assert quoted("a\ncd", 3) == '"a\ufffdc…"'
