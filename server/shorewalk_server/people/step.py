"""Everything that can happen to a person."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol import requests
from shorewalk_protocol.bots import Accepted
from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed
from shorewalk_protocol.people import Drawing, Subscription

from ..rooms.document import FORGOTTEN
from ..runtime.documents.world import World
from . import devices
from .achievements import Achievements
from .document import FORMAT, Bot, Device, Person
from .keys import KeyRequest, with_new_key, without_key

RECEIPTS_KEPT = 16
BOTS_KEPT = 8
# Twenty games on the largest beach hold no more mistakes than this.
PUT_RIGHT_KEPT = 1000
# A Flotsam beach of ten by ten, with all its options, takes half of this.
DRAWING_BYTES = 500

OwnRequest = (
    requests.LinkDevice
    | requests.SignOut
    | requests.MakeKey
    | requests.Keep
    | requests.ChooseAnimal
    | requests.Rename
    | requests.Forget
    | requests.Subscribe
    | requests.Unsubscribe
)


class Request(Struct, frozen=True):
    """A request from one of the person's devices, which said hello as `name`. For `first`, see `Login`."""

    request: OwnRequest
    device: Device
    first: bool
    name: str
    token: str


class AddDevice(Struct, frozen=True):
    """Add a device by a link's or the key's `code`. `id` is the request's."""

    id: str
    code: str
    device: Device


class NoteFirstDevice(Struct, frozen=True):
    """Store the device whose token the player's id is a hash of, so that their other devices can sign it out."""

    device: Device


class NoteUse(Struct, frozen=True):
    """Note the time at which this device has said hello."""

    device: str


class OwnersLink(Struct, frozen=True):
    """Whoever holds the store makes a device link. `name` is what the person is known as."""

    name: str


class MakeCard(Struct, frozen=True):
    """The club's host makes this person, if a `name` is given, and otherwise replaces their key."""

    club: str
    request: KeyRequest
    name: str | None = None


class MoveDevice(Struct, frozen=True):
    """The device is about to become another person's."""

    device: str


class DropSubscription(Struct, frozen=True):
    """Remove a subscription that the push service no longer knows."""

    endpoint: str


class AdoptName(Struct, frozen=True):
    """Give a person who has no name the one that they had chosen before they lost their token."""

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


class PutRight(Struct, frozen=True):
    """The person has found the better move in the position with this hash."""

    position: bytes


def step(person: Person, command: object, world: World) -> Person:
    """The person after a command, or the very same object if nothing changes. Raises `Refused`."""
    match command:
        case Request():
            return _request(person, command, world)
        case AddDevice() | MoveDevice() | NoteFirstDevice() | NoteUse():
            return _device_step(person, command, world)
        case OwnersLink(name):
            return devices.with_link(person, "", "", name, world)
        case MakeCard(_, request) if request.made(person) is None:
            return _make_card(person, command, world)
        case Achievements() if not person.forgotten and (more := person.achievements | command) != person.achievements:
            return replace(person, achievements=more)
        case PutRight(position) if not person.forgotten and position not in person.put_right:
            return replace(person, put_right=(*person.put_right[1 - PUT_RIGHT_KEPT :], position))
        case DropSubscription(endpoint):
            return _without_subscription(person, endpoint)
        case AdoptName(name) if person.name is None:
            return replace(person, name=name)
        case ShutOut(out) if out != person.shut_out:
            return _revoking(replace(person, shut_out=out, links=()), world)
        case Stand(id) if id not in person.receipts:
            return _stand(person, command, world)
        case PlayedBot(code) if person.bots_played[:1] != (code,):
            return replace(person, bots_played=tuple(dict.fromkeys([code, *person.bots_played]))[:BOTS_KEPT])
    return person


def _device_step(person: Person, command: object, world: World) -> Person:
    match command:
        case AddDevice():
            return _add_device(person, command, world)
        case MoveDevice(id) if moving := person.device(id):
            return devices.moved_away(person, moving)
        case NoteFirstDevice(device) if not (
            person.device(device.id) or person.has_lost(device.id) or person.forgotten
        ):
            return replace(person, devices=(device, *person.devices))
        case NoteUse(id) if unnoted := devices.with_unnoted_use(person, id, world.now):
            return devices.with_changed(person, replace(unnoted, used=world.now))
    return person


def _request(person: Person, command: Request, world: World) -> Person:
    if person.shut_out:
        raise devices.shut_out()
    if person.device(command.device.id) is None:
        if not command.first or person.has_lost(command.device.id):
            raise devices.signed_out()
        person = replace(person, devices=(*person.devices, command.device))
    if command.request.id in person.receipts:
        return person
    return _answer(_with_receipt(person, command.request.id), command, world)


def _add_device(person: Person, command: AddDevice, world: World) -> Person:
    # A late copy must not bring back a device that has been signed out since.
    if (receipt := f"{command.device.id} {command.id}") in person.receipts and not person.device(command.device.id):
        raise devices.signed_out()
    after = devices.added(person, command.code, command.device, world)
    return person if after == person else _with_receipt(after, receipt)


def _without_subscription(person: Person, endpoint: str) -> Person:
    for each in person.devices:
        if each.subscription and each.subscription.endpoint == endpoint:
            person = devices.with_changed(person, replace(each, subscription=None))
    return person


def _stand(person: Person, command: Stand, world: World) -> Person:
    """Make or update a standing bot. A bot sends `stand` on every connection, so only a change is stored."""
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
    person = devices.with_changed(person, device)
    match command.request:
        case requests.LinkDevice(id):
            return devices.with_link(person, id, device.id, command.name, world)
        case requests.SignOut(_, id):
            return _revoking(devices.sign_out(person, id, device.id, world), world)
        case requests.MakeKey(id):
            person = with_new_key(person, KeyRequest(id, command.token), command.name, device.id, world)
            return replace(person, made_in=None)
        case requests.Keep(_, drawing, kept):
            others = tuple(each for each in person.drawings if each != drawing)
            if kept:
                _need_space_for(drawing, len(others), world)
            return replace(person, drawings=(drawing, *others) if kept else others)
        case requests.ChooseAnimal(_, animal):
            return replace(person, animal=animal)
        case requests.Rename(_, name):
            return replace(person, name=name)
        case requests.Forget():
            return forgotten(without_key(devices.signed_out_of(person, [each.id for each in person.devices]), world))
        case requests.Subscribe(_, endpoint, keys, language):
            # A browser that was linked anew still has its old endpoint, and would get each message twice.
            person = _without_subscription(person, endpoint)
            return devices.with_changed(person, replace(device, subscription=Subscription(endpoint, keys, language)))
        case requests.Unsubscribe():
            return devices.with_changed(person, replace(device, subscription=None))
    return person


def forgotten(person: Person) -> Person:
    """What is left of a forgotten person: only what keeps their old tokens from logging in."""
    notes = "signed_out", "moved", "profile_version", "shut_out", "revoked_at", "key_changed_at"
    return Person(FORMAT, FORGOTTEN, **{name: getattr(person, name) for name in notes})


def _make_card(person: Person, command: MakeCard, world: World) -> Person:
    if command.name is not None:
        # If they have had a key, this is a late copy of the request that made them.
        is_new = not person.key_changed_at
        made = replace(person, name=command.name, made_in=command.club)
        return with_new_key(made, command.request, command.name, None, world) if is_new else person
    if person.made_in != command.club:
        message = "Only the card of someone whom this club made can be replaced, and not once they have their own key."
        raise not_allowed("not-a-card", message)
    person = replace(devices.signed_out_of(person, [each.id for each in person.devices]), links=())
    return with_new_key(person, command.request, person.name or "", None, world)


def _need_space_for(drawing: Drawing, others: int, world: World) -> None:
    if len(msgspec.msgpack.encode(drawing)) > DRAWING_BYTES:
        raise Refused(ErrorCode.BAD_OPTIONS, f"A drawing takes at most {DRAWING_BYTES} bytes.", "drawing-too-large")
    if others >= world.limits.drawings_per_person:
        raise not_allowed("too-many-drawings", f"You keep {others} drawings. Throw one away first.")
