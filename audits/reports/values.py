"""What a form's data may hold, besides text, numbers and dates."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from audits.common.addresses import address
from audits.common.errors import Refusal
from audits.common.language import labelled
from audits.evidence import pictures
from audits.evidence.models import Evidence
from audits.reports.charts import Chart, HeatMap

PHOTO_PIXELS = 800
MATRIX_LETTERS = 70  # beside the first column; further columns continue in another table
_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class PrintedLink:
    """A link on the page, and plain text in Word."""

    text: Any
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
            cls(str(each.file), address("evidence:preview", each.pk), each.filename, each.caption)
            for each in evidence
            if each.is_picture
        ]

    def jpeg(self) -> bytes:
        try:
            return pictures.scaled(self.name, PHOTO_PIXELS).read_bytes()
        except FileNotFoundError as error:
            raise Refusal(_("The stored file of “%(name)s” is missing.") % {"name": self.filename}) from error


@dataclass(frozen=True)
class Matrix:
    """A table whose columns come from the data. With `totals`, its last row and column are sums."""

    head: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    totals: bool = False
    title: str = ""
    heat: dict[tuple[int, int], int] = field(default_factory=dict)  # row and column: 1 to 4

    def parts(self) -> list[dict[int, int]]:
        """The tables that it takes on paper: their columns and widths in letters. The first column is in all."""
        needs = {n: _letters_needed(self.head[n]) for n in range(1, len(self.head))}
        total, before = sum(needs.values()), 0
        parts: list[dict[int, int]] = [{} for _part in range(math.ceil(total / MATRIX_LETTERS) or 1)]
        for column, need in needs.items():
            parts[before * len(parts) // total][column] = need
            before += need
        return [{0: _first_column(sum(part.values())), **part} for part in parts]

    def is_total(self, row: int, column: int) -> bool:
        return self.totals and (row == len(self.rows) - 1 or column == len(self.head) - 1)


class Excerpt(list[Any]):
    """The first rows of a table that has `total`."""

    def __init__(self, rows: Iterable[Any], total: int) -> None:
        super().__init__(rows)
        self.total = total


def plain(value: Any) -> str:
    """A value as text that XML can hold. Word's own line break, U+000B, comes along when text is pasted."""
    text = "" if value is None else str(value)
    return text if text.isprintable() else _NOT_XML.sub("", _LINE_END.sub("\n", text))


def lines(*texts: object) -> str:
    return "\n".join(str(text) for text in texts if text)


def named(label: object, value: object) -> str:
    return labelled(label, plain(value))


def pictures_in(value: Any) -> list[Picture]:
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


def figures_in(value: Any) -> Iterator[Chart | Matrix]:
    for member in value if isinstance(value, list) else [value]:
        if isinstance(member, HeatMap) and not member.is_empty:
            yield _as_matrix(member)
        elif isinstance(member, Chart | Matrix):
            yield member


def _as_matrix(chart: HeatMap) -> Matrix:
    rows = [
        [label, *(PrintedLink(datum.text, datum.url) if datum.value else "" for datum in data)]
        for label, data in zip(chart.labels, chart.rows, strict=True)
    ]
    heat = {(r, c): chart.heat(datum) for r, data in enumerate(chart.rows) for c, datum in enumerate(data, 1)}
    return Matrix([chart.corner, *(series.name for series in chart.series)], rows, title=chart.caption, heat=heat)


def _first_column(others: int) -> int:
    return max(20, min(MATRIX_LETTERS + 19 - others, others * 2 // 3))


def _letters_needed(heading: Any) -> int:
    """Chinese breaks anywhere, but a Latin word should not."""
    return max([3, *map(len, re.findall("[A-Za-z0-9]{1,20}", plain(heading)))]) + 2
