"""What both games' booklets share. Each is one HTML page that needs no other file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files

from shorewalk_protocol.cells import cell_name, cell_place
from shorewalk_protocol.walk_the_dog import LEVELS, Level

CELL = 100
_MARGIN = 36
_PER_SHEET = 4
# For each level, the pictures by their captions.
Pictures = Mapping[Level, Mapping[str, str]]


def booklet_page(title: str, figures: str, opening: Sequence[str], tasks: Pictures, solutions: Pictures) -> str:
    """The `opening` sheets, the tasks, and the solutions at the back. The pictures use the SVG `figures`."""
    sheets = [*opening, *(sheet for level in LEVELS for sheet in _task_sheets(level, tasks[level]))]
    sheets += [_sheet(level, f"Solutions: {level}", "solutions", solutions[level].items()) for level in LEVELS]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>',
            f"<style>{(files(__package__) / 'booklet.css').read_text('utf-8')}</style></head><body>",
            figures,
            *sheets,
            "</body></html>\n",
        ]
    )


def _task_sheets(level: Level, pictures: Mapping[str, str]) -> Iterator[str]:
    stars, tasks = "★" * (LEVELS.index(level) + 1), [*pictures.items()]
    heading = f'{level.title()} <span aria-hidden="true">{stars}</span>'
    for start in range(0, len(tasks), _PER_SHEET):
        yield _sheet(level, heading, "challenges", tasks[start : start + _PER_SHEET])


def _sheet(level: Level, heading: str, layout: str, pictures: Iterable[tuple[str, str]]) -> str:
    figures = "".join(captioned(caption, picture) for caption, picture in pictures)
    return f'<section class="{level}"><h2>{heading}</h2><div class="{layout}">{figures}</div></section>'


def captioned(caption: str, picture: str) -> str:
    return f"<figure><figcaption>{caption}</figcaption>{picture}</figure>"


def point(cell: str, inset: int = 0) -> str:
    column, row = cell_place(cell)
    return f"{column * CELL + inset},{row * CELL + inset}"


def board(columns: int, rows: int, colours: tuple[str, str, str], label: str, drawn: str, below: int = 0) -> str:
    """A grid with its cells' names, and what is `drawn` on it and `below` it. `colours`: ground, edge and lines."""
    width, height, (ground, edge, ruled) = columns * CELL, rows * CELL, colours
    lines = "".join(f"M{x} 0V{height}" for x in range(CELL, width, CELL))
    lines += "".join(f"M0 {y}H{width}" for y in range(CELL, height, CELL))
    names = "".join(f'<text x="-20" y="{row * CELL + 58}">{row + 1}</text>' for row in range(rows))
    names += "".join(
        f'<text x="{column * CELL + 50}" y="{height + 28}">{cell_name(column, 0)[0]}</text>'
        for column in range(columns)
    )
    return (
        f'<svg class="board" viewBox="-{_MARGIN} -4 {width + _MARGIN + 4} {height + _MARGIN + 4 + below}" role="img" '
        f'aria-label="{label}"><rect width="{width}" height="{height}" rx="14" fill="{ground}" stroke="{edge}" '
        f'stroke-width="6"/><path d="{lines}" stroke="{ruled}" stroke-width="2.5"/>'
        f'<g font-size="24" fill="#6b5f55">{names}</g>{drawn}</svg>'
    )
