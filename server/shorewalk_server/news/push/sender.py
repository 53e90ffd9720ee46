"""One try at delivering a message. The message is a stored effect, so the runtime makes any later tries."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING

from shorewalk_protocol.errors import Refused
from shorewalk_protocol.people import Subscription

from ...logs import Outages
from ...metrics import Metrics
from ...runtime.effects import AlreadyLogged
from ..push_service import Gone
from .addresses import Target, target_of
from .message import DeviceKeys, encrypt, headers, read_keys

if TYPE_CHECKING:
    from .http_client import HttpClient

log = logging.getLogger(__name__)

# The most requests that are under way to each service.
MOST_IN_FLIGHT = 32
# The longest wait for one of those places, and again for the answer. Both together stay under an effect's time-out.
TIMEOUT_SECONDS = 10
LONGEST_PAUSE_SECONDS = 900
MOST_PAUSES = 10_000
# Microsoft throttles with 406.
_TRY_LATER = frozenset({406, 408, 429, *range(500, 600)})


class NotDelivered(AlreadyLogged):
    """A failure that is worth another try. Unlike the HTTP client's errors, it never holds the endpoint."""


class WebPush:
    def __init__(self, more_origins: Collection[str], contact: str, metrics: Metrics) -> None:
        self._more_origins = frozenset(more_origins)
        self._contact = contact
        self._metrics = metrics
        self._client: HttpClient | None = None
        self._importing = asyncio.Lock()
        self._in_flight = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(MOST_IN_FLIGHT))
        # Pauses are kept by endpoint and not by service, or one device that is throttled would silence everyone else's.
        self._paused_until: dict[str, float] = {}
        self._outages = Outages(log)

    def check(self, subscription: Subscription) -> None:
        target_of(subscription.endpoint, self._more_origins)
        read_keys(subscription.keys)

    async def send(self, subscription: Subscription, payload: bytes, topic: str, private_key: bytes) -> None:
        try:
            # Check again, since the subscription may have been stored while other origins were allowed.
            target, keys = target_of(subscription.endpoint, self._more_origins), read_keys(subscription.keys)
        except Refused as refusal:
            self._metrics.pushed("refused")
            self._outages.failed(refusal.reason, f"A notification was not sent: {refusal.reason}.")
            return
        if time.monotonic() < self._paused_until.get(target.url, 0):
            raise NotDelivered("the service has asked for a pause")
        try:
            status, retry_after = await self._post(target, keys, payload, topic, private_key)
        except Exception as error:
            raise self._failure(target, type(error).__name__) from None
        if status in _TRY_LATER:
            self._pause(target, _seconds(retry_after))
            raise self._failure(target, f"HTTP {status}")
        service = f"The push service ({target.service})"
        self._outages.worked((target.service, "answers"), f"{service} answers again.")
        if status in (404, 410):
            self._metrics.pushed("gone")
            raise Gone
        if 200 <= status < 300:
            self._metrics.pushed("sent")
            self._outages.worked((target.service, "accepts"), f"{service} accepts notifications again.")
        else:
            self._metrics.pushed("refused")
            self._outages.failed((target.service, "accepts"), f"{service} refused a notification with HTTP {status}.")

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _post(
        self, target: Target, keys: DeviceKeys, payload: bytes, topic: str, private_key: bytes
    ) -> tuple[int, str]:
        async with self._importing:
            if self._client is None:
                self._client = (await asyncio.to_thread(_import_client))()
        async with asyncio.timeout(TIMEOUT_SECONDS) as timeout, self._in_flight[target.service]:
            timeout.reschedule(asyncio.get_running_loop().time() + TIMEOUT_SECONDS)
            fields = headers(target, keys, topic, private_key, self._contact)
            return await self._client.post(target.url, fields, encrypt(payload, keys))

    def _pause(self, target: Target, seconds: float) -> None:
        self._paused_until.pop(target.url, None)
        if seconds > 0:
            self._paused_until[target.url] = time.monotonic() + min(seconds, LONGEST_PAUSE_SECONDS)
            if len(self._paused_until) > MOST_PAUSES:
                del self._paused_until[next(iter(self._paused_until))]

    def _failure(self, target: Target, cause: str) -> NotDelivered:
        self._metrics.pushed("failed")
        message = f"The push service ({target.service}) fails: {cause}. Notifications are tried again."
        self._outages.failed((target.service, "answers"), message)
        return NotDelivered(cause)


def _import_client() -> "type[HttpClient]":
    from .http_client import HttpClient

    return HttpClient


def _seconds(retry_after: str) -> float:
    """The seconds to wait by a `Retry-After` header, which holds a number of seconds or a date."""
    with suppress(ValueError, OverflowError):
        if retry_after.isdigit():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
