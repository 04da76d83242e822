"""Read one cropped line, and place each character on its ink."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from audits.text.characters import CHINESE

from .align import OcrCharacter, Rivals, Sighting, align, covers_two, letter_confidences
from .engine import STRIP_HEIGHT, OcrEngine, RecognisedCharacter, strip_width
from .measure import count_stems, drop_specks, find_scripts, measure, merge_dashes, settle_spaces
from .picture import WHITE, ink_of
from .scripts import read_scripts
from .segment import LineCrop

INK_HEIGHT = 34  # of a line in the strip
MARGIN = 8
# Time goes with the strip's width, and narrowed type reads as well until two characters share a frame.
HANZI_SQUEEZE, LATIN_SQUEEZE = 0.62, 0.88
SURE = 0.8
CONTEXT = 3  # characters


@dataclass
class LineReading:
    characters: list[OcrCharacter]
    size: float  # of the type
    baseline: float
    stroke: float  # the width of its strokes

    @property
    def text(self) -> str:
        return "".join(f" {character.text}" if character.spaced else character.text for character in self.characters)

    @property
    def confidence(self) -> float:
        odds = letter_confidences(self.characters)
        return sum(odds) / len(odds)


class PageStyle(NamedTuple):
    """What is known of the page that a line comes from."""

    em: float  # the usual height of a line's ink
    latin: bool = False
    companion: np.ndarray | None = None  # a legible bit of its text


def transcribe(crop: LineCrop, style: PageStyle, engine: OcrEngine) -> LineReading | None:
    def read(line: LineCrop, squeeze: float = 1) -> list[OcrCharacter]:
        return align(_sight(line.pixels, style.em, engine, squeeze), ink_of(line.pixels), line)

    ink = ink_of(crop.pixels)
    height, width = ink.shape
    if width < 5 * height:
        characters = _read_short_line(read(crop), crop, style, engine)
    else:
        characters = _read_long_line(crop, style.latin or _has_narrow_letters(ink), read)
    if not characters:
        return None
    size, baseline = measure(characters, style.em)
    characters = read_scripts(characters, crop, size, baseline, read)
    for character in characters:
        if covers_two(character, 1.25 * max(height, size)):
            character.confidence = min(character.confidence, 0.5)
    count_stems(characters, ink, crop)
    drop_specks(characters, size)
    find_scripts(characters, size, baseline)
    merge_dashes(characters, size)
    settle_spaces(characters, size)
    return LineReading(characters, size, baseline, _stroke_width(crop, ink))


def _has_narrow_letters(ink: np.ndarray) -> bool:
    height, width = ink.shape
    stems = np.count_nonzero(np.diff(ink.any(axis=0).view(np.int8)) > 0)
    return bool(stems > 2 * width / height)


def _stroke_width(crop: LineCrop, ink: np.ndarray) -> float:
    """Twice the ink's area, divided by the length of its outline."""
    edges = int(np.count_nonzero(ink[:, 1:] != ink[:, :-1]) + np.count_nonzero(ink[1:] != ink[:-1]))
    return 2 * float((WHITE - crop.pixels).sum()) / WHITE / max(edges, 1)


def _read_short_line(
    characters: list[OcrCharacter], crop: LineCrop, style: PageStyle, engine: OcrEngine
) -> list[OcrCharacter]:
    """Keep the first reading, unless the line is very short and unsure. Then read it between bits of legible text."""
    height, width = crop.pixels.shape
    is_tiny = width < 4 * style.em and height < 1.5 * style.em
    if style.companion is None or not is_tiny or _doubt(characters, height) <= 0.1:
        return characters
    sightings = _sight_between(crop.pixels, style.companion, style.em, engine)
    return align(sightings, ink_of(crop.pixels), crop) or characters


def _read_long_line(crop: LineCrop, latin: bool, read: Callable[..., list[OcrCharacter]]) -> list[OcrCharacter]:
    """Read it narrowed, which is faster. Read again at full width where that went wrong."""
    characters = read(crop, LATIN_SQUEEZE if latin else HANZI_SQUEEZE)
    if not characters or (is_latin(characters) and not latin):
        return read(crop)
    _read_doubts_again(characters, crop, read)
    return characters


def _read_doubts_again(
    characters: list[OcrCharacter], crop: LineCrop, read: Callable[[LineCrop], list[OcrCharacter]]
) -> None:
    """Read the unsure stretch of a narrowed line at its full width, between clean breaks a few characters out."""
    height = len(crop.pixels)
    unsure = [index for index, character in enumerate(characters) if _doubt([character], height, 0) > 1 - SURE]
    if not unsure:
        return
    breaks = [index for index in range(1, len(characters)) if _is_break(characters[index - 1], characters[index])]
    start = max((index for index in breaks if index <= unsure[0] - CONTEXT), default=0)
    end = min((index for index in breaks if index > unsure[-1] + CONTEXT), default=len(characters))
    left, right = int(characters[start].left - crop.left), int(characters[end - 1].right - crop.left)
    old, new = characters[start:end], read(LineCrop(crop.pixels[:, left:right], crop.left + left, crop.top))
    if new and (len(new) > len(old) or _doubt(new, height) <= _doubt(old, height)):
        new[0].spaced = old[0].spaced
        characters[start:end] = new


def _is_break(before: OcrCharacter, after: OcrCharacter) -> bool:
    whole = after.spaced or bool(CHINESE.match(before.text) and CHINESE.match(after.text))
    return whole and before.right < after.left


def _sight_between(pixels: np.ndarray, companion: np.ndarray, em: float, engine: OcrEngine) -> list[Sighting]:
    """Alone, a sign shows neither its size nor which way is up, and ≤ reads as M. Between legible text it does."""
    height, gap = max(len(pixels), len(companion)), int(em / 3)
    side, middle = (
        np.pad(part, (((height - len(part)) // 2, (height - len(part) + 1) // 2), (pad, pad)), constant_values=WHITE)
        for part, pad in ((companion, 0), (pixels, gap))
    )
    seen = _sight(np.hstack([side, middle, side]), em, engine, 1)
    start = side.shape[1] + gap
    return [one._replace(x=one.x - start) for one in seen if -gap / 2 < one.x - start < pixels.shape[1] + gap / 2]


def _sight(pixels: np.ndarray, em: float, engine: OcrEngine, squeeze: float) -> list[Sighting]:
    height, width = pixels.shape
    scale = INK_HEIGHT / max(height, 0.85 * em)
    across, down = max(1, round(width * scale * squeeze)), max(1, round(height * scale))
    strip = np.full((STRIP_HEIGHT, strip_width(across + 2 * MARGIN)), WHITE, np.uint8)
    top, left = (STRIP_HEIGHT - down) // 2, (strip.shape[1] - across) // 2
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    strip[top : top + down, left : left + across] = cv2.resize(pixels, (across, down), interpolation=smoothing)
    letters = engine.recognise(strip)
    return [
        Sighting(one.text, (one.x - left) * width / across, one.confidence, spaced, _rivals(one, engine))
        for one, spaced in zip(letters, [False, *(one.text.isspace() for one in letters)], strict=False)
        if not one.text.isspace()
    ]


def _rivals(letter: RecognisedCharacter, engine: OcrEngine) -> Rivals:
    if letter.confidence > 0.99 or not CHINESE.match(letter.text):
        return ()
    likely = ((engine.alphabet[code], float(letter.odds[code])) for code in np.flatnonzero(letter.odds > 0.01))
    return tuple((char, odds) for char, odds in likely if CHINESE.match(char) and char != letter.text)


def is_latin(characters: list[OcrCharacter]) -> bool:
    return 2 * sum(character.text.isascii() and character.text.isalpha() for character in characters) > len(characters)


def _doubt(characters: list[OcrCharacter], height: int, unread: float = 1) -> float:
    if any(covers_two(character, height) for character in characters):
        return 0.5
    return max((1 - character.confidence for character in characters if character.text.isalnum()), default=unread)
