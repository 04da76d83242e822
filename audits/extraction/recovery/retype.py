"""Correct a page's display list, so that its text extracts with the true characters, sizes and word spaces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .glyphs import EM, DrawnGlyph, Glyph, GlyphShape
from .language import FULL_WIDTH

WIDE_PUNCTUATION = "，；：（）！？～"
IN_NUMBERS = "0123456789./-—"
BEARING = 0.04  # font sizes of blank that a letter keeps on either side
WORD_SPACE = 0.22
OVERHANG = 0.08  # of the hook of f or j into the space beside it
NUMBER_SPACE = 0.45  # a narrow 1 or a full stop leaves wide blanks inside a number


class InkedGlyph(NamedTuple):
    drawn: DrawnGlyph
    shape: GlyphShape
    left: float
    size: float  # the real one
    gap: float  # after the glyph before, in font sizes


def rows_of(glyphs: list[DrawnGlyph]) -> Iterator[list[InkedGlyph]]:
    """Runs of inked glyphs along a line."""
    row: list[InkedGlyph] = []
    end = 0.0
    for drawn in glyphs:
        if shape := drawn.glyph.shape:
            size = drawn.size * drawn.glyph.gauge
            left = drawn.x + shape.left / EM * size
            gap = (left - end) / size
            if row and (abs(drawn.y - row[-1].drawn.y) > 0.6 * size or not -0.7 < gap < 3):
                yield row
                row = []
            row.append(InkedGlyph(drawn, shape, left, size, gap))
            end = left + shape.width / EM * size
    if row:
        yield row


def retype(glyphs: list[DrawnGlyph], chars: dict[Glyph, str]) -> None:
    """`chars` names the glyphs that are not what they claim."""
    latin = _latin_in_square_cells({drawn.glyph for drawn in glyphs}, chars)
    true_chars = chars | latin
    _correct_sizes([drawn for drawn in glyphs if drawn.glyph.gauge != 1])
    for drawn in glyphs:
        if drawn.glyph in true_chars:
            drawn.item.ucs = ord(true_chars[drawn.glyph])
    rows = list(rows_of(glyphs))
    sound = _soundly_spaced(rows, latin)
    _fit_to_ink(rows, {glyph: char for glyph, char in latin.items() if glyph.font_key not in sound})


def _latin_in_square_cells(glyphs: set[Glyph], chars: dict[Glyph, str]) -> dict[Glyph, str]:
    """The ASCII characters that claim to be something else, or are as wide as a hanzi."""
    latin = {}
    for glyph in glyphs:
        char = chars.get(glyph, glyph.claim)
        narrow = char.translate(FULL_WIDTH)
        disguised = narrow != glyph.claim or glyph.advance > 0.95 * glyph.gauge
        if disguised and narrow.isascii() and char not in WIDE_PUNCTUATION:
            latin[glyph] = narrow
    return latin


def _correct_sizes(glyphs: list[DrawnGlyph]) -> None:
    one_per_span = {int(drawn.span.m_internal.this): drawn for drawn in glyphs}
    for drawn in one_per_span.values():
        matrix, gauge = drawn.span.m_internal.trm, drawn.glyph.gauge
        matrix.a, matrix.b, matrix.c, matrix.d = (gauge * one for one in (matrix.a, matrix.b, matrix.c, matrix.d))
    for drawn in glyphs:
        drawn.item.adv = 1


def _soundly_spaced(rows: list[list[InkedGlyph]], latin: dict[Glyph, str]) -> set[int]:
    """Fonts whose letters are as wide as they say. Where all are equally wide, the ink would split words at each i."""
    fits = defaultdict(list)
    for row in rows:
        for first, second in pairwise(ink.drawn for ink in row):
            glyph = first.glyph
            if latin.get(glyph, "").isalpha() and latin.get(second.glyph, "").isalpha():
                step = (second.x - first.x) / first.size
                fits[glyph.font_key].append(
                    glyph.gauge == 1 and glyph.advance < 0.7 and abs(step - glyph.advance) < 0.04
                )
    return {font for font, found in fits.items() if sum(found) > len(found) / 2}


def _fit_to_ink(rows: list[list[InkedGlyph]], latin: dict[Glyph, str]) -> None:
    """Letters that claimed to be hanzi keep their square cells, which overlap and hide the spaces between words."""
    tracking = _usual_letter_gaps(rows, latin)
    for row in rows:
        for ink, after in zip(row, [*row[1:], None], strict=True):
            glyph, item = ink.drawn.glyph, ink.drawn.item
            if glyph not in latin:
                continue
            matrix = ink.drawn.span.m_internal.trm
            shift = ink.shape.left / EM - BEARING
            item.x, item.y = ink.drawn.origin[0] + shift * matrix.a, ink.drawn.origin[1] + shift * matrix.b
            item.adv = ink.shape.width / EM + 2 * BEARING
            if after:
                following = latin.get(after.drawn.glyph, after.drawn.glyph.claim)
                space = _narrowest_space(latin[glyph], following, tracking.get(glyph.font_key, 0))
                step = (after.left - ink.left) / ink.size
                item.adv = max(0.1, step if after.gap < space else min(item.adv, step - WORD_SPACE))


def _usual_letter_gaps(rows: list[list[InkedGlyph]], latin: dict[Glyph, str]) -> dict[int, float]:
    """For each font that has enough letters to tell."""
    gaps = defaultdict(list)
    for row in rows:
        for first, second in pairwise(row):
            if latin.get(first.drawn.glyph, "").isalnum() and second.drawn.glyph in latin:
                gaps[first.drawn.glyph.font_key].append(second.gap)
    return {font: median(found) for font, found in gaps.items() if len(found) > 8}


def _narrowest_space(left: str, right: str, letter_gap: float) -> float:
    """The gap between two characters from which on it is a space, in font sizes."""
    clings = left in "([" or right in ",.;:)]%" or (left in IN_NUMBERS and right in IN_NUMBERS)
    space = NUMBER_SPACE if clings else WORD_SPACE
    space += max(0, letter_gap - 0.1)
    if "1" in (left, right):
        space += 0.06
    if left == "f" or right == "j":
        space -= OVERHANG
    return space
