"""Turn what OCR read into spans like those of a text layer."""

import re
from statistics import median

import pymupdf

from ..page import Box, Span
from ..text import SUBSCRIPTS, SUPERSCRIPTS, shifted
from .align import Mark
from .language import HANZI
from .transcribe import Reading

FONT = "OCR"
OPENING, CLOSING = "（《“‘【", "，。、；：）》”’】！？"
FULL_WIDTH = dict(zip(",;:()?!", "，；：（）？！", strict=True))
BRACKETS = re.compile("[(（][^()（）]*[)）]")


def usual_size(readings: list[Reading]) -> float:
    return median(reading.size for reading in readings for _ in reading.marks)


def spans_of(readings: list[Reading], body_size: float, to_page: pymupdf.Matrix) -> list[Span]:
    """`body_size` is in pixels, and `to_page` only scales and shifts."""
    strokes: dict[bool, list[float]] = {True: [], False: []}
    for reading in readings:
        strokes[_is_chinese(reading)] += [reading.stroke] * len(reading.marks)
    usual_stroke = {chinese: median(widths) for chinese, widths in strokes.items() if widths}
    spans = []
    for reading in readings:
        size = _steady(reading, body_size)
        _punctuate(reading.marks, size)
        bold = len(reading.marks) > 1 and bool(reading.stroke > 1.25 * usual_stroke[_is_chinese(reading)])
        for marks in _runs(reading.marks, size):
            first, last = marks[0], marks[-1]
            # Full-width punctuation takes more room than its ink.
            left = first.left - size * (0.5 if first.text in OPENING else 0.04)
            right = last.right + size * (0.5 if last.text in CLOSING else 0.04)
            x0, baseline = pymupdf.Point(left, reading.baseline) * to_page
            text = "".join(map(_spell, marks)).lstrip()
            points = size * to_page.a
            spans.append(
                Span(text, x0, right * to_page.a + to_page.e, baseline, points, FONT, bold, _confidence(marks))
            )
    return spans


def rule_of(box: tuple[int, int, int, int], to_page: pymupdf.Matrix) -> Box:
    x0, y0, x1, y1 = pymupdf.Rect(box) * to_page
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    return Box(x0, y - 0.25, x1, y + 0.25) if x1 - x0 > y1 - y0 else Box(x - 0.25, y0, x + 0.25, y1)


def _is_chinese(reading: Reading) -> bool:
    return bool(HANZI.search(reading.text))


def _steady(reading: Reading, body_size: float) -> float:
    """Measured sizes scatter, the more so on few characters. Those near the body's are the body's."""
    spread = 0.09 if len(HANZI.findall(reading.text)) > 1 else 0.14 if len(reading.marks) > 7 else 0.45
    return body_size if abs(reading.size / body_size - 1) < spread else reading.size


def _runs(marks: list[Mark], size: float) -> list[list[Mark]]:
    runs = [[marks[0]]]
    for mark in marks[1:]:
        before = runs[-1][-1]
        room = 0.8 + 0.7 * ((before.text in CLOSING) + (mark.text in OPENING))
        if mark.left - before.right > room * size:
            runs.append([])
        runs[-1].append(mark)
    return runs


def _confidence(marks: list[Mark]) -> float:
    """One unsure letter or digit makes a line doubtful; a comma of unsure width does not."""
    odds = [mark.confidence for mark in marks if mark.text.isalnum()] or [mark.confidence for mark in marks]
    return min(sum(odds) / len(odds), min(odds) + 0.2)


def _spell(mark: Mark) -> str:
    text = shifted(mark.text, SUPERSCRIPTS if mark.shift > 0 else SUBSCRIPTS) if mark.shift else mark.text
    return " " * mark.spaced + text


def _punctuate(marks: list[Mark], size: float) -> None:
    """The recogniser mixes widths. Beside hanzi, punctuation is full-width, and brackets match."""
    text = "".join(mark.text[0] for mark in marks)
    widen = [i for i, char in enumerate(text) if char in ",;:?!" and HANZI.search(text, max(i - 1, 0), i + 2)]
    for pair in BRACKETS.finditer(text):
        if HANZI.search(pair[0]) or pair[0][0] == "（" or pair[0][-1] == "）":
            widen += [pair.start(), pair.end() - 1]
    if text.endswith(".") and HANZI.search(text[-8:]) and marks[-1].right - marks[-1].left > 0.17 * size:
        marks[-1].text = "。"
    for index in widen:
        marks[index].text, marks[index].spaced = FULL_WIDTH.get(text[index], text[index]), False
        for after in marks[index + 1 : index + 2]:
            after.spaced = False
