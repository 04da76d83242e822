"""A file's bytes as sheets of filled cells. The format is told by content, never by name."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _

from audits.office import limits
from audits.office.cells import Cell, text_of
from audits.office.errors import OfficeError
from audits.office.formulas import restore
from audits.office.sandbox import unpack_workbook

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how an xlsx and an xls file start
# Two high bytes that follow no letter. A Western file has its high bytes inside words: firm’s, Größe.
_GBK_CHARACTER = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2}")
_OTHER_TEXT_FORMAT = re.compile(r'\s*(<[!?a-zA-Z]|\{\\rtf|[\[{\s]*\{\s*"|MIME-Version)')  # HTML, RTF, JSON, MHTML
_DELIMITERS = ",\t;|，"

csv.field_size_limit(limits.MAX_BYTES)


@dataclass
class SheetGrid:
    """Rows count from 1, as a spreadsheet shows them, and columns from 0. A CSV file is one sheet named ""."""

    name: str
    rows: dict[int, dict[int, Cell]]
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)  # top, left, bottom, right; inclusive
    delimiter: str = ""  # of a CSV file


def read_grids(data: bytes) -> list[SheetGrid]:
    limits.check_size(data)
    if _is_another_kind_of_document(data):
        raise _not_a_table()
    grids = _read_workbook(data) if data.startswith((_ZIP, _OLE)) else [_read_csv(_decoded(data))]
    for grid in grids:
        grid.rows = {number: cells for number, cells in grid.rows.items() if any(map(text_of, cells.values()))}
        if len(set().union(*grid.rows.values())) > limits.MAX_COLUMNS:
            raise limits.too_many_cells()
    if not any(grid.rows for grid in grids):
        raise OfficeError(_("The file is empty."))
    return [grid for grid in grids if grid.rows]


def _is_another_kind_of_document(data: bytes) -> bool:
    if data.startswith(_ZIP):
        return not any(name.lower().startswith("xl") for name in limits.check_zip(data))
    if data.startswith(_OLE):
        return "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data
    return data.startswith(b"%PDF")


def _not_a_table() -> OfficeError:
    return OfficeError(_("The file is not an xlsx, xls or CSV table. Open it in Excel or WPS and save it as xlsx."))


def _read_workbook(data: bytes) -> list[SheetGrid]:
    return [SheetGrid(name, rows, merges) for name, rows, merges in unpack_workbook(data)]


def _decoded(data: bytes) -> str:
    """Excel and WPS save text as UTF-16 with a byte-order mark, as UTF-8, or in the code page of Windows."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif _GBK_CHARACTER.search(data):
        encodings = ["utf-8", "gb18030", "cp1252"]
    else:
        encodings = ["utf-8", "cp1252", "gb18030"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).lstrip("\ufeff")
    raise _not_a_table()


def _read_csv(text: str) -> SheetGrid:
    if _OTHER_TEXT_FORMAT.match(text):
        raise _not_a_table()
    delimiter = _delimiter_of(text)
    padded = delimiter + " " in text.partition("\n")[0]
    reader = csv.reader(_lines(text, delimiter), delimiter=delimiter, skipinitialspace=padded, strict=True)
    rows: dict[int, dict[int, Cell]] = {}
    number = cells = 0
    try:
        for number, values in enumerate(reader, 1):
            if any(values):
                rows[number] = {column: restore(value) for column, value in enumerate(values) if value}
                cells += len(rows[number])
                if len(rows) > limits.MAX_ROWS or cells > limits.MAX_CELLS:
                    raise limits.too_many_cells()
    except csv.Error as error:
        message = _("Row %(row)d has a quotation mark that is not closed properly.")
        raise OfficeError(message % {"row": number + 1}) from error
    return SheetGrid("", rows, delimiter=delimiter)


def _delimiter_of(text: str) -> str:
    if declared := re.match(r'"?sep=([,;|\t])"?[\r\n]', text):
        return declared[1]
    return max(_DELIMITERS, key=lambda candidate: _regularity(text, candidate))


def _lines(text: str, delimiter: str) -> Iterator[str]:
    for line in io.StringIO(text, newline=""):
        if line.count(delimiter) > limits.MAX_CELLS:  # before the csv module builds a row of them all
            raise limits.too_many_cells()
        yield line


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How well a delimiter cuts the first rows: into several cells, and into the same number of them."""
    rows = islice(csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=delimiter), 200)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.total() + max(widths.values(), default=0), max(widths, default=0)
