"""From a manual's or procedure's file to its identity and sections. Nothing here touches the database."""

import tempfile
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from pathlib import Path

from django.utils.translation import gettext as _

from audits.common.errors import Refusal
from audits.documents.reading.identity import COVER_LINES, front_of, identify
from audits.documents.reading.result import DocumentContents, ReadSection
from audits.documents.reading.sections import opens_section, split
from audits.extraction import Kind, Reason
from audits.office import limits
from audits.office.word import legacy
from audits.office.word.paragraphs import read_docx
from audits.standards import importing

__all__ = ["DocumentContents", "ReadSection", "read_all"]

SectionsAndMargins = tuple[list[ReadSection], list[str]]  # the margins are the lines of page headers and footers


class FileFormat(Enum):
    PDF = auto()
    DOCX = auto()
    DOC = auto()  # or RTF


def read_all(files: Sequence[tuple[Path, str]]) -> Iterator[DocumentContents | Refusal]:
    """For each path and file name, what it holds or why it cannot be read. Contents tell the format, not names."""
    formats = {path: _format(path) for path, _name in files}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        converted = legacy.convert([path for path in formats if formats[path] == FileFormat.DOC], Path(folder))
        for path, name in files:
            try:
                yield _contents(*_read(path, formats[path], converted.get(path)), name)
            except Refusal as refusal:
                yield refusal


def _format(path: Path) -> FileFormat | Refusal:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
            if b"%PDF-" in start and not start.startswith(b"PK"):
                return FileFormat.PDF
            data = start + file.read(limits.MAX_BYTES)
        limits.check_size(data)
    except OSError:
        return Refusal(_("The file does not exist or cannot be opened."))
    except Refusal as refusal:
        return refusal
    compound = data.startswith(b"\xd0\xcf\x11\xe0")
    if data.startswith(b"PK"):
        return FileFormat.DOCX
    if compound and "EncryptedPackage".encode("utf-16-le") in data:
        return Refusal(_("The file needs a password. Save a copy without one."))
    if data.startswith(b"{\\rtf") or (compound and "WordDocument".encode("utf-16-le") in data):
        return FileFormat.DOC
    return Refusal(_("The file is not a Word document or a PDF.") if data else _("The file is empty."))


def _read(path: Path, file_format: FileFormat | Refusal, converted: Path | None) -> SectionsAndMargins:
    if isinstance(file_format, Refusal):
        raise file_format
    if file_format == FileFormat.PDF:
        return _pdf(path)
    if file_format == FileFormat.DOCX:
        return _docx(path)
    if converted:
        return _docx(converted)
    if legacy.libreoffice():
        raise Refusal(_("LibreOffice could not open this .doc file. Open it in Word or WPS and save it as .docx."))
    raise Refusal(_("This server cannot read old .doc files. Open it in Word or WPS and save it as .docx."))


def _contents(parts: list[ReadSection], margins: list[str], filename: str) -> DocumentContents:
    characters = sum(len(part.title) + len(part.body) for part in parts)
    if len(parts) > limits.MAX_DOCUMENT_SECTIONS or characters > limits.MAX_DOCUMENT_CHARACTERS:
        raise limits.document_too_long()
    if not characters:
        raise Refusal(_("The document has no text. If it holds only pictures of pages, save it as a PDF."))
    identity = identify(front_of(parts, margins), filename)
    cover = parts[0]
    cover.body = "\n".join([cover.body, *(line for line in margins if line not in cover.body)]).strip()
    return DocumentContents(identity.code, identity.title, identity.label, identity.owner, parts)


def _docx(path: Path) -> SectionsAndMargins:
    body, margins = read_docx(path.read_bytes(), opens_section)
    return split(body), list(dict.fromkeys(each.text for each in margins))[:COVER_LINES]


def _pdf(path: Path) -> SectionsAndMargins:
    found = importing.read(path)
    parts = [ReadSection(each.number, each.title, each.body, each.level, each.page) for each in found.clauses]
    lines = []
    if found.clauses and found.clauses[0].kind == Kind.MATTER:
        first = parts.pop(0)
        lines = [first.title, first.body]
    if found.title not in "".join(lines):
        lines.insert(0, found.title)
    cover = ReadSection("", "", "\n".join(filter(None, lines)), page=1)
    # A title set large in every page's header passes for a watermark.
    repeated = (each.text for each in found.discards if each.reason in (Reason.HEADER, Reason.WATERMARK))
    margins = dict.fromkeys(text.replace("\t", " | ") for text in repeated)
    return [cover, *parts], list(margins)[:COVER_LINES]
