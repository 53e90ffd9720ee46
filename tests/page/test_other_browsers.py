"""Both games with a mouse in Firefox and WebKitGTK: `make page-browsers`. The screenshots go to build/screens."""

import json
import time
from contextlib import ExitStack

import pytest

from tests.page.other_browsers import Firefox, WebKit
from tests.page.people import SCREENSHOTS
from tests.support.servers import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

# Where an element's middle is, once it is on top and has stopped sliding in.
MIDDLE = """(() => {
  const element = document.querySelector(%s);
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect();
  const point = box && [box.x + box.width / 2, box.y + box.height / 2];
  const still = !element?.closest(".sheet")?.getAnimations().length;
  return point && still && element.contains(document.elementFromPoint(...point)) && point;
})()"""


@pytest.mark.parametrize("kind", [Firefox, WebKit])
def test_both_games_through_a_restart(kind, start_server, tmp_path):
    server = start_server()
    folder = SCREENSHOTS / kind.__name__.lower()
    folder.mkdir(parents=True, exist_ok=True)

    def find(selector):
        return wait_for(lambda: browser.evaluate(MIDDLE % json.dumps(selector)), selector)

    def see(selector):
        wait_for(lambda: browser.evaluate(f"!!document.querySelector({json.dumps(selector)})"), selector)

    def click(*selectors):
        for selector in selectors:
            # Any sooner, and the page would take it for the second half of a double click.
            time.sleep(0.45)
            browser.press([find(selector)])

    def photograph(name):
        wait_for(lambda: browser.evaluate("document.getAnimations().every((each) => each.playState !== 'running')"))
        (folder / f"{name}.png").write_bytes(browser.screenshot())

    with kind.started(tmp_path) as browser, ExitStack() as stack:
        stack.callback(lambda: (folder / "last.png").write_bytes(browser.screenshot()))
        print(kind.__name__, browser.version)
        browser.open(server.url)
        see(".cover")
        photograph("home")
        click(".cover", ".sheet .go", ".card-screen .go", ".opponents .tile:last-child", ".sheet .go")
        for number, column in enumerate("cadaeab"):
            if number == 4:
                server.restart()
            click(f'.playable [data-cell="{column}3"]')
        see(".in-line")
        photograph("beach")

        click('[aria-label="Play something else"]', ".tabs .option:last-child")
        see(".booklet")
        click(".sheet .go")
        see(".room .clue .is-clue-walker")
        cell = browser.evaluate("document.querySelector('.room .is-clue-walker').parentElement.dataset.at")
        browser.press([find(".slot.loose"), find('[data-cell="c3"]'), find(f'[data-cell="{cell}"]')])
        see(".problem")
        photograph("park")
        click(".slot.loose")
        for placed in range(1, 5):
            click(*['[aria-label="Hint"]'] * 3)
            see(".ghost .dog")
            cell = browser.evaluate("document.querySelector('.ghost .dog').dataset.at")
            click(f'[data-cell="{cell}"]')
            wait_for(lambda count=placed: browser.evaluate("document.querySelectorAll('.empty').length") == count % 4)
        see(".solved")
        photograph("solved")
