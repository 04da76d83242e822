"""From the picture of a page to its lines of text and its rules."""

import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

from .align import Mark
from .cores import find_cores, lies_on_its_side
from .engine import Engine
from .language import HANZI
from .picture import WHITE, clean, ink_of, skew, turn
from .ruling import Pixels
from .segment import Crop, find_leader, segment
from .transcribe import Reading, Setting, is_latin, transcribe

STROKES = set("1Iil|丨/!()")
BULLETS = {"-", "–", "—", "——", "一", "•", "●", "■", "□"}
LOST = "\ufffd"  # stands for a line that could not be read
SAMPLE = 3  # lines that tell whether a page is upside down


@dataclass
class Scan:
    """A page as read, in the pixels of its upright picture."""

    readings: list[Reading]
    rules: list[Pixels]
    width: int
    height: int
    to_picture: np.ndarray  # 2×3, back to the picture as it was given


def read_scan(picture: np.ndarray, engine: Engine) -> Scan:
    cleaned = clean(picture)
    degrees = skew(cleaned)
    grey, back = turn(cleaned, degrees if abs(degrees) > 0.07 else 0)
    cores = find_cores(grey, engine)
    if lies_on_its_side(cores):
        degrees -= 90
        grey, back = turn(cleaned, degrees)
        cores = find_cores(grey, engine)
    crops, rules, em = segment(grey, cores)
    sample = _read_all(crops[:SAMPLE], Setting(em), engine)
    if (upright := _legibility(sample)) < 0.93:
        flipped = [replace(crop, pixels=crop.pixels[::-1, ::-1].copy()) for crop in crops[:SAMPLE]]
        if _legibility(_read_all(flipped, Setting(em), engine)) > upright + 0.1:
            grey, back = turn(cleaned, degrees + 180)
            crops, rules, em = segment(grey, find_cores(grey, engine))
            sample = _read_all(crops[:SAMPLE], Setting(em), engine)
    setting = Setting(em, is_latin([mark for reading in sample for mark in reading.marks]), _companion(sample, grey))
    readings = sample + _read_all(crops[SAMPLE:], setting, engine)
    edge = 0.03 * min(grey.shape)  # the scanner's lid and the book's spine leave lines there
    rules = [box for box in rules if min(*box[2:], grey.shape[1] - box[0], grey.shape[0] - box[1]) > edge]
    readings = [reading for reading in readings if not _is_dirt(reading, readings, rules, em)]
    return Scan(readings, rules, grey.shape[1], grey.shape[0], back)


def _read_all(crops: list[Crop], setting: Setting, engine: Engine) -> list[Reading]:
    return [reading for crop in crops if (reading := _read(crop, setting, engine))]


def _is_dirt(reading: Reading, readings: list[Reading], rules: list[Pixels], em: float) -> bool:
    """Specks and scratches read as lone dots, dashes and ones. A table's cell or a heading's number can be as short."""
    mark = reading.marks[0]
    if len(reading.marks) > 2 or mark.text == LOST:
        return False
    height, width = mark.bottom - mark.top, reading.marks[-1].right - mark.left
    if reading.text in STROKES and (height > 1.15 * em or width < height / 7):
        return True
    over = [top for left, top, right, _ in rules if left < mark.left and mark.right < right]
    if len(over) > 2 and min(over) < mark.top < max(over):
        return max(height, width) < 0.4 * em
    if reading.text in "-–—一/" or not any(one.text.isalnum() for one in reading.marks):
        return reading.text not in BULLETS or not _leads(reading, readings, em)
    return (reading.confidence < 0.85 or height < 0.4 * em) and not _leads(reading, readings, em)


def _leads(reading: Reading, readings: list[Reading], em: float) -> bool:
    return any(
        0 < other.marks[0].left - reading.marks[-1].right < 8 * em and abs(other.baseline - reading.baseline) < em / 3
        for other in readings
    )


def _legibility(readings: list[Reading]) -> float:
    """Digits are left out: many read as well upside down."""
    odds = [mark.confidence for reading in readings for mark in reading.marks if mark.text.isalpha()]
    return sum(one**3 for one in odds) / (len(odds) + 0.5)


def _companion(readings: list[Reading], grey: np.ndarray) -> np.ndarray | None:
    """The first two hanzi, or four letters, that were read with confidence."""
    for reading in readings:
        sure = "".join(mark.text if mark.confidence > 0.95 and not mark.spaced else " " for mark in reading.marks)
        if found := re.search(f"{HANZI.pattern}{{2}}|[A-Za-z]{{4}}", sure):
            marks = reading.marks[found.start() : found.end()]
            top, bottom = min(mark.top for mark in marks), max(mark.bottom for mark in marks)
            return grey[int(top) : int(bottom), int(marks[0].left) : int(marks[-1].right)]
    return None


def _read(crop: Crop, setting: Setting, engine: Engine) -> Reading | None:
    height, width = crop.pixels.shape
    if leader := find_leader(crop, setting.em):
        return _read_around(leader, crop, setting, engine)
    tall = height > 1.8 * max(width, setting.em)
    reading = _read_column(crop, engine) if tall else transcribe(crop, setting, engine)
    if crop.stray:
        return reading if reading and reading.confidence > 0.85 else None
    if reading is None and width > 6 * height > 4 * setting.em:
        lost = Mark(LOST, crop.left, crop.top, crop.left + width, crop.top + height, 0)
        return Reading([lost], setting.em, lost.bottom, 0)
    return reading


def _read_around(leader: tuple[int, int], crop: Crop, setting: Setting, engine: Engine) -> Reading | None:
    """A row of dots is slow to read and comes out as anything, so only what stands at its ends is read."""
    start, end = leader
    ends = Crop(crop.pixels[:, :start], crop.left, crop.top), Crop(crop.pixels[:, end:], crop.left + end, crop.top)
    readings = _read_all([part for part in ends if ink_of(part.pixels).any()], setting, engine)
    if not readings:
        return None
    dots = Mark("…" * 6, crop.left + start, crop.top, crop.left + end, crop.top + len(crop.pixels), 1)
    marks = sorted([dots, *(mark for reading in readings for mark in reading.marks)], key=lambda mark: mark.left)
    return replace(readings[0], marks=marks)


def _read_column(crop: Crop, engine: Engine) -> Reading | None:
    """Text that runs down the page: hanzi stacked upright, or a line turned either way. It is placed at its middle."""
    height, width = crop.pixels.shape
    inked = ink_of(crop.pixels).max(axis=1)
    stack, start = [], 0
    for end in [*np.flatnonzero(inked[:-1] > inked[1:]) + 1, height]:
        start += int(inked[start:].argmax())
        if end - start > 0.75 * width or end == height:
            stack.append(cv2.resize(crop.pixels[start:end], (width, width)))
            stack.append(np.full((width, width // 8 + 1), WHITE, np.uint8))
            start = end
    ways = (np.hstack(stack), np.rot90(crop.pixels).copy(), np.rot90(crop.pixels, -1).copy())
    readings = [reading for pixels in ways if (reading := transcribe(Crop(pixels, 0, 0), Setting(width), engine))]
    best = max(readings, key=lambda reading: sum(mark.confidence - 0.7 for mark in reading.marks), default=None)
    if best:
        middle, step = crop.top + height / 2, width / len(best.marks)
        best.baseline = middle + 0.35 * best.size
        for index, mark in enumerate(best.marks):
            mark.left, mark.right = crop.left + index * step, crop.left + (index + 1) * step
            mark.top, mark.bottom = middle - width / 2, middle + width / 2
    return best
