"""What an office file may hold. Anything larger is refused before it is read."""

import io
import zipfile

from django.utils.translation import gettext as _

from audits.office.errors import OfficeError

MB = 1024 * 1024
MAX_BYTES = 30 * MB
MAX_UNPACKED_BYTES = 200 * MB
MAX_PARTS = 5_000
MAX_ROWS = 50_000  # rows and columns that hold something, over all sheets
MAX_COLUMNS = 256
MAX_CELLS = 1_000_000
MAX_CHARACTERS = 30_000_000
MAX_MEMORY = 400 * MB
MAX_SECONDS = 30
MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_DOCUMENT_SECTIONS = 20_000


def check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise OfficeError(_("The file is larger than %(limit)d MB.") % {"limit": MAX_BYTES // MB})


def check_zip(data: bytes) -> list[str]:
    """Refuse an xlsx or docx that is damaged or unpacks to too much. Returns the names of its parts."""
    check_size(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged() from error
    if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise OfficeError(
            _("The file unpacks to more than %(size)d MB or %(parts)d parts.")
            % {"size": MAX_UNPACKED_BYTES // MB, "parts": MAX_PARTS}
        )
    return [part.filename for part in parts]


def damaged() -> OfficeError:
    return OfficeError(_("The file is damaged or incomplete. Open it in Excel, Word or WPS and save it again."))


def document_too_long() -> OfficeError:
    message = _("The document has more than %(characters)s characters or %(sections)s sections. Split it.")
    return OfficeError(
        message % {"characters": f"{MAX_DOCUMENT_CHARACTERS:,}", "sections": f"{MAX_DOCUMENT_SECTIONS:,}"}
    )


def too_many_cells() -> OfficeError:
    return OfficeError(
        _("The file holds more than %(rows)d rows, %(columns)d columns or %(cells)d cells, or too much text. Split it.")
        % {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
    )
