"""Step 4: find where each clause begins."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import fmean

from ..layout.lines import Line
from ..layout.paragraphs import body_size
from .candidates import decimal_candidates, law_candidates
from .controls import find_controls
from .heading import ANNEX_BASE, Form, Heading
from .matter import find_matter, opens_introduction, title_before
from .sequence import best_sequence

POSITION = attrgetter("index", "start")
SURE_ANNEX = 4.5  # as a score
MOST_MISPRINTS = 3  # in a row; more are a list with a numbering of its own

Look = tuple[int, str, bool, int]


def find_headings(lines: list[Line]) -> list[Heading]:
    """In reading order, from the first line on: text before the first number is unnumbered matter."""
    size = body_size(lines)
    decimal, law = _decimal(lines, size), _law(lines, size)
    articles = [heading for heading in law if heading.form is Form.ARTICLE]
    # A law may have a numbered annex, and a standard may quote a law in its own.
    leads = len(articles) > 2 and (not decimal or articles[0].index < decimal[len(decimal) // 2].index)
    numbered = law if leads and len(articles) > len(decimal) / 5 else decimal
    headings = sorted(numbered + find_matter(lines, numbered, size), key=POSITION)
    return sorted([*headings, *find_controls(lines, headings)], key=POSITION)


def _decimal(lines: list[Line], size: float) -> list[Heading]:
    """Choose twice: the first choice shows what this document's headings look like."""
    candidates = list(decimal_candidates(lines, size))
    annexes = [heading.index for heading in candidates if heading.form is Form.ANNEX and heading.score > SURE_ANNEX]

    def in_annex(heading: Heading) -> bool:
        if opens_introduction(lines, heading):
            return False
        before = annexes[: bisect_left(annexes, heading.index)][-1:]
        title = title_before(lines, heading.index, size)
        new_document = title is not None and before and lines[title].page > lines[before[0]].page
        return bool(before) and not (new_document and opens_document(heading))

    def opens_document(heading: Heading) -> bool:
        at = title_before(lines, heading.index, size) if heading.score > 2 else None
        return at is not None and lines[at].size > 1.25 * size and lines[at].page >= lines[heading.index].page - 1

    def may_restart(heading: Heading) -> bool:
        if heading.path[0] == 0:
            return opens_introduction(lines, heading)
        return in_annex(heading) or opens_document(heading)

    _favour_usual_looks(candidates, best_sequence(candidates, may_restart), lines)
    chosen = _without_lists(best_sequence(candidates, may_restart), in_annex)
    return sorted([*chosen, *_misprints(candidates, chosen, lines), *_lost_annexes(candidates, chosen)], key=POSITION)


def _without_lists(chosen: list[Heading], in_annex: Callable[[Heading], bool]) -> list[Heading]:
    """Drop the runs of numbers that only count items: those of a foreword, a notice, an amendment or an annex."""
    runs: list[list[Heading]] = []
    has_subclauses = False
    for heading in chosen:
        if not runs or (heading.restarts and not (has_subclauses and in_annex(heading))):
            runs.append([])
            inside = has_subclauses = False
        elif heading.restarts:
            inside = True
        if not inside or heading.path > max((ANNEX_BASE,), runs[-1][-1].path):
            runs[-1].append(heading)
            has_subclauses |= len(heading.path) > 1
    kept = [run for run in runs if sum(len(heading.path) > 1 for heading in run) > 1]
    kept = kept or [run for run in runs if _stands_alone(run)]
    if kept:
        kept[0][0].restarts = False
    return [heading for run in kept for heading in run]


def _stands_alone(run: list[Heading]) -> bool:
    """Whether numbers without subclauses are a document's own divisions."""
    if len(run) > 2 and run[0].mark == "一、":
        return True
    return fmean(heading.score for heading in run) > (1.7 if len(run) > 1 else 3)


def _look(heading: Heading, line: Line) -> Look:
    span = line.spans[0]
    size = round(line.size) if span.confidence is None else 0
    return round((line.x0 - line.left) / line.size / 1.5), span.font, span.bold, size


def _favour_usual_looks(candidates: list[Heading], chosen: list[Heading], lines: list[Line]) -> None:
    looks: defaultdict[bool, Counter[Look]] = defaultdict(Counter)
    for heading in chosen:
        if heading.form is Form.DECIMAL and not heading.start:
            looks[len(heading.path) == 1][_look(heading, lines[heading.index])] += 1
    for heading in candidates:
        usual = looks[len(heading.path) == 1]
        if heading.form is Form.DECIMAL and not heading.start and usual.total() >= 4:
            line = lines[heading.index]
            count = usual[_look(heading, line)]
            if count <= 1:
                heading.score -= 0.8
            elif count > usual.total() / 6 and not line.wrapped:
                heading.score += 0.7


def _misprints(candidates: list[Heading], chosen: list[Heading], lines: list[Line]) -> Iterator[Heading]:
    """Numbers out of sequence that stand exactly as their neighbours do."""
    strong = [h for h in candidates if h.form is Form.DECIMAL and len(h.path) > 1 and h.score > 3.7 and not h.start]
    places = [heading.index for heading in strong]
    for before, after in pairwise(chosen):
        between = strong[bisect_left(places, before.index + 1) : bisect_left(places, after.index)]
        neighbours = {_look(heading, lines[heading.index]) for heading in (before, after)}
        for heading in between if len(between) <= MOST_MISPRINTS else ():
            same_part = (heading.path[0] > ANNEX_BASE) == (before.path[0] > ANNEX_BASE)
            line = lines[heading.index]
            if same_part and line.opens and _look(heading, line) in neighbours and "\t" in line.text[: heading.end + 1]:
                heading.doubtful = True
                yield heading


def _lost_annexes(candidates: list[Heading], chosen: list[Heading]) -> Iterator[Heading]:
    """An unmistakable annex heading counts even where its clauses carry another annex's letter."""
    first = next((heading.index for heading in chosen if heading.form is Form.ANNEX), None)
    numbers = {heading.number for heading in chosen}
    for heading in candidates if first is not None else ():
        unmistakable = heading.form is Form.ANNEX and heading.score > 2 * SURE_ANNEX
        if unmistakable and heading.index > (first or 0) and heading.number not in numbers:
            numbers.add(heading.number)
            yield heading


def _law(lines: list[Line], size: float) -> list[Heading]:
    """Articles count on through the whole law; its divisions count in ways of their own, and are judged singly."""
    candidates = list(law_candidates(lines, size))
    articles = best_sequence((h for h in candidates if h.form is Form.ARTICLE), lambda heading: heading.score > 2)
    if not articles:
        return []
    others = [h for h in candidates if h.form is not Form.ARTICLE and h.score > (0 if h.form is Form.DIVISION else 2)]
    headings = sorted(articles + others, key=POSITION)
    kept: list[Heading] = []
    for heading in reversed(headings):
        after = kept[-1] if kept else None
        if heading.form is Form.ANNEX:
            wanted = after is None or after.form is Form.ANNEX or after.restarts
        elif heading.form is Form.DIVISION:
            # A division that holds nothing is an entry in a list of contents.
            wanted = after is not None and heading.contains(after)
            if wanted and after and after.restarts:
                heading.restarts, after.restarts = True, False
        else:
            wanted = True
        if wanted:
            kept.append(heading)
    return kept[::-1]
