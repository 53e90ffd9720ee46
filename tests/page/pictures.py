"""Takes the manual's pictures, and makes the home screen's icon from icon.svg: `make page-pictures`."""

import io
import json
import random
import tempfile
from contextlib import ExitStack
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from tests.page.club import BareMember, in_lobby, paste_class, shown_cards
from tests.page.people import HOME_NAME, WEB, Person, launch, take_turns
from tests.page.tour import CHALLENGE
from tests.support.servers import PATIENCE, ServerProcess

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
GAP = 24
# The last of a small PNG's 256 colours.
CLEAR = 255
CLASS_LIST = "Lee, Ann\nOkafor, Ben\nSchmidt, Mia"


class Pupil(BareMember):
    def move_at_random(self, dice):
        for room in self._ask("list-rooms")["rooms"]:
            if room["my_turn"]:
                self._ask("join", room=room["room"])
                while (push := json.loads(self._socket.recv(PATIENCE)))["type"] != "update" or push["room"] != room[
                    "room"
                ]:
                    pass
                self._ask("part", room=room["room"])
                self.move_if_it_may(dice.choice(push["view"]["legal"]))


def shot(person):
    return Image.open(io.BytesIO(person.page.screenshot()))


def save_side_by_side(shots, name):
    width, height = shots[0].size
    sheet = Image.new("RGBA", ((width + GAP) * len(shots) - GAP, height))
    corners = Image.new("L", (width, height))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, width - 1, height - 1), GAP, fill=255)
    for place, each in enumerate(shots):
        sheet.paste(each, ((width + GAP) * place, 0), corners)
    small = sheet.convert("RGB").quantize(CLEAR, Image.Quantize.MEDIANCUT, kmeans=3)
    small.putpalette((small.getpalette() + [255] * 768)[:768])
    small.paste(CLEAR, mask=ImageOps.invert(sheet.getchannel("A")))
    small.save(PICTURES / name, optimize=True, transparency=CLEAR)


def picture_playing(browser, url):
    grandma, mia = (Person(browser, name, device_scale_factor=1) for name in ("Gran", "Mia"))
    grandma.page.goto(url)
    grandma.sees("home.lost")
    home = shot(grandma)
    mia.join(grandma.host(url))
    take_turns(grandma, mia, "c1 d1 d2 c2 b1 e1 e2 e3 c3 d3 b2")
    mia.sees("turn.mine")
    beach = shot(mia)
    grandma.tap("menu.title", "tool.resign", "yes")
    grandma.switch_to_puzzle(CHALLENGE)
    mia.put("red", "c1", "d3")
    mia.put("loose", "a1")
    mia.put("yellow", "e2", "e4")
    expect(mia.page.locator(".barking")).to_be_visible()
    save_side_by_side([home, beach, shot(mia)], "page.png")


def picture_coach(browser, url):
    ann, ben = Person(browser, "Ann"), Person(browser, "Ben", device_scale_factor=1)
    ben.join(ann.host(url))
    take_turns(ann, ben, "c1 d1 c2 d2 c3 b1 c4")
    ben.tap("review.title")
    ben.sees("mistake.missed-block", name="Ben")
    review = shot(ben)
    ben.tap("coach.try")
    ben.place("c4")
    ben.sees("park.solved")
    new_try = shot(ben)
    ben.choose_game(url, "four-shore")
    ben.tap("exercise.title")
    ben.front.locator(".booklet button").nth(15).tap()
    ben.sees("exercise.goal", count=2)
    save_side_by_side([review, new_try, shot(ben)], "coach.png")


def picture_class(browser, server):
    teacher = Person(browser, "Teacher", device_scale_factor=1.2)
    # Under 127.0.0.1, the cards would warn that nobody else can open them.
    teacher.page.goto(server.url.replace("127.0.0.1", HOME_NAME))
    teacher.tap("club.make")
    teacher.fill("club.name", "Class 4b")
    teacher.tap("club.make")
    teacher.enter_name()
    in_lobby(teacher)
    link = teacher.page.url
    paste_class(teacher, CLASS_LIST)
    teacher.sees("cards.check-about")
    checked = shot(teacher)
    teacher.tap("cards.make", count=3)
    codes = shown_cards(teacher, 3)
    cards = shot(teacher)
    teacher.tap("cards.printed", "yes")
    pupils = [Person(browser, name) for name in codes]
    for pupil in pupils:
        pupil.page.goto(f"{server.url}#{codes[pupil.name]}")
        in_lobby(pupil)
    expect(teacher.page.locator(".club-members .is-sun")).to_have_count(4)
    save_side_by_side([checked, cards, shot(teacher)], "class.png")
    for pupil in pupils:
        pupil.context.close()
    picture_wall(browser, server, teacher, link)


def picture_wall(browser, server, teacher, link):
    projector = Person(browser, "Projector", size="television", device_scale_factor=0.7)
    projector.page.goto(teacher.link("watch"))
    projector.tap("club.wall")
    with ExitStack() as stack:
        names = "Cem", "Dea", "Eli", "Finn", "Gus", "Hana", "Ivo", "Jo"
        sockets = [stack.enter_context(connect(server.ws, proxy=None, max_queue=None)) for _ in names]
        pupils = [Pupil(socket, name, link) for socket, name in zip(sockets, names, strict=True)]
        teacher.tap("club.tournament")
        teacher.sees("club.players", count=len(names))
        teacher.tap("play")
        projector.sees("club.round", round=1, rounds=3)
        # The first round is played to its end, so that the standings have points.
        dice, second_round = (
            random.Random(1),
            projector.page.get_by_text(projector.text("club.round", round=2, rounds=3)),
        )
        while not second_round.count():
            for pupil in pupils:
                pupil.move_at_random(dice)
        for pupil in pupils * 3:
            pupil.move_at_random(dice)
        expect(projector.page.locator(".wall-table .board")).to_have_count(4)
        expect(projector.page.locator(".wall-table .spot .picture").nth(15)).to_be_visible()
        save_side_by_side([shot(projector)], "wall.png")


def picture_owner(browser, server):
    kim = Person(browser, "Kim", size="tablet", device_scale_factor=1).own(server.owner_link)
    kim.fill("owner.note", "Gran")
    kim.tap("invite.title")
    gran = Person(browser, "Gran")
    gran.page.goto(kim.shown_link())
    gran.enter_name()
    gran.tap("yes")
    gran.page.locator(".cover").first.tap()
    gran.tap("play")
    gran.sees("turn.waiting")
    take_turns(gran, Person(browser, "Mia").join(gran.page.url), "c1 d1")
    kim.tap("close", "owner.refresh")
    kim.sees("owner.used-by", names="Gran")
    save_side_by_side([shot(kim)], "owner.png")


def make_icon(browser, url):
    page = browser.new_page(viewport={"width": 192, "height": 192})
    page.goto(f"{url}icon.svg")
    Image.open(io.BytesIO(page.screenshot())).quantize(48).save(WEB / "icon.png", optimize=True)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(Path(folder) / "rooms.sqlite", "--allow-host", HOME_NAME) as server,
        ServerProcess(Path(folder) / "private.sqlite", "--private", backups=True) as private,
        sync_playwright() as playwright,
    ):
        chromium = launch(playwright)
        picture_playing(chromium, server.url)
        picture_coach(chromium, server.url)
        picture_class(chromium, server)
        picture_owner(chromium, private)
        make_icon(chromium, server.url)
