"""The sender, against a stand-in push service."""

import asyncio
import logging
import subprocess
import sys
import time
import traceback
from base64 import urlsafe_b64decode
from email.utils import formatdate

import msgspec
import pytest

from shorewalk_protocol import Refused
from shorewalk_protocol.people import PushKeys, Subscription
from shorewalk_server.metrics import Metrics
from shorewalk_server.news.push import message, sender
from shorewalk_server.news.push.addresses import target_of
from shorewalk_server.news.push.sender import NotDelivered, WebPush
from shorewalk_server.news.push_service import Gone
from shorewalk_server.owner.current_settings import public_key
from tests.support.push_service import ENDLESS_BODY, HANG_UP, REDIRECT, SILENCE, PushService, base64url
from tests.support.wire import eventually

KEY, ROOM = b"k" * 32, "abcdefghijklmnopqrst"


class Outcomes(Metrics, list):
    pushed = list.append


@pytest.fixture
def service():
    with PushService() as running:
        yield running


@pytest.fixture
def other_service():
    with PushService() as running:
        yield running


@pytest.fixture
def outcomes():
    return Outcomes()


@pytest.fixture
async def push(service, other_service, outcomes):
    yield (push := WebPush([service.origin, other_service.origin], "mailto:ann@example.org", outcomes))
    await push.close()


def subscription_of(device):
    return msgspec.convert(device.subscription, Subscription)


async def send(push, device, payload=b"{}", room=ROOM):
    await push.send(subscription_of(device), payload, room, KEY)


async def test_a_message_is_signed_and_only_its_device_learns_anything_from_it(push, service, outcomes):
    tablet, phone = service.device(public_key(KEY)), service.device()
    await send(push, tablet, '{"name": "おばあちゃん"}'.encode())
    await send(push, tablet)
    await send(push, tablet, room="another")
    await send(push, phone)
    first, second, elsewhere, phones = all = *tablet.messages, *phone.messages
    assert first.json == {"name": "おばあちゃん"} and outcomes == ["sent"] * 4
    assert (first.claims["sub"], first.headers["TTL"]) == ("mailto:ann@example.org", "86400")
    assert len({len(each.body) for each in all}) == 1
    # Each has a salt and a key of its own.
    assert len({each.body[:16] for each in all}) == len({each.body[21:86] for each in all}) == 4
    assert first.headers["Topic"] == second.headers["Topic"] and ROOM not in str(first.headers)
    assert len({each.headers["Topic"] for each in (first, elsewhere, phones)}) == 3


def test_apple_gets_a_topic_that_it_can_decode(service):
    target, keys = target_of("https://web.push.apple.com/a", ()), subscription_of(service.device()).keys
    topic = message.headers(target, message.read_keys(keys), ROOM, KEY, "https://example.org")["Topic"]
    assert len(urlsafe_b64decode(topic)) == 24


@pytest.mark.parametrize("spoilt", ["signature", "body"])
async def test_the_stand_in_notices_a_wrong_message(push, service, monkeypatch, spoilt):
    if spoilt == "signature":
        monkeypatch.setattr(message, "public_key", lambda key: public_key(b"x" * 32))
    else:
        monkeypatch.setattr(sender, "encrypt", lambda *given: message.encrypt(*given)[:-1])
    await send(push, tablet := service.device())
    assert service.faults.pop() and not tablet.requests


async def test_each_answer_has_its_outcome_and_no_secret_is_logged(push, service, outcomes, caplog):
    caplog.set_level(logging.INFO)
    tablet, errors = service.device(), ""
    for answer, outcome, raised in [
        (404, "gone", Gone),
        (410, "gone", Gone),
        (500, "failed", NotDelivered),
        (429, "failed", NotDelivered),
        ((503, {"Retry-After": "soon"}), "failed", NotDelivered),
        (HANG_UP, "failed", NotDelivered),
        ((201, {"Long": "x" * 10**5}), "failed", NotDelivered),
        (403, "refused", None),
        (REDIRECT, "refused", None),
        (ENDLESS_BODY, "sent", None),
    ]:
        tablet.answer(answer)
        (error,) = await asyncio.gather(send(push, tablet), return_exceptions=True)
        assert (outcomes.pop(), error and type(error), tablet.requests.pop().answer) == (outcome, raised, answer)
        errors += "".join(traceback.format_exception(error))
    assert not tablet.requests
    assert [caplog.text.count(words) for words in ("fails: HTTP 500", "fails", "answers again", "403")] == [1] * 4
    assert not [secret for secret in ("/send/", *tablet.keys.values()) if secret in caplog.text + errors]


@pytest.mark.parametrize("as_date", [False, True])
async def test_retry_after_pauses_that_device_alone_and_not_for_ever(push, service, monkeypatch, as_date):
    monkeypatch.setattr(sender, "LONGEST_PAUSE_SECONDS", 0.5)
    tablet, phone = service.device(), service.device()
    tablet.answer((429, {"Retry-After": formatdate(time.time() + 9999, usegmt=True) if as_date else "9999"}))
    with pytest.raises(NotDelivered):
        await send(push, tablet)
    with pytest.raises(NotDelivered, match="pause"):
        await send(push, tablet)
    await send(push, phone)
    while await asyncio.gather(send(push, tablet), return_exceptions=True) != [None]:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    refused, accepted = tablet.requests
    assert accepted.at - refused.at >= 0.5


async def test_a_silent_service_gets_few_requests_and_holds_up_no_other(push, service, other_service, monkeypatch):
    monkeypatch.setattr(sender, "MOST_IN_FLIGHT", 2)
    tablet = service.device()
    tablet.answer(*[SILENCE] * 9)
    stuck = [asyncio.create_task(send(push, tablet)) for _ in range(5)]
    await eventually(lambda: len(tablet.requests) == 2)
    await send(push, other_service.device())
    assert len(tablet.requests) == 2 and not any(task.done() for task in stuck)

    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 0.05)
    (phone := other_service.device()).answer(SILENCE)
    for device in tablet, phone:
        with pytest.raises(NotDelivered, match="Timeout"):
            await send(push, device)
    service.stop()
    assert {type(error) for error in await asyncio.gather(*stuck, return_exceptions=True)} == {NotDelivered}


async def test_an_origin_that_is_no_longer_allowed_gets_nothing(service, outcomes):
    await send(WebPush([], "https://example.org", outcomes), tablet := service.device())
    assert (tablet.requests, outcomes) == ([], ["refused"])


async def test_keys_are_checked_and_may_be_padded(push, service):
    tablet = service.device()
    p256dh, auth = tablet.keys.values()
    push.check(Subscription(tablet.endpoint, PushKeys(p256dh + "=", auth + "==")))
    off_the_curve = base64url(b"\4" + b"\1" * 64)
    for keys in ("", ""), (off_the_curve, auth), (p256dh, auth[:-2]), (p256dh, "é" * 22), (p256dh, "!" + auth):
        with pytest.raises(Refused) as refused:
            push.check(Subscription(tablet.endpoint, PushKeys(*keys)))
        assert (refused.value.code, refused.value.reason) == ("bad-message", "bad-keys")


def test_a_server_starts_without_the_http_client_and_the_workbook_writer():
    subprocess.run(
        [
            sys.executable,
            "-c",
            "import sys, shorewalk_server.operating.commands.serve\n"
            "sys.exit('aiohttp' in sys.modules or 'xlsxwriter' in sys.modules)",
        ],
        check=True,
    )
