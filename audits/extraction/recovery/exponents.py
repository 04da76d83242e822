"""Read exponents enlarged. At their own size the recogniser drops a minus or doubles a digit, and 10⁻⁵ becomes 10⁵."""

import re
from collections.abc import Callable
from itertools import groupby

import cv2
import numpy as np

from .align import Mark
from .picture import WHITE, ink_of
from .segment import Crop

BASE = re.compile(r"[0-9A-Za-z)]")
EXPONENT = re.compile(r"[-−–—+]?\d{1,3}")
HIGH_BY_NATURE = re.compile("[“”‘’\"'°℃℉%*]")

Area = tuple[int, int, int, int]  # left, top, right, bottom, in the crop


def read_exponents(
    marks: list[Mark], crop: Crop, size: float, baseline: float, read: Callable[[Crop], list[Mark]]
) -> list[Mark]:
    """The line read again with its raised parts at full size, or `marks` if it has none."""
    areas = [
        area for area in _raised(ink_of(crop.pixels), size, baseline - crop.top) if _has_base(area, marks, crop, size)
    ]
    if not areas:
        return marks
    foot = min(len(crop.pixels), round(baseline - crop.top))
    height, gap = min(foot, round(0.7 * size)), round(size / 8)
    parts, old, new = [], [0], [0]
    for left, top, right, bottom in areas:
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
    for start, end in zip(new[1::2], new[2::2], strict=False):
        raised = [mark for mark in again if start <= (mark.left + mark.right) / 2 < end]
        if not EXPONENT.fullmatch("".join(mark.text for mark in raised)):
            return marks
        for mark in raised:
            mark.text, mark.shift = mark.text if mark.text in "+0123456789" else "-", 1
    for mark in again:
        mark.left, mark.right = (crop.left + np.interp([mark.left, mark.right], new, old)).tolist()
    return again


def _raised(ink: np.ndarray, size: float, baseline: float) -> list[Area]:
    """Runs of ink that stay clear above the baseline and are as high as a small digit."""
    columns = np.flatnonzero(np.diff(ink.any(axis=0), prepend=0, append=0)).reshape(-1, 2).tolist()
    low = ink[max(0, round(baseline - 0.18 * size)) :].max(axis=0, initial=0)
    areas = []
    for stands, runs in groupby(columns, lambda run: low[run[0] : run[1]].any()):
        if not stands:
            (left, right), *others = runs
            for start, end in others:
                right = end if start - right < 0.35 * size else right
            rows = np.flatnonzero(ink[:, left:right].any(axis=1))
            if 0.28 * size < rows[-1] - rows[0] < 0.62 * size and rows[0] < baseline - 0.62 * size:
                areas.append((left, int(rows[0]), right, int(rows[-1]) + 1))
    return areas


def _has_base(area: Area, marks: list[Mark], crop: Crop, size: float) -> bool:
    left, right = crop.left + area[0], crop.left + area[2]
    near = [mark for mark in marks if mark.right > left - 0.4 * size and mark.left < right]
    return bool(near and BASE.match(near[0].text)) and not any(HIGH_BY_NATURE.match(mark.text) for mark in near)
