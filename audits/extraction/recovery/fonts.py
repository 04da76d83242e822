"""Find the fonts whose characters extract wrongly, and read their pages again with the right ones.

There are three tests, each slower than the last and run on fewer fonts: the text does not read as language,
the glyphs do not look like what they claim to be, and the recogniser reads them as something else.
"""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

import pymupdf

from ..page import DOUBTFUL, PdfPage
from ..read import read_page
from .glyphs import Glyph, GlyphCatalogue, content_of, likeness
from .language import UNMAPPED
from .retype import retype, rows_of
from .symbols import spell_symbols

if TYPE_CHECKING:
    from .engine import OcrEngine
    from .voting import GlyphReading

UNLIKE_FONT = 0.6  # nine in ten glyphs of a sound font are more like their claim, and seven in ten wrong ones less
UNLIKE_GLYPH = 0.45
PROBED = 14  # glyphs a font, to see whether it is sound


def confirm(document: pymupdf.Document, suspects: dict[str, PdfPage]) -> set[str]:
    """The suspected fonts whose glyphs are not what they claim. Each comes with the page that shows most of it."""
    garbled = set()
    for number in {page.number for page in suspects.values()}:
        catalogue = GlyphCatalogue()
        catalogue.drawn(content_of(document[number - 1]))
        for glyphs in catalogue.fonts():
            names = {name for name, page in suspects.items() if page.number == number and _is_named(glyphs[0], name)}
            if names and _doubted(glyphs):
                garbled |= names
    return garbled


def repair(
    document: pymupdf.Document,
    pages: list[PdfPage],
    engine: Callable[[], "OcrEngine"],
    progress: Callable[[int, int], None],
) -> list[PdfPage]:
    """Progress runs over three equal stages: gathering glyphs, reading them, and reading the pages again."""
    catalogue = GlyphCatalogue()
    total = 3 * len(pages)
    contents = []
    for page in pages:
        contents.append(content_of(document[page.number - 1]))
        catalogue.drawn(contents[-1])
        progress(len(contents), total)
    deciphered: dict[Glyph, GlyphReading] = {}
    if doubted := [glyphs for font in catalogue.fonts() if (glyphs := _doubted(font))]:
        from .decipher import decipher

        rows = [[(ink.shape, ink.gap) for ink in row] for one in contents for row in rows_of(catalogue.drawn(one))]
        deciphered = decipher(doubted, rows, engine(), lambda done, of: progress(len(pages) * (of + done) // of, total))
    changed = {glyph: reading for glyph, reading in deciphered.items() if reading.char != glyph.claim}
    chars = {glyph: reading.char for glyph, reading in changed.items()}
    repaired = []
    for page, content in zip(pages, contents, strict=True):
        drawn = catalogue.drawn(content)
        retype(drawn, chars)
        repaired.append(read_page(document[page.number - 1], content))
        _mark(repaired[-1], {one.glyph: changed[one.glyph] for one in drawn if one.glyph in changed})
        progress(2 * len(pages) + len(repaired), total)
    return repaired


def _is_named(glyph: Glyph, name: str) -> bool:
    """Spans give a font's name without its subset tag, and cut short."""
    return name.encode("ascii", "ignore") in glyph.font.fz_font_name().encode("ascii", "ignore") or not name.isascii()


def _doubted(glyphs: list[Glyph]) -> list[Glyph]:
    """Those of one font's glyphs that may be wrong. The rarer ones are looked at only if a common one is wrong."""
    name = glyphs[0].font.fz_font_name()
    unmapped = {glyph for glyph in glyphs if UNMAPPED.match(spell_symbols(glyph.claim, name))}
    if 2 * len(unmapped) > len(glyphs):
        return glyphs
    scored = ((glyph, score) for glyph in glyphs if (score := likeness(glyph)) is not None)
    scores = dict(islice(scored, PROBED))
    if 3 * sum(score < UNLIKE_FONT for score in scores.values()) > len(scores):
        return glyphs
    if min(scores.values(), default=1) < UNLIKE_GLYPH:
        scores.update(scored)
    wrong = {glyph for glyph, score in scores.items() if score < UNLIKE_GLYPH}
    if 10 * len(wrong) > len(scores):
        return glyphs
    return [glyph for glyph in glyphs if glyph in unmapped or glyph in wrong]


def _mark(page: PdfPage, deciphered: dict[Glyph, "GlyphReading"]) -> None:
    """Give spans the confidence of their least sure deciphered character."""
    for name in {span.font for span in page.spans}:
        read = {one.char: one.confidence for glyph, one in deciphered.items() if _is_named(glyph, name)}
        for span in page.spans:
            if span.font == name:
                odds = {char: read[char] for char in read.keys() & set(span.text)}
                if any(char.isalnum() or one < DOUBTFUL for char, one in odds.items()):
                    span.confidence = min(1, *odds.values())
