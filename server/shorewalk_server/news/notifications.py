"""Sending a room's notification by Web Push. notices.py says when there is one."""

from collections.abc import Callable

import msgspec

from ..people.document import person_id
from ..people.kind import PEOPLE
from ..people.step import DropSubscription
from ..rooms.document import Room
from ..rooms.held import contents_of
from ..rooms.kind import ROOMS
from ..runtime.runner import Runner
from .notices import Notification, is_current
from .push_service import Gone, PushService


class Notifier:
    def __init__(self, service: PushService | None, private_key: Callable[[], bytes]) -> None:
        self._service = service
        self._private_key = private_key

    async def send(self, runner: Runner, notification: Notification, document: str, id: str) -> None:
        if self._service is None:
            return
        room = await runner.read(ROOMS, document)
        if room is None or not is_current(room, notification):
            return
        person = await runner.read(PEOPLE, person_id(notification.player))
        device = person.device(notification.device) if person else None
        if device is None or (subscription := device.subscription) is None:
            return
        payload = _payload(room, notification, subscription.language)
        try:
            await self._service.send(subscription, payload, room.id, self._private_key())
        except Gone:
            await runner.run(PEOPLE, person_id(notification.player), DropSubscription(subscription.endpoint))


def _payload(room: Room, notification: Notification, language: str | None) -> bytes:
    """A `news` message, with what a device needs to word it. `player` tells apart those who share a device."""
    player, what = notification.player, notification.what
    others = [each for each in room.joined if each.player != player and (each.seat or what == "arrived")]
    message = {
        "type": "news",
        "room": room.id,
        "what": what,
        "player": player,
        "game": contents_of(room).definition.name,
        "with": others[-1].shown or others[-1].name if others and others[-1].level is None else None,
        "label": room.members[player].label,
        "language": language,
    }
    return msgspec.json.encode(message)
