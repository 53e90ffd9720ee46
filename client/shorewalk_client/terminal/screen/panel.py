"""The column beside the board: who is here, what is wrong, the hint, and the latest news."""

import re
import textwrap
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from shorewalk_protocol.wire import Member

from .. import state, words
from ..controller import Controller
from .board import Board
from .canvas import text

QUIET = "#a9b8c2"
TROUBLE = "#ffb3a7"
_HINT = "#9fe8ff"
_NARROWEST = 26
_NEWS_LINES = 5
_NAME_WIDTH = 15


def members(controller: Controller, board: Board) -> RenderableType:
    view = controller.view
    rows = Table.grid(expand=True, padding=(0, 0, 0, 1))
    rows.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    rows.add_column(justify="right", no_wrap=True)
    sides = controller.game.sides
    for seat in sides:
        _add_side(rows, controller, seat, *board.BADGES.get(seat, (seat[0].upper(), "")))
    lines = 3 if sides else 11 if controller.in_club else 8
    _add_others(rows, controller, [each for each in view.members if each.seat not in sides], lines=lines)
    draws = view.score.between.draws if view.score.between else 0
    facts = {
        words.counted(draws, "draw"): sides and draws,
        f"{controller.presence.watchers} watching": controller.presence.watchers,
        "Locked": view.locked and not view.club,
    }
    return Group(rows, *(text(fact, QUIET) for fact, true in facts.items() if true))


def _add_side(rows: Table, controller: Controller, seat: str, badge: str, colour: str) -> None:
    game, view = controller.game, controller.view
    member = next((member for member in view.members if member.seat == seat), None)
    gone = words.names(each for each in controller.facts.played_by if each.seat == seat).values()
    vacant = text(_fitted(next(iter(gone), "A free seat")), QUIET)
    name = text(_fitted(words.name_of(view, member.player)), "bold") if member else vacant
    figure = Text.assemble("▸" if view.may_move(seat) else " ", (f"{badge:^3} ", f"bold {colour}"))
    rows.add_row(figure + name, _wins(controller, member))
    rows.add_row(text(f" {', '.join(_traits(controller, member)) if member else seat}", QUIET))
    if left := game.clocks(view, controller.now()).get(seat):
        rows.add_row(
            Text.assemble(" ", (f" {left} ", "bold reverse" if controller.facts.running_clock == seat else ""))
        )
    rows.add_row()


def _add_others(rows: Table, controller: Controller, members: Sequence[Member], lines: int) -> None:
    """List members on two lines each if there is room. Otherwise use one, and put those who are here first."""
    called = words.names(controller.view.members)
    is_crowded = 2 * len(members) > lines
    shown = sorted(members, key=lambda member: member.player in controller.away) if is_crowded else members
    shown = shown[: lines - 1] if len(shown) > lines else shown
    for member in shown:
        name = text(_fitted(called[member.player]), "bold" if member.seat else "")
        said = text(", ".join(_traits(controller, member)), f"not bold {QUIET}")
        rows.add_row(Text(" ").join([name, said]) if is_crowded else name, _wins(controller, member))
        if said and not is_crowded:
            rows.add_row(Text("  ") + said)
    if more := len(members) - len(shown):
        rows.add_row(text(f"and {more} more", QUIET))


def _fitted(name: str) -> str:
    """Shorten a long name before its number, so that the panel's edge does not cut the 2 off "Sam 2"."""
    found = re.fullmatch(r"(.+)( \d+)", name)
    if not found or cell_len(name) <= _NAME_WIDTH:
        return name
    return f"{set_cell_size(found[1], _NAME_WIDTH - len(found[2]) - 1)}…{found[2]}"


def _traits(controller: Controller, member: Member) -> list[str]:
    return state.traits(controller.view, member, controller.mine, controller.away, controller.presence)


def _wins(controller: Controller, member: Member | None) -> Text:
    between = controller.view.score.between
    wins = between.wins.get(member.player) if between and member and controller.game.sides else None
    return text("" if wins is None else f"{wins} won", QUIET)


def notes(controller: Controller) -> Text:
    view, hint = controller.view, controller.facts.hint
    lines = [
        *(text(f"! {problem}", TROUBLE) for problem in controller.facts.problems),
        *(text(f"? {sentence}" if not number else sentence, _HINT) for number, sentence in enumerate(hint)),
        *(text(line, _HINT) for player in controller.mine if (line := state.lost_seat(view, player))),
    ]
    return Text("\n").join(lines)


def news(sentences: Sequence[str]) -> Text:
    """The latest sentence, in the brightest colour, and those before it that fit."""
    *earlier, latest = sentences or [""]
    while earlier and sum(len(textwrap.wrap(each, _NARROWEST)) for each in (*earlier, latest)) > _NEWS_LINES:
        del earlier[0]
    return Text("\n").join([*(text(sentence, QUIET) for sentence in earlier), text(latest)])
