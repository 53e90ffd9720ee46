"""What surrounds a game: the host's controls, seats, records, the editor and each person's settings."""

import pytest
from playwright.sync_api import expect

from tests.page.people import take_turns
from tests.page.tour import CHALLENGE
from tests.support.servers import wait_for

COUNT_NOTES = """
window.notes = 0;
const { start } = AudioScheduledSourceNode.prototype;
AudioScheduledSourceNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""
RECORD = "Game: 4 Shore\nStarfish: Oma\nCrab: Opa\n\n1. a1 b1\n\nResult: draw by agreement"


@pytest.mark.long
def test_the_host_locks_removes_hands_over_and_deletes(person, server):
    ann, ben, eve = person("Ann"), person("Ben"), person("Eve")
    link = ann.host(server.url)
    ann.tap("menu.title", "people.title")
    ann.tick("host.lock")
    expect(ann.front.get_by_role("switch")).to_be_checked()
    ben.page.goto(link)
    ben.enter_name()
    ben.sees("error.locked")
    ann.tick("host.lock")
    expect(ann.front.get_by_role("switch")).not_to_be_checked()
    ben.page.reload()
    ben.sees("turn.other", name="Ann")
    eve.join(link)

    ann.tap("arrange.title")
    ann.front.get_by_role("combobox", name="Starfish").select_option(label="Eve")
    ann.tap("play")
    eve.sees("turn.mine")
    ann.tap("menu.title", "people.title", "people.remove", "yes")
    eve.sees("left.removed")
    ann.tap("people.sit", "people.hand-over", "yes")
    expect(ann.button("host.delete")).to_have_count(0)
    ben.sees("turn.other", name="Ann")
    assert ben.link("play") != link
    ben.tap("menu.title", "people.title", "host.delete", "yes")
    ann.sees("left.deleted")


@pytest.mark.long
def test_the_saved_recovery_link_moves_the_host_and_gives_way_to_the_play_link(person, server):
    ann, tablet = person("Ann"), person("Ann")
    link = ann.host(server.url)
    tablet.join(ann.link("recovery"))
    ann.sees("left.moved")
    expect(tablet.page).to_have_url(link)
    tablet.tap("menu.title", "invite.title")
    tablet.tick("invite.recovery")
    with tablet.page.expect_download() as saved:
        tablet.tap("save-file")

    ann.fill("code.label", saved.value.path().read_text())
    ann.tap("code.join")
    ann.pick("Ann")
    tablet.sees("left.moved")
    ann.sees("turn.waiting")
    expect(ann.page).to_have_url(link)


@pytest.mark.long
def test_a_record_is_replayed_saved_and_read_back_as_notepad_leaves_it(person, server, tmp_path):
    ann = person("Ann")
    ann.host(server.url)
    ann.tap("guest.title", "play")
    take_turns(ann, ann, "c1 a1 d1 a1 e1 a1 b1")
    ann.tap("review.title")
    ann.tick("review.exact")
    ann.sees("review.turned")
    ann.tap("replay.first", "replay.next")
    expect(ann.front.locator(".piece:not(.leaving)")).to_have_count(1)
    ann.sees("beach.move", name="Ann", creature="Starfish", cell="c1")
    with ann.page.expect_download() as saved:
        ann.tap("save-file")
    text = saved.value.path().read_text(encoding="utf-8")

    ann.close_sheets()
    ann.tap("menu.title", "records.title", "import.title")
    ann.fill("import.paste", text.replace("d1", "z9"))
    ann.tap("import.keep")
    expect(ann.front.get_by_role("alert")).to_contain_text("z9")
    (tmp_path / "game.txt").write_text(text, encoding="utf-16", newline="\r\n")
    with ann.page.expect_file_chooser() as chooser:
        ann.tap("open-file")
    chooser.value.set_files(tmp_path / "game.txt")
    ann.sees("review.exact")
    ann.tap("back", "import.keep")
    expect(ann.front.locator(".entry")).to_have_count(2)
    ann.tap("import.title")
    ann.fill("import.paste", "Area: 7x6\n7676767")
    ann.tap("import.keep")
    expect(ann.front.locator(".entry")).to_have_count(3)


def test_the_lens_opens_the_game_on_the_table_whatever_was_imported_since(person, partner):
    ann = partner()
    ben = person("Ben").join(ann.link)
    ann.act("place", cell="c1")
    ann.act("resign")
    # More than the page asks for at once.
    for _ in range(6):
        ann.act("import", text=RECORD)
    ben.page.reload()
    ben.tap("review.title")
    expect(ben.front.locator(".stepper")).to_have_text("1 / 1")
    expect(ben.front.locator(".caption")).to_contain_text("Ann")


def test_a_bad_record_is_explained_in_the_readers_language(person, server):
    oma = person("Oma", language="de")
    oma.page.goto(server.url)
    oma.tap("import.title")
    puzzle = f"Game: Walk the Dog\nChallenge: {CHALLENGE}\n1. lift red\nResult: solved"
    for text, words in (
        (RECORD.replace("Crab: Opa", "Rules: <b>{line}"), "Zeile 3: Rules: <b>{line}"),
        (f"Hallo!\n\n{RECORD}".replace("b1", "z9"), "Zeile 7, Zug 2: 1. a1 z9" + oma.text("error.illegal-move")),
        (RECORD.replace("b1", "a1"), "Zeile 5, Zug 2: 1. a1 a1" + oma.text("error.cell-taken")),
        (puzzle, "Zeile 3, Zug 1: 1. lift red" + oma.text("error.illegal-move")),
        (RECORD.replace("Opa", ""), "Zeile 3: Crab:"),
        ("Liebe Oma", "Keine Zeile beginnt mit „Game:“."),
        ("Game: 4 Shore", "Die letzte Zeile muss mit „Result:“ beginnen."),
    ):
        oma.fill("import.paste", text)
        oma.tap("replay.title")
        expect(oma.front.get_by_role("alert")).to_have_text(oma.text("error.bad-record") + words)


def test_the_editor_tells_how_many_solutions_a_draft_has(person, server):
    ann = person("Ann")
    ann.choose_game(server.url, "walk-the-dog")
    ann.tap("editor.title")
    ann.fill("editor.text", "My park\nd d r d .\n….w\n..t..\n.d...\n.b...")
    ann.tap("editor.check")
    ann.sees("error.no-solution")
    expect(ann.front.locator(".gap")).to_have_count(0)
    ann.cell("b1").tap()
    ann.tick("letter.D")
    ann.cell("a1").tap()
    ann.tap("editor.check")
    ann.sees("editor.one-solution", level="Junior")
    expect(ann.front.get_by_label("As text")).to_have_value(".CRD.\n....W\n..T..\n.D...\n.B...")
    ann.fill("editor.text", ".CRD./....W/..T./.D.../.B...")
    expect(ann.front.locator(".gap")).to_have_attribute("data-at", "e3")
    ann.tap("play")
    expect(ann.front.get_by_role("alert")).to_contain_text("Row 3")


@pytest.mark.long
def test_names_are_only_text_and_each_person_has_their_own_language(person, server):
    name = "<img src=x>{of}$&"
    ann, ben = person(name), person("Ben", language="no", locale="nb-NO")
    ben.join(ann.host(server.url))
    ben.sees("turn.other", name=name)
    assert ben.page.locator("img").count() == 0

    ben.tap("menu.title", "settings.title")
    ben.fill("name.mine", "Benno")
    ben.tap("settings.save")
    expect(ann.page.locator(".side.crab")).to_contain_text("Benno")
    ben.tick("settings.sound")
    ben.front.get_by_role("combobox").select_option(label="Ελληνικά")
    expect(ben.page.locator("html")).to_have_attribute("lang", "el")
    ben.page.reload()
    expect(ben.page.get_by_role("button", name="Ήχος", pressed=False)).to_be_visible()

    ann.tap("menu.title", "home")
    expect(ann.page.locator(".rooms")).to_contain_text("BennoYour turn!4 Shore · now")


@pytest.mark.long
def test_sound_and_motion_are_the_readers_choice(person, server):
    ann = person("Ann", reduced_motion="no-preference")
    ann.context.add_init_script(COUNT_NOTES)
    ann.host(server.url)
    ann.tap("guest.title", "play")
    ann.sees("turn.other", name="Ann")
    ann.page.evaluate("notes = 0; addEventListener('animationstart', ({animationName}) => window[animationName] = 1)")
    ann.place("a1")
    wait_for(lambda: ann.page.evaluate("window.wash && window.flood"), "the wave")
    assert ann.page.evaluate("notes") > 0

    ann.tap("settings.sound")
    ann.page.emulate_media(reduced_motion="reduce")
    ann.page.evaluate("notes = 0")
    ann.place("b1")
    ann.shows("b1", "crab")
    assert ann.page.evaluate("[notes, document.getAnimations().length]") == [0, 0]
