"""Run as a script: a workbook on standard input, its filled cells pickled on standard output.

calamine allocates the whole rectangle up to a sheet's last cell and aborts when it cannot, so it gets a process of
its own, which `sandbox.py` watches. Failures leave as one word in place of the sheets.
"""

import io
import pickle
import sys
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def unpack(data: bytes, rows_left: int, cells_left: int, characters_left: int) -> list[Any] | str:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = []
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_index(index, load_merged_cells=True)
        if sheet.start is None:
            continue
        rows = {}
        # iter_rows starts at the sheet's first row, but at the first column that is used.
        for number, values in enumerate(sheet.iter_rows(preserve_errors=True), 1):
            if values.count("") == len(values):
                continue
            rows[number] = cells = {
                column: getattr(value, "value", value)  # an error cell becomes its text, such as #N/A
                for column, value in enumerate(values, sheet.start[1])
                if value != ""
            }
            rows_left -= 1
            cells_left -= len(cells)
            characters_left -= sum(len(value) for value in cells.values() if isinstance(value, str))
            if min(rows_left, cells_left, characters_left) < 0:
                return "large"
        merges = [(top + 1, left, bottom + 1, right) for (top, left), (bottom, right) in sheet.merged_cell_ranges]
        sheets.append((about.name, rows, merges))
    return sheets


if __name__ == "__main__":
    try:
        result = unpack(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))
    except PasswordError:
        result = "password"
    except CalamineError as error:
        result = "memory" if "limit exceeded" in str(error) else "damaged"
    pickle.dump(result, sys.stdout.buffer)
