"""What lets a child go on with no grown-up beside them."""

from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

import msgspec
import pytest
from playwright.sync_api import expect

from shorewalk_protocol.walk_the_dog import BOOKLET, Challenge, Park, solutions, solve
from tests.page.people import texts_of

# The browser's own voices are replaced: a test machine has none.
VOICES = """
window.spoken = [];
window.voices = [{ lang: "en-US", localService: false }, { lang: "de-DE", localService: true }];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = ({ text, voice }) => spoken.push([text, voice.lang]);
"""


def call(person, server, module, function, calls):
    """The results of one of the page's functions for each list of arguments, in English."""
    script = """async ([module, name, calls, texts]) => {
      (await import("./ui/texts.js")).setLanguage("en", texts);
      const found = (await import(module))[name];
      return calls.map((each) => found(...each));
    }"""
    plain = msgspec.json.decode(msgspec.json.encode(calls))
    with person("Ann").open_sources(server.url) as page:
        return page.evaluate(script, [f"./{module}", function, plain, texts_of("en")])


def solve_on_page(child, challenge):
    for piece, at in solutions(Challenge.parse(challenge))[0].placed.items():
        child.put(piece, *filter(None, [at.walker, at.dog]))
    child.sees("park.solved")


@pytest.mark.long
def test_the_end_of_a_game_leads_up_and_down_the_ladder_of_robots(person, server):
    mia = person("Mia")
    mia.host(server.url)
    opponent, resign = mia.page.locator(".side.crab"), ("menu.title", "tool.resign", "yes")
    mia.tap("bot.title", "robot.beginner", *resign)
    expect(mia.button("bot.stronger")).to_be_visible()
    expect(mia.button("bot.gentler")).to_have_count(0)
    mia.tap_quickly(mia.button("bot.stronger"), None)
    expect(opponent).to_contain_text("Robo-Fish")

    # The robot has begun this game, and can still be changed.
    expect(mia.page.locator(".piece")).to_have_count(1)
    mia.tap("menu.title", "bot.title", "robot.hard")
    expect(opponent).to_contain_text("Robo-Octopus")
    mia.sees("turn.mine")
    mia.tap(*resign, "bot.gentler")
    expect(opponent).to_contain_text("Robo-Turtle")
    mia.sees("turn.mine")


def test_a_hand_points_once_and_only_a_voice_on_the_device_reads_aloud(person, partner):
    mia, ann = person("Mia"), partner(starts="crab", hints=True)
    mia.context.add_init_script(VOICES)
    mia.join(ann.link).tap("menu.title", "settings.title")
    expect(mia.front.get_by_role("switch")).to_have_count(1)
    mia.page.evaluate("voices.push({ lang: 'en_GB', localService: true }), speechSynthesis.onvoiceschanged()")
    mia.tick("settings.speech")
    mia.close_sheets()

    hand = mia.page.locator(".nudge")
    mia.cell(hand.get_attribute("data-at")).tap()
    mia.until(lambda: ann.view()["moves"])
    ann.act("place", cell="a")
    mia.sees("turn.mine")
    expect(hand).to_have_count(0)
    for hints in 1, 0, 1:
        mia.tap("tool.hint")
        expect(mia.page.locator(".hinted")).to_have_count(hints)
    ann.act("ask", what="draw")
    mia.sees("offer.draw", name="Ann")
    mia.tap("menu.title", "settings.title")
    mia.tick("settings.sound")
    ann.act("resign")
    mia.sees("result.you-win")
    assert mia.page.evaluate("spoken") == [
        [words, "en_GB"] for words in ("Read aloud", "Your turn!", "Ann offers a draw.")
    ]


def test_a_hint_stays_away_after_a_reload_and_the_next_one_shows(person, partner):
    ann = partner(starts="crab", hints=True)
    mia = person("Mia").join(ann.link)
    hinted = mia.page.locator(".hinted")
    for hints in 1, 0:
        mia.tap("tool.hint")
        expect(hinted).to_have_count(hints)
    mia.page.reload()
    mia.sees("turn.mine")
    expect(hinted).to_have_count(0)
    mia.place("a1")
    mia.until(lambda: ann.view()["moves"])
    ann.act("hint")
    expect(hinted).to_have_count(1)


def test_a_watcher_puts_a_player_s_hint_away_for_themselves(person, partner):
    ann = partner(starts="crab", hints=True)
    mia, gran = person("Mia").join(ann.link), person("Gran").watch(ann.watch_link)
    mia.tap("tool.hint")
    expect(gran.page.locator(".hinted")).to_have_count(1)
    gran.cell(ann.view()["hint"]["cell"]).tap()
    expect(gran.page.locator(".hinted")).to_have_count(0)
    expect(mia.page.locator(".hinted")).to_have_count(1)


@pytest.mark.long
def test_the_hand_solves_a_first_challenge_and_the_booklet_keeps_my_place_and_my_room(person, server):
    mia = person("Mia")
    mia.choose_game(server.url, "walk-the-dog")
    mia.tap("park.number", number=1)
    mia.enter_name()
    mia.page.locator(".slot.taught").tap()
    for cell in "a2", "a1":
        expect(mia.page.locator(".nudge")).to_have_attribute("data-at", cell)
        mia.cell(cell).tap()
    mia.hears("park.put", piece="Blue", walker="a2", dog="a1")
    mia.tap("rules.title")
    mia.sees("rules.leashes")
    mia.tap("close")
    mia.put("loose", "e5")
    # One tap lifts the wrong dog, two put it right, and each dog on a leash takes three.
    for _ in range(9):
        mia.tap_quickly(mia.page.locator(".slot.taught, .spot.nudge"))
    mia.sees("park.solved")
    link, green = mia.page.url, mia.front.locator(".sheet-footer .go")

    mia.choose_game(server.url, "walk-the-dog")
    expect(mia.front.get_by_role("button", name="Challenge 1, Solved!")).to_be_visible()
    expect(green).to_have_text("Challenge 2")
    mia.tap("park.number", number=5)
    mia.sees("park.goal")
    expect(mia.page.locator(".nudge, .status button")).to_have_count(0)
    mia.put("loose", "e5")
    assert mia.page.url == link
    mia.tap("menu.title", "menu.switch")
    expect(green).to_have_text("Challenge 5")
    mia.close_sheets()
    mia.tap("menu.title", "home")
    mia.page.locator(".cover").last.tap()
    expect(green).to_have_text("Challenge 5")
    green.tap()
    mia.shows("e5", "piece.loose")
    assert mia.page.url == link

    ghost = mia.page.locator(".ghost")
    mia.tap("tool.undo", *["tool.hint"] * 3)
    cell = ghost.locator(".dog").get_attribute("data-at")
    mia.tap("hint.away")
    mia.page.reload()
    mia.cell(cell).tap()
    expect(mia.page.locator(".ghost, .placed, .hinted, .wanted")).to_have_count(0)
    mia.tap("tool.hint")
    expect(ghost).to_have_count(1)


def test_a_room_that_others_play_in_is_not_taken_from_them(person, server):
    def room(name, players, **view):
        members = [{"player": player, "seat": "1"} for player in players]
        view["pieces"] = {"loose": {"dog": "a1"}}
        return {"room": name, "members": members, "view": {"game": "walk-the-dog", "members": members, **view}}

    busy = room("busy", ["me", "oma"], phase="playing", number=3)
    done = room("done", ["me", "oma"], phase="over", number=7)
    mine = room("mine", ["me"], phase="playing", number=20)
    asked = [
        ([{**mine, "club": "class"}], 4),
        ([busy, done], 3),
        ([busy, done], 4),
        ([busy, done], 9),
        ([busy, done, mine], 4),
    ]
    calls = [[rooms, {"number": number}, "me", {"solved": [8]}] for rooms, number in asked]
    found = call(person, server, "walk-the-dog/progress.js", "roomFor", calls)
    assert [each and (each["room"]["room"], each["ready"]) for each in found] == [
        None,
        ("busy", True),
        None,
        ("done", False),
        ("mine", False),
    ]


@pytest.mark.long
def test_today_s_challenge_follows_the_family_s_date_and_is_ticked(person, partner):
    # These zones are 25 hours apart, so at any moment one of them has another date than UTC.
    for zone in "Pacific/Kiritimati", "Pacific/Pago_Pago":
        ann = partner("walk-the-dog")
        mia = person("Mia", timezone_id=zone).join(ann.link)
        days = {datetime.now(ZoneInfo(zone)).date().isoformat()}
        mia.tap("menu.title", "menu.switch")
        mia.front.locator(".daily").tap()
        expect(mia.status).to_contain_text(mia.text("setup.daily"))
        assert ann.view()["day"] in {*days, datetime.now(ZoneInfo(zone)).date().isoformat()}
    solve_on_page(mia, ann.view()["challenge"])
    mia.tap("menu.switch")
    expect(mia.front.locator(".daily")).to_contain_text(mia.text("park.solved"))


def test_a_master_s_hint_has_a_page_for_each_case_that_it_rules_out(person, server):
    def tried(reasons):
        for reason in reasons:
            assert reason.cases or reason.deduction != "cases"
            yield from filter(None, [reason.tried])
            yield from tried(reason.cases)

    hints = [
        hint
        for level, letters in BOOKLET.values()
        if level == "master"
        for hint in solve(Challenge.parse(letters)).hints
    ]
    assert any(reason.cases for hint in hints for reason in hint.reasons)
    paged = call(person, server, "walk-the-dog/hints.js", "hintPages", [[{"hint": hint}] for hint in hints])
    for hint, pages in zip(hints, paged, strict=True):
        ruled_out = [way for way, _ in groupby(page["ruledOut"] for page in pages if "ruledOut" in page)]
        assert ruled_out == msgspec.to_builtins([way for way, _ in groupby(tried(hint.reasons))])
    assert paged[-4][1]["words"] == (
        "Suppose: Blue (a1–a2). Every walker that is left is shown: b4 and e5. Then nothing fits the clue on d3."
    )


def test_a_clue_is_said_to_be_empty_covered_or_left_by_its_walker(person, server):
    park = Park.of("D...D/B..../...../...../.....").put("loose", dog="c5").put("blue", walker="a1", dog="b1")
    park = park.put("yellow", walker="a3", dog="c3").put("red", walker="e5", dog="e2")
    view = {"challenge": str(park.challenge), "pieces": park.pieces}
    assert call(person, server, "walk-the-dog/words.js", "problemWords", [[each, view] for each in park.problems]) == [
        "The clue on a1 shows something else.",
        "The clue on e1 is still empty.",
        "This walker belongs on a2: Blue.",
    ]


def test_the_editor_keeps_five_typed_lines_and_marks_what_is_wrong(person, server):
    ann = person("Ann")
    text, marks = ann.front.get_by_label("As text"), ann.front.locator(".editor > .scene .hinted")
    ann.choose_game(server.url, "walk-the-dog")
    ann.tap("editor.title")
    text.fill("ddr..\n....w\n..t..\n.d...\n.b...")
    ann.shows("c3", "letter.T")
    ann.tap("back", "editor.title")
    text.scroll_into_view_if_needed()
    ann.tap("editor.check")
    ann.sees("editor.conflict", cells="a1 and b1")
    expect(marks).to_have_count(2)
    for mark in marks.all():
        expect(mark).to_be_in_viewport()
    expect(ann.front.get_by_role("alert")).to_be_in_viewport()

    text.fill("My park\n.L.D.\n.W...\n.....\nDW...\n.TD..")
    ann.cell("e5").tap()
    expect(text).to_have_value(".L.D.\n.W...\n.....\nDW...\n.TD.C")
    ann.cell("e5").tap()
    ann.tap("editor.check")
    ann.sees("error.many-solutions")
    one, another = (park.pieces["blue"] for park in solutions(Challenge.parse(text.input_value())))
    differing = {
        cell
        for figure in ("walker", "dog")
        if len(cells := {getattr(one, figure), getattr(another, figure)}) > 1
        for cell in cells
    }
    assert {mark.get_attribute("data-at") for mark in marks.all()} == differing

    text.fill("..X..\n.....")
    ann.cell("a1").tap()
    expect(ann.front.get_by_role("alert")).to_contain_text("Row 1")
    expect(text).to_have_value("..X..\n.....")


def test_a_review_speaks_to_one_who_never_had_a_chance_and_blames_no_move_for_a_flag(person, server):
    def game(winner, reason, **review):
        record = {"starfish": "Ann", "crab": "Ben", "first": "starfish", "result": {"winner": winner, "reason": reason}}
        return [record, {"mistakes": [], "turnings": [], "unproved": 0, **review}]

    slip = [{"move": 2, "cell": "a1", "had": "draw", "left": "loss", "held": ["b2"]}]
    games = [
        game("starfish", "line", start="win", end="win"),
        game("crab", "time", start="draw", end="win", turnings=slip),
        game("starfish", "time", start="draw", end="win", turnings=slip),
    ]
    hopeless, flag, turned = (
        [each["words"] for each in said] for said in call(person, server, "coach/verdicts.js", "verdicts", games)
    )
    assert hopeless[0] == "From the start, Ann could force a win, whatever Ben did."
    told = "Move 2: Ben could have held a draw, but after a1 the other side could force a win. Better: b2."
    assert flag == ["The game was not decided on the beach: at the end, Ann could still force a win.", told]
    assert turned == [f"The game turned here. {told}"]
