"""From the picture of a page to its lines of text and its rules."""

import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

from .align import Mark
from .engine import Engine
from .language import HANZI
from .picture import WHITE, clean, ink_of, skew, turn
from .ruling import Pixels
from .segment import Crop, find_cores, lies_on_its_side, segment
from .transcribe import Reading, transcribe

DASH = re.compile("[-–—一/]")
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
    sample = [reading for crop in crops[:SAMPLE] for reading in _read(crop, em, engine)]
    if (upright := _legibility(sample)) < 0.93:
        flipped = [replace(crop, pixels=crop.pixels[::-1, ::-1].copy()) for crop in crops[:SAMPLE]]
        if _legibility([reading for crop in flipped for reading in _read(crop, em, engine)]) > upright + 0.1:
            grey, back = turn(cleaned, degrees + 180)
            crops, rules, em = segment(grey, find_cores(grey, engine))
            sample = [reading for crop in crops[:SAMPLE] for reading in _read(crop, em, engine)]
    companion = _companion(sample, grey)
    readings = sample + [reading for crop in crops[SAMPLE:] for reading in _read(crop, em, engine, companion)]
    edge = 0.03 * min(grey.shape)  # the scanner's lid and the book's spine leave lines there
    rules = [box for box in rules if min(*box[2:], grey.shape[1] - box[0], grey.shape[0] - box[1]) > edge]
    readings = [one for one in readings if not DASH.fullmatch(one.text) or _in_a_table(one.marks[0], rules)]
    return Scan(readings, rules, grey.shape[1], grey.shape[0], back)


def _in_a_table(mark: Mark, rules: list[Pixels]) -> bool:
    """Only there does a lone dash mean something."""
    over = [top for left, top, right, _ in rules if left < mark.left and mark.right < right]
    return len(over) > 2 and min(over) < mark.top < max(over)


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


def _read(crop: Crop, em: float, engine: Engine, companion: np.ndarray | None = None) -> list[Reading]:
    height, width = crop.pixels.shape
    tall = height > 1.8 * max(width, em)
    reading = _read_column(crop, engine) if tall else transcribe(crop, em, engine, companion)
    if reading is None and not crop.stray and width > 6 * height > 3 * em:
        lost = Mark("\ufffd", crop.left, crop.top, crop.left + width, crop.top + height, 0)
        return [Reading([lost], em, lost.bottom, 0)]
    if reading is None or (crop.stray and not (reading.confidence > 0.85 and _could_stand_alone(reading, em))):
        return []
    return [reading]


def _could_stand_alone(reading: Reading, em: float) -> bool:
    """Specks and scratches read as dots, strokes and ones."""
    mark = reading.marks[0]
    if DASH.fullmatch(reading.text):
        return mark.right - mark.left > 0.4 * em
    return any(one.text.isalnum() and one.bottom - one.top > 0.5 * em for one in reading.marks)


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
    readings = [reading for pixels in ways if (reading := transcribe(Crop(pixels, 0, 0), width, engine))]
    best = max(readings, key=lambda reading: sum(mark.confidence - 0.7 for mark in reading.marks), default=None)
    if best:
        middle, step = crop.top + height / 2, width / len(best.marks)
        best.baseline = middle + 0.35 * best.size
        for index, mark in enumerate(best.marks):
            mark.left, mark.right = crop.left + index * step, crop.left + (index + 1) * step
            mark.top, mark.bottom = middle - width / 2, middle + width / 2
    return best
