"""Photos as pages show them: upright, smaller, and without the camera's metadata."""

import struct
import threading
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

from django.utils.translation import gettext as _

from audits.common import storage
from audits.common.errors import Refusal

MAX_PIXELS = 120_000_000
THUMBNAIL, PREVIEW = 240, 1600  # pixels on the longest side
FORMATS = ["JPEG", "PNG", "HEIF", "WEBP", "GIF", "BMP", "TIFF"]
UNREADABLE = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, struct.error)
TURNS = "FLIP_LEFT_RIGHT ROTATE_180 FLIP_TOP_BOTTOM TRANSPOSE ROTATE_270 TRANSVERSE ROTATE_90"
UPRIGHT = dict(enumerate(TURNS.split(), 2))  # by EXIF orientation

_decoding = threading.Lock()  # one at a time: a large picture takes hundreds of megabytes


def _open(file: IO[bytes] | Any) -> Any:
    import pillow_heif
    from PIL import Image

    pillow_heif.register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # checked below, with a message of our own
    image = Image.open(file, formats=FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise Refusal(_("The picture has more than %(limit)s million pixels.") % {"limit": MAX_PIXELS // 10**6})
    return image


def inspect(file: Any, name: str) -> tuple[bool, date | None]:
    """Whether the file is a picture that we can show, and the day it was taken. Prepares its thumbnail."""
    try:
        with _decoding, _open(file) as image:
            taken = image.getexif().get_ifd(0x8769).get(0x9003)  # DateTimeOriginal
            _write(image, _path(name, THUMBNAIL), THUMBNAIL)
    except UNREADABLE:
        return False, None
    with suppress(ValueError):
        return True, datetime.strptime(str(taken)[:10], "%Y:%m:%d").date()
    return True, None


def scaled(name: str, size: int) -> Path:
    """A JPEG of a stored picture."""
    path = _path(name, size)
    if not path.exists():
        with _decoding, storage.local_path(name).open("rb") as file:
            _write(_open(file), path, size)
    return path


def _path(name: str, size: int) -> Path:
    return storage.cache_path("pictures", f"{name}-{size}.jpg")


def _write(image: Any, path: Path, size: int) -> None:
    from PIL import Image

    # Not `exif_transpose`: it writes the metadata back, and fails on the odd tags of real cameras.
    turn = UPRIGHT.get(image.getexif().get(0x0112))
    image.thumbnail((size, size))
    upright = (image.transpose(Image.Transpose[turn]) if turn else image).convert("RGBA")
    paper = Image.new("RGB", upright.size, "white")  # a new image carries no metadata
    paper.paste(upright, mask=upright)
    with storage.written_whole(path) as target:
        paper.save(target, "JPEG", quality=82)
