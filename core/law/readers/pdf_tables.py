"""Ruled tables on a PDF page, found from their lines, and the cell that each word falls in."""

from bisect import bisect
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from .blocks import join_lines, table_text

THIN = 3.5  # points; Word draws a border as a filled rectangle
MAX_SHAPES = 20_000  # a page with more is a map or a chart


@dataclass
class Grid:
    bottom: float
    top: float
    uprights: list[tuple[float, float, float]]  # x, bottom, top
    left: float = 0.0
    right: float = 0.0
    floors: list[float] = field(default_factory=list)
    cells: dict[int, dict[int, list[str]]] = field(default_factory=dict)
    _walls: dict[int, list[float]] = field(default_factory=dict)

    def holds(self, x: float, y: float) -> bool:
        return self.bottom <= y <= self.top and self.left - THIN <= x <= self.right

    def add(self, word: str, x: float, y: float) -> None:
        row = bisect(self.floors, y)
        if row not in self._walls:
            self._walls[row] = _distinct(
                [at for at, low, high in self.uprights if low <= y <= high]
            )
        column = max(0, bisect(self._walls[row], x) - 1)
        self.cells.setdefault(row, {}).setdefault(column, []).append(word)

    def text(self) -> str:
        return table_text(
            [join_lines(row.get(column, [])) for column in range(max(row) + 1)]
            for _, row in sorted(self.cells.items(), reverse=True)
        )


def find_grids(page: Any) -> list[Grid]:
    """Each stretch of the page that upright rules run through, if rules also cross it."""
    import pypdfium2.raw as pdfium

    shapes = page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_PATH], max_depth=1)
    boxes = [shape.get_bounds() for shape in islice(shapes, MAX_SHAPES)]
    uprights = [(x, low, high) for x, low, right, high in boxes if right - x < THIN < high - low]
    grids: list[Grid] = []
    for upright in sorted(uprights, key=lambda upright: upright[1]):
        _, low, high = upright
        if not grids or low > grids[-1].top + THIN + 1:
            grids.append(Grid(low, high, []))
        grids[-1].top = max(grids[-1].top, high)
        grids[-1].uprights.append(upright)
    floors = _distinct([low for x, low, right, high in boxes if high - low < THIN < right - x])
    for grid in grids:
        grid.left, grid.right = min(grid.uprights)[0], max(grid.uprights)[0]
        grid.floors = [y for y in floors if grid.bottom - THIN <= y <= grid.top + THIN]
    # A frame around a page or a quotation, and a change bar in the margin, are not tables.
    return [grid for grid in grids if len(grid.floors) > 2 and grid.right - grid.left > 50]


def _distinct(places: list[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > THIN:
            kept.append(place)
    return kept
