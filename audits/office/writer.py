"""An export yields rows; this module turns them into xlsx or CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from audits.office.formulas import defuse


@dataclass(frozen=True)
class Column:
    title: str
    width: float  # in digits; a Chinese character takes two
    choices: Sequence[str] = ()
    hidden: bool = False


@dataclass(frozen=True)
class CellLink:
    text: str
    url: str  # absolute, or a percent-encoded or plain path from the workbook's folder


Value = str | int | float | Decimal | date | CellLink | None


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[Value]]


def write_xlsx(sheets: Iterable[Sheet]) -> bytes:
    """A workbook ready to fill in and print. Raises OfficeError for a text longer than a cell can hold."""
    from audits.office.workbook import build_workbook

    return build_workbook(sheets)


def write_csv(sheet: Sheet) -> bytes:
    """UTF-8 with a byte-order mark. CSV has no hyperlinks, so each column of links adds a last column of addresses."""
    rows = [[*row, *[None] * (len(sheet.columns) - len(row))] for row in sheet.rows]
    titles = [str(column.title) for column in sheet.columns]
    linked = [index for index in range(len(titles)) if any(isinstance(row[index], CellLink) for row in rows)]
    titles += [_("%(column)s (link)") % {"column": titles[index]} for index in linked]
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(defuse, titles))
    for row in rows:
        addresses = [cell.url if isinstance(cell := row[index], CellLink) else None for index in linked]
        writer.writerow(map(_csv_text, [*row, *addresses]))
    return out.getvalue().encode("utf-8-sig")


def _csv_text(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, int | float | date):
        return str(value)
    return defuse(str(value.text if isinstance(value, CellLink) else value))
