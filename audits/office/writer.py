"""An export yields rows; this module turns them into xlsx or CSV."""

import csv
import io
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from audits.office.formulas import defuse
from audits.office.sheets import CellLink, Column, Sheet, Value

__all__ = ["CellLink", "Column", "Sheet", "Value", "write_csv", "write_xlsx"]


def write_xlsx(sheets: Iterable[Sheet]) -> bytes:
    """A workbook ready to fill in and print."""
    from audits.office.workbook import build_workbook  # openpyxl loads numpy and Pillow, which slows every start

    return build_workbook(sheets)


def write_csv(sheet: Sheet) -> bytes:
    """UTF-8 with a byte-order mark. CSV has no hyperlinks, so each column of links adds a last column of addresses."""
    rows = list(sheet.rows)
    titles = [str(column.title) for column in sheet.columns]
    link_columns = sorted({index for row in rows for index, cell in enumerate(row) if isinstance(cell, CellLink)})
    link_titles = [_("%(column)s (link)") % {"column": titles[index]} for index in link_columns]
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(defuse, titles + link_titles))
    for row in rows:
        cells = list(row) + [None] * (len(titles) - len(row))
        addresses = [_address(cells[index]) for index in link_columns]
        writer.writerow(map(_csv_text, cells + addresses))
    return out.getvalue().encode("utf-8-sig")


def _address(value: Value) -> Value:
    return value.url if isinstance(value, CellLink) else None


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
