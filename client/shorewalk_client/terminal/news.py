"""What has just happened in a room."""

from collections.abc import Collection, Iterable, Iterator

from shorewalk_protocol import View
from shorewalk_protocol.pushes import Presence, Signalled
from shorewalk_protocol.signals import Picture, Point

from .games import facts_of, game_of
from .words import listed, name_of, names

CONNECTED_AGAIN = "Connected again."
REACTIONS: dict[Picture, tuple[str, str]] = {
    "wave": ("👋", "waves"),
    "smile": ("🙂", "smiles"),
    "laugh": ("😂", "laughs"),
    "wow": ("😮", "says wow"),
    "think": ("🤔", "is thinking"),
    "oops": ("🙈", "says oops"),
    "clap": ("👏", "claps"),
    "heart": ("💛", "sends a heart"),
}
_GONE = {
    "removed": "The host has removed you from this room.",
    "left": "You have left this room.",
    "moved": "Your place in this room has moved to another device.",
    "codes-replaced": "The host has replaced this room's links. Ask for a new one.",
    "deleted": "This room has been deleted.",
    "expired": "This room has expired.",
}


def connection_lost(view: View) -> str:
    is_timed = facts_of(view).running_clock
    meanwhile = "The clocks may still be running." if is_timed else "A move made now waits until it is back."
    return f"The connection is lost. Trying again. {meanwhile}"


def unanswered(view: View, lines: Iterable[str], *, was_sent: bool) -> str:
    """An act that was sent before the connection was lost may or may not have arrived."""
    meanwhile = "Your time may run out meanwhile." if facts_of(view).running_clock else "Waiting for the connection."
    return f"{'Not confirmed' if was_sent else 'Not sent'} yet: {listed(dict.fromkeys(lines))}. {meanwhile}"


def why_gone(reason: str | None) -> str:
    return _GONE.get(reason or "", "You are no longer in this room. Ask its host for a new link.")


def changes(before: View, after: View) -> list[str]:
    """Describe what happened between two views, which after an outage can be many steps apart."""
    sentences = [*_members(before, after)]
    if after.host != before.host:
        sentences.append(f"{name_of(after, after.host)} is now the host.")
    if after.locked != before.locked:
        sentences.append("The room is locked." if after.locked else "The room is open again.")
    if before.knocks and not after.knocks:
        sentences.append("Nobody asks to come back in any more.")
    if after.round != before.round:
        sentences.append(f"New game: {facts_of(after).title}.")
    else:
        sentences += game_of(after).changes(before, after)
    return sentences


def arrivals(view: View, was_away: Collection[str], away: Collection[str]) -> list[str]:
    return [
        f"{name} is {'away' if player in away else 'here'}."
        for player, name in names(view.members).items()
        if (player in away) != (player in was_away)
    ]


def holdings(view: View, before: Presence, after: Presence, mine: Collection[str]) -> list[str]:
    return [
        f"{name_of(view, player)} holds the {game_of(view).piece_names.get(piece, piece)}."
        for player, piece in after.holding.items()
        if before.holding.get(player) != piece and player not in mine
    ]


def gesture(view: View, signalled: Signalled) -> str:
    made = signalled.gesture
    does = f"points at {made.cell}" if isinstance(made, Point) else REACTIONS[made.picture][1]
    return f"{name_of(view, signalled.player)} {does}."


def _members(before: View, after: View) -> Iterator[str]:
    earlier = {member.player: member for member in before.members}
    staying = {member.player for member in after.members}
    yield from (f"{name_of(before, player)} is no longer in the room." for player in earlier if player not in staying)
    settled = {claim.player for claim in before.claims} - {claim.player for claim in after.claims}
    called, was_called = names(after.members), names(before.members)
    for member in after.members:
        name, known = called[member.player], earlier.get(member.player)
        seat = member.seat if game_of(after).sides else None
        # This also happens without a rename: "Sam 2" becomes "Sam" when the first Sam has gone.
        if known and (former := was_called[member.player]) != name:
            yield f"{former} is now called {name}."
        if known is None:
            yield f"{name} joined as the {seat}." if seat else f"{name} joined."
        elif seat and seat != known.seat:
            yield f"{name} plays the {seat}."
        elif bool(known.seat) != bool(member.seat):
            yield f"{name} {'sat down' if member.seat else 'has no seat now'}."
        elif member.player in settled:
            yield f"{name} no longer asks for a seat."
