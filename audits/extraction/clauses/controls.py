"""Tables whose rows are clauses: an annex that lists numbered controls, each with a name and a requirement."""

import re
from collections.abc import Iterator

from ..layout.lines import Line, Role
from ..text import REQUIREMENT, squeezed
from .heading import Form, Heading
from .sequence import best_sequence

NUMBER = re.compile(r"(?:([A-Z])\.)?(\d{1,2}(?:\.\d{1,2}){0,3})(?![\d.])")
FEWEST = 5
SURE = 5


def find_controls(lines: list[Line], headings: list[Heading]) -> Iterator[Heading]:
    ends = [heading.index for heading in headings[1:]] + [len(lines)]
    for annex, end in zip(headings, ends, strict=False):
        if annex.form is Form.ANNEX and len(annex.number) == 1:
            found = (row for index in range(annex.index, end) if (row := _numbered_row(lines[index], index, annex)))
            rows = best_sequence(found, lambda row: False)
            if _are_controls(rows, lines):
                yield from rows


def _numbered_row(line: Line, index: int, annex: Heading) -> Heading | None:
    match = NUMBER.match(line.text) if line.role is Role.ROW else None
    if not match or match[1] not in (None, annex.number):
        return None
    path = annex.path + tuple(map(int, match[2].split(".")))
    return Heading(index, Form.CONTROL, f"{annex.number}.{match[2]}", path, 0, match.end(), SURE, match[1] or "")


def _are_controls(rows: list[Heading], lines: list[Line]) -> bool:
    """Rows that merely count from 1 are a table's own; these carry the annex's letter or another text's numbers."""
    if len(rows) < FEWEST or not (rows[0].mark or rows[0].path[1] > 1):
        return False
    cells = [[" ".join(cell) for cell in lines[row.index].cells if cell] for row in rows]
    requiring = sum(len(row) == 3 and REQUIREMENT.search(row[2]) is not None for row in cells)
    mapped = any(NUMBER.fullmatch(squeezed(cell)) for row in cells for cell in row[1:])
    return requiring > len(rows) / 2 and not mapped
