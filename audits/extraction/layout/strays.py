"""What stands on the lines of the text and is no part of it: dirt that OCR read, and a draft's line numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ..page import Page, Span
from ..text import HAS_HAN
from .lines import Line

SPECK = re.compile(r"\W*[1Il一丨]?\W*")  # what OCR makes of dirt
STROKES = re.compile(r"[一丨\s]+")  # and of a broken rule
COUNT = re.compile(r" ?\d{1,5} ?")
GUESS = 0.65  # a confidence


def find_specks(lines: list[Line], page: Page) -> Iterator[Span]:
    read = [span for line in lines for span in line.spans if span.confidence is not None]
    if not read:
        return
    words = [span for line in lines for span in line.spans if len(span.text) > 3] or read
    left, right = min(span.x0 for span in words), max(span.x1 for span in words)
    size = median(span.size for span in words)
    if not any(HAS_HAN.search(STROKES.sub("", span.text)) for span in words):
        yield from (span for span in read if STROKES.fullmatch(span.text))
    for line in lines:
        dirt = [span for span in line.spans if span.confidence is not None and SPECK.fullmatch(span.text.strip())]
        alone = len(dirt) == len(line.spans) and not is_ruled(line, page)
        yield from (span for span in dirt if alone or not left - 3 * line.size < span.x0 < right + 3 * line.size)
        for span in line.spans:
            guessed = 0 < (span.confidence or 0) < GUESS and len(span.text.strip()) < 3
            if guessed and (span.size < size / 2 or span.x0 > right) and not is_ruled(line, page):
                yield span


def find_line_numbers(sheets: list[list[Line]], pages: list[Page]) -> list[list[Span]]:
    """On each page, if most pages count their lines in the margin."""
    found = [_counters(lines, page) for lines, page in zip(sheets, pages, strict=True)]
    counted = sum(len(spans) > max(10, len(lines) / 2) for spans, lines in zip(found, sheets, strict=True))
    return found if counted > len(pages) / 2 else [[] for _ in pages]


def _counters(lines: list[Line], page: Page) -> list[Span]:
    """Numbers that count on, left of all else. A table's rows have more cells than one after theirs."""
    led = [line for line in lines if COUNT.fullmatch(line.spans[0].text)]
    if len(led) < 2 or sum(line.text.count("\t") > 1 for line in led) > len(led) / 2:
        return []
    firsts = {id(line.spans[0]) for line in led}
    margin = min((span.x0 for line in lines for span in line.spans if id(span) not in firsts), default=0)
    spans = [line.spans[0] for line in led if line.spans[0].x1 < margin and not is_ruled(line, page)]
    in_step = sum(int(second.text) - int(first.text) == 1 for first, second in pairwise(spans))
    return spans if in_step >= 0.8 * (len(spans) - 1) else []


def is_ruled(line: Line, page: Page) -> bool:
    return any(rule.y0 < line.baseline - 2 < rule.y1 and rule.x1 - rule.x0 < 4 for rule in page.rules)
