"""Ruled tables: from lines on the page to rows of cells."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..page import Box, PdfPage, TextSpan
from ..text import width
from .lines import LineRole, TextLine, build_lines

SNAP = 2.5  # points within which strokes count as touching
MOST_STROKES = 600  # more than this in one direction is a drawing
FRAME_SHARE = 0.3  # a full-width cell taller than this share of the page frames ordinary text
FIGURE = re.compile(r"[<>≤≥]?\s?[\d.][\d.,\s~～]*%?")


class TableBorder(NamedTuple):
    at: float
    start: float
    end: float


@dataclass
class TableGrid:
    across: list[TableBorder]
    down: list[TableBorder]

    def __post_init__(self) -> None:
        left, right = min(s.start for s in self.across), max(s.end for s in self.across)
        top, bottom = min(s.start for s in self.down), max(s.end for s in self.down)
        self.xs = _distinct([left, right, *(stroke.at for stroke in self.down)])
        self.ys = _distinct([top, bottom, *(stroke.at for stroke in self.across)])

    def holds(self, span: TextSpan) -> bool:
        x, y = _centre(span)
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def walls(self, y: float) -> list[float]:
        return [stroke.at for stroke in self.down if stroke.start < y < stroke.end]

    def cell(self, span: TextSpan) -> tuple[int, int]:
        """Row and column of the top left corner of its cell, which may span several."""
        x, y = _centre(span)
        left = max((wall for wall in self.walls(y) if wall < x), default=self.xs[0])
        top = max((s.at for s in self.across if s.at < y and s.start < x < s.end), default=self.ys[0])
        return bisect_right(self.ys, top) - 1, bisect_right(self.xs, left) - 1


def take_tables(page: PdfPage, spans: list[TextSpan]) -> tuple[list[TextLine], list[TextSpan]]:
    """The rows of the page's tables, and the spans outside them."""
    rows: list[TextLine] = []
    for grid in sorted(_grids(page.rules), key=lambda grid: grid.ys[-1] - grid.ys[0]):
        cells = _cells(grid, spans)
        if not any(len(row) > 1 for row in cells.values()):
            continue
        spans = [span for span in spans if not grid.holds(span)]
        columns = sorted({column for row in cells.values() for column in row})
        for index, row_cells in sorted(cells.items()):
            box = Box(grid.xs[0], grid.ys[index], grid.xs[-1], grid.ys[min(index + 1, len(grid.ys) - 1)])
            filled = list(row_cells.values())
            if len(filled) == 1 and _frames_ordinary_text(box, filled[0], page):
                spans += filled[0]
            else:
                rows += _rows([row_cells.get(column, []) for column in columns], box, page.number)
    return rows, spans


def _cells(grid: TableGrid, spans: list[TextSpan]) -> dict[int, dict[int, list[TextSpan]]]:
    """The spans inside the grid, by row and then by column."""
    cells: defaultdict[int, dict[int, list[TextSpan]]] = defaultdict(dict)
    for span in filter(grid.holds, spans):
        for piece in _cut_at_walls(span, grid):
            row, column = grid.cell(piece)
            cells[row].setdefault(column, []).append(piece)
    return cells


def _frames_ordinary_text(row: Box, spans: list[TextSpan], page: PdfPage) -> bool:
    text_width = max(span.x1 for span in spans) - min(span.x0 for span in spans)
    return row.y1 - row.y0 > FRAME_SHARE * page.height and text_width > 0.6 * page.width


def _rows(cells: list[list[TextSpan]], box: Box, page: int) -> Iterator[TextLine]:
    """A ruled band is one row, unless columns of figures stand side by side in it with no rules between them."""
    stacks = [build_lines((span for span in cell if not span.sideways), page) for cell in cells]
    figures = max(filter(_holds_only_figures, stacks), key=len, default=[])
    in_step = [_is_in_step(stack, figures) for stack in stacks]
    if sum(in_step) < 2:
        yield _row(cells, box, page)
        return
    borders = [box.y0, *((above.y1 + below.y0) / 2 for above, below in pairwise(figures)), box.y1]
    parts: list[list[list[TextSpan]]] = [[[] for _ in cells] for _ in figures]
    for column, cell in enumerate(cells):
        for span in cell:
            row = bisect_right(borders[1:-1], _centre(span)[1]) if in_step[column] else 0
            parts[row][column].append(span)
    for part, (top, bottom) in zip(parts, pairwise(borders), strict=True):
        if any(part):
            yield _row(part, box._replace(y0=top, y1=bottom), page)


def _holds_only_figures(lines: list[TextLine]) -> bool:
    return all(FIGURE.fullmatch(line.text) for line in lines)


def _is_in_step(lines: list[TextLine], figures: list[TextLine]) -> bool:
    """Whether a cell has about as many lines as the column of figures, each at the height of one of them."""
    if len(figures) < 2 or len(lines) < 0.8 * len(figures):
        return False
    return all(any(abs(line.baseline - other.baseline) < line.size / 2 for other in figures) for line in lines)


def _row(cells: list[list[TextSpan]], box: Box, page: int) -> TextLine:
    texts = [_cell_lines(cell, page) for cell in cells]
    spans = [span for cell in cells for span in cell]
    text = "\t".join(" ".join(lines) for lines in texts)
    return TextLine(page, spans, text, *box, box.y0 + 1, spans[0].size, LineRole.ROW, texts)


def _cell_lines(spans: list[TextSpan], page: int) -> list[str]:
    level = build_lines((span for span in spans if not span.sideways), page)
    return [line.text for line in level] + [span.text for span in spans if span.sideways]


def _cut_at_walls(span: TextSpan, grid: TableGrid) -> Iterator[TextSpan]:
    """Text that fills its cell runs into the next cell's; cut at the space, or the character, nearest the border."""
    if not span.sideways:
        for wall in sorted(grid.walls(_centre(span)[1])):
            if span.x0 + 0.45 * span.size < wall < span.x1 - 0.45 * span.size and len(span.text) > 1:
                reached = list(accumulate(map(width, span.text)))
                at = bisect_left(reached, reached[-1] * (wall - span.x0) / (span.x1 - span.x0) - 0.25) + 1
                spaces = [i for i, char in enumerate(span.text) if char == " " and abs(i - at) <= 3 + at // 8]
                at = min(spaces, key=lambda i: abs(i - at), default=at)
                if span.text[:at].strip() and span.text[at:].strip():
                    yield replace(span, text=span.text[:at], x1=wall)
                    span = replace(span, text=span.text[at:], x0=wall)
    yield span


def _centre(span: TextSpan) -> tuple[float, float]:
    return (span.x0 + span.x1) / 2, (span.y0 + span.y1) / 2


def _grids(rules: list[Box]) -> Iterator[TableGrid]:
    across = _joined([TableBorder((r.y0 + r.y1) / 2, r.x0, r.x1) for r in rules if r.x1 - r.x0 > r.y1 - r.y0])
    down = _joined([TableBorder((r.x0 + r.x1) / 2, r.y0, r.y1) for r in rules if r.x1 - r.x0 <= r.y1 - r.y0])
    if max(len(across), len(down)) > MOST_STROKES:
        return
    for floors, walls in _crossing_groups(across, down):
        grid = TableGrid(sorted(floors), walls)
        if len(floors) > 1 and len(grid.xs) > 2:
            yield grid


def _crossing_groups(
    across: list[TableBorder], down: list[TableBorder]
) -> list[tuple[set[TableBorder], list[TableBorder]]]:
    """Groups of strokes that cross one another: each group's horizontal strokes (floors) and vertical ones (walls)."""
    groups: list[tuple[set[TableBorder], list[TableBorder]]] = []
    for wall in down:
        crossed = {
            floor
            for floor in across
            if wall.start - SNAP < floor.at < wall.end + SNAP and floor.start - SNAP < wall.at < floor.end + SNAP
        }
        if not crossed:
            continue
        all_floors, all_walls, apart = set(crossed), [], []
        for floors, walls in groups:
            if floors & crossed:
                all_floors |= floors
                all_walls += walls
            else:
                apart.append((floors, walls))
        groups = [*apart, (all_floors, [*all_walls, wall])]
    return groups


def _joined(strokes: list[TableBorder]) -> list[TableBorder]:
    """A PDF draws borders cell by cell. Join those that continue each other."""
    levels = _distinct([stroke.at for stroke in strokes])
    joined: list[TableBorder] = []
    for stroke in sorted(s._replace(at=levels[bisect_right(levels, s.at) - 1]) for s in strokes):
        if joined and joined[-1].at == stroke.at and stroke.start < joined[-1].end + SNAP:
            joined[-1] = joined[-1]._replace(end=max(stroke.end, joined[-1].end))
        else:
            joined.append(stroke)
    return [stroke for stroke in joined if stroke.end - stroke.start > 3 * SNAP]


def _distinct(values: list[float]) -> list[float]:
    """Sorted, with each run of near values reduced to its first."""
    values = sorted(values)
    return values[:1] + [value for before, value in pairwise(values) if value - before > SNAP]
