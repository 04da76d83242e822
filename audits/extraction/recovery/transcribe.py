"""Read one cropped line, and place each character on its ink."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from .engine import STRIP_HEIGHT, Engine
from .language import HANZI
from .picture import WHITE, ink_of
from .segment import Crop

INK_HEIGHT = 34  # of a line in the strip
MARGIN = 8
# Time goes with the strip's width, and narrowed type reads as well until two characters share a frame.
HANZI_SQUEEZE, LATIN_SQUEEZE = 0.62, 0.82
SURE = 0.8
TALL = re.compile("[0-9A-PR-Zbdhkl]")
SHORT = re.compile("[acemnorsuvwxz]")
DASHES = "-−—–一⁻"


@dataclass
class Mark:
    """A character and the box of its ink, in the page's pixels."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float
    spaced: bool = False  # a space stands before it
    shift: int = 0  # 1 for a superscript, -1 for a subscript


@dataclass
class Reading:
    marks: list[Mark]
    size: float  # of the type
    baseline: float
    stroke: float  # the width of its strokes

    @property
    def text(self) -> str:
        return "".join(" " * mark.spaced + mark.text for mark in self.marks)

    @property
    def confidence(self) -> float:
        return sum(mark.confidence for mark in self.marks) / len(self.marks)


def transcribe(crop: Crop, em: float, engine: Engine) -> Reading | None:
    """`em` is the usual height of a line's ink on this page."""
    ink = ink_of(crop.pixels)
    height, width = ink.shape
    stems = np.count_nonzero(np.diff(ink.any(axis=0).view(np.int8)) > 0)
    squeeze = 1 if width < 5 * height else HANZI_SQUEEZE if stems < 1.7 * width / height else LATIN_SQUEEZE
    marks = _place(read_pixels(crop.pixels, em, engine, squeeze), ink, crop)
    if squeeze < 1 and _doubt(marks, height) > 1 - SURE:
        again = _place(read_pixels(crop.pixels, em, engine, 1), ink, crop)
        marks = again if len(again) > len(marks) else min(again, marks, key=lambda marks: _doubt(marks, height))
    if not marks:
        return None
    size, baseline = _measure(marks, em)
    _find_scripts(marks, size, baseline)
    _settle_spaces(marks, size)
    edges = np.count_nonzero(ink[:, 1:] != ink[:, :-1]) + np.count_nonzero(ink[1:] != ink[:-1])
    return Reading(marks, size, baseline, 2 * float((WHITE - crop.pixels).sum()) / WHITE / max(edges, 1))


def read_pixels(pixels: np.ndarray, em: float, engine: Engine, squeeze: float) -> list[tuple[str, float, float]]:
    """Each character with its place along the line and its confidence."""
    height, width = pixels.shape
    scale = INK_HEIGHT / max(height, 0.85 * em)
    across, down = max(1, round(width * scale * squeeze)), max(1, round(height * scale))
    strip = np.full((STRIP_HEIGHT, max(-(-(across + 2 * MARGIN) // 8) * 8, STRIP_HEIGHT)), WHITE, np.uint8)
    top, left = (STRIP_HEIGHT - down) // 2, (strip.shape[1] - across) // 2
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    strip[top : top + down, left : left + across] = cv2.resize(pixels, (across, down), interpolation=smoothing)
    return [(one.text, (one.x - left) * width / across, one.confidence) for one in engine.recognise(strip)]


def _doubt(marks: list[Mark], height: int) -> float:
    """A digit or a dot that covers the ink of two characters shows that one was passed over."""
    if any(mark.text in "0123456789." and mark.right - mark.left > 0.68 * height for mark in marks):
        return 0.5
    return max((1 - mark.confidence for mark in marks if mark.text.isalnum()), default=1)


def _place(letters: list[tuple[str, float, float]], ink: np.ndarray, crop: Crop) -> list[Mark]:
    """The recogniser knows a character's place only roughly: cut at the widest blank between each two."""
    printed = [
        (*letter, i > 0 and letters[i - 1][0].isspace()) for i, letter in enumerate(letters) if letter[0].strip()
    ]
    height, width = ink.shape
    inked = ink.any(axis=0)
    if not printed or not inked.any():
        return []
    edges = np.flatnonzero(np.diff(inked, prepend=True, append=True)).reshape(-1, 2).tolist()
    cuts = [0]
    for (text, x, *_), (next_text, next_x, _, spaced) in pairwise(printed):
        guess = x + (next_x - x) * _breadth(text) / (_breadth(text) + _breadth(next_text))
        slack = height / 8
        blanks = [(start, end) for start, end in edges if end > x - slack and cuts[-1] < start < next_x + slack]
        in_word = not spaced and (text + next_text).isascii() and text.isalpha()
        cuts.append(min(max(_cut(blanks, guess, in_word, height), cuts[-1] + 1), width))
    tops = np.where(inked, ink.argmax(axis=0), height).tolist()
    bottoms = np.where(inked, height - ink[::-1].argmax(axis=0), 0).tolist()
    marks = []
    for (text, _, confidence, spaced), (start, end) in zip(printed, pairwise([*cuts, width]), strict=True):
        columns = [x for x in range(start, end) if bottoms[x]]
        box = (columns[0], min(tops[start:end]), columns[-1] + 1, max(bottoms[start:end])) if columns else None
        left, top, right, bottom = box or (start, 0, end, height)
        marks.append(
            Mark(text, crop.left + left, crop.top + top, crop.left + right, crop.top + bottom, confidence, spaced)
        )
    return marks


def _cut(blanks: list[tuple[int, int]], guess: float, in_word: bool, height: int) -> int:
    """Inside a word the letters may touch, and a wide blank is the space beside it."""

    def distance(blank: tuple[int, int]) -> float:
        return max(blank[0] - guess, guess - blank[1], 0)

    if in_word:
        near = [blank for blank in blanks if distance(blank) < height / 7 and blank[1] - blank[0] < height / 4]
        return (
            min(near, key=distance)[0]
            if near
            else int(min([guess, *(start - 3 for start, end in blanks if end - start >= height / 4)]))
        )
    return max(blanks, key=lambda blank: blank[1] - blank[0] - 0.5 * distance(blank))[0] if blanks else int(guess)


def _breadth(text: str) -> float:
    return 1 if HANZI.match(text) else 0.55 if text.isalnum() else 0.3


def _measure(marks: list[Mark], em: float) -> tuple[float, float]:
    """Type size and baseline, from the characters whose height is known."""
    for kind, height, depth in ((HANZI, 0.92, 0.1), (TALL, 0.69, 0.0), (SHORT, 0.48, 0.0)):
        if known := [mark for mark in marks if kind.match(mark.text) and mark.text not in "一二"]:
            size = float(np.percentile([mark.bottom - mark.top for mark in known], 70)) / height
            tall = [mark for mark in known if mark.bottom - mark.top > 0.8 * height * size]
            return size, median(mark.bottom for mark in tall) - depth * size
    return em, (marks[0].top + marks[0].bottom) / 2 + 0.35 * em


def _find_scripts(marks: list[Mark], size: float, baseline: float) -> None:
    """Mark small characters that stand clear above or below the line, after one that stands on it."""
    line = baseline
    for before, mark, after in zip(marks, marks[1:], [*marks[2:], None], strict=False):
        if not before.shift and before.text not in DASHES:
            line = before.bottom if TALL.match(before.text) else baseline
        height, lift = (mark.bottom - mark.top) / size, (line - mark.bottom) / size
        if not mark.text.isascii() or not 0.2 < height < 0.62 or mark.left - before.right > 0.5 * size:
            continue
        if mark.text.isdigit() or mark.text == "+":
            lowered = lift < -0.06 and (before.text.isalpha() or before.shift < 0) and before.text.isascii()
            mark.shift = 1 if lift > (0.17 if before.shift > 0 else 0.24) else -lowered
        elif mark.text.islower() and not (before.text.islower() or (after and after.text.islower())):
            mark.shift = int(lift > 0.3)  # the mark of a note
    for mark, after in pairwise(marks):
        if mark.text in DASHES and after.shift == 1 and mark.bottom < after.bottom:
            mark.text, mark.shift = "-", 1


def _settle_spaces(marks: list[Mark], size: float) -> None:
    """The recogniser drops spaces beside hanzi and adds them inside loosely set numbers; the gaps know better."""
    for first, before, mark in zip([None, *marks], marks, marks[1:], strict=False):
        gap = (mark.left - before.right) / size
        in_number = first is not None and first.text.isascii() and first.text.isalnum() and mark.text.isdigit()
        if in_number and before.text in ".·．•" and gap < 0.75 and not first.text.islower():
            before.text, before.spaced, mark.spaced = ".", False, False
        elif mark.shift or before.text in "，。、；：）》”（《“" or mark.text in "，。、；：）》”（《“":
            mark.spaced = mark.spaced and not mark.shift and before.text.isascii()
        elif HANZI.match(before.text) and HANZI.match(mark.text):
            mark.spaced = gap > 0.6
        elif gap > (1 if before.text.isascii() and before.text.isalpha() and mark.text.isascii() else 0.5):
            mark.spaced = True
    marks[0].spaced = False
