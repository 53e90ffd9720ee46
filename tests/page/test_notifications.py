"""Web Push in the page. Chromium here has no push service, so its subscription is the stand-in's."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.people import HOME_NAME
from tests.page.proxy import Proxy
from tests.page.test_away import moves_in, room_of
from tests.support.push_service import PushService

SUBSCRIBE_AS = """
if (window.PushManager) PushManager.prototype.subscribe = async () => ({ toJSON: () => (%s) });
"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, body, tag }) => ({ title, body, tag }))"""
COUNT_SHOWN = """() => {
  const show = registration.showNotification.bind(registration);
  self.timesShown = 0;
  registration.showNotification = (...args) => show(...args).then(() => self.timesShown++);
}"""
TAP = """async () => {
  const notification = (await registration.getNotifications()).find(({ tag }) => tag);
  dispatchEvent(new NotificationEvent("notificationclick", { notification }));
}"""
# The app that a tap starts is at its start address, and deaf at first. A tag makes no notification replace another.
AS_ON_AN_IPAD = """() => {
  const deaf = { url: registration.scope, postMessage() {}, focus: async () => (self.asleep = true) };
  clients.matchAll = async () => [deaf];
  const [show, list] = [registration.showNotification, registration.getNotifications.bind(registration)];
  registration.showNotification = (title, options) => show(title, { ...options, tag: options.tag + Math.random() });
  registration.getNotifications = async ({ tag = "" } = {}) => (await list()).filter((one) => one.tag.startsWith(tag));
}"""
PUSH = "(data) => dispatchEvent(new PushEvent('push', { data }))"
MINE = "(what) => localStorage[`shorewalk / ${JSON.parse(localStorage['shorewalk / me'])} ${what}`]"
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""


@pytest.mark.long
def test_a_yes_brings_a_notification_in_my_language_and_a_tap_opens_the_room(person, start_server, whole_browser):
    with PushService() as service:
        server, device = start_server("--push-origin", service.origin), service.device()
        ann, ben = person("Ann", whole_browser, permissions=["notifications"], service_workers="allow"), person("Ben")
        ann.context.add_init_script(SUBSCRIBE_AS % json.dumps(device.subscription))
        link = ann.host(server.url)
        ann.place("a1")
        ann.tap("invite.title", "invite.copy")
        ann.sees("push.ask")
        ann.tap("yes")
        ann.until(lambda: ann.page.evaluate(MINE, "push") == '"on"')
        ann.tap("invite.copy", "close")
        ann.tap("menu.title", "home", "settings.title")
        ann.front.get_by_role("combobox").select_option(label="Deutsch")
        ann.until(lambda: " de " in ann.page.evaluate(MINE, "subscribed"))

        ben.join(link).place("b1")
        # The news of his arrival can be on its way at the same time.
        ann.until(lambda: any(each.json["what"] == "turn" for each in device.messages))
        message = next(each for each in device.messages if each.json["what"] == "turn")

    session = ann.context.new_cdp_session(ann.page)
    registrations = []
    session.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    session.send("ServiceWorker.enable")
    ann.until(lambda: registrations)

    [worker] = ann.context.service_workers
    worker.evaluate(COUNT_SHOWN)

    def deliver(data):
        """Gives the notifications. They are read only once the new one is shown, so that the two do not race."""
        before = worker.evaluate("timesShown")
        to = {"origin": server.url, "registrationId": registrations[0]["registrationId"]}
        session.send("ServiceWorker.deliverPushMessage", to | {"data": data})
        ann.until(lambda: worker.evaluate("timesShown") > before)
        return ann.page.evaluate(SHOWN)

    my_turn = {"title": "Ben", "body": "Du bist dran!", "tag": message.json["room"]}
    blank = {"title": "Shorewalk", "body": "", "tag": ""}
    for _ in range(2):
        assert deliver(message.payload.decode()) == [my_turn]
    worker.evaluate(TAP)
    expect(ann.page).to_have_url(link)
    expect(ann.status).to_contain_text("Du bist dran!")

    ann.page.goto(server.url)
    assert deliver("not JSON") == [blank]
    assert my_turn in deliver(message.payload.decode())
    ann.page.locator(".rooms a").tap()
    ann.until(lambda: ann.page.evaluate(SHOWN) == [blank])
    ready = message.payload.decode().replace('"turn"', '"invited"')
    assert my_turn | {"body": "Dein Spiel ist bereit."} in deliver(ready)
    arrived = json.dumps(message.json | {"what": "arrived", "with": "سلمى"})
    assert any("\u2068سلمى\u2069" in each["body"] for each in deliver(arrived))

    ann.page.goto("about:blank")
    worker.evaluate(AS_ON_AN_IPAD)
    worker.evaluate(TAP)
    ann.until(lambda: worker.evaluate("self.asleep"))
    ann.page.goto(server.url)
    expect(ann.page).to_have_url(link)

    ann.page.goto(server.url)
    for _ in range(2):
        deliver(message.payload.decode())
    ann.until(lambda: [each["body"] for each in ann.page.evaluate(SHOWN)].count(my_turn["body"]) == 1)


def test_only_news_that_was_shown_and_not_answered_is_reported_as_seen(person, partner):
    ann, ben = partner(), person("Ben")
    proxy = Proxy(ben)
    ben.join(ann.link)
    ann.act("place", cell="a")
    ben.place("b1")
    ben.until(lambda: len(ann.view()["moves"]) == 2)
    ben.page.evaluate(SET_HIDDEN, True)
    ann.act("place", cell="a")
    expect(ben.page).to_have_title("(1) Your turn! · Shorewalk")
    assert "seen" not in proxy.types
    for hidden in False, True:
        ben.page.evaluate(SET_HIDDEN, hidden)
    ben.until(lambda: proxy.types.count("seen") == 1)
    expect(ben.page).to_have_title("Your turn! · Shorewalk")


@pytest.mark.long
def test_a_room_s_switch_switches_the_device_on_and_the_first_screen_clears_what_is_over(
    person, start_server, whole_browser
):
    with PushService() as service:
        server, device = start_server("--push-origin", service.origin), service.device()
        ben = person("Ben", whole_browser, permissions=["notifications"], service_workers="allow")
        ben.context.add_init_script(SUBSCRIBE_AS % json.dumps(device.subscription))
        done, waits = room_of(server), room_of(server)
        ben.join(done.link)
        for checked in True, False, True:
            ben.tap("menu.title")
            expect(ben.front.get_by_role("switch")).to_be_checked(checked=not checked)
            ben.tick("push.room")
            expect(ben.front.get_by_role("switch")).to_be_checked(checked=checked)
            ben.page.reload()
        ben.place("a1")
        ben.until(lambda: moves_in(server, done))
        ben.page.goto(waits.link)
        ben.sees("turn.mine")

    me = json.loads(ben.page.evaluate(MINE, "player"))
    ben.page.goto("about:blank")
    [worker] = ben.context.service_workers
    worker.evaluate(COUNT_SHOWN)
    news = [(done._room, me, "turn"), (waits._room, me, "clock"), ("other", "someone who has left", "turn")]
    for count, (room, player, what) in enumerate(news, 1):
        worker.evaluate(PUSH, json.dumps({"room": room, "player": player, "what": what, "with": "Ann"}))
        ben.until(lambda count=count: worker.evaluate("timesShown") == count)
    assert len(worker.evaluate("registration.getNotifications()")) == 3
    ben.page.goto(server.url)
    holds = {"title": "Ann", "body": ben.text("news.clock"), "tag": waits._room}
    ben.until(lambda: ben.page.evaluate(SHOWN) == [holds])


def test_whoever_shares_a_puzzle_s_link_is_asked_too(person, server, whole_browser):
    ann = person("Ann", whole_browser)
    ann.choose_game(server.url, "walk-the-dog")
    ann.tap("park.number", number=1)
    ann.enter_name()
    ann.tap("invite.title", "invite.copy")
    ann.sees("push.ask")


def test_over_plain_http_nothing_is_offered_that_cannot_work(person, server):
    ann = person("Ann", permissions=["notifications"], service_workers="allow")
    ann.host(server.url.replace("127.0.0.1", HOME_NAME))
    ann.until(lambda: ann.context.cookies())
    ann.page.evaluate("localStorage.clear()")
    ann.page.reload()
    ann.tap("menu.title")
    expect(ann.front.get_by_role("switch")).to_have_count(0)
    ann.tap("me.title")
    ann.sees("device.this")
    expect(ann.front.get_by_role("switch")).to_have_count(0)


@pytest.mark.long
def test_an_ipad_is_led_to_the_home_screen_with_a_code(person, server):
    ipad, installed, ben = person("Ann"), person("nobody"), person("Ben")
    ipad.context.add_init_script("delete window.PushManager; navigator.standalone = false")
    ben.join(ipad.host(server.url)).page.goto("about:blank")
    ipad.place("a1")
    ipad.tap("yes")
    ipad.sees("push.install")
    code = ipad.front.get_by_role("heading", level=2)
    expect(code).to_contain_text("-")
    installed.context.add_init_script("navigator.standalone = true")
    # The headless shell denies notifications from the start.
    installed.context.add_init_script("Object.defineProperty(Notification, 'permission', { value: 'default' })")
    installed.page.goto(server.url)
    installed.fill("code.label", code.inner_text())
    installed.tap("code.join")
    installed.tap("yes")
    installed.sees("push.ask")
    installed.tap("push.later")
    expect(installed.front.locator(".rooms strong")).to_have_text("Ben")
    ipad.sees("device.added")
    expect(ipad.button("push.later")).to_have_count(0)
