"""Everything that can happen to a person."""

from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol import requests
from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.people import Subscription

from ..rooms.document import FORGOTTEN
from ..runtime.documents.world import World
from .document import LINK_LIFE, Bot, Device, Link, Person

RECEIPTS_KEPT = 16
LINKS_KEPT = 5
BOTS_KEPT = 8
# Each device that was signed out is remembered for ever, so there is a limit on those too.
DEVICES_EVER_PER_DEVICE = 50

OwnRequest = (
    requests.LinkDevice
    | requests.SignOut
    | requests.Rename
    | requests.Forget
    | requests.Subscribe
    | requests.Unsubscribe
)


class Request(Struct, frozen=True):
    """From one of the person's devices, which said hello as `name`. For `first`, see `Login`."""

    request: OwnRequest
    device: Device
    first: bool
    name: str


class AddDevice(Struct, frozen=True):
    code: str
    device: Device


class MoveDevice(Struct, frozen=True):
    """The device is about to become another person's."""

    device: str


class DropSubscription(Struct, frozen=True):
    """The push service no longer knows it."""

    endpoint: str


class AdoptName(Struct, frozen=True):
    """The name that they had chosen before they lost their token."""

    name: str


class ShutOut(Struct, frozen=True):
    """The owner shuts the person out, or lets them in again."""

    out: bool


class Stand(Struct, frozen=True):
    """The person's `stand`. `author` is a player."""

    id: str
    name: str
    accepts: tuple[Accepted, ...] | None
    author: str | None
    new_code: bool


class PlayedBot(Struct, frozen=True):
    """The person has invited the standing bot with this code."""

    code: str


Command = Request | AddDevice | MoveDevice | DropSubscription | AdoptName | ShutOut | Stand | PlayedBot


def step(person: Person, command: object, world: World) -> Person:
    """The same object where nothing has to change. Raises `Refused`."""
    match command:
        case Request():
            return _request(person, command, world)
        case AddDevice(code, device):
            link = usable_link(person, code, device.id, world)
            if link.used_by is not None:
                return person
            added = () if person.device(device.id) else (replace(device, added=world.now),)
            links = tuple(replace(link, used_by=device.id) if each is link else each for each in person.links)
            moved = tuple(each for each in person.moved if each != device.id)
            return replace(person, devices=(*person.devices, *added), links=links, moved=moved)
        case MoveDevice(id) if person.device(id):
            # With no device left there is nobody to keep the token from.
            moved = (*person.moved, id) if len(person.devices) > 1 else person.moved
            return replace(_without_device(person, id), moved=moved)
        case DropSubscription(endpoint):
            for each in person.devices:
                if each.subscription and each.subscription.endpoint == endpoint:
                    person = _with_device(person, replace(each, subscription=None))
        case AdoptName(name) if person.name is None:
            return replace(person, name=name)
        case ShutOut(out) if out != person.shut_out:
            return _revoking(replace(person, shut_out=out, links=()), world)
        case Stand(id) if id not in person.receipts:
            return _stand(person, command, world)
        case PlayedBot(code) if person.bots_played[:1] != (code,):
            return replace(person, bots_played=tuple(dict.fromkeys([code, *person.bots_played]))[:BOTS_KEPT])
    return person


def _request(person: Person, command: Request, world: World) -> Person:
    if person.shut_out:
        raise shut_out()
    if person.device(command.device.id) is None:
        if not command.first or person.has_lost(command.device.id):
            raise signed_out()
        person = replace(person, devices=(*person.devices, command.device))
    if command.request.id in person.receipts:
        return person
    return _answer(_with_receipt(person, command.request.id), command, world)


def _stand(person: Person, command: Stand, world: World) -> Person:
    """A bot sends this on every connection, so one that changes nothing stores nothing."""
    old = person.bot or Bot(world.new_code(), command.name)
    accepts = old.accepts if command.accepts is None else command.accepts
    bot = Bot(world.new_code() if command.new_code else old.code, command.name, accepts, command.author or old.author)
    if command.new_code:
        person = _revoking(person, world)
    return person if bot == person.bot else replace(_with_receipt(person, command.id), bot=bot)


def _revoking(person: Person, world: World) -> Person:
    return replace(person, revoked_at=max(person.revoked_at + 1, world.now))


def _with_receipt(person: Person, id: str) -> Person:
    return replace(person, receipts=(*person.receipts[1 - RECEIPTS_KEPT :], id), roomless=False)


def _answer(person: Person, command: Request, world: World) -> Person:
    device = person.device(command.device.id)
    assert device is not None
    device = replace(device, label=command.device.label or device.label)
    person = _with_device(person, device)
    match command.request:
        case requests.LinkDevice(id):
            _need_space(person, world)
            link = Link(world.new_code(), world.now + LINK_LIFE, id, device.id, command.name)
            return replace(person, links=(*person.links[1 - LINKS_KEPT :], link))
        case requests.SignOut(_, id) if id not in person.signed_out:
            if person.device(id) is None:
                raise not_allowed("no-such-device", "That is not one of your devices.")
            if len(person.devices) == 1:
                raise not_allowed("last-device", "This is your only device. Add another before you sign it out.")
            return replace(_without_device(person, id), signed_out=(*person.signed_out, id))
        case requests.Rename(_, name):
            return replace(person, name=name)
        case requests.Forget():
            gone = (*person.signed_out, *(each.id for each in person.devices))
            person = replace(person, bot=None, bots_played=())
            return replace(person, name=FORGOTTEN, devices=(), links=(), receipts=(), signed_out=gone)
        case requests.Subscribe(_, endpoint, keys, language):
            # A browser that was linked anew still has its old endpoint, and would get each message twice.
            person = step(person, DropSubscription(endpoint), world)
            return _with_device(person, replace(device, subscription=Subscription(endpoint, keys, language)))
        case requests.Unsubscribe():
            return _with_device(person, replace(device, subscription=None))
    return person


def usable_link(person: Person, code: str, device: str, world: World) -> Link:
    """The link with this code, if this device may use it or has done so."""
    link = next((link for link in person.links if link.code == code), None)
    if link is not None and link.used_by == device and person.device(device):
        return link
    if link is None or link.used_by is not None or not world.is_before(link.expires, LINK_LIFE):
        raise unknown_link()
    if device in person.signed_out:
        raise signed_out()
    if person.device(device) is None:
        _need_space(person, world)
    return link


def unknown_link() -> Refused:
    message = "This code no longer works, so get a new one. A device link works once, for ten minutes."
    return Refused(ErrorCode.UNKNOWN_CODE, message, "link-gone")


def signed_out() -> Refused:
    return not_allowed("signed-out", "This token was signed out, and cannot be that player again. Use a new one.")


def shut_out() -> Refused:
    return not_allowed("shut-out", "Whoever runs this server has shut you out.")


def _need_space(person: Person, world: World) -> None:
    most = world.limits.devices_per_person
    if len(person.devices) >= most:
        raise not_allowed("too-many-devices", f"You have {len(person.devices)} devices. Sign one out first.")
    if (former := len(person.signed_out) + len(person.moved)) >= most * DEVICES_EVER_PER_DEVICE:
        raise not_allowed("too-many-devices", f"You have had {former} devices, and can add no more.")


def _with_device(person: Person, device: Device) -> Person:
    return replace(person, devices=tuple(device if each.id == device.id else each for each in person.devices))


def _without_device(person: Person, id: str) -> Person:
    """Its links go too: whoever has a lost tablet may have made one."""
    devices = tuple(each for each in person.devices if each.id != id)
    return replace(person, devices=devices, links=tuple(link for link in person.links if link.by != id))
