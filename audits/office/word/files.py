"""A Word file of any kind as paragraphs. Its contents tell the kind: many a .doc is RTF or .docx inside."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from django.utils.translation import gettext as _

from audits.office import limits, sandbox
from audits.office.errors import OfficeError
from audits.office.word import rtf
from audits.office.word.paragraphs import Paragraph, read_docx, read_rtf

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how a .doc starts, and also a .docx with a password


def read_word(data: bytes, is_heading: Callable[[str], bool]) -> tuple[list[Paragraph], list[Paragraph]]:
    """The paragraphs of the body, and those of the page headers and footers.

    `is_heading` tells a table that only sets headings beside their text from a table of data.
    """
    limits.check_size(data)
    if data.startswith(b"PK"):
        return read_docx(data, is_heading)
    if data.startswith(rtf.SIGNATURE):
        return read_rtf(data, is_heading)
    if _has_stream(data, "EncryptedPackage"):
        raise _needs_a_password()
    if _has_stream(data, "WordDocument"):
        return read_docx(doc_as_docx(data), is_heading)
    if data.startswith(COMPOUND_FILE):  # its list of streams is often at its end
        raise OfficeError(_("The file is not a Word document, or it is incomplete."))
    raise OfficeError(_("The file is not a Word document or a PDF.") if data else _("The file is empty."))


def doc_as_docx(data: bytes) -> bytes:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        result = sandbox.run_script(Path(__file__).with_name("convert_doc.py"), data, folder)
    if isinstance(result, bytes):
        return result
    if result == "password":
        raise _needs_a_password()
    if result == "memory":
        raise OfficeError(_("This .doc file is too large to read. Open it in Word or WPS and save it as .docx."))
    raise OfficeError(
        _("This .doc file is damaged, or older than Word 97. Open it in Word or WPS and save it as .docx.")
    )


def _has_stream(data: bytes, name: str) -> bool:
    return data.startswith(COMPOUND_FILE) and name.encode("utf-16-le") in data


def _needs_a_password() -> OfficeError:
    return OfficeError(_("The file needs a password. Save a copy without one."))
