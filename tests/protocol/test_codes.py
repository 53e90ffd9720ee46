import pytest
from hypothesis import given
from hypothesis import strategies as st

from shorewalk_protocol.codes import ALPHABET, CODES, read_code, spell_code
from shorewalk_protocol.errors import Malformed

NUMBERS = st.integers(0, CODES - 1)


def test_a_code_has_fifty_bits_and_no_two_characters_that_look_alike():
    assert CODES >= 2**50
    for alike in "0OQD", "1IL", "5S", "2Z", "8B", "6G", "UV":
        assert len(set(alike) & set(ALPHABET)) <= 1


@given(NUMBERS)
def test_a_code_keeps_all_of_its_number(number):
    digits = [ALPHABET.index(character) for character in spell_code(number).replace("-", "")]
    assert sum(digit * len(ALPHABET) ** place for place, digit in enumerate(digits)) == number


@given(NUMBERS, st.sampled_from(["", " ", " - ", "_", "\u2013", "\u00a0", "\u200b", "\n"]))
def test_letter_case_spaces_and_dashes_do_not_matter(number, gap):
    code = spell_code(number)
    assert read_code(code.lower().replace("-", gap)) == code


def test_a_letter_that_was_mistaken_for_a_digit_is_understood():
    assert read_code("zsgb-CFHJ-KMRT") == "2568-CFHJ-KMRT"


@pytest.mark.parametrize(
    "typed",
    [
        "２５６８－ｃｆｈｊ\u3000ＫＭＲＴ",
        "２５６８ーＣＦＨＪｰＫＭＲＴ",
        "2568-СFНJ-КМRТ",
        "2568-сfнj-кмrт",
        "2568-CFΗJ-ΚΜRΤ",
        "٢٥٦٨ـCFHJ\u200c-KMRT",
        "۲۵۶۸־CFHJ―KMRT",
        "२५६८-CFHJ-KMRT",
    ],
    ids=["wide", "Japanese", "Cyrillic", "small Cyrillic", "Greek", "Arabic", "Persian", "Devanagari"],
)
def test_a_code_may_be_typed_on_another_script_s_keyboard(typed):
    assert read_code(typed) == "2568-CFHJ-KMRT"


@pytest.mark.parametrize(("typed", "said"), [("2568-CFHJ-KMR", "has 11"), ("2568-CFHJ-KMR0", "Character 12")])
def test_a_wrong_code_says_where_without_repeating_it(typed, said):
    with pytest.raises(Malformed, match=said) as refusal:
        read_code(typed)
    assert "2568" not in str(refusal.value)
