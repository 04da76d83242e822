"""What a form's data may hold, besides text, numbers and dates."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from audits.common.addresses import address
from audits.common.language import labelled
from audits.evidence import pictures
from audits.evidence.models import Evidence
from audits.reports.charts import Chart, HeatMap

MATRIX_LETTERS = 70  # beside the first column; further columns continue in another table
_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class PrintedLink:
    """A link on the page, and plain text in Word."""

    text: object
    url: str

    def __str__(self) -> str:
        return plain(self.text)


@dataclass(frozen=True)
class Rich:
    """Pieces of text, each with a style: "b", "ins", "del" or none."""

    pieces: Sequence[tuple[str, str]]

    def __str__(self) -> str:
        return "".join(text for _style, text in self.pieces)


@dataclass(frozen=True)
class Picture:
    name: str  # of the stored file
    url: str
    filename: str
    caption: str = ""
    is_logo: bool = False

    @classmethod
    def all_of(cls, evidence: Iterable[Evidence]) -> list["Picture"]:
        return [
            cls(str(each.file), address("evidence:on_paper", each.pk), each.filename, each.caption)
            for each in evidence
            if each.is_picture
        ]

    def jpeg(self) -> Path:
        """At the size for paper. Raises `CannotShow` if the stored file is missing, damaged or too large."""
        return pictures.scaled(self.name, pictures.ON_PAPER, self.filename)

    def known_fault(self) -> str:
        return pictures.known_fault(self.name, pictures.ON_PAPER, self.filename)


@dataclass(frozen=True)
class Matrix:
    """A table whose columns come from the data. With `totals`, its last row and column are sums."""

    head: Sequence[object]
    rows: Sequence[Sequence[object]]
    totals: bool = False
    title: str = ""
    heat: dict[tuple[int, int], int] = field(default_factory=dict)  # by row and column: 1 to 4

    def parts(self) -> list[dict[int, int]]:
        """The tables that it takes on paper: their columns and widths in letters. The first column is in all."""
        widths = {column: _letters_needed(self.head[column]) for column in range(1, len(self.head))}
        total = sum(widths.values())
        count = max(1, math.ceil(total / MATRIX_LETTERS))
        parts: list[dict[int, int]] = [{} for _part in range(count)]
        placed = 0
        for column, width in widths.items():
            parts[placed * count // total][column] = width  # the tables come out about equally wide
            placed += width
        return [{0: _first_column_width(sum(part.values())), **part} for part in parts]

    def is_total(self, row: int, column: int) -> bool:
        return self.totals and (row == len(self.rows) - 1 or column == len(self.head) - 1)


@dataclass(frozen=True)
class NamedRecords:
    """Records by their names, one a line. Unlike a text, it lets a kept copy put each one's earlier name back."""

    records: Sequence[object]

    def __str__(self) -> str:
        return lines(*self.records)

    def __bool__(self) -> bool:
        return bool(self.records)


class Excerpt(list[Mapping[str, object]]):
    """The first rows of a table that has `total`."""

    def __init__(self, rows: Iterable[Mapping[str, object]], total: int) -> None:
        super().__init__(rows)
        self.total = total


def plain(value: object) -> str:
    """A value as text that XML can hold. Word's own line break, U+000B, comes along when text is pasted."""
    if value is None or value == []:
        return ""
    text = str(value)
    return text if text.isprintable() else _NOT_XML.sub("", _LINE_END.sub("\n", text))


def lines(*texts: object) -> str:
    return "\n".join(str(text) for text in texts if text)


def named(label: object, value: object) -> str:
    return labelled(label, plain(value))


def pictures_in(value: object) -> list[Picture]:
    """The pictures that one field holds."""
    members = value if isinstance(value, list) else [value]
    return [member for member in members if isinstance(member, Picture)]


def pictures_within(value: object) -> Iterator[Picture]:
    """All the pictures in a form's data, however deep in its lists."""
    if isinstance(value, Picture):
        yield value
    elif isinstance(value, Mapping):
        yield from pictures_within(list(value.values()))
    elif isinstance(value, list):
        for member in value:
            yield from pictures_within(member)


def figures_in(value: object) -> Iterator[Chart | Matrix]:
    """The figures that one field holds. On paper a heat map is a matrix."""
    members = value if isinstance(value, list) else [value]
    for member in members:
        if isinstance(member, HeatMap) and not member.is_empty:
            yield _as_matrix(member)
        elif isinstance(member, Chart | Matrix):
            yield member


def _as_matrix(chart: HeatMap) -> Matrix:
    rows, heat = [], {}
    for row, heat_row in enumerate(chart.heat_rows):
        cells: list[object] = [heat_row.label]
        for column, (datum, level) in enumerate(heat_row.cells, 1):
            cells.append(PrintedLink(datum.text, datum.url) if datum.value else "")
            heat[row, column] = level
        rows.append(cells)
    return Matrix([chart.corner, *(series.name for series in chart.series)], rows, title=chart.caption, heat=heat)


def _first_column_width(others: int) -> int:
    """Two thirds of the other columns together, as far as the page has room, and at least 20 letters."""
    room_left = MATRIX_LETTERS + 19 - others
    return max(20, min(room_left, others * 2 // 3))


def _letters_needed(heading: object) -> int:
    """Chinese breaks anywhere, but a Latin word should not."""
    words = re.findall("[A-Za-z0-9]{1,20}", plain(heading))
    return max([3, *map(len, words)]) + 2
