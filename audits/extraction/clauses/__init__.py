"""Step 4: find where each clause begins."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import fmean

from ..layout.lines import TextLine
from ..layout.paragraphs import body_size
from .candidates import decimal_candidates, law_candidates
from .controls import find_controls
from .heading import ANNEX_BASE, ClauseHeading, HeadingForm
from .matter import find_matter, opens_introduction, title_before
from .sequence import best_sequence

POSITION = attrgetter("index", "start")
SURE_ANNEX = 4.5  # as a score
MOST_MISPRINTS = 3  # in a row; more are a list with a numbering of its own

Look = tuple[int, str, bool, int]  # a heading's indent, font, weight and size


def find_headings(lines: list[TextLine]) -> list[ClauseHeading]:
    """In reading order, from the first line on: text before the first number is unnumbered matter."""
    size = body_size(lines)
    decimal, law = _decimal(lines, size), _law(lines, size)
    articles = [heading for heading in law if heading.form is HeadingForm.ARTICLE]
    # A law may have a numbered annex, and a standard may quote a law in its own.
    leads = len(articles) > 2 and (not decimal or articles[0].index < decimal[len(decimal) // 2].index)
    numbered = law if leads and len(articles) > len(decimal) / 5 else decimal
    headings = sorted(numbered + find_matter(lines, numbered, size), key=POSITION)
    return sorted([*headings, *find_controls(lines, headings)], key=POSITION)


def _decimal(lines: list[TextLine], size: float) -> list[ClauseHeading]:
    """Choose twice: the first choice shows what this document's headings look like."""
    candidates = list(decimal_candidates(lines, size))
    annexes = [
        heading.index for heading in candidates if heading.form is HeadingForm.ANNEX and heading.score > SURE_ANNEX
    ]

    def in_annex(heading: ClauseHeading) -> bool:
        if opens_introduction(lines, heading):
            return False
        earlier_annexes = annexes[: bisect_left(annexes, heading.index)]
        if not earlier_annexes:
            return False
        title = title_before(lines, heading.index, size)
        has_later_title = title is not None and lines[title].page > lines[earlier_annexes[-1]].page
        return not (has_later_title and opens_document(heading))

    def opens_document(heading: ClauseHeading) -> bool:
        at = title_before(lines, heading.index, size) if heading.score > 2 else None
        return at is not None and lines[at].size > 1.25 * size and lines[at].page >= lines[heading.index].page - 1

    def may_restart(heading: ClauseHeading) -> bool:
        if heading.path[0] == 0:
            return opens_introduction(lines, heading)
        return in_annex(heading) or opens_document(heading)

    _favour_usual_looks(candidates, best_sequence(candidates, may_restart), lines)
    chosen = _without_lists(best_sequence(candidates, may_restart), in_annex)
    return sorted([*chosen, *_misprints(candidates, chosen, lines), *_lost_annexes(candidates, chosen)], key=POSITION)


def _without_lists(chosen: list[ClauseHeading], in_annex: Callable[[ClauseHeading], bool]) -> list[ClauseHeading]:
    """Drop the runs of numbers that only count items: those of a foreword, a notice, an amendment or an annex."""
    runs = _runs(chosen, in_annex)
    kept = [run for run in runs if sum(len(heading.path) > 1 for heading in run) > 1]
    if not kept:
        kept = [run for run in runs if _stands_alone(run)]
    if kept:
        kept[0][0].restarts = False
    return [heading for run in kept for heading in run]


def _runs(chosen: list[ClauseHeading], in_annex: Callable[[ClauseHeading], bool]) -> list[list[ClauseHeading]]:
    """Split where the numbers start again. Where that is inside an annex, skip them until the next annex."""
    runs: list[list[ClauseHeading]] = []
    inside_annex = has_subclauses = False
    for heading in chosen:
        if not runs or (heading.restarts and not (has_subclauses and in_annex(heading))):
            runs.append([])
            inside_annex = has_subclauses = False
        elif heading.restarts:
            inside_annex = True
        if not inside_annex or heading.path > max((ANNEX_BASE,), runs[-1][-1].path):
            runs[-1].append(heading)
            has_subclauses |= len(heading.path) > 1
    return runs


def _stands_alone(run: list[ClauseHeading]) -> bool:
    """Whether numbers without subclauses are a document's own divisions."""
    if len(run) > 2 and run[0].mark == "一、":
        return True
    return fmean(heading.score for heading in run) > (1.7 if len(run) > 1 else 3)


def _look(heading: ClauseHeading, line: TextLine) -> Look:
    span = line.spans[0]
    size = round(line.size) if span.confidence is None else 0
    return round((line.x0 - line.left) / line.size / 1.5), span.font, span.bold, size


def _favour_usual_looks(candidates: list[ClauseHeading], chosen: list[ClauseHeading], lines: list[TextLine]) -> None:
    looks: defaultdict[bool, Counter[Look]] = defaultdict(Counter)
    for heading in chosen:
        if heading.form is HeadingForm.DECIMAL and not heading.start:
            looks[len(heading.path) == 1][_look(heading, lines[heading.index])] += 1
    for heading in candidates:
        usual = looks[len(heading.path) == 1]
        if heading.form is HeadingForm.DECIMAL and not heading.start and usual.total() >= 4:
            line = lines[heading.index]
            count = usual[_look(heading, line)]
            if count <= 1:
                heading.score -= 0.8
            elif count > usual.total() / 6 and not line.wrapped:
                heading.score += 0.7


def _misprints(
    candidates: list[ClauseHeading], chosen: list[ClauseHeading], lines: list[TextLine]
) -> Iterator[ClauseHeading]:
    """Numbers out of sequence that stand exactly as their neighbours do."""
    strong = [
        h for h in candidates if h.form is HeadingForm.DECIMAL and len(h.path) > 1 and h.score > 3.7 and not h.start
    ]
    places = [heading.index for heading in strong]
    for before, after in pairwise(chosen):
        between = strong[bisect_left(places, before.index + 1) : bisect_left(places, after.index)]
        neighbours = {_look(heading, lines[heading.index]) for heading in (before, after)}
        if len(between) > MOST_MISPRINTS:
            continue
        for heading in between:
            same_part = (heading.path[0] > ANNEX_BASE) == (before.path[0] > ANNEX_BASE)
            line = lines[heading.index]
            if same_part and line.opens and _look(heading, line) in neighbours and "\t" in line.text[: heading.end + 1]:
                heading.doubtful = True
                yield heading


def _lost_annexes(candidates: list[ClauseHeading], chosen: list[ClauseHeading]) -> Iterator[ClauseHeading]:
    """An unmistakable annex heading counts even where its clauses carry another annex's letter."""
    first = next((heading.index for heading in chosen if heading.form is HeadingForm.ANNEX), None)
    if first is None:
        return
    numbers = {heading.number for heading in chosen}
    for heading in candidates:
        unmistakable = heading.form is HeadingForm.ANNEX and heading.score > 2 * SURE_ANNEX
        if unmistakable and heading.index > first and heading.number not in numbers:
            numbers.add(heading.number)
            yield heading


def _law(lines: list[TextLine], size: float) -> list[ClauseHeading]:
    """Articles count on through the whole law. Its divisions count in various ways, so each is judged alone."""
    candidates = list(law_candidates(lines, size))
    articles = best_sequence((h for h in candidates if h.form is HeadingForm.ARTICLE), lambda h: h.score > 2)
    if not articles:
        return []
    divisions = [h for h in candidates if h.form is HeadingForm.DIVISION and h.score > 0]
    annexes = [h for h in candidates if h.form is HeadingForm.ANNEX and h.score > 2]
    return _well_placed(sorted(articles + divisions + annexes, key=POSITION))


def _well_placed(headings: list[ClauseHeading]) -> list[ClauseHeading]:
    """Drop annexes that stand among a law's articles, and empty divisions, which are entries in its contents."""
    kept: list[ClauseHeading] = []
    for heading in reversed(headings):
        after = kept[-1] if kept else None
        if heading.form is HeadingForm.ANNEX:
            if after and after.form is not HeadingForm.ANNEX and not after.restarts:
                continue
        elif heading.form is HeadingForm.DIVISION:
            if after is None or not heading.contains(after):
                continue
            if after.restarts:
                heading.restarts, after.restarts = True, False
        kept.append(heading)
    return kept[::-1]
