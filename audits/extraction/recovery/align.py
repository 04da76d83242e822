"""Find the ink of each character that was read. The recogniser gives its place only to within a narrow character."""

from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .language import FIRST_CJK
from .segment import LineCrop

NARROW = {".,:;'·!|": 0.13, "，。、；：‘’（）()[]Iijl": 0.22, "1frt-/“”《》": 0.3, "MWmw%℃—～≤≥ⅡⅢⅣⅤⅥ": 0.8}
TOUCHING = 1.5  # the cost of a cut through ink
NO_INK = 1000  # the cost of leaving a character no width

Rivals = tuple[tuple[str, float], ...]  # other hanzi that an unsure one may be, with their odds


@dataclass(slots=True)
class OcrCharacter:
    """A character and the box of its ink, in the page's pixels."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float
    spaced: bool = False  # a space stands before it
    rivals: Rivals = ()
    shift: int = 0  # 1 for a superscript, -1 for a subscript


class Sighting(NamedTuple):
    text: str
    x: float
    confidence: float
    spaced: bool
    rivals: Rivals


Cut = tuple[int, int]  # a blank between two characters: empty where they touch


def align(sightings: list[Sighting], ink: np.ndarray, crop: LineCrop) -> list[OcrCharacter]:
    inked = ink.max(axis=0)
    if not sightings or not inked.any():
        return []
    height = len(ink)
    tops = np.where(inked, ink.argmax(axis=0), height).tolist()
    bottoms = np.where(inked, height - ink[::-1].argmax(axis=0), 0).tolist()
    characters = []
    for one, ((_, left), (right, _)) in zip(sightings, pairwise(_cuts(sightings, inked, height)), strict=True):
        right = max(right, left + 1)  # more characters were read than there is ink for
        top, bottom = (min(tops[left:right]), max(bottoms[left:right])) if any(bottoms[left:right]) else (0, height)
        box = crop.left + left, crop.top + top, crop.left + right, crop.top + bottom
        characters.append(OcrCharacter(one.text, *box, one.confidence, one.spaced, one.rivals))
    return characters


def _cuts(sightings: list[Sighting], inked: np.ndarray, size: int) -> list[Cut]:
    """The cheapest series of cuts: each character about as wide as its kind, and near where it was seen."""
    columns = np.flatnonzero(inked)
    first, last = int(columns[0]), int(columns[-1]) + 1
    changes = np.flatnonzero(inked[first + 1 : last] != inked[first : last - 1]) + first + 1
    blanks = [(start, end) for start, end in changes.reshape(-1, 2).tolist()]
    middles = [(start + end) / 2 for start, end in blanks]
    paths: list[tuple[float, list[Cut]]] = [(0, [(first, first)])]
    for one, after in zip(sightings, [*sightings[1:], None], strict=True):
        breadth = _breadth(one.text) * size
        choices = [((last, last), 0.0)]
        if after:
            guess = one.x + (after.x - one.x) * breadth / (breadth + _breadth(after.text) * size)
            near = bisect(middles, guess)
            inside_word = not after.spaced and one.text.isascii() and one.text.isalpha() and after.text.islower()
            worth = -2 if inside_word else 8  # of a wide blank
            choices = [
                (blank, -worth * min((blank[1] - blank[0]) / size, 0.4))
                for blank in blanks[max(near - 2, 0) : near + 2]
            ]
            through_ink = min(max(int(guess), first), last)
            choices.append(((through_ink, through_ink), TOUCHING))
        extended = []
        for cut, toll in choices:
            cost, path = min((cost + _misfit(path[-1][1], cut[0], breadth, one.x, size), path) for cost, path in paths)
            extended.append((cost + toll, [*path, cut]))
        paths = extended
    return paths[0][1]


def _misfit(left: int, right: int, breadth: float, x: float, size: int) -> float:
    """The cost of placing between `left` and `right` a character of that breadth, which was seen at `x`."""
    wrong_width = (right - left - breadth) / (0.08 * size + 0.2 * breadth)
    wrong_place = ((left + right) / 2 - x) / (0.4 * size)
    cost = wrong_width**2 + wrong_place**2
    return cost if right > left else cost + NO_INK


def letter_confidences(characters: list[OcrCharacter]) -> list[float]:
    """Those of the letters and digits or, if there are none, those of all characters."""
    return [character.confidence for character in characters if character.text.isalnum()] or [
        character.confidence for character in characters
    ]


def covers_two(character: OcrCharacter, size: float) -> bool:
    """Ink too wide for its character shows that the recogniser passed over the one beside it."""
    plain = character.text.isalnum() or character.text == "."
    return (
        plain
        and character.text != "一"
        and character.right - character.left > (1.3 * _breadth(character.text) + 0.2) * size
    )


@cache
def _breadth(char: str) -> float:
    """Of its ink, as a share of the line's height."""
    for chars, breadth in NARROW.items():
        if char in chars:
            return breadth
    if char >= FIRST_CJK:
        return 0.9
    return 0.65 if char.isupper() else 0.45
