"""A class's cards: from the teacher's list to the paper, and from there to a pupil in the lobby."""

import json

import pypdfium2
import pytest
import zxingcpp
from playwright.sync_api import expect

from tests.page.club import join_club, open_member, paste_class, shown_cards
from tests.page.proxy import Proxy
from tests.page.test_clubs import new_club

LONG_NAME = "Maximiliane Wilhelmine Charlotte von Hohenberg-Schwarzenwald"


def members(person, *names):
    expect(person.page.locator(".club-members strong")).to_have_text(["Teacher", *names])


def name_field(host, number):
    return host.front.get_by_label(f"{host.text('club.player')} {number}", exact=True)


def printed_pages(host, paper):
    """Each page's text, and the links that a scanner finds on it."""
    for page in pypdfium2.PdfDocument(host.page.pdf(format=paper)):
        scanned = zxingcpp.read_barcodes(page.render(scale=2).to_pil())
        # PDFium gives a control character for a hyphen at the end of a line.
        text = page.get_textpage().get_text_bounded().replace("\x02", "-")
        yield "".join(text.split()), [each.text for each in scanned]


def test_only_the_names_that_the_teacher_has_checked_leave_the_page(person, server):
    host, _ = new_club(person, server)
    proxy, sent = Proxy(host), []
    proxy.sent = lambda _, message: sent.append(message)
    host.page.reload()
    rows = "Ann\tLee\ta@example.org\tAsthma", "Ben\tNg", "Ben\tNg", "Cme\tRoy", "Dea\tOtt", "\t\te@example.org"
    paste_class(host, "\n".join(rows))
    expect(name_field(host, 1)).to_have_value("Ann")
    host.front.get_by_role("switch", name="Lee").tap()
    host.sees("cards.namesake")
    name_field(host, 4).fill("<b>Cem</b>" * 7)
    host.front.get_by_role("checkbox", name="Dea Ott").tap()
    host.page.go_back()
    host.page.go_back()
    host.tap("cards.title", "cards.check")
    host.tap("cards.make", count=4)
    host.sees("cards.bad-name")
    members(host)
    name_field(host, 4).fill("<b>Cem</b>")
    host.tap("cards.make", count=4)
    names = ["Ann Lee", "Ben Ng", "Ben Ng 2", "<b>Cem</b>"]
    assert list(shown_cards(host, 4)) == names
    members(host, *names)
    kept = json.dumps(sent) + host.page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
    assert [word for word in ("Ann Lee", "example.org", "Asthma", "Dea") if word in kept] == ["Ann Lee"]


@pytest.mark.long
def test_the_cards_outlast_every_mishap_until_they_are_printed_and_nobody_is_made_twice(person, server):
    host, _ = new_club(person, server)
    proxy = Proxy(host)
    host.page.reload()
    watcher = person("Eve")
    watcher.page.goto(host.link("watch"))
    paste_class(host, "Ann\nBen\nBen\n" * 2)
    host.front.get_by_role("checkbox", name="Ben").nth(1).tap()
    proxy.losing_answers = True
    host.tap_quickly(host.button("cards.make", count=3), None)
    host.until(lambda: "add-members" in proxy.types)
    members(watcher, "Ann", "Ben", "Ben 2")

    proxy.losing_answers = False
    host.page.reload()
    host.tap("cards.title")
    host.sees("cards.missing", names="Ann, Ben, and Ben")
    proxy.losing_answers = True
    host.tap("knock.again")
    host.until(lambda: proxy.types.count("add-members") == 2)
    proxy.restore()
    cards = shown_cards(host, 3)

    host.page.go_back()
    link = host.page.url
    host.page.close()
    host.page = host.new_tab()
    host.page.goto(link)
    host.tap("cards.unprinted", count=3)
    host.page.evaluate("() => { window.print = () => (window.printed = true) }")
    host.tap("cards.print", "cards.printed", "no")
    assert host.page.evaluate("window.printed")
    assert shown_cards(host, 3) == cards
    host.tap("cards.printed", "yes")
    expect(host.button("cards.unprinted", count=3)).to_have_count(0)
    assert cards["Ann"] not in host.page.evaluate("JSON.stringify(localStorage)")

    paste_class(host, "ann\nBen\nBen\nCem Ott")
    host.sees("cards.member", name="Ben 2")
    host.tap("cards.make", count=1)
    members(watcher, "Ann", "Ben", "Ben 2", "Cem Ott")


@pytest.mark.long
def test_a_list_that_does_not_fit_adds_nobody_and_can_be_mended(person, start_server):
    host, _ = new_club(person, start_server("--limit", "members-per-room=3"))
    paste_class(host, "Ann\n" * 501)
    host.sees("cards.too-many", count=500)
    host.fill("cards.list", "Ann\nBen\nCem")
    host.tap("cards.check")
    host.tap("cards.make", count=3)
    host.sees("cards.full", count=2)
    host.front.get_by_role("checkbox", name="Ben").tap()
    host.tap("cards.make", count=2)
    members(host, "Ann", "Cem")


@pytest.mark.long
def test_every_card_is_whole_on_a4_and_on_letter(person, start_server):
    server = start_server(rate_limits=True)
    host, _ = new_club(person, server)
    paste_class(
        host, "\n".join([LONG_NAME, *(f"Pupil {letter}{letter}" for letter in "abcdefghijklmnopqrstuvwxyzäöü")])
    )
    host.tap("cards.make", count=30)
    cards = shown_cards(host, 30)
    names = {f"{server.url}#{code}": name for name, code in cards.items()}
    for paper in "A4", "Letter":
        pages = list(printed_pages(host, paper))
        assert [len(links) for _, links in pages] == [9, 9, 9, 3]
        assert {link for _, links in pages for link in links} == set(names)
        for text, links in pages:
            assert text.count(server.url) == len(links)
            assert all(names[link].replace(" ", "") in text and cards[names[link]] in text for link in links)
            assert "Teacher" not in text
            assert host.text("cards.print") not in text


@pytest.mark.long
def test_removing_a_stray_member_cuts_off_neither_wall(person, server):
    host, link = new_club(person, server)
    stray, projector = person("Stray"), person("Projector")
    join_club(stray, link)
    projector.page.goto(host.link("watch"))
    projector.tap("club.wall")
    lobby, own_wall = host.page, host.new_tab()
    own_wall.goto(f"{link}&wall")
    walls = projector.page, own_wall
    for wall in walls:
        expect(wall.locator(".wall-names li")).to_have_text(["Teacher", "Stray"])
    way_in = own_wall.locator(".way-in input")
    expect(way_in).to_have_value(link)

    lobby.bring_to_front()
    open_member(host, "Stray")
    expect(host.button("cards.new")).to_have_count(0)
    host.tap("people.remove", "yes")
    stray.sees("left.removed")
    expect(way_in).not_to_have_value(link)
    join_club(person("Ann"), way_in.input_value())
    for wall in walls:
        expect(wall.locator(".wall-names li")).to_have_text(["Teacher", "Ann"])
        wall.reload()
        expect(wall.locator(".wall-names li")).to_have_text(["Teacher", "Ann"])


def test_a_pupil_at_their_first_table_is_not_offered_to_just_watch(person, server):
    host, link = new_club(person, server)
    ann = person("Ann")
    join_club(ann, link)
    open_member(host, "Ann")
    host.tap("club.challenge", name="Ann")
    host.tap("play")
    expect(ann.page.locator(".room")).to_be_visible()
    ann.tap("menu.title")
    assert ann.button("welcome.watch").count() == 0
