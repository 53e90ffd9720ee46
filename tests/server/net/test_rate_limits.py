import math
import re
from dataclasses import fields
from pathlib import Path

import pytest

from shorewalk_protocol.errors import Refused
from shorewalk_server.limits import Limits
from shorewalk_server.metrics import Metrics
from shorewalk_server.net.limits.connection_limits import ConnectionLimits
from shorewalk_server.net.limits.throttle import Flooding, Throttle
from shorewalk_server.rate_limits import MOST_ADDRESSES, RateLimit, RateLimits


class Time:
    now = 0

    def __call__(self):
        return self.now


def test_the_table_in_the_docs_is_the_code():
    text = (Path(__file__).parents[3] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z-]+)`( †)? \| ([\d,]+) \|", text, re.MULTILINE)
    limits = Limits()
    assert [(name, bool(kept), int(value.replace(",", ""))) for name, kept, value in rows] == [
        (name.replace("_", "-"), getattr(limits.without_rates(), name) != math.inf, getattr(limits, name))
        for name in (field.name for field in fields(limits))
    ]


@pytest.mark.parametrize("name", [field.name for field in fields(Limits)])
def test_each_limit_is_adjustable(name):
    assert getattr(Limits().adjusted(f"{name.replace('_', '-')}=7"), name) == 7


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("rooms=3", "The limits are header-bytes, frame-bytes"),
        ("nesting", "whole number above 0"),
        ("nesting=2.5", "whole number above 0"),
        ("connections=0", "number above 0"),
        ("connections=nan", "number above 0"),
        ("name-length=257", "256 at most"),
    ],
)
def test_a_bad_setting_says_what_is_wrong(setting, said):
    with pytest.raises(ValueError, match=said):
        Limits().adjusted(setting)


def test_waiting_for_retry_after_is_enough_and_no_less_is():
    time = Time()
    rate_limit = RateLimit(7, 60, time, "too-many", "Too many.")
    for _ in range(7):
        rate_limit.take("home")
    with pytest.raises(Refused) as refusal:
        rate_limit.take("home")
    rate_limit.take("next door")
    time.now = refusal.value.retry_after - 0.01
    with pytest.raises(Refused):
        rate_limit.take("home")
    time.now = refusal.value.retry_after
    rate_limit.take("home")


def test_a_table_of_addresses_is_bounded_and_empties():
    time = Time()
    rate_limit = RateLimit(5, 60, time, "too-many", "Too many.")
    for number in range(MOST_ADDRESSES + 500):
        rate_limit.take(str(number))
    rate_limit.forget_full()
    assert len(rate_limit) == MOST_ADDRESSES
    time.now = 13
    rate_limit.forget_full()
    assert len(rate_limit) == 0


def test_a_flood_is_read_at_its_rate_and_then_ended():
    throttle, now, read = Throttle(Limits(), 0), 0, 0
    with pytest.raises(Flooding):
        while now < 60:
            now += throttle.pause_after(50, now)
            read += 50
    assert 10 < now < 13
    assert read == pytest.approx(500 + 500 * now, abs=60)


def test_a_client_at_the_rate_of_requests_is_never_held_back():
    throttle = Throttle(Limits(), 0)
    assert not throttle.pause_after(400, 0)
    assert not any(throttle.pause_after(150, second) for second in range(1, 1000))


async def test_an_address_that_sends_too_much_is_shared_out_among_its_connections():
    limits = Limits(frames_per_second=100)
    connection_limits = ConnectionLimits(limits, RateLimits(limits), Metrics())
    for _ in range(10):
        connection_limits.add("school", socket=True)
    assert connection_limits.pause_after("school", 50) == 0
    assert connection_limits.pause_after("school", 10000) == 1000
    assert connection_limits.pause_after("school", 1) == 0.1
    assert connection_limits.pause_after("home", 50) == 0
