"""Tables whose rows are clauses: an annex that lists numbered controls, each with a name and a requirement."""

import re
from collections.abc import Iterator

from audits.text.characters import without_spaces

from ..layout.lines import LineRole, TextLine
from ..text import REQUIREMENT
from .heading import ClauseHeading, HeadingForm
from .sequence import best_sequence

# Two digits a level and four levels at most, so that a column of quantities is not taken for numbers.
NUMBER = re.compile(r"(?:([A-Z])\.)?(\d{1,2}(?:\.\d{1,2}){0,3})(?![\d.])")
FEWEST_ROWS = 5
ROW_SCORE = 5


def find_controls(lines: list[TextLine], headings: list[ClauseHeading]) -> Iterator[ClauseHeading]:
    ends = [heading.index for heading in headings[1:]] + [len(lines)]
    for annex, end in zip(headings, ends, strict=False):
        if annex.form is HeadingForm.ANNEX and len(annex.number) == 1:
            found = (row for index in range(annex.index, end) if (row := _numbered_row(lines[index], index, annex)))
            rows = best_sequence(found, lambda row: False)
            if _are_controls(rows, lines):
                yield from rows


def _numbered_row(line: TextLine, index: int, annex: ClauseHeading) -> ClauseHeading | None:
    match = NUMBER.match(line.text) if line.role is LineRole.ROW else None
    if not match or match[1] not in (None, annex.number):
        return None
    path = annex.path + tuple(map(int, match[2].split(".")))
    return ClauseHeading(
        index, HeadingForm.CONTROL, f"{annex.number}.{match[2]}", path, 0, match.end(), ROW_SCORE, match[1] or ""
    )


def _are_controls(rows: list[ClauseHeading], lines: list[TextLine]) -> bool:
    """Rows that merely count from 1 are a table's own; these carry the annex's letter or another text's numbers."""
    if len(rows) < FEWEST_ROWS or not (rows[0].mark or rows[0].path[1] > 1):
        return False
    cells = [[" ".join(cell) for cell in lines[row.index].cells if cell] for row in rows]
    requiring = sum(len(row) == 3 and REQUIREMENT.search(row[2]) is not None for row in cells)
    mapped = any(NUMBER.fullmatch(without_spaces(cell)) for row in cells for cell in row[1:])
    return requiring > len(rows) / 2 and not mapped
