"""Render a page or a part of it, and test in low resolution whether it looks like text."""

from itertools import groupby

import pymupdf
from PIL import Image, ImageChops

from ..page import Box, PdfPage
from .glyphs import GlyphCatalogue

PAGE_PIXELS = 4_400_000  # A4 at 210 dots to the inch
GLANCE_PIXELS = 600_000


class Canvas:
    """A page in the coordinates of its `PdfPage`, without annotations. Text that was read already is left out."""

    def __init__(self, source: pymupdf.Page, page: PdfPage, *, with_text: bool = False) -> None:
        self.box = Box(0, 0, page.width, page.height)
        self._content = source.get_displaylist(annots=False)
        self._from_display = ~pymupdf.Matrix(page.to_display)
        self.coloured = any(space != "DeviceGray" and bits > 1 for _, _, _, _, bits, space, *_ in source.get_images())
        if not with_text:
            for drawn in GlyphCatalogue().drawn(self._content):
                drawn.item.gid = -1

    def zoom(self, pixels: int = PAGE_PIXELS) -> float:
        return (pixels / self.box.x1 / self.box.y1) ** 0.5

    def picture(self, box: Box, zoom: float, *, colour: bool = False) -> Image.Image:
        pixmap = self._content.get_pixmap(
            matrix=self._from_display * pymupdf.Matrix(1, 0, 0, 1, -box.x0, -box.y0) * pymupdf.Matrix(zoom, zoom),
            colorspace=pymupdf.csRGB if colour else pymupdf.csGRAY,
            clip=pymupdf.Rect(box) * ~self._from_display,
        )
        return Image.frombytes("RGB" if colour else "L", (pixmap.width, pixmap.height), pixmap.samples)

    def looks_like_lines(self, box: Box) -> bool:
        """Text makes bands that are dense with strokes, with clear rows between; drawings and photographs do not."""
        strokes = self._strokes(box, self.zoom(GLANCE_PIXELS))
        dense = max(10, max(strokes, default=0) / 8)
        bands = [list(rows) for busy, rows in groupby(strokes, lambda count: count > dense) if busy]
        lines = [band for band in bands if 4 <= len(band) <= 18]
        return len(lines) >= 4 and sum(map(sum, lines)) > 0.7 * sum(strokes)

    def looks_like_a_word(self, box: Box) -> bool:
        """Bullets, arrowheads, boxes and shading cross each row at most twice, or the same way in every row."""
        strokes = self._strokes(Box(box.x0 - 1, box.y0, box.x1 + 1, box.y1), 24 / (box.y1 - box.y0))
        return sum(count > 0 for count in strokes) > 8 and sum(count > 4 for count in strokes) > 1

    def _strokes(self, box: Box, zoom: float) -> list[int]:
        """How often each row of pixels passes between light and dark."""
        dark = self.picture(box, zoom).point(lambda grey: 255 if grey < 180 else 0)
        edges = ImageChops.difference(dark, ImageChops.offset(dark, 1, 0)).tobytes()
        return [edges.count(255, start, start + dark.width) for start in range(0, len(edges), dark.width or 1)]


def shows_text(source: pymupdf.Page, page: PdfPage) -> bool:
    """Whether most of the page's text makes any difference to its look."""
    canvases = Canvas(source, page), Canvas(source, page, with_text=True)
    zoom = min(1, canvases[0].zoom(GLANCE_PIXELS))
    changes = ImageChops.difference(*(canvas.picture(canvas.box, zoom) for canvas in canvases))
    typed_area = sum((span.x1 - span.x0) * (span.y1 - span.y0) for span in page.spans) * zoom**2
    return sum(changes.histogram()[16:]) > typed_area / 25
