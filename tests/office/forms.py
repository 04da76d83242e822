"""Small forms for tests: a row is its cells joined by "|"."""

import io

import xlsxwriter


def as_csv(*rows):
    return "\n".join(",".join(f'"{cell}"' for cell in row.split("|")) for row in rows).encode()


def as_xlsx(*rows, merges=(), more=None):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        for name, lines in {"Form": rows, **(more or {})}.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(lines):
                sheet.write_row(number, 0, row.split("|") if isinstance(row, str) else row)
        # merge_range would write a blank into each of up to a million cells.
        for merge in merges:
            first, last = map(xlsxwriter.utility.xl_cell_to_rowcol, merge.split(":"))
            workbook.worksheets()[0].merge.append([*first, *last])
    return out.getvalue()
