"""A PDF's pages as images."""

from pathlib import Path

from audits.common import storage
from audits.common.mupdf import mupdf

LONGEST_SIDE = 2000  # pixels: sharp when a phone zooms to the width of the text


def page_image(file: str, page: int) -> Path:
    path = storage.cache_path("pages", storage.checksum(file), f"{page}.jpg")
    if not path.exists():
        with mupdf() as pymupdf, pymupdf.open(storage.local_path(file), filetype="pdf") as document:
            sheet = document[page - 1]
            zoom = LONGEST_SIDE / max(sheet.rect.width, sheet.rect.height)
            image = sheet.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).pil_image()
            pymupdf.TOOLS.store_shrink(100)
        with storage.written_once(path) as target:
            image.save(target, "JPEG", quality=75)
    return path
