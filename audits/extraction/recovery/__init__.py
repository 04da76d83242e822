"""Step 2: recover what the text layer lacks or garbles.

Every file passes through here, so each dear library is imported only once cheaper evidence calls for it.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

import pymupdf

from ..page import DOUBTFUL, Page
from ..result import Problem, ProblemKind
from .language import UNMAPPED, WIDE_WORD, WORD, is_gibberish, lacks_spaces, reads_as_language
from .survey import Kind, Task, fills_page, survey
from .symbols import spell_dashes, spell_symbols

if TYPE_CHECKING:
    from .engine import Engine

SAMPLE = 3000  # characters of a font
STEPS = 1000
DECIPHERING = 600  # steps, where there are fonts to decipher


def recover(document: pymupdf.Document, pages: list[Page], progress: Callable[[int, int], None]) -> list[Page]:
    """The pages with their true text. What stays unsure has a low confidence, and a problem on its page."""
    engine = cache(_load_engine)
    _hide_covered_text(document, pages)
    garbled = _garbled_pages(document, pages)
    start = DECIPHERING if garbled else 0
    if garbled:
        from .fonts import repair

        repaired = repair(document, garbled, engine, lambda done, total: progress(start * done // total, STEPS))
        for page, new in zip(garbled, repaired, strict=True):
            page.spans, page.hidden, page.discards = _with_symbols(new).spans, new.hidden, new.discards
            spell_dashes(page)
    if tasks := _worth_reading(document, survey(pages), lambda: progress(start, STEPS)):
        from .ocr import perform

        perform(document, tasks, engine(), lambda done: progress(start + (STEPS - start) * done // len(tasks), STEPS))
    for page in pages:
        _report(page)
    return pages


def _load_engine() -> "Engine":
    from .engine import Engine

    return Engine()


def _hide_covered_text(document: pymupdf.Document, pages: list[Page]) -> None:
    """Some scanners paint the page's picture over their OCR layer. Two pages that show their text end the search."""
    shown = 0
    for page in pages:
        if shown < 2 and page.spans and any(fills_page(box, page) for box in page.images):
            from .render import shows_text

            if shows_text(document[page.number - 1], page):
                shown += 1
            else:
                page.spans, page.hidden, shown = [], page.hidden + page.spans, -2


def _with_symbols(page: Page) -> Page:
    for span in page.spans:
        if not span.text.isascii() and UNMAPPED.search(span.text):
            span.text = spell_symbols(span.text, span.font)
    return page


def _texts_by_font(page: Page) -> dict[str, str]:
    texts = defaultdict(list)
    for span in page.spans:
        texts[span.font].append(span.text)
    return {font: "\n".join(parts) for font, parts in texts.items()}


def _garbled_pages(document: pymupdf.Document, pages: list[Page]) -> list[Page]:
    numbers = set()
    uses = defaultdict(list)
    for page in pages:
        for font, text in _texts_by_font(_with_symbols(page)).items():
            uses[font].append((page, text))
            if UNMAPPED.search(text) or WIDE_WORD.search(text):
                numbers.add(page.number)
    suspects = {}
    for font, shown in uses.items():
        sample = "".join(text[: SAMPLE // len(shown) + 20] for _, text in shown)
        if lacks_spaces(sample):
            numbers |= {page.number for page, text in shown if WORD.search(text)}
        if any(page.number not in numbers for page, _ in shown) and not reads_as_language(sample):
            suspects[font] = max(shown, key=lambda use: len(use[1]))[0]
    if suspects:
        from .fonts import confirm

        numbers |= {page.number for font in confirm(document, suspects) for page, _ in uses[font]}
    return [page for page in pages if page.number in numbers]


def _worth_reading(document: pymupdf.Document, tasks: list[Task], tick: Callable[[], None]) -> list[Task]:
    """Glance at the parts of pages, to leave figures and ornaments alone."""
    kept = []
    for _, group in groupby(tasks, lambda task: task.page.number):
        parts = list(group)
        page = parts[0].page
        if parts[0].kind in (Kind.PAGE, Kind.REDRAWN):
            kept.append(parts[0])
            continue
        from .render import Canvas

        canvas = Canvas(document[page.number - 1], page)
        tests = {Kind.WORD: canvas.looks_like_a_word}
        kept += [task for task in parts if tests.get(task.kind, canvas.looks_like_lines)(task.box)]
        tick()
    return kept


def _report(page: Page) -> None:
    texts = _texts_by_font(page)
    gibberish = {font for font, text in texts.items() if is_gibberish(text)}
    if gibberish or any(map(UNMAPPED.search, texts.values())):
        unreadable = [span for span in page.spans if span.font in gibberish or UNMAPPED.search(span.text)]
        for span in unreadable:
            span.text, span.confidence = UNMAPPED.sub("\ufffd", span.text), 0
        page.problems.append(Problem(ProblemKind.UNREADABLE_TEXT, page.number, detail=unreadable[0].text[:40]))
    read = [span for span in page.spans if span.confidence]
    unsure = [span for span in read if (span.confidence or 0) < DOUBTFUL]
    if sum(len(span.text) for span in unsure) > 0.2 * sum(len(span.text) for span in page.spans):
        page.problems.append(Problem(ProblemKind.LOW_CONFIDENCE, page.number, detail=unsure[0].text[:40]))
