"""Read superscripts and subscripts enlarged. At their own size the recogniser drops some, and 10⁻⁵ becomes 10⁵."""

import re
from bisect import insort
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

import cv2
import numpy as np

from .align import OcrCharacter
from .picture import WHITE, ink_of
from .segment import LineCrop

SIGN = "[-−–—+]"
LIKE_ONE = {"", *"lIi|丨!]"}  # readings of a small 1, which is a bare stroke
# These three are by shift: 1 for a superscript, -1 for a subscript.
SPELLING = {1: re.compile(rf"{SIGN}?\d{{1,3}}|\d?{SIGN}|\d\)|\[\d+\]"), -1: re.compile(r"[\d.]{1,4}|[a-z]{1,3}")}
BASE = {1: re.compile(r"[0-9A-Za-z)]"), -1: re.compile("[A-Zl)]")}
SMALL_BY_NATURE = {1: re.compile("[“”‘’\"'°℃℉%*]"), -1: re.compile("[,.;，。、；]")}


class ScriptArea(NamedTuple):
    """In the crop's pixels."""

    left: int
    top: int
    right: int
    bottom: int
    shift: int


def read_scripts(
    characters: list[OcrCharacter],
    crop: LineCrop,
    size: float,
    baseline: float,
    read: Callable[[LineCrop], list[OcrCharacter]],
) -> list[OcrCharacter]:
    """The line read again with its raised and lowered parts at full size, or `characters` if it has none."""
    ink = ink_of(crop.pixels)
    found = (area for shift in (1, -1) for area in _off_the_line(ink, size, baseline - crop.top, shift))
    areas = sorted(area for area in found if _has_base(area, characters, crop, size))
    if not areas:
        return characters
    gap = round(size / 8)
    pixels, old_edges, new_edges = _with_areas_enlarged(crop, areas, size, baseline, gap)
    again = read(LineCrop(pixels, 0, crop.top))
    if _signs(again) < _signs(characters):  # a digit that stands a little high was joined to the dash before a year
        return characters
    for area, start, end in zip(areas, new_edges[1::2], new_edges[2::2], strict=False):
        script = [character for character in again if start <= (character.left + character.right) / 2 < end]
        if _is_one(area, script):
            again = [character for character in again if character not in script]
            script = [OcrCharacter("1", start + gap, crop.top + area.top, end - gap, crop.top + area.bottom, 0.8)]
            insort(again, script[0], key=lambda character: character.left)
        if not SPELLING[area.shift].fullmatch(_text_of(script)):
            return characters
        _set_shift(script, area.shift)
    for character in again:
        character.left, character.right = (
            crop.left + np.interp([character.left, character.right], new_edges, old_edges)
        ).tolist()
    return again


def _with_areas_enlarged(
    crop: LineCrop, areas: list[ScriptArea], size: float, baseline: float, gap: int
) -> tuple[np.ndarray, list[int], list[int]]:
    """The line with each area as large as a digit, on the baseline. Then the edges of its parts, before and after."""
    foot = min(len(crop.pixels), round(baseline - crop.top))
    height = min(foot, round(0.7 * size))
    parts, old_edges = [], [0]
    for left, top, right, bottom, _ in areas:
        width = round((right - left) * height / (bottom - top))
        enlarged = np.full((len(crop.pixels), width + 2 * gap), WHITE, np.uint8)
        script = crop.pixels[top:bottom, left:right]
        enlarged[foot - height : foot, gap : gap + width] = cv2.resize(script, (width, height))
        parts += [crop.pixels[:, old_edges[-1] : left], enlarged]
        old_edges += [left, right]
    parts.append(crop.pixels[:, old_edges[-1] :])
    old_edges.append(crop.pixels.shape[1])
    new_edges = [0, *accumulate(part.shape[1] for part in parts)]
    return np.hstack(parts), old_edges, new_edges


def _is_one(area: ScriptArea, script: list[OcrCharacter]) -> bool:
    is_narrow = area.right - area.left < 0.45 * (area.bottom - area.top)
    return is_narrow and _text_of(script) in LIKE_ONE


def _set_shift(script: list[OcrCharacter], shift: int) -> None:
    is_citation = "[" in _text_of(script)  # such as [1], which stays on the line
    for character in script:
        character.text = re.sub("[−–—]", "-", character.text)
        character.shift = 0 if is_citation else shift


def _text_of(characters: list[OcrCharacter]) -> str:
    return "".join(character.text for character in characters)


def _signs(characters: list[OcrCharacter]) -> int:
    return len(re.findall(f"{SIGN}+", _text_of(characters)))


def _off_the_line(ink: np.ndarray, size: float, baseline: float, shift: int) -> Iterator[ScriptArea]:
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
                yield ScriptArea(left, top, right, bottom, shift)


def _has_base(area: ScriptArea, characters: list[OcrCharacter], crop: LineCrop, size: float) -> bool:
    left, right = crop.left + area.left, crop.left + area.right
    near = [character for character in characters if character.right > left - 0.4 * size and character.left < right]
    based = any(BASE[area.shift].match(character.text) for character in near if character.left < left)
    return based and not any(SMALL_BY_NATURE[area.shift].match(character.text) for character in near)
