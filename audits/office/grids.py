"""A file's bytes as sheets of filled cells. The format is told by content, never by name."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from audits.office import limits
from audits.office.cells import Cell, text_of
from audits.office.errors import OfficeError
from audits.office.formulas import restore
from audits.office.sandbox import unpack_workbook

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]  # the last reads any bytes, so the first that fits wins
_WIDE = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2}")  # without one, GBK would make 抯 of the ’s in firm’s

csv.field_size_limit(limits.MAX_BYTES)


@dataclass
class Grid:
    """Rows count from 1, as a spreadsheet shows them, and columns from 0. A CSV file is one sheet named ""."""

    name: str
    rows: dict[int, dict[int, Cell]]
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)  # top, left, bottom, right; inclusive
    delimiter: str = ""  # of a CSV file


def read_grids(data: bytes) -> list[Grid]:
    limits.check_size(data)
    if data.startswith(_ZIP) and not any(name.lower().startswith("xl") for name in limits.check_zip(data)):
        raise _not_a_table()
    if data.startswith(b"%PDF") or (data.startswith(_OLE) and _is_word(data)):
        raise _not_a_table()
    grids = [Grid(*sheet) for sheet in unpack_workbook(data)] if data.startswith((_ZIP, _OLE)) else [_read_text(data)]
    for grid in grids:
        grid.rows = {number: cells for number, cells in grid.rows.items() if any(map(text_of, cells.values()))}
        if len(set().union(*grid.rows.values())) > limits.MAX_COLUMNS:
            raise limits.too_many_cells()
    if not any(grid.rows for grid in grids):
        raise OfficeError(_("The file is empty."))
    return [grid for grid in grids if grid.rows]


def _is_word(data: bytes) -> bool:
    return "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data


def _not_a_table() -> OfficeError:
    return OfficeError(_("The file is not an xlsx, xls or CSV table. Open it in Excel or WPS and save it as xlsx."))


def _read_text(data: bytes) -> Grid:
    # Users' text may hold control characters, which the default threshold takes for a wrong encoding.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    order = _ENCODINGS if _WIDE.search(data) else sorted(_ENCODINGS, key="gb18030".__eq__)
    decoded = min(matches, key=lambda match: order.index(match.encoding), default=None)
    if decoded is None or re.match(
        r"\s*(<[!?a-zA-Z]|\{\\rtf|[\[{\s]*\{\s*\"|MIME-Version)", text := str(decoded).lstrip("\ufeff")
    ):
        raise _not_a_table()
    declared = re.match(r'"?sep=([,;|\t])"?[\r\n]', text)
    delimiter = declared[1] if declared else max(",\t;|，", key=lambda candidate: _regularity(text, candidate))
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
    return Grid("", rows, delimiter=delimiter)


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
