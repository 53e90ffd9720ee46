"""A seeded monkey uses the devices of two players and a watcher at random.

It uses whatever controls it finds, so a new screen needs no change here. The seed fixes its choices but not the
server's or the clocks, so a replay (`make page-monkey MONKEY_SEEDS=7 ARGS=-s`) can take another course.
"""

import json
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random

from playwright.sync_api import Error as BrowserError
from websockets.sync.client import connect

from tests.page.belongings import belongings_of, people_on
from tests.page.proxy import Proxy
from tests.support.servers import PATIENCE

LOOK = Path(__file__).with_suffix(".js").read_text().rstrip().removesuffix(";")
STEPS_IN_A_ROW = 3
STEPS_BETWEEN_CHECKS = 30
TYPED = ("", "Sam", "<b>&\"'", "W" * 40, "🐢 ゆき", "1234", "AAAA-BBBB-CCCC", "..C../...../.T.../...../...D.")
ANIMALS = set("🐢🐬🐳🐧🐙🦊🐼🐸🦉🐝🐰🦁")
# What the browser and the page log of a file that an outage kept away.
FAILED_DOWNLOADS = ("net::ERR_", "Failed to fetch")


class Finding(AssertionError):
    pass


@contextmanager
def despite_navigation():
    """The page may load itself again, or be left by Back, in the middle of any call."""
    try:
        yield
    except BrowserError as error:
        if not any(words in error.message for words in ("navigat", "net::ERR_", "Not attached to an active page")):
            raise


def pieces_in(view):
    """As `monkey.js` reads them off a board."""
    if view["game"] == "four-shore":
        order = sorted(["starfish", "crab"], key=lambda creature: creature != view["first"])
        return sorted(f"{order[move % 2]} {cell}" for move, cell in enumerate(view["moves"]))
    placed = {piece: placement for piece, placement in view["pieces"].items() if placement}
    return sorted(f"{piece} {cell}" for piece, cells in placed.items() for cell in cells.values() if cell)


class Device(Proxy):
    """A person's page and its connection, from which it learns what the page has asked for."""

    def __init__(self, person, codes):
        super().__init__(person)
        self.person, self.page, self.name = person, person.page, person.name
        self.codes = codes
        # For each room that the page is in, such as a club and its tables: how each person here got in.
        self.rooms = {}
        # The tokens that have put a piece in a park, and the people who have had their own settings open.
        self.puzzlers, self.renamers = set(), set()
        self._hellos = {}
        self._unanswered = {}
        self._downloads = set()
        self.page.on("request", lambda request: self._downloads.add(request))
        for event in "requestfinished", "requestfailed":
            self.page.on(event, lambda request: self._downloads.discard(request))
        self.page.on("domcontentloaded", lambda _: (self._downloads.clear(), self.rooms.clear()))
        # With a listener, no window opens to choose a file.
        self.page.on("filechooser", lambda _: None)

    @property
    def troubled(self):
        return self.down or self.losing_acts or self.losing_answers

    @property
    def waiting(self):
        return bool(self._downloads or any(socket in self.sockets[-2:] for socket, _ in self._unanswered.values()))

    def sent(self, socket, message):
        if message["type"] == "hello":
            self._hellos[socket] = message
        if message["type"] == "act" and message["action"]["type"] == "put":
            self.puzzlers.add(self._hellos[socket]["token"])
        if message["type"] == "part":
            self.rooms.get(message["room"], {}).pop(self._hellos[socket]["token"], None)
        if message["type"] != "signal":
            self._unanswered[message["id"]] = socket, message

    def received(self, socket, message):
        _, request = self._unanswered.pop(message.get("id"), (None, None))
        if message["type"] == "joined" and request:
            room, hello = message["room"], self._hellos[socket]
            by_code = request.get("code") and not message["member"]
            way = {"code": request["code"], "watch": True} if by_code else {"room": room}
            self.rooms.setdefault(room, {})[hello["token"]] = hello, way
        if request and request["type"] == "invite" and "codes" in message:
            self.codes[request["room"]] = message["codes"]

    def forget_requests(self):
        self._unanswered.clear()
        self._downloads.clear()

    def cut(self):
        for socket in self.sockets:
            socket.close()
        self.sockets.clear()
        self.forget_requests()

    def restore(self):
        self.down = self.losing_acts = self.losing_answers = False
        self.cut()
        self.person.context.set_offline(False)
        with despite_navigation():
            self.page.evaluate("dispatchEvent(new Event('online'))")

    def look(self, number=None):
        with despite_navigation():
            # One string crosses from the browser much faster than many objects.
            return json.loads(self.page.evaluate(f"(number) => JSON.stringify(({LOOK})(number))", number))


class Monkey:
    """`run` raises a `Finding` if a script throws, a screen is a dead end, a board is wrong, or people mix."""

    def __init__(self, server, person, game, seed):
        self.server, self.seed = server, seed
        self.patience = PATIENCE
        self.step = 0
        self.boards_compared = 0
        self._random = Random()
        self._screens_left = set()
        self._tried = set()
        self._codes = {}
        self._known = {}
        sizes = {"Ann": "phone", "Bob": "tablet", "Eve": "tablet-on-its-side"}
        self.devices = [Device(person(name, size=size), self._codes) for name, size in sizes.items()]
        ann, bob, eve = self.devices
        ann.person.choose_game(server.url, game)
        ann.person.front.locator("button.go").last.tap()
        ann.person.enter_name()
        ann.person.until(lambda: self._codes)
        [self._room] = self._codes
        bob.person.join(self._link(bob))
        eve.person.watch(self._link(eve))
        self.check_people()

    def run(self, steps):
        for _ in range(steps):
            self.step += 1
            # Each step has its own generator, so one that timing has changed does not change all later choices.
            self._random.seed(f"{self.seed} {self.step}")
            turn = Random(f"{self.seed} turn {self.step // STEPS_IN_A_ROW}")
            self._take_step(turn.choices(self.devices, (3, 3, 1))[0])
            self._check_scripts()
            if self.step % STEPS_BETWEEN_CHECKS == 0:
                self.check_boards()
                self.check_people()
        for device in self.devices:
            self._end_outage(device)
            if self._close_dialogs(device)["pieces"] is None:
                self._open_link(device)
        self.check_boards()
        self.check_people()

    def _say(self, device, words):
        print(f"{self.step:4} {device.name}: {words}")

    def _link(self, device):
        return f"{self.server.url}#{self._codes[self._room]['watch' if device.name == 'Eve' else 'play']}"

    def _wait(self, device, condition, seconds):
        """What the device shows once it meets the condition, or None."""
        deadline = time.monotonic() + seconds
        while not ((screen := device.look()) and condition(screen)):
            self._check_scripts()
            if not device.page.url.startswith(self.server.url) and not device.down:
                self._open_link(device)
            elif time.monotonic() > deadline:
                return None
            time.sleep(0.03)
        return screen

    def _settled(self, device):
        """Waiting for the answers is what makes a seed take the same course again."""
        if device.troubled:
            return device.look()
        screen = self._wait(device, lambda screen: screen["controls"] and not device.waiting, min(5, self.patience))
        if not screen:
            self._say(device, "stops waiting for answers")
            device.forget_requests()
            screen = self._wait(device, lambda screen: screen["controls"], self.patience)
        if not screen:
            raise Finding(f"{device.name} is at a dead end, with no control: {device.look()}")
        return screen

    def _take_step(self, device):
        screen = self._settled(device)
        if not screen or not screen["controls"]:
            return self._end_outage(device)
        if screen["title"] == device.person.text("settings.title"):
            device.renamers.add(screen["me"])
        if not (device.troubled or screen["dialog"] or screen["title"] in self._screens_left):
            return self._leave(device, screen)
        elsewhere = not device.rooms.get(self._room) or (screen["pieces"] is None and not screen["dialog"])
        online = not device.down
        weights = {
            self._tap: 60,
            self._double_tap: 10,
            self._drag: 4,
            self._leave: 5 * (screen["dialog"] and not device.troubled),
            self._back: 4,
            self._reload: 3 * online,
            self._open_link: (20 if elsewhere else 1) * online,
            self._end_outage if device.troubled else self._begin_outage: 25 if device.troubled else 5,
            self._crash_server: 0.4,
        }
        self._random.choices(list(weights), list(weights.values()))[0](device, screen)
        return self._settled(device)

    def _choose(self, screen):
        """Controls that look alike share a chance, so that a rare one is not lost. Untried ones come first."""
        controls = screen["controls"]
        alike = Counter(control["look"] for control in controls)
        weights = [each["appeal"] / alike[each["look"]] ** 0.7 for each in controls]
        names = [(screen["title"], each["label"] if each["kind"] != "cell" else "") for each in controls]
        weights = [weight * (1 if name in self._tried else 10) for weight, name in zip(weights, names, strict=True)]
        [(control, name)] = self._random.choices(list(zip(controls, names, strict=True)), weights)
        self._tried.add(name)
        return control

    def _tap(self, device, screen, control=None):
        control = control or self._choose(screen)
        self._say(device, f"on {screen['title']!r} taps {control['label']!r}")
        if not (point := device.look(control["number"])):
            return
        if control["kind"] == "list":
            device.person.keys(self._random.choice(["ArrowDown", "ArrowUp", "End"]))
            return
        device.page.touchscreen.tap(**point)
        if control["kind"] == "field":
            text = self._random.choice([*TYPED, self._link(device)])
            self._say(device, f"types {text!r}")
            device.person.keys("Control+a", "Delete")
            device.page.keyboard.insert_text(text)

    def _double_tap(self, device, screen):
        control = self._choose(screen)
        self._say(device, f"on {screen['title']!r} double-taps {control['label']!r}")
        if control["kind"] != "list" and (point := device.look(control["number"])):
            with despite_navigation():
                device.person.tap_quickly(point, None)

    def _drag(self, device, screen):
        start, end = self._choose(screen), self._choose(screen)
        self._say(device, f"on {screen['title']!r} drags from {start['label']!r} to {end['label']!r}")
        points = [device.look(control["number"]) for control in (end, start)]
        if all(points) and start["kind"] != "list":
            device.person.drag(*reversed(points))

    def _back(self, device, _):
        self._say(device, "presses Back")
        with despite_navigation():
            device.page.go_back(wait_until="commit")

    def _reload(self, device, _):
        self._say(device, "reloads")
        device.forget_requests()
        with despite_navigation():
            device.page.reload()

    def _open_link(self, device, _=None):
        self._say(device, "opens the room's link")
        with despite_navigation():
            device.page.goto(self._link(device))

    def _begin_outage(self, device, _):
        outage = self._random.choice(["down", "losing_acts", "losing_answers"])
        self._say(device, f"the connection is {outage.replace('_', ' ')}")
        setattr(device, outage, True)
        if device.down:
            device.person.context.set_offline(True)
            device.cut()

    def _end_outage(self, device, _=None):
        if device.troubled:
            self._say(device, "the connection is back")
            device.restore()

    def _crash_server(self, device, _):
        self._say(device, "the server is killed, and starts again")
        self.server.restart()
        for each in self.devices:
            each.restore()

    def _leave(self, device, screen):
        """A screen is a dead end if no control leads to another. Two that lead only to each other are not noticed."""

        def is_another(other):
            return (other["title"], other["depth"]) != (screen["title"], screen["depth"])

        for control in screen["controls"]:
            if control["kind"] == "button":
                self._tap(device, screen, control)
                if is_another(self._settled(device)):
                    break
        else:
            if not self._wait(device, is_another, self.patience):
                raise Finding(f"{device.name} is at a dead end: no control leads away from {screen['title']!r}")
        self._screens_left.add(screen["title"])

    def _close_dialogs(self, device):
        while (screen := self._settled(device))["dialog"]:
            self._leave(device, screen)
        return screen

    def _check_scripts(self):
        for device in self.devices:
            errors = [each for each in device.person.errors if not any(words in each for words in FAILED_DOWNLOADS)]
            device.person.errors.clear()
            if errors:
                raise Finding(f"{device.name}'s page threw: {errors[0]}")

    def check_boards(self):
        """With the connections back, and with no reload, each board must come to show what the server has."""
        for device in self.devices:
            self._end_outage(device)
        for device in self.devices:
            screen = self._close_dialogs(device)
            # Whoever has stepped back through the game is meant to stay there.
            for control in screen["controls"]:
                if control["endsLookingBack"]:
                    self._tap(device, screen, control)
            self._check_board(device)
        self._check_scripts()

    def _check_board(self, device):
        def agrees(screen):
            pieces = screen["pieces"]
            return not screen["warning"] and (pieces is None or pieces in self._boards_on_server(device))

        if not (screen := self._wait(device, agrees, self.patience)):
            shown = device.look()
            raise Finding(
                f"{device.name} does not end on the server's view: {self._boards_on_server(device)}. "
                f"The page shows {shown and (shown['pieces'], shown['warning'])}"
            )
        if screen["pieces"] is not None:
            self.boards_compared += 1
            self._say(device, f"sees what the server has: {', '.join(screen['pieces']) or 'an empty board'}")

    def check_people(self):
        """Each name, seat, win and tick must still be its owner's."""
        for device in self.devices:
            people = []
            with despite_navigation():
                people = people_on(device.person)
            players = [person["player"] for person in people if person["player"]]
            if len(set(players)) < len(players):
                raise Finding(f"{device.name}'s device has one person twice: {people}")
            for person in people:
                # A new name reaches the rooms a moment after the person.
                deadline = time.monotonic() + self.patience
                while fault := self._what_is_mixed(device, person, now := belongings_of(self.server, person)):
                    if time.monotonic() > deadline:
                        raise Finding(f"On {device.name}'s device, {person['name']} {fault}: {now}")
                    time.sleep(0.1)
                self._known[person["who"]] = now
                # Whoever has typed no name may take the name of a place that they get back.
                if now.name in ANIMALS:
                    device.renamers.add(person["who"])

    def _what_is_mixed(self, device, person, now):
        before = self._known.get(person["who"], now._replace(ticks=set()))
        if now.player != before.player:
            return "has become another player"
        if person["who"] not in device.renamers and now.name not in ANIMALS:
            if now.name != before.name:
                return "was renamed by someone else"
            if any(place.name.casefold() != now.name.casefold() for place in now.places.values()):
                return "has someone else's seat"
        if any(place.wins < before.places.get(room, place).wins for room, place in now.places.items()):
            return "has lost wins"
        if not before.ticks <= now.ticks or (now.ticks and person["token"] not in device.puzzlers):
            return "has lost ticks, or has someone else's"
        return None

    def _boards_on_server(self, device):
        """Asked on a socket of its own, as one of the device's people, since a locked room lets in nobody else."""
        views = []
        for hello, way in [entrance for people in device.rooms.values() for entrance in people.values()]:
            with connect(self.server.ws, proxy=None, open_timeout=PATIENCE) as socket:
                for request in hello, {"type": "join", "id": "monkey", **way}:
                    socket.send(json.dumps(request))
                while (message := json.loads(socket.recv(PATIENCE)))["type"] not in ("update", "error"):
                    pass
            views.append(message.get("view"))
        return [pieces_in(view) for view in views if view and view["game"] != "club"]
