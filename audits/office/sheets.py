"""What an export is made of, whether it is then written as xlsx or as CSV."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

CUT_MARK = "[…✂]"  # stands where a text too long for an xlsx cell breaks off


@dataclass(frozen=True)
class Column:
    title: str
    width: float  # in digits; a Chinese character takes two
    choices: Sequence[str] = ()
    hidden: bool = False


@dataclass(frozen=True)
class CellLink:
    text: str
    url: str  # absolute, or a path from the workbook's folder


Value = str | int | float | Decimal | date | CellLink | None


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[Value]]
