"""Takes the GPS position out of a photo or video, and leaves its pixels and other metadata as they are.

Bytes are blanked where they lie, so no offset moves and no container needs rewriting. That also reaches what phones
pack into one file: a second picture, or the film of a motion photo.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from django.core.files import File
from django.core.files.base import ContentFile

PNG = b"\x89PNG\r\n\x1a\n"
TIFF_HEADER = re.compile(rb"II\*\0|MM\0\*")  # how every block of EXIF starts
BOX = rb"[\0-\x06]...(?:ftyp|moov|mdat|wide)"  # of MP4 or HEIC: a length that an upload can have, and a kind
IN_PLACE = re.compile(rb"|".join([rb"\xff\xd8\xff", rb"RIFF....WEBP", BOX, TIFF_HEADER.pattern]), re.DOTALL)
XMP = re.compile(rb"""(?i):(?:gps\w{1,30}|latitude|longt?itude)(?:=["']|>)([\w .,:/+-]{1,200})(?:["']|</)""")
ISO_6709 = re.compile(rb"[+-]\d\d\.\d{1,20}[+-]\d{3}\.\d{1,20}(?:[+-][\d.]{1,20})?/")  # a video's position
PNG_TEXTS = (b"Raw profile type", b"exif:GPS", b"XML:com.adobe.xmp")  # may be packed, so they are dropped whole

GPS_POINTER, LAST_GPS_TAG = 0x8825, 0x1F
TYPE_SIZES = dict(enumerate([1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8], 1))
MOST_BLOCKS, MOST_ENTRIES, LONGEST_VALUE = 100, 500, 1024


def without_location(file: File) -> File:
    """Any other kind of file is given back as it is."""
    file.seek(0)
    start = file.read(12)
    file.seek(0)
    if start.startswith(PNG):
        return ContentFile(b"".join(_png_pieces(file.read())), file.name)
    if not IN_PLACE.match(start):
        return file
    data = bytearray(file.read())
    _blank_exif(data)
    view = memoryview(data)
    for found in XMP.finditer(data):
        view[found.start(1) : found.end(1)] = b" " * len(found[1])
    for found in ISO_6709.finditer(data):
        view[found.start() : found.end()] = bytes(len(found[0]))
    return ContentFile(bytes(data), file.name)


def _png_pieces(data: bytes) -> Iterator[bytes]:
    """The file in pieces, with its EXIF chunk blanked and without the text chunks that may hold a position."""
    kept, end = 0, len(PNG)  # `kept` is where the bytes that are still to be yielded begin
    while kind := data[end + 4 : end + 8]:
        start, end = end, end + 12 + int.from_bytes(data[end : end + 4])
        if kind == b"eXIf":
            chunk = bytearray(data[start + 4 : end - 4])
            _blank_exif(chunk)
            yield data[kept : start + 4] + chunk + zlib.crc32(chunk).to_bytes(4)
            kept = end
        elif kind in (b"tEXt", b"zTXt", b"iTXt") and data.startswith(PNG_TEXTS, start + 8):
            yield data[kept:start]
            kept = end
        elif not kind.isalpha():
            break
    yield data[kept:]


def _blank_exif(data: bytearray) -> None:
    for header in islice(TIFF_HEADER.finditer(data), MOST_BLOCKS):
        block = memoryview(data)[header.start() :]
        # In a JPEG the block's length is known, so that a wrong offset cannot reach the picture.
        if segment := re.fullmatch(rb"\xff\xe1(..)Exif\0\0", data[header.start() - 10 : header.start()], re.DOTALL):
            block = block[: int.from_bytes(segment[1]) - 8]
        order = "<" if header[0].startswith(b"II") else ">"
        with suppress(struct.error):  # it only looked like a header, or it is cut short
            [first_directory] = struct.unpack_from(order + "I", block, 4)
            for _at, tag, _kind, count, offset in _entries(block, order, first_directory):
                if tag == GPS_POINTER and count == 1 and offset:
                    _blank_directory(block, order, offset)


def _blank_directory(block: memoryview, order: str, start: int) -> None:
    for at, tag, kind, count, offset in _entries(block, order, start):
        if tag <= LAST_GPS_TAG and kind in TYPE_SIZES:
            size = TYPE_SIZES[kind] * count  # up to 4 bytes stand in the entry itself
            parts = [block[at : at + 12], block[start : start + 2]]  # the entry, and the directory's count
            if 4 < size <= LONGEST_VALUE:
                parts.append(block[offset : offset + size])
            for part in parts:
                part[:] = bytes(len(part))


def _entries(block: memoryview, order: str, start: int) -> Iterator[tuple[int, ...]]:
    """Of a TIFF directory: where each entry is, its tag, type and count, and its value or that value's offset."""
    [count] = struct.unpack_from(order + "H", block, start)
    for at in range(start + 2, start + 2 + 12 * min(count, MOST_ENTRIES), 12):
        yield at, *struct.unpack_from(order + "HHII", block, at)
