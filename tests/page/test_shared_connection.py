"""Each person on a device has one socket, which serves every screen and room."""

import pytest
from playwright.sync_api import expect

from tests.page.proxy import Proxy

OPEN_TABLES = """async (codes) => {
  const { Table } = await import("./net/table.js");
  const listener = { predict: (view) => view, animationDelay: () => 0, changed() {}, signalled() {}, left() {} };
  window.tables = codes.map((code) => new Table(code, listener));
}"""


def test_two_tables_share_a_socket_and_both_are_joined_again(person, partner, server):
    first, second, ben = partner(), partner(), person("Ben")
    ben.page = ben.open_sources(server.url)
    proxy = Proxy(ben)
    ben.page.reload()
    ben.page.evaluate(OPEN_TABLES, [first.code, second.code])

    def tables_show(*moves):
        ben.until(lambda: ben.page.evaluate("tables.map((table) => table.view?.moves)") == list(moves))

    tables_show([], [])
    first.act("place", cell="a")
    second.act("place", cell="b")
    tables_show(["a1"], ["b1"])
    assert len(proxy.sockets) == 1

    proxy.restore()
    ben.page.evaluate("Promise.all(tables.map((table) => (table.markSeen(), table.act({type: 'place', cell: 'c'}))))")
    tables_show(["a1", "c1"], ["b1", "c1"])
    ben.page.evaluate("tables[0].close()")
    ben.until(lambda: first.others_here() == 0)
    second.act("place", cell="d")
    tables_show(["a1", "c1"], ["b1", "c1", "d1"])
    assert len(proxy.sockets) == 2


def test_going_from_room_to_room_opens_no_socket_and_leaves_nobody_here(person, partner, server):
    first, second, ben = partner(), partner(), person("Ben")
    proxy = Proxy(ben)
    ben.page.goto(server.url)
    ben.sees("home.lost")
    ben.join(first.link)
    ben.until(lambda: first.others_here() == 1)
    assert first.view()["members"][1]["name"] == "Ben"
    ben.page.goto(second.link)
    ben.until(lambda: (first.others_here(), second.others_here()) == (0, 1))
    ben.tap("menu.title", "home")
    expect(ben.page.locator(".rooms li")).to_have_count(2)
    ben.until(lambda: second.others_here() == 0)

    # He is home again before the server has answered his join.
    ben.page.evaluate(
        """(code) => ["#" + code, "#"].forEach((hash) => {
          history.replaceState(null, "", hash);
          dispatchEvent(new Event("hashchange"));
        })""",
        first.code,
    )
    ben.until(lambda: proxy.types.count("part") >= 3 and first.others_here() == 0)
    assert len(proxy.sockets) == 1


@pytest.mark.parametrize("how", ["removed", "removed-while-away"])
@pytest.mark.long
def test_the_second_person_plays_on_when_the_first_has_gone(person, partner, how):
    ann = partner()
    ann.act("free-seat")
    ben = person("Ben").join(ann.link)
    ben.tap("guest.title")
    ben.fill("name.guest", "Mia")
    ben.tap("play")
    expect(ben.page.locator(".players")).to_contain_text("Mia")
    expect(ben.page.locator(".sheet")).to_have_count(0)
    if how == "removed-while-away":
        ben.page.goto("about:blank")
    ann.act("remove", player=ann.view()["members"][1]["player"])
    ann.act("sit")
    if how == "removed-while-away":
        ben.page.goto(ann.link)
    members = ann.view()["members"]
    seated = {member["name"]: member["player"] for member in members if member["seat"]}
    ann.act("arrange", starfish=seated.pop("Mia"), crab=seated.popitem()[1], starts="starfish")
    ben.sees("turn.mine")
    expect(ben.page).to_have_url(f"{ann.link.partition('#')[0]}#{ann.invitation()['codes']['play']}")
    ben.page.reload()
    ben.place("a1")
    ben.until(lambda: ann.view()["moves"] == ["a1"])
    assert len(ann.view()["members"]) == len(members)
