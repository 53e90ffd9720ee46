"""Invitations and the owner's link, as kinds of document.

Each lists the people who have used it, and has a tag for each. A right is just that tag. So one write gives it, one
write takes it from all of them, and no node keeps a copy that could be out of date.
"""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from shorewalk_protocol.errors import ErrorCode, Refused

from ..runtime.documents.effects import Revoked
from ..runtime.documents.kind import Change, Forgotten, Kind, Lifetime, Listing, decode_format
from ..runtime.documents.world import World

FORMAT = 1
OWNER_ID = "owner:link"
USUAL_PLACES, MOST_PLACES, OWNER_PLACES = 5, 100, 20
LIFE_DAYS = 14
LIFE = LIFE_DAYS * 24 * 3600 * 1000


class Invitation(Struct, frozen=True, omit_defaults=True):
    """An invitation whose `code` admits `places` people. Those made for hosts at the first private start have none.

    One that is `withdrawn` is kept, so that neither a restore nor a late copy of a request brings it back.
    """

    format: int
    made: int
    code: str | None = None
    places: int = 1
    note: str = ""
    people: tuple[str, ...] = ()
    withdrawn: bool = False
    # Whether this owner's link has replaced an earlier one.
    replacement: bool = False

    def is_open(self, world: World) -> bool:
        return bool(self.code) and len(self.people) < self.places and world.is_before(self.made + LIFE, LIFE)


class Make(Struct, frozen=True):
    """Make the document, unless it is there."""

    note: str = ""
    places: int = USUAL_PLACES


class InviteHost(Struct, frozen=True):
    player: str


class Admit(Struct, frozen=True):
    code: str
    player: str


class Withdraw(Struct, frozen=True):
    """Take the right from everyone who has used it. The owner's link gets a new code."""


_decode = msgspec.msgpack.Decoder(Invitation).decode


class InvitationKind(Kind[Invitation]):
    name = "invitation"

    def decode(self, id: str, data: bytes) -> Invitation:
        return decode_format(_decode, data, FORMAT)

    def step(self, before: Invitation | None, command: object, world: World) -> Change[Invitation] | None:
        match command:
            case Make(note, places) if before is None:
                return Change(Invitation(FORMAT, world.now, world.new_code(), places, note))
            case InviteHost(player) if before is None:
                return Change(Invitation(FORMAT, world.now, people=(player,)))
            case Admit(code, player):
                if before is None or before.code != code:
                    raise unknown_invitation()
                return None if player in before.people else Change(self._admit(before, player, world))
            case Withdraw() if before is not None and not before.withdrawn:
                return Change(self._withdraw(before, world), effects=(Revoked(),))
        return None

    def _admit(self, invitation: Invitation, player: str, world: World) -> Invitation:
        if not invitation.is_open(world):
            raise unknown_invitation()
        return replace(invitation, people=(*invitation.people, player))

    def _withdraw(self, invitation: Invitation, world: World) -> Invitation:
        return Invitation(FORMAT, invitation.made, withdrawn=True)

    def listing(self, before: Invitation | None, after: Invitation) -> Listing:
        keys, tags = frozenset([after.code] if after.code else []), frozenset(map(invited_tag, after.people))
        return Listing(keys, tags, Lifetime.ENDLESS if after.people or after.withdrawn else Lifetime.LONG)

    def is_deleted(self, invitation: Invitation) -> bool:
        return invitation.withdrawn

    def with_revocations(
        self, invitation: Invitation, present: Invitation | None, forgotten: Forgotten, world: World
    ) -> Change[Invitation] | None:
        """Restore an invitation. Whoever has used it since the backup stays invited, and their places stay taken."""
        if present is None or invitation.withdrawn:
            return Change(invitation)
        people = tuple(dict.fromkeys(invitation.people + present.people))
        return None if present.withdrawn else Change(replace(invitation, people=people))


class OwnerLinkKind(InvitationKind):
    """The owner's link never expires or fills up. When all places are taken, its earliest user loses theirs."""

    name = "owner"
    in_every_store = True

    def _admit(self, link: Invitation, player: str, world: World) -> Invitation:
        return replace(link, people=(*link.people, player)[-link.places :])

    def _withdraw(self, link: Invitation, world: World) -> Invitation:
        return Invitation(FORMAT, world.now, world.new_code(), link.places, replacement=True)

    def listing(self, before: Invitation | None, after: Invitation) -> Listing:
        listing = super().listing(before, after)
        return Listing(listing.unique, listing.tags | set(map(owner_tag, after.people)), Lifetime.ENDLESS)

    def with_revocations(
        self, link: Invitation, present: Invitation | None, forgotten: Forgotten, world: World
    ) -> Change[Invitation] | None:
        """A backup's link is never used, since it may have been replaced."""
        return None if present else Change(self._withdraw(link, world))


def invitation_id(name: str) -> str:
    return f"invitation:{name}"


def invited_tag(player: str) -> str:
    return f"invited:{player}"


def owner_tag(player: str) -> str:
    return f"owner:{player}"


def unknown_invitation() -> Refused:
    message = "This invitation is used up, too old or withdrawn. Ask whoever sent it for a new one."
    return Refused(ErrorCode.UNKNOWN_CODE, message, "invitation-gone")


INVITATIONS, OWNER_LINK = InvitationKind(), OwnerLinkKind()
