"""Just enough WebDriver to drive Debian's Firefox and WebKitGTK, which Playwright cannot."""

import base64
import itertools
import json
import os
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.page.people import texts_of
from tests.support.programs import need_program
from tests.support.servers import PATIENCE, free_port, wait_for

TEXTS = texts_of("en")
# The middle of the last such element in front, once nothing covers it and it has stopped sliding in.
MIDDLE = """(selector, words) => {
  const says = (each) => !words || each.getAttribute("aria-label") === words ||
    [each, ...each.querySelectorAll("*")].some((part) => part.textContent.trim() === words);
  const all = [...document.querySelectorAll(selector)].filter((each) => !each.closest("[inert], [hidden], :disabled"));
  const element = all.filter(says).pop();
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect();
  const point = box && [box.x + box.width / 2, box.y + box.height / 2];
  const still = !element?.closest(".sheet")?.getAnimations().length;
  return point && still && element.contains(document.elementFromPoint(...point)) && point;
}"""


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, port, home):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "en_US.UTF-8"}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            wait_for(lambda: _listens(port), command[0])
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


class Browser:
    """A person with a mouse and a keyboard. A subclass has `open`, `evaluate`, `perform` and `screenshot`."""

    def until(self, expression):
        return wait_for(lambda: self.evaluate(expression) or time.sleep(0.1), expression[-200:])

    def has(self, selector):
        self.until(f"!!document.querySelector({json.dumps(selector)})")

    def sees(self, key, **placeholders):
        self.until(f"document.body?.innerText.includes({json.dumps(TEXTS[key].format(**placeholders))})")

    def is_(self, name):
        self.until(f"document.querySelector('.me > span:last-child')?.textContent === {json.dumps(name)}")

    def find(self, selector, words=None):
        return self.until(f"({MIDDLE})({json.dumps(selector)}, {json.dumps(words)})")

    def press(self, *points):
        """Down on the first point, and up on the last."""
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points]
        steps = [moves[0], {"type": "pointerDown", "button": 0}, *moves[1:], {"type": "pointerUp", "button": 0}]
        self.perform([{"type": "pointer", "id": "mouse", "actions": steps}])

    def click(self, selector, words=None):
        # Any sooner, and the page would take it for the second half of a double click.
        time.sleep(0.45)
        self.press(self.find(selector, words))

    def tap(self, *keys, **placeholders):
        for key in keys:
            self.click("button, a, label", TEXTS[key].format(**placeholders))

    def fill(self, key, text):
        self.tap(key)
        keys = [{"type": kind, "value": letter} for letter in text for kind in ("keyDown", "keyUp")]
        self.perform([{"type": "key", "id": "keyboard", "actions": keys}])

    def place(self, *cells):
        for cell in cells:
            self.click(f'.playable [data-cell="{cell}"]')

    def read(self, selector, what="textContent"):
        return self.until(f"document.querySelector({json.dumps(selector)})?.{what}")


class Firefox(Browser):
    @classmethod
    @contextmanager
    def started(cls, home):
        port = free_port()
        flags = ["--headless", "--profile", home, "--remote-debugging-port", str(port)]
        with (
            _running([need_program("firefox-esr"), *flags], port, home),
            connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None, open_timeout=PATIENCE) as line,
        ):
            yield cls(line)

    def __init__(self, line):
        self._line, self._ids = line, itertools.count()
        self.version = self._ask("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}

    def _ask(self, method, **params):
        self._line.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._line.recv(PATIENCE))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def evaluate(self, expression):
        wrapped = f"JSON.stringify(({expression}) ?? null)"
        answer = self._ask("script.evaluate", expression=wrapped, target=self._tab, awaitPromise=False)
        return json.loads(answer["result"]["value"])

    def perform(self, actions):
        self._ask("input.performActions", actions=actions, **self._tab)

    def screenshot(self):
        return base64.b64decode(self._ask("browsingContext.captureScreenshot", **self._tab)["data"])


class WebKit(Browser):
    @classmethod
    @contextmanager
    def started(cls, home):
        port = free_port()
        with _running([need_program("xvfb-run"), "-a", need_program("WebKitWebDriver"), f"--port={port}"], port, home):
            yield cls(port)

    def __init__(self, port):
        self._address = f"http://127.0.0.1:{port}/session"
        session = self._ask("", {"capabilities": {}})
        self._address += f"/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]

    def _ask(self, path, body=None):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self._address + path, body and json.dumps(body).encode(), PATIENCE) as reply:
            return json.load(reply)["value"]

    def open(self, url):
        self._ask("/url", {"url": url})

    def evaluate(self, expression):
        return self._ask("/execute/sync", {"script": f"return {expression}", "args": []})

    def perform(self, actions):
        self._ask("/actions", {"actions": actions})

    def screenshot(self):
        return base64.b64decode(self._ask("/screenshot"))
