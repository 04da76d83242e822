"""Reading order on a page of two columns."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from .lines import Line, Role, build_lines

GUTTER = 0.8  # ems, at least
FEWEST_LINES = 4  # of a right column, between lines that run across the page
SHIFT = 30  # points
FILLED = 0.78  # of a column's width: prose fills it, a table's cells do not

Block = tuple[list[Line], bool]  # lines, and whether they are one column of two


def find_gutter(lines: list[Line], page_width: float) -> float | None:
    """The x between two columns of prose, if the page has them."""
    text = [line for line in lines if line.role is Role.TEXT]
    pieces = [piece for line in text for piece in _pieces(line)]
    if len(pieces) < 8:
        return None
    left, right = min(x0 for x0, _ in pieces), max(x1 for _, x1 in pieces)
    measure = max(right, page_width - left) - left  # the right column may hold short lines only
    starts = Counter(
        round(x0 / 3) for x0, x1 in pieces if 0.42 < (x0 - left) / measure < 0.62 and x1 - x0 > measure / 5
    )
    if not starts:
        return None
    gutter = 3 * min(x for x, count in starts.items() if count >= max(starts.values()) / 4) - 4
    crossed = any(x0 < gutter < x1 for x0, x1 in pieces)
    if crossed:  # long numbers of one length leave their gaps in line too, but only here and there
        bands = ([piece for line in band for piece in _pieces(line)] for cut, band in _bands(text, gutter) if not cut)
        pieces = [piece for band in bands if sum(x0 >= gutter for x0, _ in band) >= FEWEST_LINES for piece in band]
    before = [x1 - x0 > FILLED * (gutter - left) for x0, x1 in pieces if x1 <= gutter]
    after = [x1 - x0 > FILLED * (right - gutter) for x0, x1 in pieces if x0 >= gutter]
    prose = all(sum(side) >= max(3 if crossed else 1, len(side) / 4) for side in (before, after))
    return gutter if prose and sum(before) + sum(after) >= 8 else None


def gutter_near(x: float, lines: list[Line]) -> float | None:
    """A clear strip close to `x`: facing pages and scans are shifted against each other."""
    pieces = [piece for line in lines for piece in _pieces(line)]

    def crossings(gutter: float) -> int:
        return sum(x0 < gutter < x1 for x0, x1 in pieces)

    clearest = min((x + shift for shift in sorted(range(-SHIFT, SHIFT + 1, 3), key=abs)), key=crossings)
    return clearest if crossings(clearest) <= len(lines) / 10 else None


def in_columns(lines: list[Line], gutter: float | None) -> Iterator[Block]:
    """Lines that cross the gutter divide the page into bands; within a band, left comes before right."""
    if gutter is None:
        yield lines, False
        return
    for crossing, group in _bands(lines, gutter):
        band = list(group)
        if crossing:
            yield band, False
            continue
        for side in (True, False):
            spans = [s for line in band if line.role is Role.TEXT for s in line.spans if (s.x0 < gutter) == side]
            rows = [line for line in band if line.role is Role.ROW and (line.x0 < gutter) == side]
            if column := sorted(build_lines(spans, band[0].page) + rows, key=attrgetter("baseline")):
                yield column, True


def _bands(lines: list[Line], gutter: float) -> Iterator[tuple[bool, Iterator[Line]]]:
    return groupby(lines, key=lambda line: any(x0 < gutter < x1 for x0, x1 in _pieces(line)))


def _pieces(line: Line) -> list[tuple[float, float]]:
    """The stretches of a line between gaps wide enough to be a gutter."""
    if line.role is Role.ROW:
        return [(line.x0, line.x1)]
    pieces = [(line.x0, line.x0)]
    for span in line.spans:
        start, end = pieces[-1]
        if span.x0 - end > GUTTER * line.size:
            pieces.append((span.x0, span.x1))
        else:
            pieces[-1] = start, max(end, span.x1)
    return pieces
