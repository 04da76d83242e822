"""A small standard of our own writing, typeset as a PDF, to try the import on."""

import textwrap
from pathlib import Path

from audits.common.mupdf import mupdf

CODE = "Q/EMS 001-2026"
TITLE = "示例工厂环境管理规范"
FILENAME = "示例标准.pdf"
LEFT, TOP, BOTTOM = 72, 100, 760
LINE_LENGTH = 41  # characters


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


def _pages() -> list[list[tuple[float, float, float, str]]]:
    pages: list[list[tuple[float, float, float, str]]] = [[(400, 120, 14, CODE), (168, 330, 26, TITLE)]]
    y = BOTTOM
    for paragraph in Path(__file__).with_name("sample.md").read_text("utf-8").splitlines():
        is_heading = paragraph.startswith("# ")
        y += 12 * is_heading
        indent = "" if is_heading or paragraph[0].isdigit() else "\u3000\u3000"
        for line in textwrap.wrap(paragraph.removeprefix("# ").replace(" ", "\0"), LINE_LENGTH, initial_indent=indent):
            if y >= BOTTOM - 40 * is_heading or line.startswith(("1\0", "附录")):
                pages.append([(440, 60, 9, CODE), (295, 800, 9, str(len(pages)))])
                y = TOP
            text = line.lstrip("\u3000").replace("\0", " ")
            pages[-1].append((LEFT + 11 * (len(line) - len(text)), y, 12.5 if is_heading else 11, text))
            y += 21
    return pages
