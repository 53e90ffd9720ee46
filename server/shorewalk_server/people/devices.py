"""Adding a device to a person, by a link or by their key, and signing one out."""

from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Refused, not_allowed

from ..runtime.documents.world import World
from .document import LINK_LIFE, OWNERS_LINK_LIFE, Device, Link, Person
from .keys import is_key_of, without_key

LINKS_KEPT = 5
# Each device that was signed out is remembered for ever, so there is a limit on those too.
DEVICES_EVER_PER_DEVICE = 50
USE_NOTED_EVERY = 3600 * 1000


def with_link(person: Person, request: str, by: str, name: str, world: World) -> Person:
    _with_space(person, world, make_room=not by)
    link = Link(world.new_code(), world.now + _life(by), request, by, name)
    return replace(person, links=(*person.links[1 - LINKS_KEPT :], link))


def _life(by: str) -> int:
    return LINK_LIFE if by else OWNERS_LINK_LIFE


def added(person: Person, code: str, device: Device, world: World) -> Person:
    """The person with a device added, by their key or a link. Raises `Refused` if the device may not use the code."""
    link, by_key = next((link for link in person.links if link.code == code), None), is_key_of(person, code)
    if (by_key or (link and link.used_by == device.id)) and person.device(device.id):
        return person
    if not by_key and (link is None or link.used_by is not None or not world.is_before(link.expires, _life(link.by))):
        raise unknown_link()
    if person.shut_out:
        raise shut_out()
    if device.id in person.signed_out:
        raise signed_out()
    if person.device(device.id) is None:
        person = _with_space(person, world, make_room=link is None or not link.by)
        # A token that moved away may be the one that the player's id is a hash of, so its sign-out must be remembered.
        device = replace(device, added=world.now, by_key=by_key and device.id not in person.moved)
        person = replace(person, devices=(*person.devices, device))
    links = tuple(replace(each, used_by=device.id) if each == link else each for each in person.links)
    return replace(person, links=links, moved=tuple(each for each in person.moved if each != device.id))


def _with_space(person: Person, world: World, *, make_room: bool) -> Person:
    """Check that one more device fits. With `make_room`, drop the oldest that a key added if it does not."""
    most = world.limits.devices_per_person
    if len(person.devices) >= most:
        oldest = next((each for each in person.devices if each.by_key and make_room), None)
        if oldest is None:
            raise not_allowed("too-many-devices", f"You have {len(person.devices)} devices. Sign one out first.")
        return without(person, oldest.id)
    if not make_room and (former := len(person.signed_out) + len(person.moved)) >= most * DEVICES_EVER_PER_DEVICE:
        raise not_allowed("too-many-devices", f"You have had {former} devices, and can add no more.")
    return person


def moved_away(person: Person, device: Device) -> Person:
    """Remove a device that goes to another person. That is noted only if some device or key is left to protect."""
    is_noted = not device.by_key and (len(person.devices) > 1 or person.key is not None)
    return replace(without(person, device.id), moved=(*person.moved, device.id) if is_noted else person.moved)


def sign_out(person: Person, id: str, by: str, world: World) -> Person:
    if id in person.signed_out:
        return person
    if person.device(id) is None:
        raise not_allowed("no-such-device", "That is not one of your devices.")
    if len(person.devices) == 1 and person.key is None:
        raise not_allowed(
            "last-device", "This is your only device. Make a key, or add another, before you sign it out."
        )
    # Whoever has a lost tablet may have made a key on it.
    person = without_key(person, world) if id != by and person.key and person.key.by == id else person
    return signed_out_of(person, [id])


def signed_out_of(person: Person, ids: list[str]) -> Person:
    noted = (each.id for each in person.devices if each.id in ids and not each.by_key)
    person = replace(person, signed_out=(*person.signed_out, *noted))
    for id in ids:
        person = without(person, id)
    return person


def without(person: Person, id: str) -> Person:
    """Remove a device and its links, since whoever has a lost tablet may have made one."""
    devices = tuple(each for each in person.devices if each.id != id)
    return replace(person, devices=devices, links=tuple(link for link in person.links if link.by != id))


def with_unnoted_use(person: Person, id: str, now: int) -> Device | None:
    """The device, if its use is worth a write. A person's only device need not be told from any other."""
    device = person.device(id) if len(person.devices) > 1 else None
    return device if device and abs(now - (device.used or device.added or 0)) >= USE_NOTED_EVERY else None


def with_changed(person: Person, device: Device) -> Person:
    return replace(person, devices=tuple(device if each.id == device.id else each for each in person.devices))


def unknown_link() -> Refused:
    message = "This code no longer works, so get a new one. A device link works once, and a key until it is replaced."
    return Refused(ErrorCode.UNKNOWN_CODE, message, "link-gone")


def signed_out() -> Refused:
    return not_allowed("signed-out", "This token was signed out, and cannot be that player again. Use a new one.")


def shut_out() -> Refused:
    return not_allowed("shut-out", "Whoever runs this server has shut you out.")
