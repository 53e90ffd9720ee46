"""People at the page, each in a browser context of their own. They find things by the words that a reader would."""

import json
import re
import secrets
import shutil
import time
from pathlib import Path

from playwright.sync_api import expect

from tests.support.programs import need_program
from tests.support.servers import PATIENCE, wait_for

ROOT = Path(__file__).parents[2]
WEB = ROOT / "client" / "web" / "src"
BUNDLE = ROOT / "client" / "shorewalk_client" / "bundle"
SCREENSHOTS = ROOT / "build" / "screens"
LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "da", "no", "sv", "fi", "el", "zh", "ko", "ja")
SIZES = {
    "small-phone": (320, 568),
    "small-phone-on-its-side": (568, 320),
    "phone": (390, 760),
    "tablet": (768, 1024),
    "tablet-on-its-side": (1024, 700),
    "television": (1920, 1080),
}
# A host name for 127.0.0.1 that is not a secure context, like a server on a home network.
HOME_NAME = "shorewalk.lan"
CHROMIUM_FLAGS = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules=MAP {HOME_NAME} 127.0.0.1"]

# A test taps so fast that the page would see double taps. This adds a second to the time stamp of each press.
SPACE_OUT_PRESSES = """
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, (event) => {
    if (!window.realTiming) Object.defineProperty(event, "timeStamp", { value: event.timeStamp + 1000 });
  }, true);
}
"""

expect.set_options(timeout=PATIENCE * 1000)


def launch(playwright):
    """Chromium's headless shell does the same work as the whole browser for much less CPU."""
    program = shutil.which("chromium-headless-shell") or need_program("chromium")
    return playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


def text_files(language):
    """The shared texts, and each game's."""
    return sorted(WEB.glob(f"**/texts/{language}.json"))


def texts_of(language):
    return {key: text for file in text_files(language) for key, text in json.loads(file.read_bytes()).items()}


def middle_of(target, scroll=True):
    """Where to press an element. A point stands for itself."""
    if isinstance(target, dict):
        return target
    if scroll:
        target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


class Person:
    def __init__(self, browser, name, *, language="en", size="phone", **settings):
        self.name = name
        self.texts = texts_of(language)
        width, height = SIZES[size]
        # A low resolution gives the same layout, and costs far less to paint.
        usual = {"locale": language, "has_touch": True, "reduced_motion": "reduce", "device_scale_factor": 0.25}
        usual["service_workers"] = "block"
        self.context = browser.new_context(viewport={"width": width, "height": height}, **usual | settings)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.add_init_script(SPACE_OUT_PRESSES)
        self.errors = []
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note_error)
        return page

    def _note_error(self, message):
        # The browser itself reports each attempt to reach a server that is down.
        address = message.location["url"].partition("#")[0]
        knocking = address.endswith("/healthz") or ("net::ERR_" in message.text and address.endswith("/"))
        if message.type == "error" and "WebSocket connection" not in message.text and not knocking:
            self.errors.append(message.text)

    def text(self, key, **placeholders):
        return self.texts[key].format(**placeholders)

    @property
    def front(self):
        """The sheet on top, or else the screen."""
        return self.page.locator(".backdrop:not([hidden]) .sheet, .screen:not([inert])")

    @property
    def status(self):
        return self.page.locator(".status")

    def button(self, key, **placeholders):
        # A robot's button also says its level.
        exact = not key.startswith("robot.")
        return self.front.get_by_role("button", name=self.text(key, **placeholders), exact=exact)

    def tap(self, *keys, **placeholders):
        """The menu is opened whole, so a test need not know which of its buttons are behind "More"."""
        for key in keys:
            self.button(key, **placeholders).last.tap()
            if key == "menu.title":
                self.tap("menu.more")
            if key == "home":
                expect(self.page.locator("main.room")).to_have_count(0)

    def tick(self, key):
        """Choose a radio button, or flip a switch."""
        self.front.get_by_label(self.text(key), exact=True).last.tap()

    def fill(self, key, value):
        self.front.get_by_label(self.text(key), exact=True).fill(value)

    def sees(self, key, **placeholders):
        shown = self.page.locator("#page").get_by_text(self.text(key, **placeholders))
        expect(shown.locator("visible=true").first).to_be_visible()

    def hears(self, key, **placeholders):
        expect(self.page.locator("#announcements")).to_contain_text(self.text(key, **placeholders))

    def until(self, condition):
        """Wait for a condition. Playwright forwards websocket frames only during a call, hence the `evaluate`."""
        wait_for(lambda: self.page.evaluate("true") and condition())

    def close_sheets(self):
        while self.page.locator(".sheet").count():
            self.front.locator(".sheet-top button").tap()

    def cell(self, cell):
        return self.front.locator(f'[data-cell="{cell}"]')

    def shows(self, cell, key):
        expect(self.cell(cell)).to_have_attribute("aria-label", re.compile(re.escape(self.text(key))))

    def enter_name(self):
        self.fill("name.mine", self.name)
        self.tap("play")

    def join(self, link):
        self.page.goto(link)
        self.enter_name()
        expect(self.page.locator(".room")).to_be_visible()
        return self

    def watch(self, link):
        self.page.goto(link)
        expect(self.page.locator(".room")).to_be_visible()
        return self

    def own(self, link):
        """Open the owner's link as a newcomer."""
        self.page.goto(link)
        self.enter_name()
        self.sees("owner.ask", name=self.name)
        self.tap("yes")
        self.sees("owner.rooms")
        return self

    def choose_game(self, url, game):
        self.page.goto(url)
        self.page.locator(".cover", has_text=self.text(f"game.{game}")).tap()

    def host(self, url, *ticks):
        """Make a room of 4 Shore, and give its link."""
        self.choose_game(url, "four-shore")
        for key in ticks:
            self.tick(key)
        self.tap("play")
        self.enter_name()
        self.sees("turn.waiting")
        return self.page.url

    def switch_to_puzzle(self, challenge):
        self.tap("menu.title", "menu.switch")
        self.tick("game.walk-the-dog")
        self.tap("editor.title")
        self.fill("editor.text", challenge)
        self.tap("play")
        self.sees("park.goal")

    def shown_link(self):
        field = self.front.get_by_label(self.text("invite.link"), exact=True)
        expect(field).to_have_value(re.compile("#"))
        return field.input_value()

    def link(self, kind):
        self.tap("menu.title", "invite.title")
        self.tick(f"invite.{kind}")
        self.sees(f"invite.{kind}-about")
        link = self.shown_link()
        self.close_sheets()
        return link

    def forget_storage(self):
        """Clear what scripts have stored. An open page would store its people again, so it is left first."""
        self.page.goto(f"{self.page.url.partition('#')[0]}healthz")
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")

    def forget_everything(self):
        link = self.page.url
        self.forget_storage()
        self.context.clear_cookies()
        self.page.goto(link)

    def open_sources(self, url):
        """An empty tab of this person's, in which a script can import the page's modules: `./net/table.js`."""
        page = self.new_tab()

        def send(route):
            # A browser finds a library only by its address.
            source = (WEB / route.request.url.removeprefix(url)).read_text(encoding="utf-8")
            route.fulfill(body=source.replace('from "preact"', 'from "/preact.mjs"'), content_type="text/javascript")

        page.route("**/*.js", send)
        page.route(
            "**/preact.mjs", lambda route: route.fulfill(path=WEB.parent / "node_modules/preact/dist/preact.mjs")
        )
        page.goto(f"{url}healthz")
        return page

    def is_(self, name):
        """The screen shows who this tab plays as."""
        expect(self.front.locator(".me > span").last).to_have_text(name)

    def open_who(self):
        if self.page.locator("main.room").count() and not self.page.locator(".sheet").count():
            self.tap("menu.title")
        self.front.locator(".me").tap()
        expect(self.front.locator(".people")).to_be_visible()

    def pick(self, name):
        """Answer "Who is playing?"."""
        self.front.locator(".people").get_by_role("button", name=name, exact=True).tap()

    def add(self, name):
        """Answer it with "Someone else"."""
        self.tap("who.else")
        self.fill("name.mine", name)
        self.tap("play")

    def switch_to(self, name):
        self.open_who()
        with self.page.expect_event("load"):
            self.pick(name)

    def make_key(self):
        self.open_who()
        self.tap("key.title")
        code = self.front.locator(".key-card code").text_content()
        self.close_sheets()
        return code

    def place(self, cell):
        expect(self.page.locator(".grid.playable")).to_be_attached()
        self.cell(cell).tap()

    def put(self, piece, *cells):
        self.tap(f"piece.{piece}")
        for cell in cells:
            self.cell(cell).tap()

    def drag(self, start, end):
        """A real finger: down on one element, across the screen, and up on another."""
        session = self.context.new_cdp_session(self.page)
        (x, y), (end_x, end_y) = middle_of(start).values(), middle_of(end, scroll=False).values()
        way = [{"x": x + (end_x - x) * part / 3, "y": y + (end_y - y) * part / 3} for part in range(4)]
        for kind, points in ("Start", way[:1]), *(("Move", [point]) for point in way[1:]), ("End", []):
            session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        session.detach()

    def tap_quickly(self, *targets, between=lambda: None, mouse=False):
        """Presses with time stamps 150 ms apart, however long `between` takes. None is the last place again."""
        session = self.context.new_cdp_session(self.page)
        start = time.time()
        for nth, target in enumerate(targets):
            if nth:
                between()
                self.page.evaluate("realTiming = true")
            if target:
                point = middle_of(target)
            for down in True, False:
                at = {"timestamp": start + nth * 0.15 + (0 if down else 0.03)}
                if mouse:
                    press = {"type": "mousePressed" if down else "mouseReleased", "button": "left", "clickCount": 1}
                    session.send("Input.dispatchMouseEvent", press | point | at)
                else:
                    touch = {"type": "touchStart" if down else "touchEnd", "touchPoints": [point] * down}
                    session.send("Input.dispatchTouchEvent", touch | at)
        self.page.evaluate("realTiming = false")
        session.detach()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def tab_to(self, target):
        expect(target).to_be_visible()
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.keys("Tab")
        raise AssertionError(f"the Tab key never reaches {target}")

    def key_button(self, key, **placeholders):
        self.tab_to(self.button(key, **placeholders))
        self.keys("Enter")

    def key_cell(self, cell):
        stop = self.front.locator(".cell[tabindex='0']")
        self.tab_to(stop)
        at = stop.get_attribute("data-cell")
        across, down = ord(cell[0]) - ord(at[0]), int(cell[1:]) - int(at[1:])
        self.keys(*["ArrowRight"] * across, *["ArrowLeft"] * -across, *["ArrowDown"] * down, *["ArrowUp"] * -down)
        self.keys("Enter")


class BareClient:
    """Someone with no browser. It reads nothing but the replies to its own requests."""

    def __init__(self, socket, name, **hello):
        self._socket = socket
        self.welcome = self._ask("hello", name=name, **hello)
        self._player = self.welcome["player"]

    def _ask(self, kind, **fields):
        id = secrets.token_hex(8)
        self._socket.send(json.dumps({"type": kind, "id": id, **fields}))
        while (reply := json.loads(self._socket.recv(PATIENCE))).get("id") != id:
            pass
        assert reply["type"] != "error", reply
        return reply


class Partner(BareClient):
    """A room's host on a bare socket, for tests that look at the other side's page."""

    def __init__(self, socket, url, game, options):
        super().__init__(socket, "Ann")
        created = self._ask("create", game=game, options=options)
        self.watch_link = f"{url}#{created['codes']['watch']}"
        self._room, self.code = created["room"], created["codes"]["play"]
        self.link = f"{url}#{self.code}"
        self.view()

    def _next_push(self, kind):
        """Joining again makes the server send the room's present view and presence."""
        self._ask("part", room=self._room)
        self._ask("join", room=self._room)
        while (push := json.loads(self._socket.recv(PATIENCE)))["type"] != kind:
            pass
        return push

    def view(self):
        return self._next_push("update")["view"]

    def others_here(self):
        return len(set(self._next_push("presence")["here"]) - {self._player})

    def invitation(self):
        return self._ask("invite", room=self._room)

    def act(self, action, **fields):
        self._ask("act", room=self._room, action={"type": action, **fields})


def take_turns(first, second, moves):
    for number, cell in enumerate(moves.split()):
        (second if number % 2 else first).place(cell)
