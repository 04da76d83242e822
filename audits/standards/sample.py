"""A small standard of our own writing, typeset as a PDF, to try the import on."""

import textwrap
from pathlib import Path
from typing import NamedTuple

from audits.common.mupdf import mupdf

CODE = "Q/EMS 001-2026"
TITLE = "示例工厂环境管理规范"
FILENAME = "示例标准.pdf"
LEFT, TOP, BOTTOM = 72, 100, 760
LINE_LENGTH = 41  # characters


class PrintedLine(NamedTuple):
    x: float
    y: float
    size: float
    text: str


def sample_pdf() -> bytes:
    with mupdf() as pymupdf, pymupdf.open() as document:
        font = pymupdf.Font("china-s")
        for lines in _pages():
            page = document.new_page()
            writer = pymupdf.TextWriter(page.rect)
            for x, y, size, text in lines:
                writer.append((x, y), text, font, size)
            writer.write_text(page)
        document.subset_fonts()
        return document.tobytes(garbage=4, deflate=True, no_new_id=True)


def _pages() -> list[list[PrintedLine]]:
    cover = [PrintedLine(400, 120, 14, CODE), PrintedLine(168, 330, 26, TITLE)]
    pages = [cover]
    y = BOTTOM
    for paragraph in Path(__file__).with_name("sample.md").read_text("utf-8").splitlines():
        is_heading = paragraph.startswith("# ")
        if is_heading:
            y += 12
        size = 12.5 if is_heading else 11
        lowest = BOTTOM - 40 if is_heading else BOTTOM  # a heading needs room for text below it
        for line in _wrapped(paragraph):
            if y >= lowest or line.startswith(("1 ", "附录")):
                header, page_number = PrintedLine(440, 60, 9, CODE), PrintedLine(295, 800, 9, str(len(pages)))
                pages.append([header, page_number])
                y = TOP
            text = line.lstrip("\u3000")
            indent = len(line) - len(text)
            pages[-1].append(PrintedLine(LEFT + 11 * indent, y, size, text))
            y += 21
    return pages


def _wrapped(paragraph: str) -> list[str]:
    """Lines are filled to their end, as in Chinese print. Spaces are hidden meanwhile, or it would break at them."""
    is_running_text = not paragraph.startswith("# ") and not paragraph[0].isdigit()
    indent = "\u3000\u3000" if is_running_text else ""
    lines = textwrap.wrap(paragraph.removeprefix("# ").replace(" ", "\0"), LINE_LENGTH, initial_indent=indent)
    return [line.replace("\0", " ") for line in lines]
