"""Photos as pages and forms show them: upright, smaller, and without the camera's metadata."""

import struct
import threading
from datetime import date, datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING

from django.core.files import File
from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal
from audits.evidence.faults import fault_in_words

if TYPE_CHECKING:  # Pillow is loaded on first use
    from PIL.Image import Image

MAX_PIXELS = 120_000_000
# A picture that would take more than this once it is unpacked is kept as a file, and not shown.
MAX_UNPACKED_BYTES = 100 * 10**6
MAX_HEIF_PIXELS = 51_000_000  # more generous, as phones take these
THUMBNAIL, ON_PAPER, PREVIEW = 240, 800, 1600  # pixels on the longest side
FORMATS = ["JPEG", "PNG", "HEIF", "WEBP", "GIF", "BMP", "TIFF"]
UNREADABLE = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, struct.error)
EXIF_DETAILS, EXIF_TAKEN_AT, EXIF_ORIENTATION = 0x8769, 0x9003, 0x0112
TURN_BY_ORIENTATION = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}

_decoding = threading.Lock()  # one at a time, to bound the memory


class CannotShow(Refusal):
    """A stored picture is missing, damaged or too large."""


def inspect(file: File, name: str) -> tuple[bool, date | None]:
    """Whether an upload is a picture that we can show, and the day it was taken.

    Its small copies are made now, so that a form with hundreds of photos need not wait for them.
    """
    with _decoding:
        try:
            image = _open(file, ON_PAPER)
            if not _fits_in_memory(image):
                return False, None
            taken = image.getexif().get_ifd(EXIF_DETAILS).get(EXIF_TAKEN_AT)
            small = _shrunk(image, ON_PAPER)
        except UNREADABLE:
            return False, None
    _save(small, _path(name, ON_PAPER))
    small.thumbnail((THUMBNAIL, THUMBNAIL))
    _save(small, _path(name, THUMBNAIL))
    try:
        return True, datetime.strptime(str(taken)[:10], "%Y:%m:%d").date()
    except ValueError:
        return True, None


def scaled(name: str, size: int, filename: str) -> Path:
    """A JPEG of the stored picture `name`. `filename` is what a refusal calls it."""
    path = _path(name, size)
    if path.exists():
        return path
    if fault := fault_in_words(name, filename):
        raise CannotShow(fault)
    with _decoding, storage.vault.open_unchecked(name) as file:
        try:
            image = _open(file, size)
            if not _fits_in_memory(image):
                raise CannotShow(_("“%(name)s” is too large to show. Download the original.") % {"name": filename})
            small = _shrunk(image, size)
        except UNREADABLE as error:
            raise CannotShow(_("“%(name)s” cannot be read as a picture.") % {"name": filename}) from error
    _save(small, path)
    return path


def known_fault(name: str, size: int, filename: str) -> str:
    """Why `scaled` would fail, as far as that can be told without unpacking the picture."""
    return "" if _path(name, size).exists() else fault_in_words(name, filename)


def _open(file: IO[bytes], size: int) -> "Image":
    """Reads only the header. A JPEG is set to be unpacked no larger than a copy of this size needs."""
    import pillow_heif
    from PIL import Image

    pillow_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # checked below, with a message of our own
    image = Image.open(file, formats=FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise Refusal(_("The picture has more than %(limit)s million pixels.") % {"limit": MAX_PIXELS // 10**6})
    if image.format in ("JPEG", "MPO") and not image.info.get("progressive"):  # a progressive one is held whole anyway
        shrink = max(image.size) / size
        image.draft(None, (max(1, round(image.width / shrink)), max(1, round(image.height / shrink))))
    return image


def _fits_in_memory(image: "Image") -> bool:
    pixels = image.width * image.height
    if image.format == "HEIF":
        return pixels <= MAX_HEIF_PIXELS
    bytes_a_pixel = 1 if image.mode in ("1", "L", "P") else 4
    return pixels * bytes_a_pixel <= MAX_UNPACKED_BYTES


def _shrunk(image: "Image", size: int) -> "Image":
    from PIL import Image

    # Not `exif_transpose`: it writes the metadata back, and fails on the odd tags of real cameras.
    turn = TURN_BY_ORIENTATION.get(image.getexif().get(EXIF_ORIENTATION, 1))
    image.thumbnail((size, size))
    if turn:
        image = image.transpose(Image.Transpose[turn])
    upright = image.convert("RGBA")
    paper = Image.new("RGB", upright.size, "white")  # a new image carries no metadata
    paper.paste(upright, mask=upright)
    return paper


def _path(name: str, size: int) -> Path:
    return storage.cache_path("pictures", f"{name}-{size}.jpg")


def _save(image: "Image", path: Path) -> None:
    with storage.written_once(path) as target:
        image.save(target, "JPEG", quality=82)
