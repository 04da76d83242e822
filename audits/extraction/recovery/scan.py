"""From the picture of a page to its lines of text and its rules."""

import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

from audits.text.characters import CHINESE

from .align import OcrCharacter
from .detection import find_cores, lies_on_its_side
from .engine import OcrEngine
from .picture import WHITE, clean, ink_of, skew, turn
from .ruling import Pixels
from .segment import LineCrop, find_leader, segment
from .transcribe import LineReading, PageStyle, is_latin, transcribe

STROKES = set("1Iil|丨/!()")
BULLETS = {"-", "–", "—", "——", "一", "•", "●", "■", "□"}
LOST = "\ufffd"  # stands for a line that could not be read
SAMPLE = 3  # lines that tell whether a page is upside down


@dataclass
class ScannedPage:
    """A page as read, in the pixels of its upright picture."""

    readings: list[LineReading]
    rules: list[Pixels]
    width: int
    height: int
    to_picture: np.ndarray  # 2×3, back to the picture as it was given


def read_scan(picture: np.ndarray, engine: OcrEngine) -> ScannedPage:
    cleaned = clean(picture)
    degrees = skew(cleaned)
    grey, back = turn(cleaned, degrees if abs(degrees) > 0.07 else 0)
    cores = find_cores(grey, engine)
    if lies_on_its_side(cores):
        degrees -= 90
        grey, back = turn(cleaned, degrees)
        cores = find_cores(grey, engine)
    crops, rules, em = segment(grey, cores)
    sample = _read_all(crops[:SAMPLE], PageStyle(em), engine)
    if (upright := _legibility(sample)) < 0.93:
        flipped = [replace(crop, pixels=crop.pixels[::-1, ::-1].copy()) for crop in crops[:SAMPLE]]
        if _legibility(_read_all(flipped, PageStyle(em), engine)) > upright + 0.1:
            grey, back = turn(cleaned, degrees + 180)
            crops, rules, em = segment(grey, find_cores(grey, engine))
            sample = _read_all(crops[:SAMPLE], PageStyle(em), engine)
    style = PageStyle(
        em, is_latin([character for reading in sample for character in reading.characters]), _companion(sample, grey)
    )
    readings = sample + _read_all(crops[SAMPLE:], style, engine)
    edge = 0.03 * min(grey.shape)  # the scanner's lid and the book's spine leave lines there
    rules = [box for box in rules if min(*box[2:], grey.shape[1] - box[0], grey.shape[0] - box[1]) > edge]
    readings = [reading for reading in readings if not _is_dirt(reading, readings, rules, em)]
    return ScannedPage(readings, rules, grey.shape[1], grey.shape[0], back)


def _read_all(crops: list[LineCrop], style: PageStyle, engine: OcrEngine) -> list[LineReading]:
    return [reading for crop in crops if (reading := _read(crop, style, engine))]


def _is_dirt(reading: LineReading, readings: list[LineReading], rules: list[Pixels], em: float) -> bool:
    """Specks and scratches read as lone dots, dashes and ones. A table's cell or a heading's number can be as short."""
    character = reading.characters[0]
    if len(reading.characters) > 2 or character.text == LOST:
        return False
    height, width = character.bottom - character.top, reading.characters[-1].right - character.left
    if reading.text in STROKES and (height > 1.15 * em or width < height / 7):
        return True
    if _is_in_table(character, rules):
        return max(height, width) < 0.4 * em
    if reading.text in "-–—一/" or not any(one.text.isalnum() for one in reading.characters):
        return reading.text not in BULLETS or not _leads(reading, readings, em)
    return (reading.confidence < 0.85 or height < 0.4 * em) and not _leads(reading, readings, em)


def _is_in_table(character: OcrCharacter, rules: list[Pixels]) -> bool:
    heights = [top for left, top, right, _ in rules if left < character.left and character.right < right]
    return len(heights) > 2 and min(heights) < character.top < max(heights)


def _leads(reading: LineReading, readings: list[LineReading], em: float) -> bool:
    """Whether other text follows it closely on its line."""
    return any(
        0 < other.characters[0].left - reading.characters[-1].right < 8 * em
        and abs(other.baseline - reading.baseline) < em / 3
        for other in readings
    )


def _legibility(readings: list[LineReading]) -> float:
    """Digits are left out: many read as well upside down."""
    odds = [
        character.confidence for reading in readings for character in reading.characters if character.text.isalpha()
    ]
    return sum(one**3 for one in odds) / (len(odds) + 0.5)


def _companion(readings: list[LineReading], grey: np.ndarray) -> np.ndarray | None:
    """The first two hanzi, or four letters, that were read with confidence."""
    for reading in readings:
        sure = "".join(
            character.text if character.confidence > 0.95 and not character.spaced else " "
            for character in reading.characters
        )
        if found := re.search(f"{CHINESE.pattern}{{2}}|[A-Za-z]{{4}}", sure):
            characters = reading.characters[found.start() : found.end()]
            top, bottom = (
                min(character.top for character in characters),
                max(character.bottom for character in characters),
            )
            return grey[int(top) : int(bottom), int(characters[0].left) : int(characters[-1].right)]
    return None


def _read(crop: LineCrop, style: PageStyle, engine: OcrEngine) -> LineReading | None:
    height, width = crop.pixels.shape
    if leader := find_leader(crop, style.em):
        return _read_around(leader, crop, style, engine)
    tall = height > 1.8 * max(width, style.em)
    reading = _read_column(crop, engine) if tall else transcribe(crop, style, engine)
    if crop.stray:
        return reading if reading and reading.confidence > 0.85 else None
    if reading is None and width > 6 * height > 4 * style.em:
        lost = OcrCharacter(LOST, crop.left, crop.top, crop.left + width, crop.top + height, 0)
        return LineReading([lost], style.em, lost.bottom, 0)
    return reading


def _read_around(leader: tuple[int, int], crop: LineCrop, style: PageStyle, engine: OcrEngine) -> LineReading | None:
    """A row of dots is slow to read and comes out as anything, so only what stands at its ends is read."""
    start, end = leader
    ends = (
        LineCrop(crop.pixels[:, :start], crop.left, crop.top),
        LineCrop(crop.pixels[:, end:], crop.left + end, crop.top),
    )
    readings = _read_all([part for part in ends if ink_of(part.pixels).any()], style, engine)
    if not readings:
        return None
    dots = OcrCharacter("…" * 6, crop.left + start, crop.top, crop.left + end, crop.top + len(crop.pixels), 1)
    characters = sorted(
        [dots, *(character for reading in readings for character in reading.characters)],
        key=lambda character: character.left,
    )
    return replace(readings[0], characters=characters)


def _read_column(crop: LineCrop, engine: OcrEngine) -> LineReading | None:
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
    readings = [reading for pixels in ways if (reading := transcribe(LineCrop(pixels, 0, 0), PageStyle(width), engine))]
    best = max(
        readings, key=lambda reading: sum(character.confidence - 0.7 for character in reading.characters), default=None
    )
    if best:
        middle, step = crop.top + height / 2, width / len(best.characters)
        best.baseline = middle + 0.35 * best.size
        for index, character in enumerate(best.characters):
            character.left, character.right = crop.left + index * step, crop.left + (index + 1) * step
            character.top, character.bottom = middle - width / 2, middle + width / 2
    return best
