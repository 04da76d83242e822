"""The glyphs that a page draws: what each claims to be, and what it looks like.

This uses MuPDF's low-level binding, in which `m_internal` is the public way from a wrapper to its C structure.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from statistics import StatisticsError, correlation, mode
from typing import NamedTuple
from unicodedata import normalize

import pymupdf
from PIL import Image, ImageFilter, ImageOps
from pymupdf import mupdf

from .language import FIRST_CJK

EM = 38  # pixels to the font size, as the recogniser likes it
GRID = 12


class GlyphShape(NamedTuple):
    """A glyph's ink, placed from its origin on the baseline. Equal shapes in different fonts are one character."""

    left: int
    top: int
    width: int
    height: int
    pixels: bytes  # white on black


@dataclass(eq=False)
class Glyph:
    font: mupdf.FzFont
    font_key: int  # names are not unique
    index: int
    claim: str
    advance: float
    count: int = 0
    gauge: float = 1  # the real size of its font's type, as a share of the nominal one

    @cached_property
    def shape(self) -> GlyphShape | None:
        return shape_of(self.font, self.index, self.gauge)


class DrawnGlyph(NamedTuple):
    glyph: Glyph
    span: mupdf.FzTextSpan
    item: mupdf.fz_text_item  # MuPDF's record in the display list: changing it changes the text extracted from that
    origin: tuple[float, float]  # as `item` first had it
    x: float  # along its line
    y: float
    size: float


class GlyphCatalogue(mupdf.FzDevice2):
    """Every glyph met in the display lists that `drawn` was given."""

    def __init__(self) -> None:
        super().__init__()
        self.use_virtual_fill_text()
        self.use_virtual_stroke_text()
        self.glyphs: dict[tuple[int, int], Glyph] = {}
        self._drawn: list[DrawnGlyph] = []

    def drawn(self, content: pymupdf.DisplayList) -> list[DrawnGlyph]:
        """The visible glyphs in drawing order. They are valid while `content` lives."""
        self._drawn = []
        everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
        mupdf.fz_run_display_list(content.this, self, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())
        return self._drawn

    def fill_text(self, _context: object, text: mupdf.fz_text, to_page: mupdf.fz_matrix, *_: object) -> None:
        a, b, c, d, e, f = to_page.a, to_page.b, to_page.c, to_page.d, to_page.e, to_page.f
        for span in _spans(text):
            font, matrix = span.font(), span.trm()
            along = complex(matrix.a * a + matrix.b * c, matrix.a * b + matrix.b * d) or 1
            font_key, size = int(font.m_internal.this), abs(along)
            for item in map(span.items, range(span.m_internal.len)):
                if (index := item.gid) < 0:
                    continue
                if (glyph := self.glyphs.get((font_key, index))) is None:
                    claim = chr(item.ucs) if 0 < item.ucs < 0x110000 else "\ufffd"
                    glyph = self.glyphs[font_key, index] = Glyph(font, font_key, index, claim, item.adv)
                glyph.count += 1
                x, y = item.x, item.y
                place = complex(x * a + y * c + e, x * b + y * d + f) * size / along
                self._drawn.append(DrawnGlyph(glyph, span, item, (x, y), place.real, place.imag, size))

    def stroke_text(
        self, context: object, text: mupdf.fz_text, _stroke: object, to_page: mupdf.fz_matrix, *_: object
    ) -> None:
        self.fill_text(context, text, to_page)

    def fonts(self) -> list[list[Glyph]]:
        """The glyphs of each embedded font, the commonest first.

        For a font that the PDF left out, the shapes drawn are only MuPDF's guess from the claims, and prove nothing.
        """
        fonts = defaultdict(list)
        for glyph in sorted(self.glyphs.values(), key=lambda glyph: -glyph.count):
            fonts[glyph.font_key].append(glyph)
        embedded = [glyphs for glyphs in fonts.values() if not glyphs[0].font.m_internal.flags.ft_substitute]
        for glyphs in embedded:
            gauge = _gauge(glyphs)
            for glyph in glyphs:
                glyph.gauge = gauge
        return embedded


def _gauge(glyphs: list[Glyph]) -> float:
    """Some typesetters draw square cells about half the nominal size, and double the size to make up for it."""
    cell = mode(glyph.advance for glyph in glyphs)
    if not 0.4 < cell < 0.6 or cell == 0.5 or any(abs(glyph.advance - cell) > 0.03 for glyph in glyphs):
        return 1
    shapes = filter(None, (shape_of(glyph.font, glyph.index) for glyph in glyphs[:10]))
    wide = not any(glyph.claim.isascii() and glyph.claim.isalpha() for glyph in glyphs)
    return cell if wide and all(-shape.top < 1.05 * cell * EM for shape in shapes) else 1


def _spans(text: mupdf.fz_text) -> Iterator[mupdf.FzTextSpan]:
    span = text.head
    while span:
        yield mupdf.FzTextSpan(span)
        span = span.next


def content_of(source: pymupdf.Page) -> pymupdf.DisplayList:
    """A private recording of the page, unrotated as its text is read."""
    rotation = source.rotation
    if rotation:
        source.set_rotation(0)
    content = source.get_displaylist()
    if rotation:
        source.set_rotation(rotation)
    return content


def shape_of(font: mupdf.FzFont, index: int, gauge: float = 1) -> GlyphShape | None:
    """None for a blank glyph."""
    canvas = pymupdf.Pixmap(pymupdf.csGRAY, (-EM, -2 * EM, 2 * EM, EM), True)
    canvas.clear_with()
    text = mupdf.FzText()
    text.fz_show_glyph(font, mupdf.FzMatrix(EM / gauge, 0, 0, -EM / gauge, 0, 0), index, 0, 0, 0, 0, 0)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), canvas.this)
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), pymupdf.csGRAY.this, (1,), 1, mupdf.FzColorParams())
    device.fz_close_device()
    picture = Image.frombytes("LA", (canvas.width, canvas.height), canvas.samples).getchannel("A")
    if box := picture.getbbox():
        ink = picture.crop(box)
        return _shared(GlyphShape(box[0] - EM, box[1] - 2 * EM, *ink.size, ink.tobytes()))
    return None


@lru_cache(maxsize=4096)
def _shared(shape: GlyphShape) -> GlyphShape:
    """One copy of each, though a PDF may embed its fonts anew on every page."""
    return shape


def likeness(glyph: Glyph) -> float | None:
    """From 0 to 1, how much a glyph looks like the letter or hanzi it claims to be. None if that cannot be told."""
    claim = normalize("NFKC", glyph.claim)
    if len(claim) != 1 or not claim.isalnum():
        return None
    models = [model for face in _faces(claim) if (model := _model(face, claim))]
    if not models:
        return None
    shape = glyph.shape
    if shape is None:
        return 0
    grid = _grid(shape)
    return max(_correlation(grid, model_grid) * _proportion(shape, model) for model, model_grid in models)


def _faces(char: str) -> tuple[str, ...]:
    return ("cjk",) if char >= FIRST_CJK else ("tiro", "hebo", "tiit")


@cache
def _font(face: str) -> pymupdf.Font:
    return pymupdf.Font(face)


@cache
def _model(face: str, char: str) -> tuple[GlyphShape, bytes] | None:
    index = _font(face).has_glyph(ord(char))
    shape = shape_of(_font(face).this, index) if index else None
    return (shape, _grid(shape)) if shape else None


def _grid(shape: GlyphShape) -> bytes:
    ink = ImageOps.expand(Image.frombytes("L", (shape.width, shape.height), shape.pixels), 2)
    return ink.resize((2 * GRID, 2 * GRID)).filter(ImageFilter.BoxBlur(1)).reduce(2).tobytes()


def _correlation(first: bytes, second: bytes) -> float:
    try:
        return max(0, correlation(first, second))
    except StatisticsError:  # a solid block
        return 0


def _proportion(shape: GlyphShape, model: GlyphShape) -> float:
    """1 when both are about as wide for their height, less as they differ."""
    ratio = (shape.width + 6) / (shape.height + 6) * (model.height + 6) / (model.width + 6)
    return min(1, 1.25 * min(ratio, 1 / ratio)) ** 2
