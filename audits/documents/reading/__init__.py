"""From a manual's or procedure's file to its identity and sections. Nothing here touches the database."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from audits.common.errors import Refusal
from audits.documents.reading import legacy
from audits.documents.reading.identity import identify
from audits.documents.reading.result import MAX_CHARACTERS, MAX_SECTIONS, DocumentContents, Part, too_long
from audits.documents.reading.sections import split
from audits.extraction import Kind, Reason
from audits.office import limits
from audits.standards import importing

__all__ = ["DocumentContents", "Part", "front_of", "identify", "read_all"]

COVER_LINES = 60


def read_all(files: Sequence[tuple[Path, str]]) -> Iterator[DocumentContents | Refusal]:
    """For each path and file name, what it holds or why it cannot be read. Contents tell the format, not names."""
    formats = [_format(path) for path, _name in files]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        old = [path for (path, _name), kind in zip(files, formats, strict=True) if kind == "doc"]
        converted = legacy.convert(old, Path(folder))
        for (path, name), kind in zip(files, formats, strict=True):
            try:
                yield (
                    kind
                    if isinstance(kind, Refusal)
                    else _read(converted.get(path, path), name, kind, path in converted)
                )
            except Refusal as refusal:
                yield refusal


def _format(path: Path) -> str | Refusal:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
            if b"%PDF-" in start and not start.startswith(b"PK"):
                return "pdf"
            data = start + file.read(limits.MAX_BYTES)
        limits.check_size(data)
    except OSError:
        return Refusal(_("The file does not exist or cannot be opened."))
    except Refusal as refusal:
        return refusal
    compound = data.startswith(b"\xd0\xcf\x11\xe0")
    if data.startswith(b"PK"):
        return "docx"
    if compound and "EncryptedPackage".encode("utf-16-le") in data:
        return Refusal(_("The file needs a password. Save a copy without one."))
    if data.startswith(b"{\\rtf") or (compound and "WordDocument".encode("utf-16-le") in data):
        return "doc"
    return Refusal(_("The file is not a Word document or a PDF.") if data else _("The file is empty."))


def _read(path: Path, filename: str, kind: str, converted: bool) -> DocumentContents:
    if kind == "doc" and not converted:
        if legacy.libreoffice():
            raise Refusal(_("LibreOffice could not open this .doc file. Open it in Word or WPS and save it as .docx."))
        raise Refusal(_("This server cannot read old .doc files. Open it in Word or WPS and save it as .docx."))
    parts, margins = _pdf(path) if kind == "pdf" else _docx(path)
    if len(parts) > MAX_SECTIONS or sum(len(part.title) + len(part.body) for part in parts) > MAX_CHARACTERS:
        raise too_long()
    if not any(part.title or part.body for part in parts):
        raise Refusal(_("The document has no text. If it holds only pictures of pages, save it as a PDF."))
    cover, front = parts[0], front_of(parts, margins)
    cover.body = "\n".join([cover.body, *(line for line in margins if line not in cover.body)]).strip()
    return DocumentContents(*identify(front, filename), parts)


def front_of(parts: Sequence[Any], margins: Sequence[str] = ()) -> list[str]:
    """The lines in which a document names itself, from its first two parts or stored sections."""
    front = [*parts[0].body.split("\n")[:COVER_LINES], *margins]
    if parts[1:] and not parts[1].number:  # a title in a heading style, with the cover's table under it
        front += [parts[1].title, *parts[1].body.split("\n")[:COVER_LINES]]
    return front


def _docx(path: Path) -> tuple[list[Part], list[str]]:
    from audits.documents.reading.docx import read_docx

    body, margins = read_docx(path.read_bytes())
    return split(body), list(dict.fromkeys(each.text for each in margins))[:COVER_LINES]


def _pdf(path: Path) -> tuple[list[Part], list[str]]:
    found = importing.read(path)
    parts = [Part(each.number, each.title, each.body, each.level, each.page) for each in found.clauses]
    has_cover = found.clauses and found.clauses[0].kind == Kind.MATTER
    cover = parts.pop(0) if has_cover else Part("", "", "", page=1)
    lines = [found.title] * (found.title not in cover.title + cover.body) + [cover.title, cover.body]
    # A title set large in every page's header passes for a watermark.
    repeated = (each.text for each in found.discards if each.reason in (Reason.HEADER, Reason.WATERMARK))
    margins = dict.fromkeys(text.replace("\t", " | ") for text in repeated)
    return [Part("", "", "\n".join(filter(None, lines)), page=1), *parts], list(margins)[:COVER_LINES]
