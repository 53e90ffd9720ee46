"""The column beside the board: who is here, what is wrong, the hint, and the latest news."""

import textwrap
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from shorewalk_protocol.four_shore import FourShoreView
from shorewalk_protocol.four_shore.position import CREATURES
from shorewalk_protocol.wire import Member

from ..controller import Controller
from ..words import counted, games, people, state
from .beach import FIGURES, ON_DARK
from .canvas import text

QUIET = "#a9b8c2"
TROUBLE = "#ffb3a7"
_HINT = "#9fe8ff"
_NARROWEST = 26
_NEWS_LINES = 5


def members(controller: Controller) -> RenderableType:
    view = controller.view
    rows = Table.grid(expand=True, padding=(0, 0, 0, 1))
    rows.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    rows.add_column(justify="right", no_wrap=True)
    is_beach = isinstance(view, FourShoreView)
    if isinstance(view, FourShoreView):
        _add_sides(rows, controller, view)
    others = [member for member in view.members if not (is_beach and member.seat)]
    _add_others(rows, controller, others, lines=3 if is_beach else 8)
    facts = {
        counted(view.score.draws, "draw"): is_beach and view.score.draws,
        people.booklet_score(view): not is_beach and view.score.solved,
        people.watchers(controller.presence): controller.presence.watchers,
        "Locked": view.locked,
    }
    return Group(rows, *(text(fact, QUIET) for fact, true in facts.items() if true))


def _add_sides(rows: Table, controller: Controller, view: FourShoreView) -> None:
    for creature in CREATURES:
        member = next((member for member in view.members if member.seat == creature), None)
        on_turn = view.turn == creature
        name = text(people.name_of(view, member.player), "bold") if member else text("A free seat", QUIET)
        figure = Text.assemble("▸" if on_turn else " ", (f"{FIGURES[creature].small:^3} ", f"bold {ON_DARK[creature]}"))
        rows.add_row(figure + name, _wins(controller, member))
        said = ", ".join(_traits(controller, member)) if member else creature
        rows.add_row(text(f" {said}", QUIET))
        if view.clock:
            left = games.time_left(view.clock, creature, controller.now())
            rows.add_row(Text.assemble(" ", (f" {left} ", "bold reverse" if view.clock.running == creature else "")))
        rows.add_row()


def _add_others(rows: Table, controller: Controller, members: Sequence[Member], lines: int) -> None:
    """Two lines each where there is room, or else one, with those who are here first."""
    called = people.names(controller.view.members)
    is_crowded = 2 * len(members) > lines
    shown = sorted(members, key=lambda member: member.player in controller.away) if is_crowded else members
    shown = shown[: lines - 1] if len(shown) > lines else shown
    for member in shown:
        name = text(called[member.player], "bold" if member.seat else "")
        said = text(", ".join(_traits(controller, member)), f"not bold {QUIET}")
        rows.add_row(Text(" ").join([name, said]) if is_crowded else name, _wins(controller, member))
        if said and not is_crowded:
            rows.add_row(Text("  ") + said)
    if more := len(members) - len(shown):
        rows.add_row(text(f"and {more} more", QUIET))


def _traits(controller: Controller, member: Member) -> list[str]:
    return people.traits(controller.view, member, controller.mine, controller.away, controller.presence)


def _wins(controller: Controller, member: Member | None) -> Text:
    wins = controller.view.score.wins
    shown = member and wins and isinstance(controller.view, FourShoreView)
    return text(f"{wins.get(member.player, 0)} won" if member and shown else "", QUIET)


def notes(controller: Controller) -> Text:
    view = controller.view
    hint = state.hint(view)
    lines = [
        *(text(f"! {problem}", TROUBLE) for problem in state.problems(view)),
        *(text(f"? {sentence}" if not number else sentence, _HINT) for number, sentence in enumerate(hint)),
        *(text(line, _HINT) for player in controller.mine if (line := state.lost_seat(view, player))),
    ]
    return Text("\n").join(lines)


def news(sentences: Sequence[str]) -> Text:
    """The latest, which is the brightest, and those before it that fit."""
    *earlier, latest = sentences or [""]
    while earlier and sum(len(textwrap.wrap(each, _NARROWEST)) for each in (*earlier, latest)) > _NEWS_LINES:
        del earlier[0]
    return Text("\n").join([*(text(sentence, QUIET) for sentence in earlier), text(latest)])
