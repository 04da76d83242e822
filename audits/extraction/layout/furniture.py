"""What repeats from page to page and belongs to no clause: stamps, running headers and footers, page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from ..page import Page, Span
from ..result import Discard, Reason
from ..text import CAPTION, CODE, SENTENCE_END, squeezed
from .lines import Line, build_lines, make_line
from .strays import find_line_numbers, find_specks, is_ruled

EDGE = 0.2  # of the page's height: headers and footers lie within it
MARGIN = 0.13  # and a page number within this
GRID = 6  # points within which two places are the same
MOST_LINES = 7  # in a header: a firm's procedures carry a small table there
ORNAMENT = r"\-‒—–―－−─━一_~～|·•・●*()（）\[\]〔〕【】"
PAGE_NUMBER = re.compile(
    rf"[{ORNAMENT}.。]*(?:\d{{1,4}}(?:[/／]\d{{1,4}})?|[ivxlIVXL]{{1,6}}|[Ⅰ-ⅿ]{{1,3}})"
    rf"(?:[{ORNAMENT}]*|(?<=[·•]\d)[.。]|(?<=[·•]\d\d)[.。])"
    r"|(?:共\d+页)?第\d+页[,，/]?(?:共\d+页)?|(?i:page|p[áa]gina|seite)\d+(?:(?:of|de|sur|von|di|/)\d+)?"
)
# Older Chinese standards date themselves at the foot of their first page of text.
APPROVAL = re.compile(r"[^，。]{0,30}\d{4}\D\d\d?\D\d\d?日?(?:批准|发布).{0,3}\d{4}\D\d\d?\D\d\d?日?实施")
NUMBERED = re.compile(
    r"(?:[A-Z]\.)?\d{1,2}(?:\.\d+)+|\d{1,2}\.?\s+\D|\d{1,2}[^\x00-\xff]|第.{1,8}[章节条]|附\s*录|(?i:annex|anexo)"
)


def strip_furniture(pages: list[Page]) -> tuple[list[list[Line]], list[Discard]]:
    """Each page's lines without its furniture, and what was taken. Sideways text comes last, a line a span."""
    stamps = _stamps(pages)
    discards = [
        Discard(Reason.HEADER if _at_edge(span.baseline, page) else Reason.WATERMARK, page.number, span.text)
        for page in pages
        for span in page.spans
        if id(span) in stamps
    ]
    sheets = []
    for page in pages:
        spans, overprints = _without_overprint([s for s in page.spans if id(s) not in stamps and not s.sideways])
        discards += [Discard(Reason.HIDDEN, page.number, span.text) for span in overprints]
        lines = build_lines(spans, page.number)
        if specks := {id(span): span for span in find_specks(lines, page)}:
            discards += [Discard(Reason.UNREADABLE, page.number, span.text) for span in specks.values()]
            lines = build_lines((span for span in spans if id(span) not in specks), page.number)
        sheets.append(lines)
    for page, lines, counters in zip(pages, sheets, find_line_numbers(sheets, pages), strict=True):
        if taken := set(map(id, counters)):
            discards += [Discard(Reason.HEADER, page.number, span.text) for span in counters]
            lines[:] = build_lines([s for line in lines for s in line.spans if id(s) not in taken], page.number)
    running = {line for top in (True, False) for line in _running(pages, sheets, top)}
    discards += [Discard(Reason.HEADER, line.page, line.text) for lines in sheets for line in lines if line in running]
    for page, lines in zip(pages, sheets, strict=True):
        lines[:] = [line for line in lines if line not in running]
        lines += [make_line([span], page.number) for span in page.spans if span.sideways and id(span) not in stamps]
    return sheets, discards


def _at_edge(y: float, page: Page) -> bool:
    return min(y, page.height - y) < MARGIN * page.height


def _without_overprint(spans: list[Span]) -> tuple[list[Span], list[Span]]:
    """Some producers make bold by printing the same text several times, a hair apart."""
    kept: list[Span] = []
    copies: list[Span] = []
    seen: defaultdict[tuple[str, int], list[Span]] = defaultdict(list)
    for span in spans:
        text, band, hair = span.text.strip(), int(span.baseline / 4), 0.12 * span.size
        near = (other for row in (band - 1, band, band + 1) for other in seen.get((text, row), ()))
        if any(abs(other.x0 - span.x0) < hair and abs(other.baseline - span.baseline) < hair for other in near):
            copies.append(span)
        else:
            kept.append(span)
            seen[text, band].append(span)
    return kept, copies


def _stamps(pages: list[Page]) -> set[int]:
    """The ids of spans that stand at one place on most pages, and are not set like the text they may lie across."""

    def look(span: Span) -> tuple[str, str, int]:
        return span.text.strip(), span.font, round(span.size)

    def place(span: Span) -> tuple[tuple[str, str, int], int, int]:
        return look(span), round(span.x0 / GRID), round(span.baseline / GRID)

    printed = [page for page in pages if page.spans]
    counts = Counter(key for page in printed for key in {place(span) for span in page.spans})
    fixed = {key for key, count in counts.items() if count >= max(3, len(printed) / 2)}
    in_style: Counter[tuple[str, int]] = Counter()
    fixed_in_style: Counter[tuple[str, int]] = Counter()
    for key, count in counts.items():
        text, font, size = key[0]
        in_style[font, size] += count * len(text)
        fixed_in_style[font, size] += count * len(text) * (key in fixed)

    def is_stamp(key: tuple[tuple[str, str, int], int, int]) -> bool:
        (text, font, size), _, y = key
        own_type = fixed_in_style[font, size] > 0.8 * in_style[font, size]
        if _at_edge(GRID * y, printed[0]):  # leave a header's short words in their line, by which it is known
            return own_type and len(text) > 5
        return own_type or (len(text) >= 8 and counts[key] >= max(4, 0.9 * len(printed)))

    stamps = set(filter(is_stamp, fixed))
    anywhere = {key[0] for key in stamps if len(key[0][0]) >= 25}  # on a page of another size it moves
    if not stamps:
        return set()
    return {id(span) for page in printed for span in page.spans if place(span) in stamps or look(span) in anywhere}


def _running(pages: list[Page], sheets: list[list[Line]], top: bool) -> Iterator[Line]:
    """Peel lines off one edge of each page, while they stand at a height where text repeats."""

    def depth(line: Line, page: Page) -> float:
        return line.baseline if top else page.height - line.baseline

    edges = [
        [line for line in (lines if top else lines[::-1])[:MOST_LINES] if depth(line, page) < EDGE * page.height]
        for page, lines in zip(pages, sheets, strict=True)
    ]
    slots: defaultdict[int, dict[int, list[str]]] = defaultdict(dict)  # by height, then page
    for page, lines in zip(pages, edges, strict=True):
        for line in lines:
            reach = 2 if not line.scanned else 9  # scans shift
            for height in range(round(depth(line, page)) - reach, round(depth(line, page)) + reach + 1):
                slots[height].setdefault(page.number, []).append(_wording(line))
    printed = sum(map(bool, sheets))
    repeats = {height: _repeats(slot, printed) for height, slot in slots.items()}
    habitual = {text for found in repeats.values() for text in found if len(text) > 5 and found[text] > 2}
    for page, lines in zip(pages, edges, strict=True):
        numbered = False
        misread: list[Line] = []
        for index, line in enumerate(lines):
            found, wording = repeats[round(depth(line, page))], _wording(line)
            # A download site prints its name below the page's own number.
            inner = lines[index + 1 : index + 2]
            clear = not top and all(line.baseline - other.baseline > 1.3 * other.size for other in inner)
            outermost = (index == 0 or clear) and depth(line, page) < MARGIN * page.height
            if wording == "#":
                running = not numbered and (outermost or wording in found)
                numbered = True
            elif wording in found:
                running = _is_header(line, page, found[wording], printed, depth(line, page) / page.height)
            elif APPROVAL.fullmatch(squeezed(line.text)):
                running = not top
            elif index == numbered and page.number > 1:
                known = wording in habitual or (top and CODE.fullmatch(squeezed(line.text)) is not None)
                running = (known and not is_ruled(line, page)) or _is_variant(line, found, printed)
            else:
                running = (index > 0 or line.scanned) and _is_like(line, found, printed)
            if running:
                yield from (*misread, line)
                misread = []
            elif line.scanned and depth(line, page) < MARGIN * page.height / 2:
                misread.append(line)  # it is furniture too, if some stands further in
            else:
                break


def _wording(line: Line) -> str:
    """The line without what changes from page to page; "#" for a page number."""
    text = squeezed(line.text)
    if PAGE_NUMBER.fullmatch(text):
        return "#"
    if NUMBERED.match(line.text) and not re.search(r"^\d+\s|[©/]|\d{4}", line.text):
        return text
    words = re.sub(r"(?:^|\t)[ivx]+\b|\b[ivx]+$", "", line.text)
    return "".join(filter(str.isalpha, words)) or text


def _repeats(slot: dict[int, list[str]], printed: int) -> dict[str, int]:
    """The wordings that recur at one height on pages close together, counted; none if body text stands there too."""
    counts = Counter(text for texts in slot.values() for text in set(texts))
    running = {
        text for page, texts in slot.items() for text in texts for step in (1, 2) if text in slot.get(page + step, ())
    }
    repeats = {text: count for text, count in counts.items() if text in running}
    covered = sum(any(text in repeats for text in texts) for texts in slot.values())
    enough = covered >= 0.55 * len(slot) and covered >= min(0.3 * printed, 5)
    return repeats if enough else {}


def _is_header(line: Line, page: Page, count: int, printed: int, depth: float) -> bool:
    """Whether a line that stands alike on `count` pages does so by design. Text repeats by chance, too."""
    if count < 3:
        return depth < MARGIN and not NUMBERED.match(line.text) and not SENTENCE_END.search(line.text)
    if count >= 0.6 * printed or depth < 0.07:
        return True
    heads_table = is_ruled(line, page) or CAPTION.match(line.text) or line.text.count("\t") > 2
    return not heads_table and (count >= 0.3 * printed or (depth < MARGIN and not SENTENCE_END.search(line.text)))


def _is_variant(line: Line, repeats: dict[str, int], printed: int) -> bool:
    """A header that differs from all others, as one that names a section of a single page does."""
    plain = not (NUMBERED.match(line.text) or SENTENCE_END.search(line.text) or CAPTION.match(line.text))
    usual = sum(repeats.values()) >= max(4, 0.6 * printed)
    return (plain and usual and len(line.text) < 40) or _is_like(line, repeats, printed)


def _is_like(line: Line, repeats: dict[str, int], printed: int) -> bool:
    """Nearly what other pages have at its height: OCR misread it, or it counts something."""
    if not line.scanned and sum(repeats.values()) < max(4, 0.3 * printed):
        return False
    return any(SequenceMatcher(None, _wording(line)[:80], text[:80]).ratio() > 0.7 for text in list(repeats)[:10])
