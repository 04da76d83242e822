"""Read one cropped line, and place each character on its ink."""

from dataclasses import dataclass

import cv2
import numpy as np

from .align import Mark, Rivals, Sighting, align
from .engine import STRIP_HEIGHT, Engine, Letter
from .exponents import read_exponents
from .language import HANZI
from .measure import count_stems, drop_specks, find_scripts, measure, settle_spaces
from .picture import WHITE, ink_of
from .segment import Crop

INK_HEIGHT = 34  # of a line in the strip
MARGIN = 8
# Time goes with the strip's width, and narrowed type reads as well until two characters share a frame.
HANZI_SQUEEZE, LATIN_SQUEEZE = 0.62, 0.82
SURE = 0.8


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


def transcribe(crop: Crop, em: float, engine: Engine, companion: np.ndarray | None = None) -> Reading | None:
    """`em` is the usual height of a line's ink on this page, and `companion` a legible bit of it.

    Alone, a short mark has no size and no way up: ≤ reads as M. Between two copies of the companion it has both.
    """

    def read(line: Crop, squeeze: float = 1) -> list[Mark]:
        return align(_sight(line.pixels, em, engine, squeeze), ink_of(line.pixels), line)

    ink = ink_of(crop.pixels)
    height, width = ink.shape
    stems = np.count_nonzero(np.diff(ink.any(axis=0).view(np.int8)) > 0)
    squeeze = 1 if width < 5 * height else HANZI_SQUEEZE if stems < 1.7 * width / height else LATIN_SQUEEZE
    marks = read(crop, squeeze)
    if squeeze < 1 and _doubt(marks, height) > 1 - SURE:
        again = read(crop)
        marks = again if len(again) > len(marks) else min(again, marks, key=lambda marks: _doubt(marks, height))
    elif companion is not None and width < 4 * em and height < 1.5 * em and _doubt(marks, height) > 0.1:
        marks = align(_sight_between(crop.pixels, companion, em, engine), ink, crop) or marks
    if not marks:
        return None
    size, baseline = measure(marks, em)
    marks = read_exponents(marks, crop, size, baseline, read)
    count_stems(marks, ink, crop)
    drop_specks(marks, size)
    find_scripts(marks, size, baseline)
    settle_spaces(marks, size)
    edges = int(np.count_nonzero(ink[:, 1:] != ink[:, :-1]) + np.count_nonzero(ink[1:] != ink[:-1]))
    return Reading(marks, size, baseline, 2 * float((WHITE - crop.pixels).sum()) / WHITE / max(edges, 1))


def _sight_between(pixels: np.ndarray, companion: np.ndarray, em: float, engine: Engine) -> list[Sighting]:
    height, gap = max(len(pixels), len(companion)), int(em / 3)
    side, middle = (
        np.pad(part, (((height - len(part)) // 2, (height - len(part) + 1) // 2), (pad, pad)), constant_values=WHITE)
        for part, pad in ((companion, 0), (pixels, gap))
    )
    seen = _sight(np.hstack([side, middle, side]), em, engine, 1)
    start = side.shape[1] + gap
    return [one._replace(x=one.x - start) for one in seen if -gap / 2 < one.x - start < pixels.shape[1] + gap / 2]


def _sight(pixels: np.ndarray, em: float, engine: Engine, squeeze: float) -> list[Sighting]:
    height, width = pixels.shape
    scale = INK_HEIGHT / max(height, 0.85 * em)
    across, down = max(1, round(width * scale * squeeze)), max(1, round(height * scale))
    strip = np.full((STRIP_HEIGHT, max(-(-(across + 2 * MARGIN) // 8) * 8, STRIP_HEIGHT)), WHITE, np.uint8)
    top, left = (STRIP_HEIGHT - down) // 2, (strip.shape[1] - across) // 2
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    strip[top : top + down, left : left + across] = cv2.resize(pixels, (across, down), interpolation=smoothing)
    letters = engine.recognise(strip)
    return [
        Sighting(one.text, (one.x - left) * width / across, one.confidence, spaced, _rivals(one, engine))
        for one, spaced in zip(letters, [False, *(one.text.isspace() for one in letters)], strict=False)
        if not one.text.isspace()
    ]


def _rivals(letter: Letter, engine: Engine) -> Rivals:
    if letter.confidence > 0.99 or not HANZI.match(letter.text):
        return ()
    likely = ((engine.alphabet[code], float(letter.odds[code])) for code in np.flatnonzero(letter.odds > 0.01))
    return tuple((char, odds) for char, odds in likely if HANZI.match(char) and char != letter.text)


def _doubt(marks: list[Mark], height: int) -> float:
    """A digit or a dot that covers the ink of two characters shows that one was passed over."""
    if any(mark.text in "0123456789." and mark.right - mark.left > 0.78 * height for mark in marks):
        return 0.5
    return max((1 - mark.confidence for mark in marks if mark.text.isalnum()), default=1)
