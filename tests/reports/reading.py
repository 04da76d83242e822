"""Reading a generated Word file back, with a library that had no part in writing it."""

import io
import zipfile

import docx
from django.urls import reverse
from lxml import html


def opened(content):
    return docx.Document(io.BytesIO(content))


def docx_tables(content):
    """Each table as rows of its cells' text; a merged cell counts once."""
    return [[[cell.text for cell in _cells(row)] for row in table.rows] for table in opened(content).tables]


def docx_text(content):
    """The header, then the body in reading order: a line for each paragraph and each table row."""
    document = opened(content)
    return "\n".join(line for part in (document.sections[0].header, document) for line in _lines(part))


def docx_facts(content):
    """Each label of the tables of facts, with the value beside it."""
    rows = (row for table in docx_tables(content) for row in table if len(row) in (2, 4))
    return {label: value for row in rows for label, value in zip(row[::2], row[1::2], strict=True)}


def docx_pictures(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [archive.read(name) for name in archive.namelist() if name.startswith("word/media/")]


def _cells(row):
    return {id(cell._tc): cell for cell in row.cells}.values()


def _lines(part):
    for block in part.iter_inner_content():
        if hasattr(block, "rows"):
            yield from (" | ".join(cell.text for cell in _cells(row)) for row in block.rows)
        elif block.text:
            yield block.text


def fetch(client, key, record, **query):
    """A form's Word file, as a person downloads it."""
    response = client.get(reverse("reports:word", args=[key, record.pk], query=query))
    assert response.status_code == 200, response.status_code
    return response.content


def read(client, key, record, **query):
    """The form itself on its page, parsed."""
    response = client.get(reverse("reports:read", args=[key, record.pk], query=query))
    assert response.status_code == 200, response.status_code
    return html.fromstring(response.text).xpath("//article")[0]


def unzipped(client, audit, **query):
    """The files of an audit's ZIP, by path."""
    response = client.get(reverse("campaigns:paperwork_archive", args=[audit.pk]), query)
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
