"""Step 1: what a page's text layer shows, with its images and lines."""

import re
from collections import Counter
from typing import Any

import pymupdf

from .page import Box, Page, Span
from .result import Discard, Reason

FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS
TEXT, VECTOR = 0, 3
PAINTED = pymupdf.mupdf.FZ_STEXT_FILLED | pymupdf.mupdf.FZ_STEXT_STROKED
ZERO_WIDTH = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
THICKEST_RULE = 3
SMALLEST_TEXT = 2.5

Block = dict[str, Any]


def read_page(source: pymupdf.Page) -> Page:
    blocks, images = _content(source)
    turn = _upright(source, blocks)
    frame = source.rect * source.derotation_matrix * turn
    page = Page(source.number + 1, frame.width, frame.height, to_display=tuple(~turn * source.rotation_matrix))
    if turn != pymupdf.Identity:
        _turn(blocks, turn)
    page.images = [Box(*pymupdf.Rect(box) * turn) for box in images]
    for block in blocks:
        if block["type"] == TEXT:
            for line in block["lines"]:
                _add_line(page, line)
        elif block["type"] == VECTOR:
            box = Box(*block["bbox"])
            thin, long = sorted((box.x1 - box.x0, box.y1 - box.y0))
            (page.rules if thin <= THICKEST_RULE < long else page.shapes).append(box)
    return page


def _content(source: pymupdf.Page) -> tuple[list[Block], list[Box]]:
    text = source.get_textpage(flags=FLAGS | pymupdf.TEXT_PRESERVE_IMAGES)
    images = [image["bbox"] for image in text.extractIMGINFO()]
    if images:  # the dictionary would hold each one's pixels
        text = source.get_textpage(flags=FLAGS)
    return text.extractDICT()["blocks"], images


def _upright(source: pymupdf.Page, blocks: list[Block]) -> pymupdf.Matrix:
    """The quarter turn after which most of the text runs from left to right."""
    votes = Counter({source.rotation: 0})
    for block in blocks:
        for line in block.get("lines", ()):
            x, y = line["dir"]
            if max(abs(x), abs(y)) > 0.99:
                angle = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}[round(x), round(y)]
                votes[angle] += sum(len(span["text"].strip()) for span in line["spans"])
    turn = pymupdf.Matrix(votes.most_common(1)[0][0])
    frame = source.rect * source.derotation_matrix * turn
    return turn * pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)


def _turn(blocks: list[Block], turn: pymupdf.Matrix) -> None:
    for block in blocks:
        block["bbox"] = pymupdf.Rect(block["bbox"]) * turn
        for line in block.get("lines", ()):
            line["dir"] = pymupdf.Point(line["dir"]) * turn - pymupdf.Point(turn.e, turn.f)
            for span in line["spans"]:
                span["bbox"] = pymupdf.Rect(span["bbox"]) * turn
                span["origin"] = pymupdf.Point(span["origin"]) * turn


def _add_line(page: Page, line: Block) -> None:
    x, y = line["dir"]
    for raw in line["spans"]:
        text = ZERO_WIDTH.sub("", raw["text"])
        if not text:
            continue
        box = raw["bbox"]
        bold = bool(raw["flags"] & pymupdf.TEXT_FONT_BOLD)
        span = Span(text, box[0], box[2], raw["origin"][1], raw["size"], raw["font"], bold)
        if x < 0.99:
            span.sideways = Box(*box)
        if not raw["alpha"] or not raw["char_flags"] & PAINTED:
            page.hidden.append(span)
        elif max(abs(x), abs(y)) < 0.99 or span.size < SMALLEST_TEXT:
            page.discards.append(Discard(Reason.WATERMARK, page.number, text))
        else:
            page.spans.append(span)
