"""Correct a page's display list, so that its text extracts with the true characters, sizes and word spaces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .glyphs import EM, Drawn, Glyph, Shape
from .language import FULL_WIDTH

WIDE_PUNCTUATION = "，；：（）！？～"
IN_NUMBERS = "0123456789./-—"
BEARING = 0.04  # font sizes of blank that a letter keeps on either side
WORD_SPACE = 0.22
OVERHANG = 0.08  # of the hook of f or j into the space beside it
NUMBER_SPACE = 0.45  # a narrow 1 or a full stop leaves wide blanks inside a number


class Ink(NamedTuple):
    drawn: Drawn
    shape: Shape
    left: float
    size: float  # the real one
    gap: float  # after the glyph before, in font sizes


def rows_of(glyphs: list[Drawn]) -> Iterator[list[Ink]]:
    """Runs of inked glyphs along a line."""
    row: list[Ink] = []
    end = 0.0
    for drawn in glyphs:
        if shape := drawn.glyph.shape:
            size = drawn.size * drawn.glyph.gauge
            left = drawn.x + shape.left / EM * size
            gap = (left - end) / size
            if row and (abs(drawn.y - row[-1].drawn.y) > 0.6 * size or not -0.7 < gap < 3):
                yield row
                row = []
            row.append(Ink(drawn, shape, left, size, gap))
            end = left + shape.width / EM * size
    if row:
        yield row


def retype(glyphs: list[Drawn], chars: dict[Glyph, str]) -> None:
    """`chars` names the glyphs that are not what they claim."""
    latin = {}
    for glyph in {drawn.glyph for drawn in glyphs}:
        char = chars.get(glyph, glyph.claim)
        narrow = char.translate(FULL_WIDTH)
        posed = narrow != glyph.claim or glyph.advance > 0.95 * glyph.gauge
        if posed and narrow.isascii() and char not in WIDE_PUNCTUATION:
            latin[glyph] = narrow
    true_chars = chars | latin
    regauged = {int(drawn.span.m_internal.this): drawn for drawn in glyphs if drawn.glyph.gauge != 1}
    for drawn in regauged.values():
        matrix, gauge = drawn.span.m_internal.trm, drawn.glyph.gauge
        matrix.a, matrix.b, matrix.c, matrix.d = (gauge * one for one in (matrix.a, matrix.b, matrix.c, matrix.d))
    for drawn in glyphs:
        if drawn.glyph.gauge != 1:
            drawn.item.adv = 1
        if drawn.glyph in true_chars:
            drawn.item.ucs = ord(true_chars[drawn.glyph])
    rows = list(rows_of(glyphs))
    sound = _soundly_spaced(rows, latin)
    _fit_to_ink(rows, {glyph: char for glyph, char in latin.items() if glyph.font_key not in sound})


def _soundly_spaced(rows: list[list[Ink]], latin: dict[Glyph, str]) -> set[int]:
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


def _fit_to_ink(rows: list[list[Ink]], latin: dict[Glyph, str]) -> None:
    """Letters that posed as hanzi keep their square cells, which overlap and hide the spaces between words."""
    gaps = defaultdict(list)
    for row in rows:
        for first, second in pairwise(row):
            if latin.get(first.drawn.glyph, "").isalnum() and second.drawn.glyph in latin:
                gaps[first.drawn.glyph.font_key].append(second.gap)
    tracking = {font: median(found) for font, found in gaps.items() if len(found) > 8}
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
                pair = latin[glyph], latin.get(after.drawn.glyph, after.drawn.glyph.claim)
                clings = pair[0] in "([" or pair[1] in ",.;:)]%" or all(char in IN_NUMBERS for char in pair)
                space = NUMBER_SPACE if clings else WORD_SPACE
                space += 0.06 * ("1" in pair) + max(0, tracking.get(glyph.font_key, 0) - 0.1)
                space -= OVERHANG * (pair[0] == "f" or pair[1] == "j")
                step = (after.left - ink.left) / ink.size
                item.adv = max(0.1, step if after.gap < space else min(item.adv, step - WORD_SPACE))
