"""Step 4: find where each clause begins."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import fmean

from ..layout.lines import Line
from ..layout.paragraphs import body_size
from .candidates import decimal_candidates, law_candidates
from .controls import find_controls
from .heading import ANNEX_BASE, Form, Heading
from .matter import find_matter, title_before
from .sequence import best_sequence

POSITION = attrgetter("index", "start")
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

    def may_restart(heading: Heading) -> bool:
        at = title_before(lines, heading.index, size) if heading.score > 2 else None
        return at is not None and at not in annex_zones and lines[at].size > 1.25 * size

    candidates = list(decimal_candidates(lines, size))
    annex_zones = {h.index + step for h in candidates if h.form is Form.ANNEX for step in range(5)}
    _favour_usual_looks(candidates, best_sequence(candidates, may_restart), lines)
    chosen = _without_lists(best_sequence(candidates, may_restart))
    return sorted([*chosen, *_misprints(candidates, chosen, lines)], key=POSITION)


def _without_lists(chosen: list[Heading]) -> list[Heading]:
    """Beside a document with subclauses, a flat run of numbers is a list: in a foreword, a notice or an amendment."""
    runs: list[list[Heading]] = []
    for heading in chosen:
        if heading.restarts or not runs:
            runs.append([])
        runs[-1].append(heading)
    kept = [run for run in runs if sum(len(heading.path) > 1 for heading in run) > 1]
    kept = kept or [run for run in runs if fmean(heading.score for heading in run) > (1.7 if len(run) > 1 else 3)]
    if kept:
        kept[0][0].restarts = False
    return [heading for run in kept for heading in run]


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
