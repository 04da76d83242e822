"""Read superscripts and subscripts enlarged. At their own size the recogniser drops some, and 10⁻⁵ becomes 10⁵."""

import re
from bisect import insort
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from .align import Mark
from .picture import WHITE, ink_of
from .segment import Crop

SIGN = "[-−–—+]"
SPELLING = {1: re.compile(rf"{SIGN}?\d{{1,3}}|\d?{SIGN}|\d\)|\[\d+\]"), -1: re.compile(r"[\d.]{1,4}|[a-z]{1,3}")}
LIKE_ONE = [[], *map(list, "lIi|丨!]")]  # readings of a small 1, which is a bare stroke
BASE = {1: re.compile(r"[0-9A-Za-z)]"), -1: re.compile("[A-Zl)]")}
SMALL_BY_NATURE = {1: re.compile("[“”‘’\"'°℃℉%*]"), -1: re.compile("[,.;，。、；]")}


class Area(NamedTuple):
    """In the crop's pixels."""

    left: int
    top: int
    right: int
    bottom: int
    shift: int


def read_scripts(
    marks: list[Mark], crop: Crop, size: float, baseline: float, read: Callable[[Crop], list[Mark]]
) -> list[Mark]:
    """The line read again with its raised and lowered parts at full size, or `marks` if it has none."""
    ink = ink_of(crop.pixels)
    found = (area for shift in (1, -1) for area in _off_the_line(ink, size, baseline - crop.top, shift))
    areas = sorted(area for area in found if _has_base(area, marks, crop, size))
    if not areas:
        return marks
    foot = min(len(crop.pixels), round(baseline - crop.top))
    height, gap = min(foot, round(0.7 * size)), round(size / 8)
    parts, old, new = [], [0], [0]
    for left, top, right, bottom, _ in areas:
        width = round((right - left) * height / (bottom - top))
        enlarged = np.full((len(crop.pixels), width + 2 * gap), WHITE, np.uint8)
        enlarged[foot - height : foot, gap : gap + width] = cv2.resize(
            crop.pixels[top:bottom, left:right], (width, height)
        )
        parts += [crop.pixels[:, old[-1] : left], enlarged]
        new += [start := new[-1] + left - old[-1], start + enlarged.shape[1]]
        old += [left, right]
    parts.append(crop.pixels[:, old[-1] :])
    new, old = [*new, new[-1] + parts[-1].shape[1]], [*old, crop.pixels.shape[1]]
    again = read(Crop(np.hstack(parts), 0, crop.top))
    if _signs(again) < _signs(marks):  # a digit that stands a little high was joined to the dash before a year
        return marks
    for area, start, end in zip(areas, new[1::2], new[2::2], strict=False):
        script = [mark for mark in again if start <= (mark.left + mark.right) / 2 < end]
        if area.right - area.left < 0.45 * (area.bottom - area.top) and [mark.text for mark in script] in LIKE_ONE:
            again = [mark for mark in again if mark not in script]
            script = [Mark("1", start + gap, crop.top + area.top, end - gap, crop.top + area.bottom, 0.8)]
            insort(again, script[0], key=lambda mark: mark.left)
        text = "".join(mark.text for mark in script)
        if not SPELLING[area.shift].fullmatch(text):
            return marks
        for mark in script:
            mark.text, mark.shift = re.sub("[−–—]", "-", mark.text), 0 if "[" in text else area.shift
    for mark in again:
        mark.left, mark.right = (crop.left + np.interp([mark.left, mark.right], new, old)).tolist()
    return again


def _signs(marks: list[Mark]) -> int:
    return len(re.findall(f"{SIGN}+", "".join(mark.text for mark in marks)))


def _off_the_line(ink: np.ndarray, size: float, baseline: float, shift: int) -> Iterator[Area]:
    """Runs of ink as high as a small digit that keep clear of the foot (1) or of the upper half (-1) of the line."""
    columns = np.flatnonzero(np.diff(ink.any(axis=0), prepend=0, append=0)).reshape(-1, 2).tolist()
    avoided = ink[max(0, round(baseline - 0.18 * size)) :] if shift > 0 else ink[: max(0, round(baseline - 0.4 * size))]
    touched = avoided.max(axis=0, initial=0).tolist()
    for ordinary, runs in groupby(columns, lambda run: any(touched[run[0] : run[1]])):
        if not ordinary:
            (left, right), *others = runs
            for start, end in others:
                right = end if start - right < 0.35 * size else right
            rows = np.flatnonzero(ink[:, left:right].any(axis=1)).tolist()
            top, bottom = rows[0], rows[-1] + 1
            reaches_out = top < baseline - 0.62 * size if shift > 0 else bottom > baseline + 0.04 * size
            if reaches_out and 0.28 * size < bottom - top < 0.66 * size:
                yield Area(left, top, right, bottom, shift)


def _has_base(area: Area, marks: list[Mark], crop: Crop, size: float) -> bool:
    left, right = crop.left + area.left, crop.left + area.right
    near = [mark for mark in marks if mark.right > left - 0.4 * size and mark.left < right]
    based = any(BASE[area.shift].match(mark.text) for mark in near if mark.left < left)
    return based and not any(SMALL_BY_NATURE[area.shift].match(mark.text) for mark in near)
