"""Find the ink of each character that was read. The recogniser gives its place only to within a narrow character."""

from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .segment import Crop

NARROW = {".,:;'·!|": 0.13, "，。、；：‘’（）()[]Iijl": 0.22, "1frt-/“”《》": 0.3, "MWmw%℃—～≤≥ⅡⅢⅣⅤⅥ": 0.8}
TOUCHING = 1.5  # the cost of a cut through ink

Rivals = tuple[tuple[str, float], ...]  # other hanzi that an unsure one may be, with their odds


@dataclass(slots=True)
class Mark:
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


def align(sightings: list[Sighting], ink: np.ndarray, crop: Crop) -> list[Mark]:
    inked = ink.max(axis=0)
    if not sightings or not inked.any():
        return []
    height = len(ink)
    tops = np.where(inked, ink.argmax(axis=0), height).tolist()
    bottoms = np.where(inked, height - ink[::-1].argmax(axis=0), 0).tolist()
    marks = []
    for one, ((_, left), (right, _)) in zip(sightings, pairwise(_cuts(sightings, inked, height)), strict=True):
        right = max(right, left + 1)  # more characters were read than there is ink for
        top, bottom = (min(tops[left:right]), max(bottoms[left:right])) if any(bottoms[left:right]) else (0, height)
        box = crop.left + left, crop.top + top, crop.left + right, crop.top + bottom
        marks.append(Mark(one.text, *box, one.confidence, one.spaced, one.rivals))
    return marks


def _cuts(sightings: list[Sighting], inked: np.ndarray, size: int) -> list[Cut]:
    """The cheapest series of cuts: each character about as wide as its kind, and near where it was seen."""
    columns = np.flatnonzero(inked)
    first, last = int(columns[0]), int(columns[-1]) + 1
    blanks = [
        (start, end)
        for start, end in (np.flatnonzero(inked[first + 1 : last] != inked[first : last - 1]) + first + 1)
        .reshape(-1, 2)
        .tolist()
    ]
    middles = [(start + end) / 2 for start, end in blanks]
    paths: list[tuple[float, list[Cut]]] = [(0, [(first, first)])]
    for one, after in zip(sightings, [*sightings[1:], None], strict=True):
        breadth = _breadth(one.text) * size
        choices = [((last, last), 0.0)]
        if after:
            guess = one.x + (after.x - one.x) * breadth / (breadth + _breadth(after.text) * size)
            near = bisect(middles, guess)
            worth = (
                8 if after.spaced or not (one.text.isascii() and one.text.isalpha() and after.text.islower()) else -2
            )
            choices = [
                (blank, -worth * min((blank[1] - blank[0]) / size, 0.4))
                for blank in blanks[max(near - 2, 0) : near + 2]
            ]
            choices.append(((x := min(max(int(guess), first), last), x), TOUCHING))
        extended = []
        for cut, toll in choices:
            cost, path = min(
                (
                    cost
                    + ((cut[0] - path[-1][1] - breadth) / (0.08 * size + 0.2 * breadth)) ** 2
                    + (((cut[0] + path[-1][1]) / 2 - one.x) / (0.4 * size)) ** 2
                    + 1000 * (cut[0] <= path[-1][1]),
                    path,
                )
                for cost, path in paths
            )
            extended.append((cost + toll, [*path, cut]))
        paths = extended
    return paths[0][1]


def covers_two(mark: Mark, size: float) -> bool:
    """Ink too wide for its character shows that the recogniser passed over the one beside it."""
    plain = mark.text.isalnum() or mark.text == "."
    return plain and mark.text != "一" and mark.right - mark.left > (1.3 * _breadth(mark.text) + 0.2) * size


@cache
def _breadth(char: str) -> float:
    """Of its ink, as a share of the line's height."""
    for chars, breadth in NARROW.items():
        if char in chars:
            return breadth
    return 0.9 if char > "\u2e7f" else 0.65 if char.isupper() else 0.45
