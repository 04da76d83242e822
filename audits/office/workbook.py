"""The xlsx side of the writer: styles, row heights, drop-downs and page set-up."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from html import escape
from typing import Any

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_rowcol_to_cell, xl_rowcol_to_cell_fast
from xlsxwriter.worksheet import CellBlankTuple, CellRichStringTuple, CellStringTuple, Worksheet

from audits.office.errors import OfficeError
from audits.office.writer import CellLink, Column, Sheet, Value

FONT_SIZES = (10, 9, 8, 7, 6)  # a text too tall for a row steps down through these
MAX_ROW_POINTS = 409
MAX_CELL_UNITS = 32_767
MAX_LINKS = 65_530
MAX_INLINE_CHOICES = 255
SPARE_ROWS = 200  # drop-downs reach this far below the data, for rows added on site
A4 = 9
WIDEST_ON_A4 = 230  # wider tables would print below 6 points

_CELL = {"border": 1, "border_color": "#999999", "valign": "top", "text_wrap": True}
_KINDS: dict[str, dict[str, Any]] = {
    "header": {"bold": True, "bg_color": "#E2EFDA", "align": "center", "valign": "vcenter"},
    "text": {"num_format": "@"},
    "long": {"quote_prefix": True},  # older programs show ##### for more than 255 characters in the text format
    "link": {"font_color": "#0563C1", "underline": 1},
    "spare": {"num_format": "@", "border": 0},  # below the table, so that 6.1.2 in an added row is no date
    "number": {},
    "date": {"num_format": "yyyy-mm-dd", "align": "left"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm", "align": "left"},
}
_INSIDE_ESCAPE = re.compile(r"(?<=_x)(?=[0-9A-Fa-f]{4})")


class _Page(Worksheet):  # type: ignore[misc, unused-ignore]
    def write_runs(self, row: int, column: int, runs: list[str], style: Format) -> None:
        """One text in pieces. `write_rich_string` would escape their control characters twice."""
        xml = "".join(f'<r><t xml:space="preserve">{escape(run, quote=False)}</t></r>' for run in runs)
        self.write_blank(row, column, None, style)
        self.table[row][column] = CellRichStringTuple(self.str_table._get_rich_string_index(xml), style, "".join(runs))

    def _write_cell(self, row: int, column: int, cell: Any) -> None:
        # Nearly every cell is one of these two, with nothing to escape, and the general way is slow.
        if type(cell) not in (CellStringTuple, CellBlankTuple):
            super()._write_cell(row, column, cell)
            return
        value = f' t="s"><v>{cell.string}</v></c>' if type(cell) is CellStringTuple else "/>"
        self.fh.write(f'<c r="{xl_rowcol_to_cell_fast(row, column)}" s="{cell.format._get_xf_index()}"{value}')

    def _xml_start_tag_unencoded(self, tag: str, attributes: Sequence[tuple[str, Any]] = ()) -> None:
        # XlsxWriter pins a row's height, and the row could then not grow as notes are typed.
        super()._xml_start_tag_unencoded(tag, [pair for pair in attributes if pair[0] != "customHeight"])


class _Book:
    def __init__(self, out: io.BytesIO) -> None:
        self.workbook = Workbook(out, {"in_memory": True, "remove_timezone": True, "nan_inf_to_errors": True})
        self.styles: dict[tuple[str, int], Format] = {}

    def style(self, kind: str, size: int = FONT_SIZES[0]) -> Format:
        if (kind, size) not in self.styles:
            self.styles[kind, size] = self.workbook.add_format({**_CELL, "font_size": size, **_KINDS[kind]})
        return self.styles[kind, size]

    def add_page(self, wanted: str) -> _Page:
        stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]", " ", wanted).strip() or "Sheet"
        taken = {"history", *(page.name.lower() for page in self.workbook.worksheets())}  # Excel reserves "History"
        names = (stem[:31] if n == 1 else f"{stem[:25]} ({n})" for n in range(1, len(taken) + 2))
        return self.workbook.add_worksheet(next(name for name in names if name.lower() not in taken), _Page)

    def write_row(self, page: _Page, row: int, columns: Sequence[Column], values: Sequence[Value]) -> None:
        tallest = 18.0
        for index, column in enumerate(columns):
            value = values[index] if index < len(values) else None
            if value is None or value == "":
                page.write_blank(row, index, None, self.style("text"))
            elif isinstance(value, date):
                page.write_datetime(row, index, value, self.style("moment" if isinstance(value, datetime) else "date"))
            elif isinstance(value, int | float | Decimal):
                page.write_number(row, index, float(value), self.style("number"))
            else:
                text = str(value.text if isinstance(value, CellLink) else value)
                size, height = (FONT_SIZES[0], 0.0) if column.hidden else _fit(text, column.width)
                tallest = max(tallest, height)
                kind = "header" if row == 0 else "long" if len(text) > 255 else "text"
                if isinstance(value, CellLink) and value.url and page.hlink_count < MAX_LINKS:
                    kind = "link"
                    page.write_url(row, index, value.url if "://" in value.url else f"external:{value.url}", None, text)
                _write_text(page, row, index, text, self.style(kind, size))
        page.set_row(row, tallest)

    def add_drop_down(self, page: _Page, index: int, last_row: int, choices: list[str]) -> None:
        source: list[str] | str = choices
        if len(",".join(choices)) > MAX_INLINE_CHOICES or any(re.search(r'[,"\x00-\x1f]', text) for text in choices):
            store = self.add_page("choices")
            store.hide()
            for row, text in enumerate(choices):
                store.write_string(row, 0, text, self.style("text"))
            source = f"='{store.name}'!$A$1:$A${len(choices)}"
        page.data_validation(1, index, last_row + SPARE_ROWS, index, {"validate": "list", "source": source})


def build_workbook(sheets: Iterable[Sheet]) -> bytes:
    out = io.BytesIO()
    book = _Book(out)
    for sheet, page in [(sheet, book.add_page(str(sheet.name))) for sheet in sheets]:
        book.write_row(page, 0, sheet.columns, [column.title for column in sheet.columns])
        last_row = 0
        for last_row, values in enumerate(sheet.rows, 1):
            book.write_row(page, last_row, sheet.columns, values)
        for index, column in enumerate(sheet.columns):
            page.set_column(index, index, column.width, book.style("spare"), {"hidden": column.hidden})
            if column.choices:
                book.add_drop_down(page, index, last_row, [str(choice) for choice in column.choices])
        _set_up_page(page, sheet.columns, last_row)
    book.workbook.close()
    return out.getvalue()


def _set_up_page(page: _Page, columns: Sequence[Column], last_row: int) -> None:
    page.freeze_panes(1, 0)
    page.autofilter(0, 0, last_row, len(columns) - 1)
    page.ignore_errors({"number_stored_as_text": f"A1:{xl_rowcol_to_cell(last_row + SPARE_ROWS, len(columns) - 1)}"})
    page.set_landscape()
    page.set_paper(A4)
    if sum(column.width for column in columns if not column.hidden) <= WIDEST_ON_A4:
        page.fit_to_pages(1, 0)
    else:  # it goes on over further pages, each with the columns that name the row
        page.set_print_scale(80)
        page.repeat_columns(0, 2)
        page.print_across()
    page.center_horizontally()
    page.set_margins(left=0.4, right=0.4, top=0.7, bottom=0.7)
    page.repeat_rows(0)
    page.set_header("&C&A")
    page.set_footer("&C" + _("Page %(page)s of %(pages)s") % {"page": "&P", "pages": "&N"})


def _write_text(page: _Page, row: int, column: int, text: str, style: Format) -> None:
    if len(text) > MAX_CELL_UNITS // 2 and len(text.encode("utf-16-le")) > 2 * MAX_CELL_UNITS:
        raise OfficeError(
            _("Cell %(cell)s would hold more than the 32,767 characters that xlsx allows. Export as CSV instead.")
            % {"cell": xl_rowcol_to_cell(row, column)}
        )
    if "_x" in text and len(runs := _INSIDE_ESCAPE.split(text)) > 1:
        # xlsx reads _x000D_ as a character code, and XlsxWriter's escaping misses codes that touch. So cut them.
        page.write_runs(row, column, runs, style)
    else:
        page.write_string(row, column, text, style)


def _fit(text: str, width: float) -> tuple[int, float]:
    """The largest font size at which the wrapped text fits in a row, and a generous height in points."""
    if 2 * len(text) < width and "\n" not in text:
        return FONT_SIZES[0], 0.0
    # A Chinese character is three bytes and two digits wide, a Latin letter one and one.
    lengths = [(len(line.encode()) + len(line)) / 2 for line in text.split("\n")]
    for size in FONT_SIZES:
        per_line = max(2.0, width * FONT_SIZES[0] / size - 1)
        height = sum(math.ceil(length / per_line) or 1 for length in lengths) * size * 1.4 + 4
        if height <= MAX_ROW_POINTS:
            return size, height
    return FONT_SIZES[-1], MAX_ROW_POINTS
