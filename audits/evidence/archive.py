"""Documents and evidence as one ZIP, made while it is sent, so that memory does not grow with the files."""

import io
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.files.storage import default_storage
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from audits.common.errors import Refusal
from audits.common.pages import CONTENT_TYPES, safe_filename
from audits.evidence.models import Evidence

CHUNK = 256 * 1024
LONGEST_STEM = 60  # characters: in UTF-8 that is within any file system's 255 bytes
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # Windows cannot unpack these


class Archive:
    """Add everything, using the paths that come back for relative links; then send it."""

    def __init__(self) -> None:
        self._members: dict[str, bytes | Evidence] = {}
        self._taken: dict[str, int] = {}

    def add(self, content: bytes, *path: str) -> str:
        """Add a document under its folders and name. Returns its path, which no other member has."""
        return self._place(content, path)

    def add_evidence(self, evidence: Evidence, *folders: str) -> str:
        """Add a file under its own name. The caller has checked that the person may see it."""
        if not default_storage.exists(str(evidence.file)):  # once sending has begun, no error can be shown
            raise Refusal(_("The stored file of “%(name)s” is missing.") % {"name": evidence.filename})
        return self._place(evidence, (*folders, evidence.filename))

    def _place(self, member: bytes | Evidence, parts: Iterable[str]) -> str:
        path = wanted = "/".join(map(_portable, parts))
        stem, extension = posixpath.splitext(wanted)
        while path.casefold() in self._taken:  # Windows and macOS ignore case
            self._taken[wanted.casefold()] += 1
            path = f"{stem} ({self._taken[wanted.casefold()]}){extension}"
        self._taken[path.casefold()] = 1
        self._members[path] = member
        return path

    def chunks(self) -> Iterator[bytes]:
        outlet, now = _Outlet(), timezone.localtime().timetuple()[:6]
        with zipfile.ZipFile(outlet, "w") as archive:
            for path, member in self._members.items():
                entry = zipfile.ZipInfo(path, now)
                entry.external_attr = 0o644 << 16
                entry.file_size = len(member) if isinstance(member, bytes) else member.size
                source = io.BytesIO(member) if isinstance(member, bytes) else default_storage.open(str(member.file))
                with source, archive.open(entry, "w") as target:
                    while chunk := source.read(CHUNK):
                        target.write(chunk)
                        yield outlet.take()
        yield outlet.take()

    def download(self, filename: str) -> StreamingHttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, safe_filename(filename))}
        return StreamingHttpResponse(self.chunks(), content_type=CONTENT_TYPES["zip"], headers=headers)


def _portable(name: str) -> str:
    """A name that unpacks anywhere, and that a link can hold: # and % mean something else in one."""
    stem, extension = posixpath.splitext(safe_filename(re.sub("[#%]", "_", unicodedata.normalize("NFC", name))))
    name = (stem[:LONGEST_STEM] + extension[:12]).rstrip(" .")
    return f"_{name}" if _DEVICE.match(name) else name


class _Outlet(io.RawIOBase):
    """Holds what `zipfile` has written until it is sent."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: Any) -> int:
        self._written.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        written, self._written = self._written, []
        return b"".join(written)
