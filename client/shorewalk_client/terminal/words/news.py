"""What has just happened in a room."""

from collections.abc import Collection, Iterable, Iterator

from shorewalk_protocol import View
from shorewalk_protocol.four_shore import FourShoreView, other
from shorewalk_protocol.pushes import Presence, Signalled
from shorewalk_protocol.signals import Picture, Point
from shorewalk_protocol.walk_the_dog import WalkTheDogView

from . import listed
from .games import placed, title
from .people import name_of, names, played_side, side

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
    meanwhile = "The clocks may still be running." if _is_timed(view) else "A move made now waits until it is back."
    return f"The connection is lost. Trying again. {meanwhile}"


def unanswered(view: View, lines: Iterable[str], *, was_sent: bool) -> str:
    """Of an act that left before the connection was lost, nobody here knows whether it arrived."""
    meanwhile = "Your time may run out meanwhile." if _is_timed(view) else "Waiting for the connection."
    return f"{'Not confirmed' if was_sent else 'Not sent'} yet: {listed(dict.fromkeys(lines))}. {meanwhile}"


def _is_timed(view: View) -> bool:
    return isinstance(view, FourShoreView) and view.clock is not None and view.clock.running is not None


def why_gone(reason: str | None) -> str:
    return _GONE.get(reason or "", "You are no longer in this room. Ask its host for a new link.")


def changes(before: View, after: View) -> list[str]:
    """After an outage the two views can be many steps apart."""
    sentences = [*_members(before, after)]
    if after.host != before.host:
        sentences.append(f"{name_of(after, after.host)} is now the host.")
    if after.locked != before.locked:
        sentences.append("The room is locked." if after.locked else "The room is open again.")
    if after.round != before.round:
        sentences.append(f"New game: {title(after)}.")
    elif isinstance(before, FourShoreView) and isinstance(after, FourShoreView):
        sentences += _beach(before, after)
    elif isinstance(before, WalkTheDogView) and isinstance(after, WalkTheDogView):
        sentences += _park(before, after)
    return sentences


def arrivals(view: View, was_away: Collection[str], away: Collection[str]) -> list[str]:
    return [
        f"{name} is {'away' if player in away else 'here'}."
        for player, name in names(view.members).items()
        if (player in away) != (player in was_away)
    ]


def holdings(view: View, before: Presence, after: Presence, mine: Collection[str]) -> list[str]:
    return [
        f"{name_of(view, player)} holds the {piece} dog."
        for player, piece in after.holding.items()
        if before.holding.get(player) != piece and player not in mine
    ]


def gesture(view: View, signalled: Signalled) -> str:
    made = signalled.gesture
    does = f"points at {made.cell}" if isinstance(made, Point) else REACTIONS[made.picture][1]
    return f"{name_of(view, signalled.player)} {does}."


def _members(before: View, after: View) -> Iterator[str]:
    earlier = {member.player: member for member in before.members}
    settled = {claim.player for claim in before.claims} - {claim.player for claim in after.claims}
    for member in after.members:
        name, known = name_of(after, member.player), earlier.pop(member.player, None)
        creature = member.seat if isinstance(after, FourShoreView) else None
        if known is None:
            yield f"{name} joined as the {creature}." if creature else f"{name} joined."
        elif creature and creature != known.seat:
            yield f"{name} plays the {creature}."
        elif bool(known.seat) != bool(member.seat):
            yield f"{name} {'sat down' if member.seat else 'has no seat now'}."
        elif member.player in settled:
            yield f"{name} no longer asks for a seat."
    for player in earlier:
        yield f"{name_of(before, player)} is no longer in the room."


def _beach(before: FourShoreView, after: FourShoreView) -> Iterator[str]:
    common = 0
    while common < min(len(before.moves), len(after.moves)) and before.moves[common] == after.moves[common]:
        common += 1
    if taken_back := before.moves[common:]:
        yield f"Taken back: {listed(taken_back)}."
    for number, cell in enumerate(after.moves[common:], common):
        yield f"{played_side(after, other(after.first) if number % 2 else after.first)} played {cell}."
    unchanged = (before.moves, before.result, before.members) == (after.moves, after.result, after.members)
    if before.offer and not after.offer and unchanged:
        yield f"{side(after, other(before.offer.by))} said no to the {before.offer.what}."


def _park(before: WalkTheDogView, after: WalkTheDogView) -> Iterator[str]:
    changed = {piece: at for piece, at in after.pieces.items() if at != before.pieces.get(piece)}
    if len(changed) > 1 and not any(after.pieces.values()):
        yield "The park was cleared."
        return
    for piece, at in changed.items():
        if at is None:
            yield f"The {piece} dog was lifted."
        else:
            yield f"{name_of(after, after.put_by.get(piece, ''))} put {placed(piece, at)}."
