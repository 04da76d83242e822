"""Margins, footnotes, and where paragraphs begin."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from ..page import Page
from ..text import CAPTION, CODE, HAN, LIST_MARKER, NOTE, SENTENCE_END, width
from .lines import Line, Role

FOOTNOTE_MARK = re.compile(r"采用说明|(?:注[:：]\s?)?(?:\d{1,2}\s?[)）]?|[⁰¹²³⁴-⁹]+⁾?|[*①-⑳]+)(?![\d.．])")
FIRST_WORD = re.compile(f"[^\\s{HAN}]*")
MID_SENTENCE = re.compile(f"[{HAN}，、]$")
NUMBERED = re.compile(r"(?:[A-Z]|\d+)\.\d|\d+\.?\s")
LOOSE = 1.32  # times the usual distance between lines: a new paragraph


def body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size * 2) / 2] += len(line.text) if line.role is Role.TEXT else 0
    return sizes.most_common(1)[0][0] if sizes else 0


def set_margins(blocks: list[tuple[Page, list[Line], bool]]) -> None:
    """A block's margins are those of its own lines or, if too few of these are full, of like pages."""
    measured = []
    alike: defaultdict[tuple[int, ...], list[tuple[float, float]]] = defaultdict(list)
    for page, lines, halved in blocks:
        text = [line for line in lines if line.role is Role.TEXT] or lines
        size = text[len(text) // 2].size
        left = _shared(sorted(line.x0 for line in text), 2, size) or min(line.x0 for line in text)
        right = _shared(sorted((line.x1 for line in text), reverse=True), 3, 1.5 * size) or 0
        wrapping = sum(abs(right - line.x1) < 2 * size and not re.search(r"\t|[。.]$", line.text) for line in text)
        narrow = halved or wrapping > max(5, len(text) / 4)
        sure = right - left > (0.3 if narrow else 0.55) * page.width
        if not sure:
            left, right = min(line.x0 for line in text), max(line.x1 for line in text)
        elif any(0 < left - line.x0 < 5 * size and len(line.text) > 2 for line in text):
            left = min(line.x0 for line in text if left - line.x0 < 5 * size and len(line.text) > 2)
        halved = halved or (sure and right - left < 0.5 * page.width)
        kind = round(page.width / 20), halved, halved and left > 0.4 * page.width
        if sure:
            alike[kind].append((left, right))
            alike[*kind, page.number % 2].append((left, right))
        measured.append((left, right, kind, sure))
    usual = {kind: (median(m[0] for m in found), median(m[1] for m in found)) for kind, found in alike.items()}
    for (page, lines, halved), (left, right, kind, sure) in zip(blocks, measured, strict=True):
        fallback = (left, right) if halved else (left, max(right, page.width - left))
        usual_left, usual_right = usual.get((*kind, page.number % 2)) or usual.get(kind, fallback)
        if not sure or right - left < usual_right - usual_left - 15:
            left, right = min(left, usual_left), max(right, usual_right)
        for line in lines:
            line.left, line.right = left, right


def _shared(edges: list[float], count: int, tolerance: float) -> float | None:
    """The first edge that `count` lines have in common: one long line or a speck sets no margin."""
    pairs = zip(edges, edges[count - 1 :], strict=False)
    return next((edge for edge, other in pairs if abs(edge - other) < tolerance), None)


def mark_footnotes(page: Page, lines: list[Line], size: float) -> None:
    """Marked lines, mostly small, at the foot of a column, under a short rule or called from the text above."""
    for index in range(len(lines) - 1, max(0, len(lines) - 15), -1):
        line, above = lines[index], lines[index - 1]
        if line.role is Role.ROW or line.size > 1.04 * size or line.y0 < 0.6 * page.height:
            return
        small = all(note.size <= 0.96 * size for note in lines[index:])
        if FOOTNOTE_MARK.match(line.text) and above.role is Role.TEXT and (small or line.text[0] in "*①"):
            ruled = any(
                above.baseline + 2 < rule.y0 <= rule.y1 < line.baseline - 0.5 * line.size
                and abs(rule.x0 - line.left) < 3 * size
                and 2 * size < rule.x1 - rule.x0 < 0.6 * (line.right - line.left)
                for rule in page.rules
            )
            apart = small and line.y0 - above.y1 > 1.5 * size and line.y0 > 0.8 * page.height
            if ruled or (apart and any(re.search("[¹²³⁴-⁹]⁾", other.text) for other in lines[:index])):
                for note in lines[index:]:
                    note.role = Role.FOOTNOTE
                return


def mark_paragraphs(lines: list[Line]) -> None:
    pitches = [
        (line.baseline - above.baseline) / line.size
        for above, line in pairwise(lines)
        if _stacked(above, line) and _is_full(above, line) and not SENTENCE_END.search(above.text)
    ]
    pitch = median(pitches) if pitches else 1.5
    for flow in ([ln for ln in lines if (ln.role is Role.FOOTNOTE) == notes] for notes in (False, True)):
        first = flow[0] if flow else None
        for above, line in pairwise(flow):
            if first and _may_carry_on(above, line, pitch) and (above.wrapped or not _is_long_heading(above, line)):
                ended = SENTENCE_END.search(above.text) is not None
                line.wrapped = not ended
                line.opens = _is_marked(first, line) or (ended and _is_set_off(first, above, line))
            if line.opens:
                first = line


def _stacked(above: Line, line: Line) -> bool:
    return above.page == line.page and above.column == line.column


def _is_full(above: Line, line: Line) -> bool:
    """Whether the first word of `line` would not have fitted on the line above."""
    word = FIRST_WORD.match(line.text)
    share = width(word[0] if word else "") / width(line.text)
    return above.right - above.x1 < 1.15 * share * (line.x1 - line.x0) + 2.1 * line.size


def _may_carry_on(above: Line, line: Line, pitch: float) -> bool:
    if Role.ROW in (above.role, line.role) or above.x1 - above.x0 < 0.4 * (above.right - above.left):
        return False
    tolerance = 0.07 if not line.scanned else 0.3
    if abs(above.size - line.size) > tolerance * line.size:
        return False
    if _stacked(above, line) and line.baseline - above.baseline > LOOSE * pitch * line.size:
        # Or this one paragraph is spaced more widely: its line runs right to the margin, and stops in mid-sentence.
        flush = above.right - above.x1 < line.size and line.x0 - line.left < line.size / 2
        near = line.baseline - above.baseline < 2.2 * pitch * line.size
        return flush and near and MID_SENTENCE.search(above.text) is not None and not line.text[0].isascii()
    if _is_full(above, line):
        return True
    # A line broken by hand, or beside a figure: it stops in mid-sentence, and the next is not indented further.
    if line.text[0].islower() and not LIST_MARKER.match(line.text):
        return (above.text[-1].islower() or above.text[-1] in ",-") and above.style == line.style
    nearly_full = above.right - above.x1 < 0.15 * (above.right - above.left)
    return nearly_full and line.x0 - line.left < line.size and MID_SENTENCE.search(above.text) is not None


def _is_marked(first: Line, line: Line) -> bool:
    """Whether it opens as a list item, note, caption or one more cited standard does."""
    marker = LIST_MARKER.match(line.text)
    if marker and (not line.wrapped or marker[0][-1].isspace() or line.x0 > line.left + line.size):
        return not (line.wrapped and marker[0][0] in "—–" and not LIST_MARKER.match(first.text))
    return bool(
        NOTE.match(line.text)
        or (CAPTION.match(line.text) and line.centred)
        or (CODE.match(line.text) and CODE.match(first.text) and abs(line.x0 - first.x0) < line.size / 2)
    )


def _is_set_off(first: Line, above: Line, line: Line) -> bool:
    """After a full line that ends a sentence, only the indent can show a new paragraph."""
    indent, shift = line.x0 - line.left, (line.x0 - line.left) - (above.x0 - above.left)
    if above is not first:
        return abs(shift) > 0.8 * line.size
    if LIST_MARKER.match(first.text) or NOTE.match(first.text):
        return abs(shift) < 0.5 * line.size < indent
    return indent > line.size and shift > -0.5 * line.size and not _hangs(first, line)


def _hangs(first: Line, line: Line) -> bool:
    """Whether the line starts under the text that follows a number."""
    return any(abs(span.x0 - line.x0) < 0.2 * line.size for span in first.spans[1:3]) and "\t" in first.text[:14]


def _is_long_heading(first: Line, line: Line) -> bool:
    """A numbered line that nearly fills the measure, above the indented first line of a paragraph."""
    indented = 1.5 * line.size < line.x0 - line.left < 2.5 * line.size and first.x0 - first.left < line.size / 2
    numbered = NUMBERED.match(first.text) is not None and not re.search("[,，、]", first.text)
    stops_short = first.right - first.x1 > line.size
    return indented and numbered and stops_short and not line.text[0].islower() and not _hangs(first, line)
