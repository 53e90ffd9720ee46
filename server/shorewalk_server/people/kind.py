"""People, as a kind of document."""

import msgspec
from msgspec.structs import replace

from ..owner.invitations import invited_tag
from ..rooms.document import Profile
from ..rooms.forgetting import fingerprints
from ..runtime.documents.effects import Effect, Revoked
from ..runtime.documents.kind import Change, Forgotten, Kind, Lifetime, Listing, decode_format
from ..runtime.documents.world import World
from .document import FORMAT, SHUT_OUT_TAG, Person, device_key, key_entry, player_in
from .step import DRAWING_BYTES, Request, forgotten, step

PERSON_BYTES, DEVICE_BYTES, BOT_BYTES = 1000, 500, 5000
NOBODY = Person(FORMAT)
_decode_person = msgspec.msgpack.Decoder(Person).decode


class ProfileChanged(Effect, frozen=True, tag="profile"):
    """Copy the person's profile to their rooms. If they are forgotten, `names` has their names' fingerprints."""

    names: frozenset[str] = frozenset()


class PersonKind(Kind[Person]):
    name = "person"

    def decode(self, id: str, data: bytes) -> Person:
        return replace(decode_format(_decode_person, data, FORMAT), format=FORMAT)

    def step(self, stored: Person | None, command: object, world: World) -> Change[Person] | None:
        before = stored or NOBODY
        after = step(before, command, world)
        if after is before:
            return None
        cost = PERSON_BYTES if stored is None else DEVICE_BYTES * (len(after.devices) > len(before.devices))
        if after.bot and not before.bot:
            cost = BOT_BYTES
        cost += DRAWING_BYTES * (len(after.drawings) > len(before.drawings))
        revoked = _revocations(after) != _revocations(before) or (before.key is not None and after.key != before.key)
        if revoked:
            cost = 0  # A full store must not keep anyone from signing out or being forgotten.
        effects: tuple[Effect, ...] = (Revoked(),) if revoked else ()
        if (profile_of(after), after.forgotten) == (profile_of(before), before.forgotten):
            return Change(after, effects=effects, cost=cost)
        # The version comes from the clock, so that it still rises after an older backup of this document is restored.
        after = replace(after, profile_version=max(before.profile_version + 1, world.now))
        names = names_of(before, command.name) if after.forgotten and isinstance(command, Request) else frozenset()
        return Change(after, effects=(*effects, ProfileChanged(names)), cost=cost)

    def listing(self, before: Person | None, after: Person) -> Listing:
        keys = {*(device_key(device.id) for device in after.devices), *(link.code for link in after.links)}
        if after.bot:
            keys.add(after.bot.code)
        if after.key:
            keys.add(key_entry(after.key.hash))
        lasts = after.key or after.has_things or after.shut_out or after.bot or after == _remains(after)
        lifetime = Lifetime.ENDLESS if lasts else Lifetime.LONG
        return Listing(frozenset(keys), frozenset([SHUT_OUT_TAG] if after.shut_out else []), lifetime)

    def kept_by(self, id: str) -> tuple[str, ...]:
        return player_in(id), invited_tag(player_in(id))

    def expired(self, person: Person, needed: bool) -> Person | None:
        """A person expires after two lifetimes, since their last room may have gone just before the first ended."""
        return replace(person, roomless=not needed) if needed or not person.roomless else _remains(person)

    def with_revocations(self, person: Person, present: Person | None, _: Forgotten, world: World) -> Change[Person]:
        if present is None:
            return Change(person)
        # Their restored rooms have an old copy of the profile.
        return Change(_merged(person, present), effects=(ProfileChanged(),))


def _revocations(person: Person) -> object:
    return person.signed_out, person.revoked_at, person.forgotten


def _merged(saved: Person, present: Person) -> Person:
    """Merge a backup's person into the store's. The backup adds only what the store never had, or has let expire."""
    signed_out = tuple(dict.fromkeys(present.signed_out + saved.signed_out))
    moved = tuple(id for id in dict.fromkeys(present.moved + saved.moved) if present.device(id) is None)
    expired = present == _remains(present)
    named = saved if expired or saved.profile_version > present.profile_version else present
    decided = saved if expired or saved.revoked_at > present.revoked_at else present
    person = replace(
        named, signed_out=signed_out, moved=moved, links=(), shut_out=decided.shut_out, revoked_at=decided.revoked_at
    )
    if saved.forgotten or present.forgotten:
        return forgotten(person)
    keyed = saved if saved.key_changed_at > present.key_changed_at else present
    person = replace(
        person,
        **{name: getattr(keyed, name) for name in ("key", "former_keys", "key_changed_at", "made_in")},
        animal=present.animal or saved.animal,
        achievements=present.achievements | saved.achievements,
        put_right=present.put_right or saved.put_right,
        drawings=(*present.drawings, *(each for each in saved.drawings if each not in present.drawings)),
    )
    # A device that a key added leaves no note when it goes, and nor does a last one that moves to another person.
    earlier = [each for each in saved.devices if not each.by_key and (present.devices or present.key or expired)]
    known = {each.id: each for each in (*earlier, *present.devices)}
    devices = tuple(device for device in known.values() if not person.has_lost(device.id))
    return replace(person, devices=devices, bot=decided.bot or saved.bot or present.bot)


def names_of(person: Person, *more: str) -> frozenset[str]:
    return fingerprints(
        [
            person.name,
            person.key.name if person.key else None,
            person.bot.name if person.bot else None,
            *(each.name for each in person.links),
            *more,
        ]
    )


def _remains(person: Person) -> Person | None:
    """What is kept of an expired person: the revocations that a restore must never undo, or None if there are none."""
    if person.forgotten:
        return replace(person, roomless=True)
    notes = Person(FORMAT, signed_out=person.signed_out, moved=person.moved, key_changed_at=person.key_changed_at)
    return None if notes == NOBODY else notes


def profile_of(person: Person) -> Profile:
    """What their rooms keep of a person."""
    subscribed = tuple(each.id for each in person.devices if each.subscription and not person.shut_out)
    return Profile(person.profile_version, person.name, subscribed)


PEOPLE = PersonKind()
