"""Moving pieces, and the bounded history of steps that undo and the record need."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from shorewalk_protocol.errors import Illegal, Refused, not_allowed
from shorewalk_protocol.walk_the_dog import PIECES, Piece, Step
from shorewalk_protocol.wire import Member

from ...rooms.document import Room
from .table import Change, CompactStep, PlacedPiece, WalkTheDogTable

MOST_CHANGES = 24
MOST_STEPS = 60
_RESETS = ""


def play(room: Room, table: WalkTheDogTable, player: str, step: Step) -> WalkTheDogTable:
    """The table after a put or a lift. A put of a piece on the cells where it stands is no step."""
    placement = table.park.play(step).pieces[step.piece]
    if placement == table.park.pieces[step.piece]:
        return table
    after = PlacedPiece(placement.walker, placement.dog, player) if placement else None
    change = Change(player, {step.piece: table.pieces.get(step.piece)}, after)
    return _rearranged(room, table, {step.piece: after}, _trimmed((*table.changes, change)), player)


def reset(room: Room, table: WalkTheDogTable, player: str) -> WalkTheDogTable:
    if not table.pieces:
        return table
    change = Change(None, dict(table.pieces.items()), None)
    cleared = _rearranged(room, table, dict.fromkeys(table.pieces), _trimmed((*table.changes, change)), None)
    return replace(cleared, cleared_by=player)


def cleared_by(room: Room, table: WalkTheDogTable) -> str | None:
    """Who has reset the park, for as long as an undo would bring pieces back."""
    resets = [change for change in table.changes if change.player is None] if table.cleared_by else []
    try:
        return table.cleared_by if resets and _undo_targets(room, table, resets[-1]) else None
    except Refused:
        return None


def undo(room: Room, table: WalkTheDogTable, player: str) -> WalkTheDogTable:
    """Take back the player's last step, or a reset that came later. No piece that another has put since is moved.

    A step that a partner has overtaken is passed over, so that it does not block the steps before it.
    """
    refusals = []
    for number in _steps_of(table, player):
        change = table.changes[number]
        try:
            targets = _undo_targets(room, table, change)
        except Refused as refusal:
            refusals.append(refusal)
        else:
            changes = table.changes[:number] + table.changes[number + 1 :]
            return _rearranged(room, table, targets, changes, change.player)
    raise refusals[0] if refusals else not_allowed("nothing-to-undo", "You have no step to take back.")


def undo_shown_since(room: Room, table: WalkTheDogTable, player: str) -> int:
    """The first version from which an undo by this player takes back what it would now."""
    for number in _steps_of(table, player)[:1]:
        try:
            _undo_targets(room, table, table.changes[number])
        except Refused:
            # Which earlier step is taken back in its place depends on where all the pieces stand.
            return table.changed_at
    return max(table.undo_changed_at.get(player, 0), table.undo_changed_at.get(_RESETS, 0))


def put_away(table: WalkTheDogTable) -> WalkTheDogTable:
    """The pieces without their history, which would make every later move in the room write several kB more."""
    return WalkTheDogTable(table.challenge, table.level, table.number, table.day, table.pieces)


def restarted(table: WalkTheDogTable) -> WalkTheDogTable:
    """A table that was put away gets a history again, in which each piece was just put by whoever put it before."""
    if table.steps:
        return table
    pieces = table.pieces.items()
    return replace(
        table,
        changes=tuple(Change(placed.by, {piece: None}, placed) for piece, placed in pieces),
        steps=tuple(CompactStep(piece, placed.walker, placed.dog) for piece, placed in pieces),
        solvers=tuple(dict.fromkeys(placed.by for _, placed in pieces)),
    )


def _steps_of(table: WalkTheDogTable, player: str) -> list[int]:
    """Where this player's steps and the resets stand in `changes`, the latest first."""
    return [number for number, change in enumerate(table.changes) if change.player in (player, None)][::-1]


def _undo_targets(room: Room, table: WalkTheDogTable, change: Change) -> dict[Piece, PlacedPiece | None]:
    """Where the pieces go if this change is undone. Raises `Refused` if it cannot be."""
    untouched = {piece: before for piece, before in change.before.items() if table.pieces.get(piece) == change.after}
    if not untouched:
        piece = next(iter(change.before))
        now = table.pieces.get(piece)
        mover = room.member(now.by) if now else None
        who = mover.shown or mover.name if mover else "Someone else"
        raise not_allowed("undo-moved", f"{who} has {'moved' if now else 'lifted'} the {piece} dog since then.")
    for piece, before in untouched.items():
        if before:
            try:
                table.park.play(Step(piece, before.placement))
            except Illegal as error:
                raise not_allowed("undo-blocked", f"The {piece} dog cannot go back. {error}") from None
    return untouched


def renamed(table: WalkTheDogTable, old: str, member: Member) -> WalkTheDogTable:
    new = member.player

    def reassigned(placed: PlacedPiece) -> PlacedPiece:
        return replace(placed, by=new) if placed.by == old else placed

    changes = tuple(
        Change(
            new if change.player == old else change.player,
            {piece: before and reassigned(before) for piece, before in change.before.items()},
            change.after and reassigned(change.after),
        )
        for change in table.changes
    )
    pieces = {piece: reassigned(placed) for piece, placed in table.pieces.items()}
    solvers = tuple(dict.fromkeys(new if solver == old else solver for solver in table.solvers))
    cleared_by = new if table.cleared_by == old else table.cleared_by
    return replace(table, pieces=pieces, changes=changes, solvers=solvers, cleared_by=cleared_by)


def _rearranged(
    room: Room,
    table: WalkTheDogTable,
    moved: Mapping[Piece, PlacedPiece | None],
    changes: tuple[Change, ...],
    whose: str | None,
) -> WalkTheDogTable:
    """The table with these pieces moved. `whose` step was added to `changes` or undone, and is None for a reset."""
    pieces = {piece: placed for piece in PIECES if (placed := moved.get(piece, table.pieces.get(piece)))}
    steps = (CompactStep(piece, to.walker, to.dog) if to else CompactStep(piece) for piece, to in moved.items())
    changed_at = {
        player: at for player, at in table.undo_changed_at.items() if player == _RESETS or room.member(player)
    }
    return replace(
        table,
        pieces=pieces,
        changes=changes,
        steps=_shortened((*table.steps, *steps)),
        hint=None,
        cleared_by=whose if whose == table.cleared_by else None,
        changed_at=room.version,
        undo_changed_at={**changed_at, whose or _RESETS: room.version},
    )


def _trimmed(changes: tuple[Change, ...]) -> tuple[Change, ...]:
    """Forget the oldest step of whoever took the most, so that a busy partner cannot crowd out another's."""
    if len(changes) <= MOST_CHANGES:
        return changes
    players = [change.player for change in changes]
    oldest = players.index(Counter(players).most_common(1)[0][0])
    return changes[:oldest] + changes[oldest + 1 :]


def _shortened(steps: tuple[CompactStep, ...]) -> tuple[CompactStep, ...]:
    """Replace the oldest steps with the puts that lead straight to where they ended."""
    if len(steps) <= MOST_STEPS:
        return steps
    cut = len(steps) - MOST_STEPS + len(PIECES)
    last = {each.piece: each for each in steps[:cut]}
    return (*(each for each in last.values() if each.dog), *steps[cut:])
