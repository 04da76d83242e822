"""Ruled tables: from lines on the page to rows of cells."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..page import Box, Page, Span
from ..text import width
from .lines import Line, Role, build_lines

SNAP = 2.5  # points within which strokes count as touching
MOST_STROKES = 600  # more than this in one direction is a drawing
FRAME_SHARE = 0.3  # a full-width cell taller than this share of the page frames ordinary text
FIGURE = re.compile(r"[<>≤≥]?\s?[\d.][\d.,\s~～]*%?")


class Stroke(NamedTuple):
    at: float
    start: float
    end: float


@dataclass
class Grid:
    across: list[Stroke]
    down: list[Stroke]

    def __post_init__(self) -> None:
        left, right = min(s.start for s in self.across), max(s.end for s in self.across)
        top, bottom = min(s.start for s in self.down), max(s.end for s in self.down)
        self.xs = _distinct([left, right, *(stroke.at for stroke in self.down)])
        self.ys = _distinct([top, bottom, *(stroke.at for stroke in self.across)])

    def holds(self, span: Span) -> bool:
        x, y = _centre(span)
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def walls(self, y: float) -> list[float]:
        return [stroke.at for stroke in self.down if stroke.start < y < stroke.end]

    def cell(self, span: Span) -> tuple[int, int]:
        """Row and column of the top left corner of its cell, which may span several."""
        x, y = _centre(span)
        left = max((wall for wall in self.walls(y) if wall < x), default=self.xs[0])
        top = max((s.at for s in self.across if s.at < y and s.start < x < s.end), default=self.ys[0])
        return bisect_right(self.ys, top) - 1, bisect_right(self.xs, left) - 1


def take_tables(page: Page, spans: list[Span]) -> tuple[list[Line], list[Span]]:
    """The rows of the page's tables, and the spans outside them."""
    rows: list[Line] = []
    for grid in sorted(_grids(page.rules), key=lambda grid: grid.ys[-1] - grid.ys[0]):
        inside = [span for span in spans if grid.holds(span)]
        cells: defaultdict[int, defaultdict[int, list[Span]]] = defaultdict(lambda: defaultdict(list))
        for piece in (piece for span in inside for piece in _cut_at_walls(span, grid)):
            row, column = grid.cell(piece)
            cells[row][column].append(piece)
        if not any(len(row) > 1 for row in cells.values()):
            continue
        spans = [span for span in spans if not grid.holds(span)]
        columns = sorted({column for row in cells.values() for column in row})
        for index, row_cells in sorted(cells.items()):
            box = Box(grid.xs[0], grid.ys[index], grid.xs[-1], grid.ys[min(index + 1, len(grid.ys) - 1)])
            widest = max(max(s.x1 for s in cell) - min(s.x0 for s in cell) for cell in row_cells.values())
            if box.y1 - box.y0 > FRAME_SHARE * page.height and len(row_cells) == 1 and widest > 0.6 * page.width:
                spans += next(iter(row_cells.values()))
            else:
                rows += _rows([row_cells.get(column, []) for column in columns], box, page.number)
    return rows, spans


def _rows(cells: list[list[Span]], box: Box, page: int) -> Iterator[Line]:
    """A ruled band is one row, unless columns of figures stand side by side in it with no rules between them."""
    stacks = [build_lines((span for span in cell if not span.sideways), page) for cell in cells]
    figures = max((stack for stack in stacks if all(FIGURE.fullmatch(ln.text) for ln in stack)), key=len, default=[])
    in_step = [
        len(stack) >= 0.8 * len(figures) > 1
        and all(any(abs(line.baseline - other.baseline) < line.size / 2 for other in figures) for line in stack)
        for stack in stacks
    ]
    if sum(in_step) < 2:
        yield _row(cells, box, page)
        return
    borders = [box.y0, *((above.y1 + below.y0) / 2 for above, below in pairwise(figures)), box.y1]
    parts: list[list[list[Span]]] = [[[] for _ in cells] for _ in figures]
    for column, cell in enumerate(cells):
        for span in cell:
            row = bisect_right(borders[1:-1], _centre(span)[1]) if in_step[column] else 0
            parts[row][column].append(span)
    for part, (top, bottom) in zip(parts, pairwise(borders), strict=True):
        if any(part):
            yield _row(part, box._replace(y0=top, y1=bottom), page)


def _row(cells: list[list[Span]], box: Box, page: int) -> Line:
    texts = [_cell_lines(cell, page) for cell in cells]
    spans = [span for cell in cells for span in cell]
    text = "\t".join(" ".join(lines) for lines in texts)
    return Line(page, spans, text, *box, box.y0 + 1, spans[0].size, Role.ROW, texts)


def _cell_lines(spans: list[Span], page: int) -> list[str]:
    level = build_lines((span for span in spans if not span.sideways), page)
    return [line.text for line in level] + [span.text for span in spans if span.sideways]


def _cut_at_walls(span: Span, grid: Grid) -> Iterator[Span]:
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


def _centre(span: Span) -> tuple[float, float]:
    return (span.x0 + span.x1) / 2, (span.y0 + span.y1) / 2


def _grids(rules: list[Box]) -> Iterator[Grid]:
    """Groups of strokes that cross one another."""
    across = _joined([Stroke((r.y0 + r.y1) / 2, r.x0, r.x1) for r in rules if r.x1 - r.x0 > r.y1 - r.y0])
    down = _joined([Stroke((r.x0 + r.x1) / 2, r.y0, r.y1) for r in rules if r.x1 - r.x0 <= r.y1 - r.y0])
    if max(len(across), len(down)) > MOST_STROKES:
        return
    groups: list[tuple[set[Stroke], list[Stroke]]] = []
    for wall in down:
        crossed = {
            s for s in across if wall.start - SNAP < s.at < wall.end + SNAP and s.start - SNAP < wall.at < s.end + SNAP
        }
        touching = [group for group in groups if group[0] & crossed]
        groups = [group for group in groups if not group[0] & crossed]
        if crossed:
            walls = [other for group in touching for other in group[1]]
            groups.append((crossed.union(*(group[0] for group in touching)), [*walls, wall]))
    for floors, walls in groups:
        grid = Grid(sorted(floors), walls)
        if len(floors) > 1 and len(grid.xs) > 2:
            yield grid


def _joined(strokes: list[Stroke]) -> list[Stroke]:
    """Borders come cell by cell; join those in line."""
    levels = _distinct([stroke.at for stroke in strokes])
    joined: list[Stroke] = []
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
