"""What the ink adds to the recogniser's reading of a line: size, superscripts, spaces and Roman numerals."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from .align import Mark
from .language import HANZI
from .segment import Crop

TALL = re.compile("[0-9A-PR-Zbdhkl]")
SHORT = re.compile("[acemnorsuvwxz]")
ROMAN = re.compile(r"(?<![0-9A-Za-z.])(?:[IⅠⅡⅢΙl|【】]{1,4}|1)(?=[类级型])|I*[ⅡⅢ]I*")
DASHES = "-−—–一⁻"
DASH_RUN = re.compile("[-−—–]+|一")
SPECKS = ".,、，。:：'‘’`°·"
RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺", "0123456789+", strict=True))
LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))


def count_stems(marks: list[Mark], ink: np.ndarray, crop: Crop) -> None:
    """Ⅰ, Ⅱ and Ⅲ, which name classes of limits, are read as any run of upright strokes. The ink says how many."""
    for numeral in reversed(list(ROMAN.finditer("".join(mark.text[0] for mark in marks)))):
        run = marks[numeral.start() : numeral.end()]
        middle = int((run[0].top + run[0].bottom) / 2 - crop.top)
        row = ink[middle, int(run[0].left - crop.left) : int(run[-1].right - crop.left)]
        stems = int(np.count_nonzero(np.diff(row, prepend=0) == 1))
        thickness = row.sum() / (run[0].bottom - run[0].top)
        if stems == 1 and thickness > 0.25 and numeral[0] != "1":  # the strokes ran together in the copying
            stems, run[0].confidence = 2 if thickness < 0.42 else 3, 0.5
        named = [count for count in (3, 2) if "ⅠⅡⅢ"[count - 1] in numeral[0]]
        stems = named[0] if named else stems  # the strokes of a numeral that was known were read a second time
        if 1 + (numeral[0] == "1") <= stems <= 3 and numeral[0] != "I" * stems:
            marks[numeral.start() : numeral.end()] = [replace(run[0], text="ⅠⅡⅢ"[stems - 1], right=run[-1].right)]


def measure(marks: list[Mark], em: float) -> tuple[float, float]:
    """Type size and baseline, from the characters whose height is known."""
    for kind, height, depth in ((HANZI, 0.92, 0.1), (TALL, 0.69, 0.0), (SHORT, 0.48, 0.0)):
        if known := [mark for mark in marks if kind.match(mark.text) and mark.text not in "一二"]:
            size = float(np.percentile([mark.bottom - mark.top for mark in known], 70)) / height
            tall = [mark for mark in known if mark.bottom - mark.top > 0.8 * height * size]
            return size, median(mark.bottom for mark in tall) - depth * size
    return em, (marks[0].top + marks[0].bottom) / 2 + 0.35 * em


def find_scripts(marks: list[Mark], size: float, baseline: float) -> None:
    """Mark small characters that stand clear above or below the line, after one that stands on it."""
    for mark in marks:
        mark.shift = mark.shift or (mark.text in RAISED) - (mark.text in LOWERED)
        mark.text = (RAISED | LOWERED).get(mark.text, mark.text)
    line = baseline
    for before, mark, after in zip(marks, marks[1:], [*marks[2:], None], strict=False):
        if not before.shift and before.text not in DASHES:
            line = before.bottom if TALL.match(before.text) else baseline
        height, lift = (mark.bottom - mark.top) / size, (line - mark.bottom) / size
        if (
            mark.shift
            or before.text == "."
            or not mark.text.isascii()
            or not 0.2 < height < 0.62
            or mark.left - before.right > 0.5 * size
        ):
            continue
        if mark.text.isdigit() or mark.text == "+":
            lowered = lift < -0.06 and (before.text.isalpha() or before.shift < 0) and before.text.isascii()
            mark.shift = 1 if lift > (0.17 if before.shift > 0 else 0.24) else -1 if lowered else 0
        elif mark.text.islower() and not (before.text.islower() or (after is not None and after.text.islower())):
            mark.shift = int(lift > 0.3)  # the mark of a note
    for mark, power in pairwise(marks):
        if mark.text in DASHES and power.shift == 1 and mark.bottom <= power.bottom + size / 10:
            mark.text, mark.shift = "-", 1


def settle_spaces(marks: list[Mark], size: float) -> None:
    """The recogniser drops spaces beside hanzi and adds them inside loosely set numbers; the gaps know better."""
    for first, before, mark in zip([None, *marks], marks, marks[1:], strict=False):
        gap = (mark.left - before.right) / size
        in_number = first is not None and first.text.isascii() and first.text.isalnum() and not first.text.islower()
        is_point = before.text in ".．" or (before.text in "·•" and before.left < marks[0].left + 3 * size)
        if in_number and is_point and mark.text.isdigit() and gap < 0.75:
            before.text, before.spaced, mark.spaced = ".", False, False
        elif mark.shift or before.text in "，。、；：）》”（《“" or mark.text in "，。、；：）》”（《“":
            mark.spaced = mark.spaced and not mark.shift and before.text.isascii()
        elif HANZI.match(before.text) and HANZI.match(mark.text):
            mark.spaced = gap > 0.6
        elif gap > (1 if before.text.isascii() and before.text.isalpha() and mark.text.isascii() else 0.5):
            mark.spaced = True
    marks[0].spaced = False


def drop_specks(marks: list[Mark], size: float) -> None:
    """Dirt reads as punctuation where none can stand: opening a line, or between hanzi that leave it no room."""
    while len(marks) > 1 and marks[0].text in SPECKS and marks[0].right - marks[0].left < 0.14 * size:
        del marks[0]
    for before, mark, after in list(zip(marks, marks[1:], marks[2:], strict=False)):
        cramped = after.left - before.right < 0.35 * size
        if mark.text in ".'`·" and cramped and HANZI.match(before.text) and HANZI.match(after.text):
            marks.remove(mark)


def merge_dashes(marks: list[Mark], size: float) -> None:
    """One dash may be read as several of any kind, or as 一. Its length says what it is."""
    for run in reversed(list(DASH_RUN.finditer("".join(mark.text[0] for mark in marks)))):
        first, last = marks[run.start()], marks[run.end() - 1]
        length = (last.right - first.left) / size
        between_digits = run.start() and marks[run.start() - 1].text.isdigit() and run.string[run.end() :][:1].isdigit()
        if len(run[0]) > 1 or length > 1.4 or (run[0] == "一" and between_digits):
            dash = "——" if length > 1.4 else "—" if length > 0.55 else "-"
            marks[run.start() : run.end()] = [replace(first, text=dash, right=last.right, confidence=1, rivals=())]
        elif run[0] != "一" and HANZI.match(run.string, run.end()):
            first.rivals = (("一", max(0.1, 1 - first.confidence)),) if length > 0.65 else ()
