"""A walk through every screen of the page."""

from playwright.sync_api import expect

from tests.page.club import in_lobby, join_club, open_member
from tests.page.people import take_turns

CHALLENGE = ".CRD./....W/..T../.D.../.B..."


def tour(url, host, guest, stranger):
    """Yields each screen's name, and the person whose page shows it."""
    yield from _starting(url, host, guest)
    yield from _beach(host, guest, stranger)
    yield from _sheets(host, guest)
    yield from _coach(guest)
    yield from _park(host, guest)
    yield from _flotsam(host)
    yield from _knocking(host, stranger)
    yield from _alone(url, stranger)
    yield from _exercises(url, stranger, guest)
    host.tap("menu.title", "home")
    host.sees("home.rooms")
    yield "home-with-rooms", host
    host.front.locator(".rooms button").tap()
    host.sees("rooms.label")
    yield "room-options", host
    stranger.page.goto(f"{url}#2222-2222-2222")
    stranger.sees("error.unknown-code")
    yield "wrong-link", stranger


def private_tour(server, owner, guest, stranger):
    """The same, for the screens that only a private server has."""
    stranger.page.goto(server.url)
    stranger.sees("private.title")
    yield "private", stranger
    owner.own(server.owner_link).tap("play")
    owner.page.locator(".cover").first.tap()
    owner.tap("play")
    owner.sees("turn.waiting")
    guest.join(owner.page.url)
    owner.tap("menu.title", "home")
    owner.sees("home.rooms")
    yield "owner-home", owner
    owner.tap("owner.title", "invite.title")
    owner.shown_link()
    yield "owner-invitation", owner
    owner.tap("close")
    owner.front.get_by_role("button", name=guest.name).tap()
    yield "owner-room", owner
    owner.tap("owner.shut-out", "yes")
    guest.sees("error.shut-out")
    yield "shut-out", guest
    owner.sees("owner.let-in")
    yield "owner", owner


def club_tour(url, host, guest, stranger):
    """The same, for a club."""
    host.page.goto(url)
    host.tap("club.make")
    host.fill("club.name", "Klasse 4b")
    yield "make-club", host
    host.tap("club.make")
    host.enter_name()
    host.tap("club.wall")
    link = host.shown_link()
    for pupil in guest, stranger:
        join_club(pupil, link)
    yield "wall-welcome", host
    host.tap("club.back", "host.title")
    yield "club-settings", host
    host.close_sheets()
    yield "lobby", host
    host.tap("club.tournament")
    host.tick("club.hold")
    host.front.get_by_label(host.name).tap()
    yield "start-tournament", host
    # Unlike a Swiss, it has a fixed order: the host sits out the first round.
    host.tick("club.round-robin")
    host.tap("play")
    yield from _tournament(host, guest)
    host.tap("club.puzzle", "club.pair-all")
    yield "start-puzzle", host
    host.tap("editor.title")
    host.fill("editor.text", CHALLENGE)
    host.tap("play", "club.wall")
    guest.put("red", "c1", "d3")
    yield "club-park", guest
    host.sees("setup.placed", count=1, of=4)
    yield "wall-puzzle", host
    host.tap("club.back", "club.tournament", "play", "club.past")
    yield "past-tournaments", host
    host.close_sheets()
    host.tap("cards.title")
    host.fill("cards.list", f"Name\tVorname\tE-Mail\nLee\tAnn\tann@example.org\n\t{guest.name}\nLee\tAnn")
    yield "class-list", host
    host.tap("cards.check")
    yield "class-names", host
    host.tap("cards.make", count=2)
    host.sees("cards.about")
    yield "class-cards", host


def _tournament(host, guest):
    guest.place("c1")
    yield "club-table", guest
    in_lobby(host)
    yield "lobby-tournament", host
    open_member(host, guest.name)
    yield "club-member", host
    host.tap("close", "club.wall")
    expect(host.page.locator(".wall-table .board")).to_be_visible()
    yield "wall", host
    host.tap("club.back", "club.results")
    host.sees("club.ties")
    yield "results", host
    host.front.locator(".club-tables .round").tap()
    yield "decide", host
    host.tap("result.wins", name=guest.name)
    host.sees("result.decision")
    host.tap("close", "club.next-round")
    expect(host.page.locator(".room")).to_be_visible()
    host.tap("club.back", "club.end", "yes")
    expect(host.page.locator(".podium")).to_be_visible()
    yield "podium", host
    host.tap("club.wall")
    expect(host.page.locator(".wall-top")).to_be_in_viewport(ratio=1)
    yield "wall-podium", host
    host.tap("club.back")


def _starting(url, host, guest):
    host.page.goto(url)
    host.sees("home.lost")
    yield "home", host
    host.choose_game(url, "four-shore")
    host.tick("clock.title")
    host.fill("clock.each", "45")
    yield "setup-beach", host
    host.tap("play")
    host.sees("welcome.title")
    yield "welcome", host
    host.enter_name()
    host.sees("turn.waiting")
    yield "waiting", host
    for key in "bot.title", "guest.title", "invite.title":
        host.close_sheets()
        host.tap(key)
        if key == "invite.title":
            host.shown_link()
        expect(host.page.locator(".sheet")).to_be_visible()
        yield key.removesuffix(".title"), host
    host.close_sheets()
    guest.join(host.page.url)
    host.sees("turn.mine")
    yield "first-move", host


def _beach(host, guest, stranger):
    take_turns(host, guest, "c1 d1 d2 e1 c2 b1 e2 a1")
    host.tap("tool.hint")
    expect(host.page.locator(".hinted")).to_be_visible()
    yield "beach", host
    yield from _watching(host, stranger)
    guest.tap("tool.takeback")
    host.sees("offer.takeback", name=guest.name)
    yield "offer", host
    yield "offer-made", guest
    host.tap("no", "react.title")
    yield "reactions", host
    host.tap("react.heart")

    link = guest.page.url
    guest.page.goto("about:blank")
    stranger.page.goto(link)
    stranger.tap("welcome.watch", "menu.title")
    yield "just-watching", stranger
    stranger.tap("menu.join-in")
    stranger.enter_name()
    stranger.sees("claim.been-here")
    yield "been-here", stranger
    stranger.tap("claim.i-am", name=guest.name)
    host.sees("claim.asks", name=f"{guest.name} 2", of=guest.name)
    yield "claim", host
    yield "claim-made", stranger
    host.tap("no")
    guest.page.goto(link)
    host.place("b2")
    host.sees("result.you-win")
    yield "won", host
    guest.sees("result.next-time")
    yield "lost", guest
    guest.tap("tool.rematch")
    host.sees("offer.rematch", name=guest.name)
    yield "rematch", host
    yield "rematch-asked", guest
    guest.tap("offer.withdraw")
    host.sees("offer.withdrawn")
    yield "notice", host


def _watching(host, stranger):
    host.tap("menu.title", "past.title")
    yield "looking-back", host
    host.tap("past.now")
    stranger.page.goto(host.link("watch"))
    stranger.tap("forecast.title")
    stranger.sees("forecast.win", name=host.name)
    yield "forecast", stranger
    stranger.tap("replay.back")
    yield "watcher-looking-back", stranger
    stranger.tap("past.now", "menu.title", "big.title")
    yield "big-screen", stranger
    stranger.tap("close")


def _sheets(host, guest):
    host.button("menu.title").tap()
    assert not host.page.locator(".notice").count()
    yield "menu", host
    host.tap("menu.more")
    yield "whole-menu", host
    host.tap("people.title")
    yield "people", host
    host.tap("arrange.title")
    yield "arrange", host
    host.tap("back", "host.delete")
    yield "confirm", host
    host.tap("no")
    host.button("people.remove").first.tap()
    yield "confirm-removal", host
    host.tap("no", "back", "invite.title")
    host.tick("invite.recovery")
    host.sees("invite.recovery-about")
    recovery = host.shown_link()
    yield "recovery-link", host
    link = guest.page.url
    guest.page.goto(recovery)
    guest.sees("who.title")
    yield "whose-link", guest
    guest.page.goto(link)
    host.tap("back")
    host.open_who()
    host.sees("who.else")
    yield "who", host
    host.tap("who.else")
    yield "someone-else", host
    host.tap("back", "key.title")
    host.sees("key.about")
    yield "key", host
    host.tap("back", "back", "settings.title")
    yield "settings", host
    host.tap("back", "me.title")
    host.sees("device.this")
    yield "me", host
    host.tap("device.add")
    guest.page.goto(host.shown_link())
    yield "add-device", host
    guest.sees("device.ask", name=host.name)
    yield "play-here", guest
    guest.page.goto(link)
    host.tap("back")
    host.tap("back", "rules.title")
    yield "rules-beach", host
    host.tick("game.walk-the-dog")
    yield "rules-park", host
    host.tap("back", "records.title")
    expect(host.front.locator(".entry")).to_be_visible()
    yield "records", host
    host.tap("import.title")
    host.fill("import.paste", "Dear Grandma")
    host.tap("replay.title")
    host.sees("error.bad-record")
    yield "import", host
    host.tap("back")
    host.front.locator(".entry").tap()
    host.tick("review.exact")
    host.front.locator(".reminder").first.tap()
    yield "exact-verdict", host
    host.tick("review.values")
    expect(host.front.locator(".value").first).to_be_visible()
    yield "values", host
    host.close_sheets()


def _coach(loser):
    loser.tap("review.title")
    loser.sees("coach.try")
    yield "review", loser
    loser.front.locator(".note").first.tap()
    yield "merit", loser
    loser.tap("close", "review.title", "coach.try")
    yield "try-again", loser
    loser.place("f1")
    loser.sees("coach.wrong")
    yield "wrong-try", loser
    loser.close_sheets()
    loser.tap("menu.title", "menu.switch", "coach.mine")
    expect(loser.front.locator(".grid")).to_be_visible()
    loser.tap("tool.hint")
    yield "my-mistakes", loser
    loser.place(loser.front.locator(".hinted").first.get_attribute("data-at"))
    loser.sees("park.solved")
    yield "right-try", loser
    loser.close_sheets()


def _exercises(url, child, grandma):
    child.choose_game(url, "four-shore")
    child.tap("coach.mine")
    child.sees("coach.none")
    yield "no-mistakes", child
    child.tap("back", "exercise.title")
    child.sees("exercise.number", number=1)
    yield "exercises", child
    child.tap("exercise.number", number=16)
    child.sees("exercise.goal", count=2)
    yield "exercise", child
    child.place("a1")
    child.sees("coach.wrong")
    yield "exercise-astray", child
    child.sees("exercise.goal", count=2)
    child.tap("tool.hint")
    child.sees("clue.look")
    yield "exercise-look", child
    child.tap("tool.hint")
    child.sees("clue.trap")
    yield "exercise-why", child
    grandma.page.goto(child.page.url)
    grandma.sees("clue.trap")
    yield "exercise-looking-on", grandma
    child.tap("menu.title", "exercise.title", "exercise.number", number=1)
    child.place("e1")
    child.sees("park.solved")
    yield "exercise-solved", child
    child.tap("menu.title", "menu.switch", "play")
    child.tap("menu.title", "tool.draw")
    grandma.tap("yes")
    child.sees("result.draw")
    yield "draw", child


def _park(host, guest):
    host.tap("menu.title", "menu.switch")
    host.tick("game.walk-the-dog")
    yield "setup-park", host
    host.tap("editor.title")
    host.fill("editor.text", ".CRD./...../..T../...../.B...")
    host.tap("editor.check")
    host.sees("error.many-solutions")
    yield "editor", host
    host.fill("editor.text", "DDR..\n....W\n..T..\n.D...\n.B...")
    host.tap("editor.check")
    host.sees("error.no-solution")
    yield "editor-conflict", host
    host.fill("editor.text", CHALLENGE)
    host.tap("play")
    host.sees("park.goal")
    yield "park", host
    guest.put("red", "c1", "d3")
    guest.tap("piece.blue")
    host.put("yellow", "e2")
    expect(host.page.locator(".holder")).to_be_visible()
    yield "park-holding", host
    host.cell("e4").tap()
    host.put("loose", "b2")
    host.sees("problem.cat", cell="b2", other="b1")
    yield "park-barking", host
    host.tap("tool.undo", "tool.hint")
    expect(host.page.locator(".hinted").first).to_be_visible()
    host.tap("tool.hint")
    expect(host.status.get_by_role("button")).to_have_count(2)
    yield "park-hint", host
    host.tap("tool.hint")
    expect(host.page.locator(".ghost")).to_be_attached()
    yield "park-hint-piece", host
    guest.cell("b5").tap()
    guest.cell("b4").tap()
    host.put("loose", "d1")
    host.sees("park.solved")
    yield "solved", host
    host.tap("menu.title", "records.title")
    host.front.locator(".entry").first.tap()
    host.tap("replay.back")
    yield "replay-park", host
    host.close_sheets()
    host.tap("menu.title", "tool.reset")
    host.put("loose", "d1")
    for number in 1, 2:
        host.tap("menu.title", "menu.switch")
        if number == 2:
            host.sees("setup.unfinished")
            yield "unfinished", host
            host.tap("drawings.title")
            yield "drawings", host
            host.tap("back")
        host.tap("park.number", number=number)
        expect(host.page.locator(".sheet")).to_have_count(0)


def _knocking(host, stranger):
    host.tap("menu.title", "people.title")
    host.tick("host.lock")
    expect(host.front.get_by_role("switch")).to_be_checked()
    host.close_sheets()
    stranger.tap("menu.title", "people.title", "people.leave", "yes")
    stranger.sees("left.left")
    yield "left", stranger
    stranger.tap("left.join-again")
    stranger.sees("error.locked")
    yield "locked", stranger
    stranger.tap("knock.ask")
    stranger.sees("knock.about")
    yield "knocking", stranger
    expect(host.button("knock.waits")).to_be_visible()
    yield "knock", host
    host.tap("knock.waits")
    host.sees("knock.who")
    yield "admit", host
    host.close_sheets()


def _alone(url, child):
    child.choose_game(url, "four-shore")
    child.tap("play", "bot.title", "robot.medium", "menu.title", "tool.resign", "yes")
    child.sees("bot.stronger")
    yield "next-robots", child
    child.choose_game(url, "walk-the-dog")
    child.front.locator(".daily").tap()
    child.tap("piece.loose")
    expect(child.page.locator(".park .nudge")).to_be_attached()
    yield "first-challenge", child
    child.tap("menu.title", "menu.switch")
    child.tick("level.master")
    child.tap("park.number", number=74)
    expect(child.page.locator(".sheet")).to_have_count(0)
    child.tap("tool.hint")
    expect(child.page.locator(".hinted").first).to_be_visible()
    child.tap("tool.hint")
    expect(child.status.get_by_role("button")).to_have_count(2)
    while child.page.locator(".park .ghost").count() < 2:
        child.status.get_by_role("button").last.tap()
    yield "forced-steps", child


def _flotsam(host):
    host.tap("menu.title", "menu.switch")
    host.tick("game.four-shore")
    host.tick("rules.flotsam")
    yield "setup-flotsam", host
    host.tick("flotsam.line-loses")
    host.tap("flotsam.area")
    host.drag(host.cell("a5"), host.cell("j5"))
    host.drag(host.cell("e1"), host.cell("e10"))
    yield "flotsam-area", host
    host.tap("flotsam.done", "play")
    host.place("e1")
    host.shows("e1", "starfish")
    yield "flotsam", host
