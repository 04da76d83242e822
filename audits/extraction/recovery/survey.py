"""Find the areas that may hold text which the text layer lacks. This looks only at boxes, and renders nothing."""

import re
from collections import Counter, defaultdict
from enum import Enum, auto
from statistics import median
from typing import NamedTuple

from ..page import Box, PdfPage, TextSpan
from ..result import Reason

FEW_CHARACTERS = 30
HEAD = 0.06  # of the page's height at either end, where logos stand
LARGEST_BODY = 16  # points; a cover's type is no measure of a line
TALLEST_WORD = 2.2  # ems
FIGURE_CAPTION = re.compile(r"\s*(?:附?[图圖]|Fig|Bild|Abb|Diagram)", re.IGNORECASE)
DIGITS = re.compile(r"\d+")


class AreaKind(Enum):
    PAGE = auto()  # pictures or drawings, with hardly any text of its own
    REDRAWN = auto()  # a page whose text could not be deciphered, to be read as it is shown
    PASSAGE = auto()  # a large picture among the text, which may be a pasted passage or table
    WORD = auto()  # a picture or outlines the height of a line, where a word could stand


class OcrArea(NamedTuple):
    kind: AreaKind
    page: PdfPage
    box: Box


def _whole(page: PdfPage, kind: AreaKind) -> OcrArea:
    return OcrArea(kind, page, Box(0, 0, page.width, page.height))


def survey(pages: list[PdfPage]) -> list[OcrArea]:
    dropped = Counter(text for page in pages for text in {discard.text for discard in page.discards})
    illegible = {page.number: page for page in pages if _is_illegible(page, dropped)}
    found = [_whole(page, AreaKind.REDRAWN) for page in illegible.values()]
    illustrated = [page for page in pages if (page.images or page.shapes) and page.number not in illegible]
    repeated = RepeatedContent(illustrated, often=max(2, 0.4 * len(pages)))
    for page in illustrated:
        found += _areas_on(page, repeated)
    return sorted(found, key=lambda area: area.page.number)


class RepeatedContent:
    """The text and the art that stand on many pages, such as headers and logos."""

    def __init__(self, pages: list[PdfPage], often: float) -> None:
        self._often = often
        self._texts = Counter(text for page in pages for text in {DIGITS.sub("", span.text) for span in page.spans})
        self._places = Counter(place for page in pages for place in set(map(_place, page.images + page.shapes)))

    def other_text(self, spans: list[TextSpan]) -> list[TextSpan]:
        return [span for span in spans if self._texts[DIGITS.sub("", span.text)] <= self._often]

    def other_art(self, page: PdfPage) -> list[Box]:
        return [box for box in page.images + page.shapes if self._places[_place(box)] <= self._often]


def _areas_on(page: PdfPage, repeated: RepeatedContent) -> list[OcrArea]:
    spans = [span for span in page.spans if span.text.strip()]
    own_text, art = repeated.other_text(spans), repeated.other_art(page)
    pictures = _merge(page.images, 1, 1)
    large = [box for box in pictures if _size(box) > 0.08 * page.width * page.height]
    captions = _captions(own_text)
    if _length(own_text) < FEW_CHARACTERS and not captions and (large or sum(map(_size, art)) > 1500):
        return [_whole(page, AreaKind.PAGE)]
    found = [_passage(box, page) for box in large if _may_be_passage(box, page, own_text, captions)]
    if spans and art:
        found += [OcrArea(AreaKind.WORD, page, box) for box in _words(art, pictures, page, spans)]
    return found


def _passage(box: Box, page: PdfPage) -> OcrArea:
    return _whole(page, AreaKind.PAGE) if fills_page(box, page) else OcrArea(AreaKind.PASSAGE, page, box)


def _captions(spans: list[TextSpan]) -> list[TextSpan]:
    return [span for span in spans if FIGURE_CAPTION.match(span.text)]


def fills_page(box: Box, page: PdfPage) -> bool:
    return _size(box) > 0.7 * page.width * page.height


def _is_illegible(page: PdfPage, dropped: Counter[str]) -> bool:
    """Deciphering failed, or the page's own text was taken for a watermark: a font may draw at any scale or slant."""
    unsure = [span for span in page.spans if span.confidence is not None and span.confidence < 0.3]
    lost = sum(len(one.text) for one in page.discards if one.reason is Reason.WATERMARK and dropped[one.text] < 3)
    if not unsure and lost < 2 * FEW_CHARACTERS:
        return False
    return 2 * _length(unsure) + lost > _length(page.spans)


def _place(box: Box) -> tuple[int, ...]:
    return tuple(map(round, box))


def _size(box: Box) -> float:
    return (box.x1 - box.x0) * (box.y1 - box.y0)


def _length(spans: list[TextSpan]) -> int:
    return sum(len(span.text.strip()) for span in spans)


def _touches(box: Box, other: Box | TextSpan, across: float = 0, down: float = 0) -> bool:
    return (
        box.x0 - across < other.x1
        and other.x0 < box.x1 + across
        and box.y0 - down < other.y1
        and other.y0 < box.y1 + down
    )


def _merge(boxes: list[Box], across: float, down: float) -> list[Box]:
    """Join boxes that touch. Scanners cut a page into strips, and outlines come a letter at a time."""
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


def _may_be_passage(box: Box, page: PdfPage, spans: list[TextSpan], captions: list[TextSpan]) -> bool:
    """As wide as a passage, and neither a background nor a captioned figure."""
    if box.x1 - box.x0 <= 0.4 * page.width:
        return False
    characters_on_it = _length([span for span in spans if _touches(box, span, 0, -2)])
    is_background = characters_on_it >= 200 * _size(box) / page.width / page.height
    return not is_background and not any(_touches(box, span, page.width, 8 * span.size) for span in captions)


def _words(art: list[Box], pictures: list[Box], page: PdfPage, spans: list[TextSpan]) -> list[Box]:
    """Small pictures and outlines that stand where text would, and are not the labels of a figure."""
    text = TypedText(spans)
    size = text.size
    figures = _figures(art + pictures, page, size)
    candidates = _line_high_art(art, page, text)
    prose: list[Box | TextSpan] = [*spans, *(box for box in candidates if box.x1 - box.x0 > 15 * size)]
    captions = _captions(spans)

    def is_word(box: Box) -> bool:
        opens_line, beside_text = box.x0 < text.margin + 4 * size, text.touches(box, 2 * size)
        if opens_line and beside_text:
            return not any(_touches(box, figure, 1, 1) for figure in figures)
        if not (opens_line or beside_text or box.x1 - box.x0 > 4 * size):
            return False
        if not opens_line and any(caption.y0 > box.y0 for caption in captions):
            return False
        near_prose = any(_touches(box, line, 4 * size, 2.5 * size) for line in prose)
        return near_prose and not any(_touches(box, figure, page.width, 3 * size) for figure in figures)

    return list(filter(is_word, candidates))


def _figures(art: list[Box], page: PdfPage, size: float) -> list[Box]:
    return [box for box in art if box.y1 - box.y0 >= TALLEST_WORD * size and _size(box) < page.width * page.height / 2]


def _line_high_art(art: list[Box], page: PdfPage, text: "TypedText") -> list[Box]:
    """Small art that lies under no text, joined along each line."""
    size, tallest = text.size, TALLEST_WORD * text.size
    small = [box for box in art if box.y1 - box.y0 < tallest and not text.touches(box, -0.3 * size)]
    return [
        box
        for box in _merge(small, 0.9 * size, -0.1)
        if 0.5 * size < box.y1 - box.y0 < tallest and HEAD < box.y0 / page.height < 1 - HEAD
    ]


class TypedText:
    """A page's spans, indexed by height: a drawing may have thousands of small shapes to test against them."""

    def __init__(self, spans: list[TextSpan]) -> None:
        self.size = min(median(span.size for span in spans), LARGEST_BODY)
        self.margin = min(span.x0 for span in spans)
        self._rows = defaultdict(list)
        for span in spans:
            for row in range(int(span.y0 / self.size), int(span.y1 / self.size) + 1):
                self._rows[row].append(span)

    def touches(self, box: Box, across: float) -> bool:
        row = self._rows[int((box.y0 + box.y1) / 2 / self.size)]
        return any(_touches(box, span, across, -0.1 * self.size) for span in row)
