"""Small pictures of a board, which a notebook shows. Lengths are in cells, and a cell's middle is its place."""

from collections.abc import Iterable, Sequence

from .cells import cell_name, cell_place

INK = "#2b2b33"
_PIXELS_A_CELL = 44


def board(title: str, cells: Sequence[str], ground: str, shapes: Iterable[str]) -> str:
    """`shapes` on squares of the colour `ground`, with row numbers and column letters."""
    places = [cell_place(cell) for cell in cells]
    columns, rows = (max(along) + 1 for along in zip(*places, strict=True))
    width, height = round(columns + 0.7, 1), round(rows + 0.7, 1)
    parts = [
        f'<rect x="-1.1" y="-.6" width="{width}" height="{height}" rx=".15" fill="#fff"/>',
        *(f'<path d="M{x} {y}m-.47-.47h.94v.94h-.94z" fill="{ground}"/>' for x, y in places),
        *(_text(-0.8, row, str(row + 1), INK) for row in range(rows)),
        *(_text(column, rows - 0.25, cell_name(column, 0)[0], INK) for column in range(columns)),
        *shapes,
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="-1.1 -.6 {width} {height}" '
        f'width="{width * _PIXELS_A_CELL:.0f}" height="{height * _PIXELS_A_CELL:.0f}" font-family="sans-serif" '
        f'font-size=".36" text-anchor="middle"><title>{title}</title>{"".join(parts)}</svg>'
    )


def disc(cell: str, colour: str, radius: float = 0.38) -> str:
    x, y = cell_place(cell)
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'


def label(cell: str, text: str, colour: str = INK) -> str:
    return _text(*cell_place(cell), text, colour)


def line(cells: Iterable[str], colour: str) -> str:
    points = " ".join(f"{x},{y}" for x, y in map(cell_place, cells))
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width=".1"/>'


def _text(x: float, y: float, text: str, colour: str) -> str:
    return f'<text x="{x:g}" y="{y + 0.13:g}" fill="{colour}">{text}</text>'
