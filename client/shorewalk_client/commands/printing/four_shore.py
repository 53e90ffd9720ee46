"""4 Shore's booklet: a cover, the rules, the exercises and their solutions."""

import re
from collections.abc import Sequence
from importlib.resources import files

from shorewalk_protocol.four_shore import WAVES, Position
from shorewalk_protocol.four_shore.booklet import BOOKLET
from shorewalk_protocol.walk_the_dog import LEVELS
from shorewalk_server import engine

from ...terminal.games.four_shore import exercise_goal, exercise_position
from .booklet import CELL, board, booklet_page, captioned, point

_SAND = "#fdf3d7", "#d9b765", "#e6cf96"
_SEA_DEPTH = 30
# The example is not one of the booklet's exercises, so its solution gives nothing away.
_EXAMPLE = "ddee"


def page() -> str:
    tasks = {level: dict[str, str]() for level in LEVELS}
    solutions = {level: dict[str, str]() for level in LEVELS}
    for number, (level, within, _) in BOOKLET.items():
        position = exercise_position(number)
        moves = engine.solve_exercise(position, within)
        tasks[level][f"{number} <small>{exercise_goal(within).capitalize()}</small>"] = _beach(position)
        solutions[level][f"{number} <span>{moves[0]}</span>"] = _beach(position, moves)
    return booklet_page("4 Shore", _creatures(), _opening(), tasks, solutions)


def _creatures() -> str:
    """The page's own starfish and crab."""
    pictures = (files("shorewalk_client") / "bundle" / "pictures.svg").read_text("utf-8")
    symbols = "".join(re.findall(r'<symbol id="(?:starfish|crab)".*?</symbol>', pictures, re.DOTALL))
    return f'<svg width="0" height="0" style="position: absolute" aria-hidden="true">{symbols}</svg>'


def _opening() -> list[str]:
    example = Position.start(WAVES, _EXAMPLE)
    task = captioned("Win in 2 moves", _beach(example))
    solved = captioned("One solution", _beach(example, engine.solve_exercise(example, 2)))
    cover = f"""<section class="cover"><h1>4 Shore</h1><p>{len(BOOKLET)} exercises from Shorewalk</p>
{_beach(Position.start(WAVES, "cddeefeffbf"))}<p>This booklet belongs to ______________________</p></section>"""
    rules = f"""<section><h2>How to play</h2>
<p>You are the starfish, and it is your turn. Find the move that wins, and draw it in. Just one first move does it
in time!</p><ul>
<li>Four in a row win: across, up and down, or slantwise.</li>
<li>The sea is below. A wave carries your starfish up its column, to the free square furthest from the sea.</li>
<li>You and the crab take turns, and the crab defends as well as it can.</li>
<li>“Win in 2 moves” counts only your own moves. Look for a trap: two threats, of which the crab can stop only one.</li>
</ul><p>The solutions are at the back. Each names the first move, and numbers the moves of one way to win.</p>
<div class="example">{task}{solved}</div></section>"""
    return [cover, rules]


def _beach(start: Position, moves: Sequence[str] = ()) -> str:
    """The further `moves` are drawn as numbers: the starfish's on dark discs, and the crab's on light ones."""
    end = Position.start(WAVES, (*start.moves, *moves), start.first)
    waves = f"M0 {WAVES.rows * CELL + 50}q25-16 50 0{'t50 0' * (2 * WAVES.columns - 1)}"
    parts = [f'<path d="{waves}" fill="none" stroke="#4aa3d8" stroke-width="7" stroke-linecap="round"/>']
    for cell in dict.fromkeys((*start.moves, *moves)):
        drawn = '<rect x="3" y="3" width="94" height="94" rx="10" fill="#ffd23f"/>' * (cell in end.line)
        if cell in moves:
            disc, ink = ("#5b2a9d", "#fff") if end.at(cell) == "starfish" else ("#fff", "#b3261e")
            drawn += (
                f'<circle cx="50" cy="50" r="39" fill="{disc}" stroke="#3b3028" stroke-width="3"/>'
                f'<text x="50" y="71" font-size="60" font-weight="bold" fill="{ink}">{moves.index(cell) + 1}</text>'
            )
        else:
            drawn += f'<use href="#{end.at(cell)}" x="7" y="7" width="86" height="86"/>'
        parts.append(f'<g transform="translate({point(cell)})">{drawn}</g>')
    return board(WAVES.columns, WAVES.rows, _SAND, " ".join(moves or start.moves), "".join(parts), _SEA_DEPTH)
