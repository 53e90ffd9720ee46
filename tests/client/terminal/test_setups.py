import time

import pytest

from shorewalk_client.terminal.setups import Setup
from shorewalk_protocol import ShorewalkError

LETTERS = ".CRD./....W/..T../.D.../.B..."


@pytest.mark.parametrize(
    ("line", "game", "options"),
    [
        ("4 Shore", "four-shore", {}),
        ("Walk the Dog", "walk-the-dog", {}),
        ("--rules WINDLESS --hints", "four-shore", {"rules": "windless", "hints": True}),
        ("--clock 5m + 2", "four-shore", {"clock": {"seconds": 300, "increment": 2}}),
        ("--clock=3d", "four-shore", {"clock": {"seconds": 259200, "increment": 0}}),
        ("--area 3x2 --no-waves", "four-shore", {"rules": "flotsam", "area": ".../...", "waves": False}),
        ("--area '#.../....'", "four-shore", {"rules": "flotsam", "area": "#.../...."}),
        ("--challenge .crd./….w/..t../.d…/.b…", "walk-the-dog", {"challenge": LETTERS}),
        ("--challenge DCRDL/LWDDW/LLTLL/DDWWL/LBLLL", "walk-the-dog", {"challenge": "DCRDL/LWDDW/LLTLL/DDWWL/LBLLL"}),
    ],
)
def test_a_setup_is_read_as_typed(line, game, options):
    assert Setup.parse(line) == Setup(game, options)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone.")
def test_today_s_challenge_is_that_of_my_own_date(monkeypatch):
    days = []
    # 26 hours apart, so their dates always differ.
    for zone in "WEST+12", "EAST-14":
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            days.append(Setup.parse("--daily --level expert").options["day"])
        time.tzset()
    assert days[0] < days[1]


@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_a_challenge_comes_from_a_file_with_spaces_in_its_name(tmp_path, quote):
    file = tmp_path / "my own.txt"
    file.write_text("For Gran\r\n\r\n" + LETTERS.replace("/", "\r\n"), encoding="utf-16")
    assert Setup.parse(f"--challenge {quote}{file}{quote}").options == {"challenge": LETTERS}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chess", 'no game "chess"'),
        ("walk-the-dog --clock 60", "--clock is an option of the other game"),
        ("--clock soon", '"soon" is not a clock'),
        ("--number 81", "81 is not in the range"),
        ("--levle junior", "--level"),
        ("--challenge ../../no.txt", "Cannot read"),
        ("--area ../no.txt", "Cannot read"),
        ("--challenge .CRD./...W/..T../.D.../.B...", "Row 2"),
    ],
)
def test_a_wrong_setup_names_the_cause(line, cause):
    with pytest.raises(ShorewalkError, match=cause):
        Setup.parse(line)
