"""Small forms for tests: a row is its cells joined by "|"."""

import io

from openpyxl import Workbook


def as_csv(*rows):
    return "\n".join(",".join(f'"{cell}"' for cell in row.split("|")) for row in rows).encode()


def as_xlsx(*rows, merges=(), more=None):
    out = io.BytesIO()
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, lines in {"Form": rows, **(more or {})}.items():
        sheet = workbook.create_sheet(name)
        for row in lines:
            sheet.append(row.split("|") if isinstance(row, str) else row)
    for merge in merges:  # `merge_cells` would make an object for each of up to a million cells
        workbook["Form"].merged_cells.add(merge)
    workbook.save(out)
    return out.getvalue()
