"""Writes sheets as xlsx, one row at a time: styles, row heights, links, drop-downs and page set-up."""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, auto
from urllib.parse import quote

from django.utils.translation import gettext as _
from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.dimensions import ColumnDimension, RowDimension
from openpyxl.worksheet.header_footer import HeaderFooter, HeaderFooterItem
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from audits.office.sheets import CUT_MARK, CellLink, Column, Sheet, Value

FONT_SIZES = (10, 9, 8, 7, 6)  # a text too tall for a row steps down through these
MIN_ROW_POINTS = 18
MAX_ROW_POINTS = 409
MAX_CELL_UNITS = 32_767  # of UTF-16, in which a rare character or an emoji takes two
PIECE_UNITS = 32_000  # of a text that is too long for one cell; the rest is room for the note on where it goes on
MAX_LINKS = 65_530
MAX_INLINE_CHOICES = 255
SPARE_ROWS = 200  # drop-downs reach this far below the data, for rows added on site
COLUMN_PADDING = 5 / 7  # five pixels, in digits
WIDEST_ON_A4 = 230  # wider tables would print below 6 points

# xlsx writes a character that XML forbids as _x000B_. In a text that reads like that, the underscore is escaped.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_FORBIDDEN_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f\U00010000-\U0010ffff]")
_FORBIDDEN_IN_LINK = re.compile(r'[\x00-\x20"<>\[\]^`{}]')
_SHEET_END = b"</worksheet>"
_TEXT_IS_NO_ERROR = b'<ignoredErrors><ignoredError sqref="A1:XFD1048576" numberStoredAsText="1"/></ignoredErrors>'
_LINE = Side("thin", color="FF999999")


class CellStyle(Enum):
    HEADER = auto()
    TEXT = auto()
    LONG_TEXT = auto()  # older programs show ##### for more than 255 characters in the text format
    LINK = auto()
    NUMBER = auto()
    DATE = auto()
    DATE_AND_TIME = auto()
    BELOW_TABLE = auto()  # text, so that 6.1.2 in an added row does not become a date


_NUMBER_FORMATS = {
    CellStyle.TEXT: "@",
    CellStyle.BELOW_TABLE: "@",
    CellStyle.DATE: "yyyy-mm-dd",
    CellStyle.DATE_AND_TIME: "yyyy-mm-dd hh:mm",
}


def build_workbook(sheets: Iterable[Sheet]) -> bytes:
    workbook = Workbook(write_only=True)
    workbook.properties.creator = None
    writers = [SheetWriter(workbook, sheet) for sheet in sheets]
    for writer in writers:
        writer.write()
    if overflow := [row for writer in writers for row in writer.overflow]:
        columns = [Column(_("Sheet and cell"), 20), Column(_("Continuation"), 150)]
        SheetWriter(workbook, Sheet(_("Long texts"), columns, overflow)).write()
    out = io.BytesIO()
    workbook.save(out)
    return _without_number_warnings(out)


class GrowingRow(RowDimension):
    """A row whose height is only where it starts, so that it grows as notes are typed."""

    @property
    def customHeight(self) -> bool:
        return False


class SheetWriter:
    def __init__(self, workbook: Workbook, sheet: Sheet) -> None:
        self.workbook, self.sheet = workbook, sheet
        self.page = _add_page(workbook, str(sheet.name))
        self.row_number = 0  # of the row being written, from 1
        self.links = 0
        self.overflow: list[list[str]] = []  # the place and the next piece of each text too long for its cell
        self.styled_cells: dict[tuple[int, CellStyle, int], Cell] = {}

    def write(self) -> None:
        self._set_up_columns()  # a write-only sheet takes these before its first row
        self._set_up_printing()
        self._write_row([str(column.title) for column in self.sheet.columns])
        for values in self.sheet.rows:
            self._write_row(values)
        self.page.auto_filter.ref = f"A1:{get_column_letter(len(self.sheet.columns))}{self.row_number}"
        for number, column in enumerate(self.sheet.columns, 1):
            if column.choices:
                self._add_drop_down(get_column_letter(number), [str(choice) for choice in column.choices])

    def _set_up_columns(self) -> None:
        self.page.freeze_panes = "A2"
        self.page.sheet_view.tabSelected = self.page is self.workbook.worksheets[0]
        for number, column in enumerate(self.sheet.columns, 1):
            dimension = self.page.column_dimensions[get_column_letter(number)]
            dimension.width = column.width + COLUMN_PADDING
            dimension.hidden = column.hidden
            _apply_style(dimension, CellStyle.BELOW_TABLE, FONT_SIZES[0])

    def _set_up_printing(self) -> None:
        page = self.page
        page.page_setup.orientation = Worksheet.ORIENTATION_LANDSCAPE
        page.page_setup.paperSize = Worksheet.PAPERSIZE_A4
        if sum(column.width for column in self.sheet.columns if not column.hidden) <= WIDEST_ON_A4:
            page.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
            page.page_setup.fitToHeight = 0  # as many pages down as it takes
        else:  # it goes on over further pages, each with the columns that name the row
            page.page_setup.scale = 80
            page.page_setup.pageOrder = "overThenDown"
            page.print_title_cols = "A:C"
        page.print_title_rows = "1:1"
        page.print_options.horizontalCentered = True
        page.page_margins = PageMargins(left=0.4, right=0.4, top=0.7, bottom=0.7, header=0.3, footer=0.3)
        header, footer = HeaderFooterItem(), HeaderFooterItem()
        header.center.text = "&A"  # the sheet's name
        footer.center.text = _("Page %(page)s of %(pages)s") % {"page": "&P", "pages": "&N"}
        page.HeaderFooter = HeaderFooter(oddHeader=header, oddFooter=footer)

    def _write_row(self, values: Sequence[Value]) -> None:
        self.row_number += 1
        cells, tallest = [], float(MIN_ROW_POINTS)
        for index in range(len(self.sheet.columns)):
            cell, height = self._cell(index, values[index] if index < len(values) else None)
            cells.append(cell)
            tallest = max(tallest, height)
        self.page.row_dimensions[self.row_number] = GrowingRow(self.page, self.row_number, ht=tallest)
        self.page.append(cells)
        del self.page.row_dimensions[self.row_number]  # it is written, and memory must not grow with the rows

    def _cell(self, index: int, value: Value) -> tuple[Cell, float]:
        """The cell for a value, and the height in points that it needs."""
        if value is None or value == "":
            cell = self._styled_cell(index, CellStyle.TEXT)
            cell.value = None
        elif isinstance(value, datetime):
            cell = self._styled_cell(index, CellStyle.DATE_AND_TIME)
            cell.value = value.replace(tzinfo=None)
        elif isinstance(value, date):
            cell = self._styled_cell(index, CellStyle.DATE)
            cell.value = value
        elif isinstance(value, int | float | Decimal) and math.isfinite(value):
            cell = self._styled_cell(index, CellStyle.NUMBER)
            cell.value = float(value)
        elif isinstance(value, CellLink):
            return self._text_cell(index, str(value.text), value.url)
        else:
            return self._text_cell(index, str(value))
        return cell, 0

    def _text_cell(self, index: int, text: str, url: str = "") -> tuple[Cell, float]:
        column = self.sheet.columns[index]
        text = self._within_cell_limit(index, text)
        size, height = (FONT_SIZES[0], 0.0) if column.hidden else _font_size_and_height(text, column.width)
        if url and self.links < MAX_LINKS:
            self.links += 1
            cell = self._styled_cell(index, CellStyle.LINK, size)
            cell.hyperlink = _hyperlink(url)
        elif self.row_number == 1:
            cell = self._styled_cell(index, CellStyle.HEADER, size)
        else:
            cell = self._styled_cell(index, CellStyle.LONG_TEXT if len(text) > 255 else CellStyle.TEXT, size)
        _set_text(cell, text)
        return cell, height

    def _styled_cell(self, index: int, style: CellStyle, size: int = FONT_SIZES[0]) -> Cell:
        """Styling a cell takes longer than writing it, so each column uses its cells again for every row."""
        key = (index, style, size)
        if key not in self.styled_cells:
            self.styled_cells[key] = WriteOnlyCell(self.page)
            _apply_style(self.styled_cells[key], style, size)
        return self.styled_cells[key]

    def _within_cell_limit(self, index: int, text: str) -> str:
        """As much of the text as a cell holds. The rest goes to a sheet of its own."""
        if len(text) <= MAX_CELL_UNITS // 2 or len(text.encode("utf-16-le")) // 2 <= MAX_CELL_UNITS:
            return text
        first, *rest = _pieces(text)
        place = f"{self.page.title}!{get_column_letter(index + 1)}{self.row_number}"
        self.overflow += [[place, piece] for piece in rest]
        note = _("Continued in the sheet “%(sheet)s”.") % {"sheet": _("Long texts")}
        return f"{first}{CUT_MARK} {note}"

    def _add_drop_down(self, letter: str, choices: list[str]) -> None:
        inline = ",".join(choices)
        if len(inline) <= MAX_INLINE_CHOICES and not any(re.search(r'[,"\x00-\x1f]', text) for text in choices):
            source = f'"{inline}"'
        else:
            source = self._store_choices(choices)
        cells = f"{letter}2:{letter}{self.row_number + SPARE_ROWS}"
        rule = DataValidation(type="list", formula1=source, sqref=cells, allow_blank=True, showErrorMessage=True)
        self.page.data_validations.append(rule)

    def _store_choices(self, choices: list[str]) -> str:
        """Put them on a hidden sheet, and return the reference to them."""
        store = _add_page(self.workbook, "choices")
        store.sheet_state = Worksheet.SHEETSTATE_HIDDEN
        cell = WriteOnlyCell(store)
        _apply_style(cell, CellStyle.TEXT, FONT_SIZES[0])
        for text in choices:
            _set_text(cell, text)
            store.append([cell])
        return f"{quote_sheetname(store.title)}!$A$1:$A${len(choices)}"


def _add_page(workbook: Workbook, wanted: str) -> Worksheet:
    stem = _FORBIDDEN_IN_SHEET_NAME.sub(" ", wanted).strip() or "Sheet"
    taken = {"history", *(name.lower() for name in workbook.sheetnames)}  # Excel reserves "History"
    name, number = stem[:31], 1
    while name.lower() in taken:
        number += 1
        name = f"{stem[:25]} ({number})"
    return workbook.create_sheet(name)


def _apply_style(target: Cell | ColumnDimension, style: CellStyle, size: int) -> None:
    font = Font("Calibri", size, family=2, scheme="minor")
    alignment = Alignment(vertical="top", wrap_text=True)
    if style == CellStyle.HEADER:
        font.bold = True
        alignment.horizontal = alignment.vertical = "center"
        target.fill = PatternFill("solid", fgColor="FFE2EFDA")
    elif style == CellStyle.LINK:
        font.color, font.underline = "FF0563C1", "single"
    elif style in (CellStyle.DATE, CellStyle.DATE_AND_TIME):
        alignment.horizontal = "left"
    if style != CellStyle.BELOW_TABLE:
        target.border = Border(left=_LINE, right=_LINE, top=_LINE, bottom=_LINE)
    target.font, target.alignment = font, alignment
    target.number_format = _NUMBER_FORMATS.get(style, "General")
    target.quotePrefix = style == CellStyle.LONG_TEXT


def _set_text(cell: Cell, text: str) -> None:
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    # openpyxl cuts a plain string at the limit, though an escape stands for only one character.
    cell.value = escaped if len(escaped) <= MAX_CELL_UNITS else CellRichText(escaped)
    cell.data_type = "s"  # or =1+1 would be a formula, and #N/A an error


def _pieces(text: str) -> list[str]:
    pieces = []
    while text:
        units = text[:PIECE_UNITS].encode("utf-16-le")[: 2 * PIECE_UNITS]
        pieces.append(units.decode("utf-16-le", errors="ignore"))  # half a character waits for the next piece
        text = text[len(pieces[-1]) :]
    return pieces


def _hyperlink(url: str) -> Hyperlink:
    """In the form that Excel itself writes: a path with backslashes, and the part after # on its own."""
    target, _hash, location = url.partition("#")
    if "://" not in target:
        target = target.replace("/", "\\")
    target = _FORBIDDEN_IN_LINK.sub(lambda match: quote(match[0]), target)
    return Hyperlink(ref="", target=target, location=location or None)


def _font_size_and_height(text: str, width: float) -> tuple[int, float]:
    """The largest font size at which the wrapped text fits in a row, and a generous height in points."""
    if 2 * len(text) < width and "\n" not in text:
        return FONT_SIZES[0], 0.0
    # A Chinese character is three bytes and two digits wide, a Latin letter one and one.
    lengths = [(len(line.encode()) + len(line)) / 2 for line in text.split("\n")]
    for size in FONT_SIZES:
        per_line = max(2.0, width * FONT_SIZES[0] / size - 1)
        lines = sum(max(1, math.ceil(length / per_line)) for length in lengths)
        height = lines * size * 1.4 + 4
        if height <= MAX_ROW_POINTS:
            return size, height
    return FONT_SIZES[-1], MAX_ROW_POINTS


def _without_number_warnings(saved: io.BytesIO) -> bytes:
    """Excel and WPS flag the text 3.10 and offer to make it the number 3.1. openpyxl cannot write what stops them."""
    out = io.BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target:
        for part in source.infolist():
            if not re.fullmatch(r"xl/worksheets/sheet\d+\.xml", part.filename):
                target.writestr(part.filename, source.read(part))
                continue
            with source.open(part) as old, target.open(part.filename, "w") as new:
                end = part.file_size - len(_SHEET_END)
                while chunk := old.read(min(end - old.tell(), 2**16)):
                    new.write(chunk)
                new.write(_TEXT_IS_NO_ERROR + old.read())
    return out.getvalue()
