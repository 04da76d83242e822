"""Step 1: what a page's text layer shows, with its images and lines."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pymupdf

from .page import Box, PdfPage, TextSpan
from .result import Discard, Reason

FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS
TEXT, IMAGE, VECTOR = 0, 1, 3
PAINTED = pymupdf.mupdf.FZ_STEXT_FILLED | pymupdf.mupdf.FZ_STEXT_STROKED
ZERO_WIDTH = frozenset("\x08\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff")
SPACES = frozenset(" \t\n\r\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u3000")
LEVEL = 0.99  # the cosine above which text counts as level
THICKEST_RULE = 3
SMALLEST_TEXT = 3.5
LARGE_TEXT = 20
WHITE, PALE = 0xF8, 0xA0
SPAN_GAP = 0.45  # in ems; a cell border or gutter may lie in a wider gap

Raw = dict[str, Any]  # a block, line, span or character of PyMuPDF's "rawdict", which is JSON


def read_page(source: pymupdf.Page, recording: pymupdf.DisplayList | None = None) -> PdfPage:
    """`recording` is the unrotated page with its characters corrected, to be read in its place."""
    blocks, images = _content(source, recording)
    turn = _upright(source, blocks)
    frame = source.rect * source.derotation_matrix * turn
    page = PdfPage(source.number + 1, frame.width, frame.height, to_display=tuple(~turn * source.rotation_matrix))
    if turn != pymupdf.Identity:
        _turn(blocks, turn)
    page.images = [Box(*pymupdf.Rect(box) * turn) for box in images]
    for block in blocks:
        if block["type"] == VECTOR:
            _add_vector(page, block)
    for block in blocks:
        for line in block.get("lines", ()):
            _add_line(page, line)
    return page


def _content(source: pymupdf.Page, recording: pymupdf.DisplayList | None) -> tuple[list[Raw], list[Box]]:
    def text_page(flags: int) -> pymupdf.TextPage:
        return pymupdf.TextPage(recording.get_textpage(flags)) if recording else source.get_textpage(flags=flags)

    text = text_page(FLAGS | pymupdf.TEXT_PRESERVE_IMAGES)
    images = [block[:4] for block in text.extractBLOCKS() if block[6] == IMAGE]
    if images:  # the dictionary would hold each one's pixels
        text = text_page(FLAGS)
    return text.extractRAWDICT()["blocks"], images


def _upright(source: pymupdf.Page, blocks: list[Raw]) -> pymupdf.Matrix:
    """The quarter turn after which most of the text runs from left to right."""
    votes = Counter({source.rotation: 0})
    for block in blocks:
        for line in block.get("lines", ()):
            x, y = line["dir"]
            if max(abs(x), abs(y)) > LEVEL and not line["wmode"]:
                angle = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}[round(x), round(y)]
                votes[angle] += sum(len(span["chars"]) for span in line["spans"])
    turn = pymupdf.Matrix(votes.most_common(1)[0][0])
    frame = source.rect * source.derotation_matrix * turn
    return turn * pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)


def _turn(blocks: list[Raw], turn: pymupdf.Matrix) -> None:
    a, b, c, d, e, f = turn.a, turn.b, turn.c, turn.d, turn.e, turn.f

    def point(x: float, y: float) -> tuple[float, float]:
        return a * x + c * y + e, b * x + d * y + f

    def move(item: Raw) -> None:
        (x0, y0), (x1, y1) = point(*item["bbox"][:2]), point(*item["bbox"][2:])
        item["bbox"] = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    for block in blocks:
        move(block)
        for line in block.get("lines", ()):
            x, y = point(*line["dir"])
            line["dir"] = x - e, y - f
            for span in line["spans"]:
                move(span)
                for char in span["chars"]:
                    move(char)
                    char["origin"] = point(*char["origin"])


def _add_vector(page: PdfPage, block: Raw) -> None:
    x0, y0, x1, y1 = box = Box(*block["bbox"])
    thin, long = sorted((x1 - x0, y1 - y0))
    if thin <= THICKEST_RULE < long:
        page.rules.append(box)
    elif block["stroked"] and block["isrect"]:
        page.rules += [Box(x0, y0, x1, y0), Box(x0, y1, x1, y1), Box(x0, y0, x0, y1), Box(x1, y0, x1, y1)]
    elif _darkest(block["color"]) < WHITE:
        page.shapes.append(box)


def _add_line(page: PdfPage, line: Raw) -> None:
    x, y = line["dir"]
    for raw in line["spans"]:
        spans = list(_level_spans(raw) if x > LEVEL else _sideways_span(raw))
        shade = _darkest(raw["color"])
        diagonal = max(abs(x), abs(y)) < LEVEL
        pale = PALE < shade < WHITE or raw["alpha"] < PALE
        if not raw["alpha"] or not raw["char_flags"] & PAINTED:
            page.hidden += spans
        elif shade >= WHITE and not _has_backdrop(page, Box(*raw["bbox"])):
            page.discards += [Discard(Reason.HIDDEN, page.number, span.text) for span in spans]
        elif diagonal or raw["size"] < SMALLEST_TEXT or (raw["size"] > LARGE_TEXT and pale):
            page.discards += [Discard(Reason.WATERMARK, page.number, span.text) for span in spans]
        else:
            page.spans += spans


def _level_spans(raw: Raw) -> Iterator[TextSpan]:
    """Cut at wide gaps and at changes of baseline. A span may open or close with a space, outside its box."""
    size = raw["size"]
    reach, drift = SPAN_GAP * size, 0.15 * size
    style = size, raw["font"], bool(raw["flags"] & pymupdf.TEXT_FONT_BOLD)
    text = space = ""
    start = end = baseline = 0.0
    for char in raw["chars"]:
        letter = char["c"]
        if letter in SPACES:
            space = " "
        elif letter not in ZERO_WIDTH:
            x0, _, x1, _ = char["bbox"]
            y = char["origin"][1]
            if text and (x0 - end > reach or x1 < start or abs(y - baseline) > drift):
                yield TextSpan(text, start, end, baseline, *style)
                text = ""
            if not text:
                start, end, baseline = x0, x1, y
            text += space + letter
            space = ""
            if x1 > end:
                end = x1
    if text:
        yield TextSpan(text + space, start, end, baseline, *style)


def _sideways_span(raw: Raw) -> Iterator[TextSpan]:
    box = Box(*raw["bbox"])
    if text := "".join(char["c"] for char in raw["chars"] if char["c"] not in ZERO_WIDTH).strip():
        yield TextSpan(text, box.x0, box.x1, (box.y0 + box.y1) / 2, raw["size"], raw["font"], sideways=box)


def _darkest(colour: int) -> int:
    return min(colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF)


def _has_backdrop(page: PdfPage, text: Box) -> bool:
    x, y = (text.x0 + text.x1) / 2, (text.y0 + text.y1) / 2
    return any(box.x0 <= x <= box.x1 and box.y0 <= y <= box.y1 for box in (*page.shapes, *page.images))
