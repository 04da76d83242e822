"""Decide from boxes alone what may hold text that the text layer lacks."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from statistics import median
from typing import NamedTuple

from ..page import Box, Page, Span
from ..result import Reason

FEW_CHARACTERS = 30
HEAD = 0.06  # of the page's height at either end, where logos stand
LARGEST_BODY = 16  # points; a cover's type is no measure of a line
FIGURE_CAPTION = re.compile(r"\s*(?:附?[图圖]|Fig|Bild|Abb|Diagram)", re.IGNORECASE)
DIGITS = re.compile(r"\d+")


class Kind(Enum):
    PAGE = auto()  # pictures or drawings, with hardly any text of its own
    REDRAWN = auto()  # a page whose text could not be deciphered, to be read as it is shown
    PASSAGE = auto()  # a large picture among the text, which may be a pasted passage or table
    WORD = auto()  # a picture or outlines the height of a line, where a word could stand


class Task(NamedTuple):
    kind: Kind
    page: Page
    box: Box


def _whole(page: Page, kind: Kind) -> Task:
    return Task(kind, page, Box(0, 0, page.width, page.height))


def survey(pages: list[Page]) -> list[Task]:
    dropped = Counter(text for page in pages for text in {discard.text for discard in page.discards})
    illegible = {page.number: page for page in pages if _is_illegible(page, dropped)}
    found = [_whole(page, Kind.REDRAWN) for page in illegible.values()]
    illustrated = [page for page in pages if (page.images or page.shapes) and page.number not in illegible]
    texts = Counter(text for page in illustrated for text in {DIGITS.sub("", span.text) for span in page.spans})
    places = Counter(place for page in illustrated for place in set(map(_place, page.images + page.shapes)))
    often = max(2, 0.4 * len(pages))
    for page in illustrated:
        spans = [span for span in page.spans if span.text.strip()]
        own = [span for span in spans if texts[DIGITS.sub("", span.text)] <= often]
        art = [box for box in page.images + page.shapes if places[_place(box)] <= often]
        pictures = _merge(page.images, 1, 1)
        large = [box for box in pictures if _area(box) > 0.08 * page.width * page.height]
        captions = [span for span in own if FIGURE_CAPTION.match(span.text)]
        if _length(own) < FEW_CHARACTERS and not captions and (large or sum(map(_area, art)) > 1500):
            found.append(_whole(page, Kind.PAGE))
            continue
        for box in large:
            if _is_bare(box, page, own, captions):
                found.append(_whole(page, Kind.PAGE) if fills_page(box, page) else Task(Kind.PASSAGE, page, box))
        if spans and art:
            found += [Task(Kind.WORD, page, box) for box in _words(art, pictures, page, spans)]
    return sorted(found, key=lambda task: task.page.number)


def fills_page(box: Box, page: Page) -> bool:
    return _area(box) > 0.7 * page.width * page.height


def _is_illegible(page: Page, dropped: Counter[str]) -> bool:
    """Deciphering failed, or the page's own text was taken for a watermark: a font may draw at any scale or slant."""
    unsure = [span for span in page.spans if span.confidence is not None and span.confidence < 0.3]
    lost = sum(len(one.text) for one in page.discards if one.reason is Reason.WATERMARK and dropped[one.text] < 3)
    if not unsure and lost < 2 * FEW_CHARACTERS:
        return False
    return 2 * _length(unsure) + lost > _length(page.spans)


def _place(box: Box) -> tuple[int, ...]:
    return tuple(map(round, box))


def _area(box: Box) -> float:
    return (box.x1 - box.x0) * (box.y1 - box.y0)


def _length(spans: list[Span]) -> int:
    return sum(len(span.text.strip()) for span in spans)


def _touches(box: Box, other: Box | Span, across: float = 0, down: float = 0) -> bool:
    return (
        box.x0 - across < other.x1
        and other.x0 < box.x1 + across
        and box.y0 - down < other.y1
        and other.y0 < box.y1 + down
    )


def _merge(boxes: list[Box], across: float, down: float) -> list[Box]:
    """Scanners cut a page into strips, and outlines come a letter at a time."""
    done: list[Box] = []
    open_: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.y0):
        done += [other for other in open_ if other.y1 + down < box.y0]
        open_ = [other for other in open_ if other.y1 + down >= box.y0]
        while near := [other for other in open_ if _touches(box, other, across, down)]:
            open_ = [other for other in open_ if other not in near]
            x0, y0, x1, y1 = zip(box, *near, strict=True)
            box = Box(min(x0), min(y0), max(x1), max(y1))
        open_.append(box)
    return done + open_


def _is_bare(box: Box, page: Page, spans: list[Span], captions: list[Span]) -> bool:
    """As wide as a passage, and neither a background nor a captioned figure."""
    return (
        box.x1 - box.x0 > 0.4 * page.width
        and _length([span for span in spans if _touches(box, span, 0, -2)])
        < 200 * _area(box) / page.width / page.height
        and not any(_touches(box, span, page.width, 8 * span.size) for span in captions)
    )


def _words(art: list[Box], pictures: list[Box], page: Page, spans: list[Span]) -> list[Box]:
    """Small pictures and outlines that stand where text would, and are not the labels of a figure."""
    size = min(median(span.size for span in spans), LARGEST_BODY)
    tallest = 2.2 * size
    figures = [
        box for box in art + pictures if box.y1 - box.y0 >= tallest and _area(box) < page.width * page.height / 2
    ]
    typed = _Rows(spans, size)
    small = [box for box in art if box.y1 - box.y0 < tallest and not typed.touch(box, -0.3 * size)]
    margin = min(span.x0 for span in spans)
    rows = [
        box
        for box in _merge(small, 0.9 * size, -0.1)
        if 0.5 * size < box.y1 - box.y0 < tallest and HEAD < box.y0 / page.height < 1 - HEAD
    ]
    prose: list[Box | Span] = [*spans, *(box for box in rows if box.x1 - box.x0 > 15 * size)]
    captions = [span for span in spans if FIGURE_CAPTION.match(span.text)]
    words = []
    for box in rows:
        opens_line, beside_text = box.x0 < margin + 4 * size, typed.touch(box, 2 * size)
        if opens_line and beside_text:
            is_text = not any(_touches(box, figure, 1, 1) for figure in figures)
        else:
            is_text = (
                (opens_line or beside_text or box.x1 - box.x0 > 4 * size)
                and any(_touches(box, line, 4 * size, 2.5 * size) for line in prose)
                and not any(_touches(box, figure, page.width, 3 * size) for figure in figures)
                and (opens_line or not any(caption.y0 > box.y0 for caption in captions))
            )
        if is_text:
            words.append(box)
    return words


class _Rows:
    """Spans by their height on the page: a drawing may have thousands of small shapes to test against them."""

    def __init__(self, spans: list[Span], size: float) -> None:
        self._size = size
        self._spans = defaultdict(list)
        for span in spans:
            for row in range(int(span.y0 / size), int(span.y1 / size) + 1):
                self._spans[row].append(span)

    def touch(self, box: Box, across: float) -> bool:
        row = self._spans[int((box.y0 + box.y1) / 2 / self._size)]
        return any(_touches(box, span, across, -0.1 * self._size) for span in row)
