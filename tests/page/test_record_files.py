"""All my games as one file, and that file imported."""

from itertools import groupby

import pytest
from playwright.sync_api import expect

from shorewalk_protocol import read_records
from tests.page.test_on_their_own import call


def record(number, moves="a1 b1"):
    when = f"2026-01-01 {number // 60:02}:{number % 60:02} UTC"
    headings = f"Game: 4 Shore\nDate: {when}\nRules: Waves\nStarfish: Zoë {number}\nCrab: Opa\nStarts: starfish"
    return f"{headings}\n\n1. {moves}\n\nResult: draw by agreement\n"


def save(who):
    with who.page.expect_download() as saved:
        who.tap("records.save-mine")
    return saved.value.path().read_text(encoding="utf-8")


def choose(who, data):
    with who.page.expect_file_chooser() as chooser:
        who.tap("open-file")
    chooser.value.set_files({"name": "games.txt", "mimeType": "text/plain", "buffer": data})


@pytest.mark.long
def test_my_games_are_saved_once_each_and_come_back_from_a_mail(person, partner, double, server):
    mia, ann = person("Mia"), partner()
    phone = double(mia)
    shared = phone.ask("join", code=ann.code)["room"]
    # Two games with the same text, if they end within one minute.
    for _ in range(2):
        ann.act("resign")
        ann.act("arrange", starts="starfish")
    park = phone.create()
    phone.solve(park, 1)
    phone.act(park, "prefer", archived=True)
    for room in shared, park:
        phone.act(room, "import", text=record(1))
    club = phone.create("club")
    phone.act(club, "challenge", player=double(person("Bob")).join(phone.link(club)))
    mia.until(lambda: phone.club_tables(club))
    phone.act(phone.club_tables(club)[0], "resign")
    mia.until(lambda: phone.ask("list-records", room=club)["records"])

    text = save(mia)
    games = text.split("\n\nGame: ")
    assert text.startswith(record(1) + "\n")
    assert [("Ann" in each, "Walk the Dog" in each, "Bob" in each) for each in games[1:]] == [
        (True, False, False),
        (True, False, False),
        (False, True, False),
        (False, False, True),
    ]

    oma = person("Oma")
    oma.page.goto(server.url)
    oma.tap("import.title")
    mail = "Dear Oma,\n\n" + "".join(f"> {line}\n" for line in text.splitlines()) + "\nLove, Mia\n"
    choose(oma, mail.replace("\n", "\r\n").encode("utf-8-sig"))
    oma.tap_quickly(oma.button("import.keep-mine"), None)
    expect(oma.button("rooms.go")).to_be_visible()
    oma.sees("import.added", count=5, of=5)
    oma.close_sheets()
    expect(oma.front.locator(".rooms strong")).to_have_text([oma.text("import.label")])
    # A text has only the minute, so after an import two games that are alike cannot be told from two copies of one.
    assert read_records(save(oma)) == [game for game, _ in groupby(read_records(text))]


def test_a_wrong_game_is_named_and_the_corrected_file_adds_only_that_one(person, partner):
    ann = partner()
    oma = person("Oma", language="de").join(ann.link)
    oma.tap("menu.title", "records.title", "import.title")
    choose(oma, "\n".join([record(1), record(2, "a1 z9"), record(3)]).encode("utf-16"))
    oma.tap("import.keep")
    oma.sees("import.added", count=2, of=3)
    alert = oma.front.get_by_role("alert")
    expect(alert).to_contain_text(oma.text("import.wrong", number=2, line=12) + "Zeile 19, Zug 2: 1. a1 z9")
    oma.fill("import.paste", "\n".join(map(record, [1, 2, 3])))
    oma.tap("import.keep")
    oma.sees("import.added", count=1, of=3)
    assert ann.view()["records"] == 3


def test_a_text_is_cut_where_a_record_begins(person, server):
    one, two = record(1), record(2)
    starts = {
        "1. a1 b1": [1],
        f"Hello\n{one}Result: I lost\n": [1],
        f"{one}{two}": [1, 11],
        f"{one}\n{two}".replace("\n", "\r"): [1, 12],
        f"\ufeff{one}\ufeff{two}": [1, 11],
        one + two.replace("Game:", ">> \u00a0GAME \uff1a"): [1, 11],
        one.replace("Result", "Resutl") + two: [1, 11],
        one.replace("Game", "Gmae") + two: [1, 11],
        one + two.replace("Game", "Gmae") + one: [1, 11, 21],
        one.replace("a1 b1", "a1 {what a\ngame: mine} b1") + two: [1, 12],
    }
    parts = call(person, server, "net/record-files.js", "splitRecords", [[text] for text in starts])
    assert [[part["line"] for part in each] for each in parts] == list(starts.values())


@pytest.mark.parametrize(("count", "rate"), [(12, 100), pytest.param(1000, 1000, marks=pytest.mark.long)])
def test_many_games_go_in_through_the_server_s_limits_and_come_out_the_same(person, start_server, count, rate):
    ann, refusals = person("Ann"), []
    ann.page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: refusals.append("slow-down" in frame)))
    ann.page.goto(start_server("--limit", f"lookups-per-second={rate}", rate_limits=True).url)
    text = "\n".join(map(record, range(count)))
    ann.tap("import.title")
    choose(ann, text.encode())
    ann.sees("import.games", count=count)
    ann.tap("import.keep-mine")
    expect(ann.button("rooms.go")).to_be_visible(timeout=300_000)
    ann.sees("import.added", count=count, of=count)
    assert any(refusals)
    assert ann.text("connection.lost") not in ann.page.locator("#announcements").text_content()
    ann.close_sheets()
    assert save(ann) == text
