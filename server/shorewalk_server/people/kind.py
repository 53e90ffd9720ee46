"""People, as a kind of document."""

import msgspec
from msgspec.structs import replace

from ..documents.effects import Effect
from ..documents.kind import Change, Kind, Lifetime, Listing, decode_format
from ..documents.world import World
from ..invitations.kind import invited_tag
from ..rooms.document import Profile
from .document import FORMAT, SHUT_OUT_TAG, Person, device_key, player_in
from .step import Request, step

PERSON_BYTES, DEVICE_BYTES, BOT_BYTES = 1000, 500, 5000
NOBODY = Person(FORMAT)
_decode_person = msgspec.msgpack.Decoder(Person).decode


class ProfileChanged(Effect, frozen=True, tag="profile"):
    """Each of the person's rooms is to get their profile."""


class PersonKind(Kind[Person]):
    name = "person"
    encode = staticmethod(msgspec.msgpack.encode)

    def decode(self, id: str, data: bytes) -> Person:
        return decode_format(_decode_person, data, FORMAT)

    def step(self, stored: Person | None, command: object, world: World) -> Change[Person] | None:
        before = stored or NOBODY
        after = step(before, command, world)
        if after is before:
            return None
        cost = PERSON_BYTES if stored is None else DEVICE_BYTES * (len(after.devices) > len(before.devices))
        if after.bot and not before.bot:
            cost = BOT_BYTES
        if isinstance(command, Request) and after.signed_out != before.signed_out:
            cost = 0  # A full store must not keep anyone from signing out or being forgotten.
        if profile_of(after) == profile_of(before):
            return Change(after, cost)
        # From the clock, so that it still rises after an older backup of this document was restored.
        after = replace(after, profile_version=max(before.profile_version + 1, world.now))
        return Change(after, cost, effects=(ProfileChanged(),))

    def listing(self, before: Person | None, after: Person) -> Listing:
        keys = {*(device_key(device.id) for device in after.devices), *(link.code for link in after.links)}
        if after.bot:
            keys.add(after.bot.code)
        lifetime = Lifetime.ENDLESS if after.shut_out or after.bot or after == _remains(after) else Lifetime.LONG
        return Listing(frozenset(keys), frozenset([SHUT_OUT_TAG] if after.shut_out else []), lifetime)

    def kept_by(self, id: str) -> tuple[str, ...]:
        return player_in(id), invited_tag(player_in(id))

    def expired(self, person: Person, needed: bool) -> Person | None:
        """It takes two lifetimes, since the last room may have gone just before the first one ended."""
        return replace(person, roomless=not needed) if needed or not person.roomless else _remains(person)


def _remains(person: Person) -> Person | None:
    gone = person.signed_out or person.moved
    return Person(FORMAT, signed_out=person.signed_out, moved=person.moved) if gone else None


def profile_of(person: Person) -> Profile:
    """What their rooms keep of a person."""
    subscribed = tuple(each.id for each in person.devices if each.subscription and not person.shut_out)
    return Profile(person.profile_version, person.name, subscribed)


PEOPLE = PersonKind()
