"""An issued report's page is one stored file that holds its photos, so it outlives the records that they came from.

With hundreds of photos that file is too large to hold in memory, or to send to a phone. So it is written and read in
pieces, and a reader gets its text first and then each photo by an address of its own.
"""

import base64
import hashlib
import re
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from audits.common import storage
from audits.evidence.faults import open_whole
from audits.reports.copies import Copy
from audits.reports.models import Issue
from audits.reports.page import PageWriter, ShownPhoto
from audits.reports.values import Picture, plain

SENT_WHOLE = 2**20  # bytes: a page up to this size is sent as it is stored
# People's text cannot match these, since a page has its angle brackets escaped.
_NUMBERED_PHOTO = re.compile(rb'(?<=<img src=")(\d+)(?=")')
_EMBEDDED_PHOTO = re.compile(rb'<img src="data:image/jpeg;base64,([^"]*)"')

_unpacking = threading.Lock()  # a browser asks for many photos of one page at once


def write_page(copy: Copy, target: IO[bytes]) -> None:
    pictures: list[Picture] = []

    def numbered(picture: Picture) -> ShownPhoto:
        pictures.append(picture)
        return ShownPhoto(str(len(pictures) - 1), plain(picture.caption))

    page, written = copy.html(PageWriter(numbered)).encode(), 0
    for number in _NUMBERED_PHOTO.finditer(page):
        jpeg = pictures[int(number[0])].jpeg().read_bytes()
        target.write(page[written : number.start()] + b"data:image/jpeg;base64," + base64.b64encode(jpeg))
        written = number.end()
    target.write(page[written:])


def read_page(issue: Issue, address_of: Callable[[str], str]) -> str:
    """`address_of` gives the address of the photo with a checksum. Refuses a page that has been altered."""

    def by_address(photo: re.Match[bytes]) -> bytes:
        return b'<img src="%s"' % address_of(_checksum(photo[1])).encode()

    with open_whole(str(issue.page), issue.filename) as file:
        if file.size <= SENT_WHOLE:
            return file.read().decode()
        return b"".join(_EMBEDDED_PHOTO.sub(by_address, piece) for piece in _pieces(file)).decode()


def read_photo(issue: Issue, checksum: str) -> bytes | None:
    """The photo with this checksum, if the page has it."""
    if len(checksum) != len(_checksum(b"")):  # it becomes a file's name
        return None
    if photo := _cached_photo(issue, checksum):
        return photo
    with _unpacking:
        if not _cached_photo(issue, checksum):
            _unpack_photos(issue)
    return _cached_photo(issue, checksum)


def _cached_photo(issue: Issue, checksum: str) -> bytes | None:
    try:
        photo = _cache_path(issue, checksum).read_bytes()
    except FileNotFoundError:
        return None
    return photo if _checksum(base64.b64encode(photo)) == checksum else None


def _unpack_photos(issue: Issue) -> None:
    with open_whole(str(issue.page), issue.filename) as file:
        for piece in _pieces(file):
            for encoded in _EMBEDDED_PHOTO.findall(piece):
                checksum = _checksum(encoded)
                if not _cached_photo(issue, checksum):
                    with storage.written_once(_cache_path(issue, checksum)) as target:
                        target.write(base64.b64decode(encoded))


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    """The page in pieces, none of which ends inside a tag."""
    rest = b""
    while chunk := file.read(storage.CHUNK):
        piece, bracket, after = (rest + chunk).rpartition(b"<")
        rest = bracket + after
        yield piece
    yield rest


def _checksum(encoded: bytes) -> str:
    return hashlib.sha256(encoded).hexdigest()


def _cache_path(issue: Issue, checksum: str) -> Path:
    return storage.cache_path("issued", storage.checksum(str(issue.page)), f"{checksum}.jpg")
