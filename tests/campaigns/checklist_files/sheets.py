"""Exports opened and edited as a person would, and firms' own forms."""

import io

import openpyxl
from django.urls import reverse

from tests.imports.driver import Import


class Workbook:
    """Rows count from 0, below the header."""

    def __init__(self, content):
        self.book = openpyxl.load_workbook(io.BytesIO(content))
        self.sheet = self.book.active

    @property
    def titles(self):
        return [cell.value for cell in self.sheet[1]]

    @property
    def rows(self):
        return [list(row) for row in self.sheet.iter_rows(min_row=2, values_only=True)]

    @rows.setter
    def rows(self, rows):
        self.sheet.delete_rows(2, self.sheet.max_row)
        for row, values in enumerate(rows, 2):
            for column, value in enumerate(values, 1):
                self.sheet.cell(row, column, value)

    def cell(self, row, title):
        return self.sheet.cell(row + 2, self.titles.index("What was seen" if title == "Notes" else title) + 1)

    def set(self, row, **values):
        for title, value in values.items():
            self.cell(row, title).value = value
        return self

    def __bytes__(self):
        self.book.save(out := io.BytesIO())
        return out.getvalue()


def export(client, audit, **query):
    response = client.get(reverse("campaigns:export_checklist", args=[audit.pk]), query)
    assert response.status_code == 200
    return response.getvalue()


def upload(client, audit, data):
    return Import(client, reverse("campaigns:import_checklist", args=[audit.pk]), bytes(data))


def own_form(**sheets):
    """A sheet for each name, from lines whose cells are parted by bars."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line.split("|"))
    book.save(out := io.BytesIO())
    return out.getvalue()
