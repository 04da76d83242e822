"""Read one cropped line, and place each character on its ink."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from .align import Mark, Rivals, Sighting, align, covers_two
from .engine import STRIP_HEIGHT, Engine, Letter
from .language import HANZI
from .measure import count_stems, drop_specks, find_scripts, measure, merge_dashes, settle_spaces
from .picture import WHITE, ink_of
from .scripts import read_scripts
from .segment import Crop

INK_HEIGHT = 34  # of a line in the strip
MARGIN = 8
# Time goes with the strip's width, and narrowed type reads as well until two characters share a frame.
HANZI_SQUEEZE, LATIN_SQUEEZE = 0.62, 0.88
SURE = 0.8
CONTEXT = 3  # characters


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
        odds = [mark.confidence for mark in [one for one in self.marks if one.text.isalnum()] or self.marks]
        return sum(odds) / len(odds)


class Setting(NamedTuple):
    """What is known of the page that a line comes from."""

    em: float  # the usual height of a line's ink
    latin: bool = False
    companion: np.ndarray | None = None  # a legible bit of its text


def transcribe(crop: Crop, setting: Setting, engine: Engine) -> Reading | None:
    em, companion = setting.em, setting.companion

    def read(line: Crop, squeeze: float = 1) -> list[Mark]:
        return align(_sight(line.pixels, em, engine, squeeze), ink_of(line.pixels), line)

    ink = ink_of(crop.pixels)
    height, width = ink.shape
    stems = np.count_nonzero(np.diff(ink.any(axis=0).view(np.int8)) > 0)
    latin = setting.latin or stems > 2 * width / height
    squeeze = 1 if width < 5 * height else LATIN_SQUEEZE if latin else HANZI_SQUEEZE
    marks = read(crop, squeeze)
    if squeeze < 1 and (not marks or (is_latin(marks) and not latin)):
        marks = read(crop)
    elif squeeze < 1:
        _read_doubts_again(marks, crop, read)
    elif companion is not None and width < 4 * em and height < 1.5 * em and _doubt(marks, height) > 0.1:
        marks = align(_sight_between(crop.pixels, companion, em, engine), ink, crop) or marks
    if not marks:
        return None
    size, baseline = measure(marks, em)
    marks = read_scripts(marks, crop, size, baseline, read)
    for mark in marks:
        if covers_two(mark, 1.25 * max(height, size)):
            mark.confidence = min(mark.confidence, 0.5)
    count_stems(marks, ink, crop)
    drop_specks(marks, size)
    find_scripts(marks, size, baseline)
    merge_dashes(marks, size)
    settle_spaces(marks, size)
    edges = int(np.count_nonzero(ink[:, 1:] != ink[:, :-1]) + np.count_nonzero(ink[1:] != ink[:-1]))
    return Reading(marks, size, baseline, 2 * float((WHITE - crop.pixels).sum()) / WHITE / max(edges, 1))


def _read_doubts_again(marks: list[Mark], crop: Crop, read: Callable[[Crop], list[Mark]]) -> None:
    """Read the unsure stretch of a narrowed line at its full width, between clean breaks a few characters out."""
    height = len(crop.pixels)
    unsure = [index for index, mark in enumerate(marks) if _doubt([mark], height, 0) > 1 - SURE]
    if not unsure:
        return
    breaks = [index for index in range(1, len(marks)) if _is_break(marks[index - 1], marks[index])]
    start = max((index for index in breaks if index <= unsure[0] - CONTEXT), default=0)
    end = min((index for index in breaks if index > unsure[-1] + CONTEXT), default=len(marks))
    left, right = int(marks[start].left - crop.left), int(marks[end - 1].right - crop.left)
    old, new = marks[start:end], read(Crop(crop.pixels[:, left:right], crop.left + left, crop.top))
    if new and (len(new) > len(old) or _doubt(new, height) <= _doubt(old, height)):
        new[0].spaced = old[0].spaced
        marks[start:end] = new


def _is_break(before: Mark, after: Mark) -> bool:
    whole = after.spaced or bool(HANZI.match(before.text) and HANZI.match(after.text))
    return whole and before.right < after.left


def _sight_between(pixels: np.ndarray, companion: np.ndarray, em: float, engine: Engine) -> list[Sighting]:
    """Alone, a short mark has no size and no way up: ≤ reads as M. Between two legible bits it has both."""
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


def is_latin(marks: list[Mark]) -> bool:
    return 2 * sum(mark.text.isascii() and mark.text.isalpha() for mark in marks) > len(marks)


def _doubt(marks: list[Mark], height: int, unread: float = 1) -> float:
    if any(covers_two(mark, height) for mark in marks):
        return 0.5
    return max((1 - mark.confidence for mark in marks if mark.text.isalnum()), default=unread)
