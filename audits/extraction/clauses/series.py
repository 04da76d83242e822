"""Which series of an outline are clauses, and which only count the items of a list."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from audits.text.numbering import ARABIC, NumberingScheme

from ..layout.lines import TextLine
from ..lead_ins import find_lead_in
from ..text import SENTENCE_END, width
from .candidates import Candidates
from .heading import POSITION, ClauseHeading, HeadingForm
from .unnumbered import centred_names, heading_lines

FULL_STOP = re.compile(r"。$|[^\s.]\.$")  # not the dotted line of a form
LONGEST_HEADING = 45  # ems


@dataclass(eq=False)
class OutlineItem:
    heading: ClauseHeading
    stop: int  # the line of the next number, of any depth
    has_children: bool = False

    def paragraphs(self, lines: list[TextLine]) -> list[str]:
        """Its own text, without its number."""
        texts = [lines[self.heading.index].text[self.heading.end :].strip()]
        for line in lines[self.heading.index + 1 : self.stop]:
            if line.opens and texts[-1]:
                texts.append(line.text)
            else:
                texts[-1] = f"{texts[-1]} {line.text}".strip()
        return texts

    def has_lead_in(self, lines: list[TextLine]) -> bool:
        first, *others = self.paragraphs(lines)
        return find_lead_in(first, text_follows=bool(others) or self.has_children) is not None

    def has_sentence(self, lines: list[TextLine]) -> bool:
        return any(FULL_STOP.search(paragraph) for paragraph in self.paragraphs(lines))

    def has_heading(self, lines: list[TextLine]) -> bool:
        """Whether it opens with a name on a line of its own, and has something under that."""
        first, *others = self.paragraphs(lines)
        is_name = width(first) < LONGEST_HEADING and not SENTENCE_END.search(first)
        return is_name and (bool(others) or self.has_children)


@dataclass(eq=False)
class Series:
    parent: OutlineItem | None
    items: list[OutlineItem]

    @property
    def first(self) -> ClauseHeading:
        return self.items[0].heading

    def is_headed(self, lines: list[TextLine]) -> bool:
        return mostly(item.has_heading(lines) or item.has_lead_in(lines) for item in self.items)


def clauses_of(series: list[Series], found: Candidates) -> list[ClauseHeading]:
    lines = found.lines
    counts = Counter(each.first.scheme for each in series for _ in each.items)
    tops = _top_series(_outermost(series, lines, counts), found)
    chosen: dict[OutlineItem, ClauseHeading] = {}
    for each in series:
        if each in tops:
            under = tops[each]
        elif each.parent in chosen and _is_clauses(each, lines, counts):
            under = chosen[each.parent]
        else:
            continue
        has_lead_ins = each.is_headed(lines)
        for item in each.items:
            chosen[item] = replace(item.heading, under=under, has_lead_in=has_lead_ins)
    return sorted([*filter(None, tops.values()), *chosen.values()], key=POSITION)


def _outermost(series: list[Series], lines: list[TextLine], counts: Counter[NumberingScheme | None]) -> list[Series]:
    """Those under nothing, and headed ones that merely follow a list."""
    outermost = []
    listed: set[OutlineItem | None] = set()
    for each in series:
        if each.parent is None and _is_clauses(each, lines, counts):
            outermost.append(each)
        elif each.parent is None:
            listed.add(each.items[-1])
        elif each.parent in listed and len(each.items) > 2 and each.is_headed(lines):
            outermost.append(each)
    return outermost


def mostly(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > counts[False]


def _is_clauses(series: Series, lines: list[TextLine], counts: Counter[NumberingScheme | None]) -> bool:
    first, parent = series.first, series.parent
    if first.scheme is None or first.scheme.has_word:
        return True
    if counts[first.scheme] < 2 or (parent and len(parent.heading.path) > 1):
        return False
    is_lone_one = len(series.items) == 1 and first.path == (1,)
    if is_lone_one and (parent is None or parent.heading.scheme is first.scheme):
        return False
    if series.is_headed(lines):
        return True
    return _are_numbered_paragraphs(series, lines)


def _are_numbered_paragraphs(series: Series, lines: list[TextLine]) -> bool:
    """They are whole sentences, and do not complete the paragraph above."""
    are_sentences = mostly(item.has_sentence(lines) for item in series.items)
    if series.parent is None:
        return are_sentences
    is_led_in = lines[series.first.index - 1].text.endswith((":", "："))
    in_paragraph = series.parent.heading.scheme is ARABIC and not series.parent.has_heading(lines)
    return are_sentences and not is_led_in and not in_paragraph


def _top_series(tops: list[Series], found: Candidates) -> dict[Series, ClauseHeading | None]:
    """Those that count, each with the unnumbered heading under which it starts if there are several."""
    if len(tops) < 2:
        return dict.fromkeys(tops)
    lines = found.lines
    names = sorted(
        {*heading_lines(lines, found.stretch), *centred_names(lines, found.stretch)},
        key=lambda name: (name.stop, len(name)),
    )
    stops = [each.first.index for each in tops[1:]] + [found.stretch.stop]
    lengths = {each: stop - each.first.index for each, stop in zip(tops, stops, strict=True)}
    longest = max(tops, key=lengths.__getitem__)
    kept: dict[Series, ClauseHeading | None] = {}
    start = found.stretch.start
    for each in tops:
        above = _names_above(each, names, start)
        restarts = sum(other.first.scheme is each.first.scheme for other in tops) > 1
        if above and restarts:
            kept[each] = ClauseHeading(above[-1].start, HeadingForm.MATTER, title=range(len(above[-1])))
        elif each is longest or (each.is_headed(lines) and len(each.items) > 1):
            kept[each] = None
        start = each.items[-1].heading.index + 1
    return kept


def _names_above(series: Series, names: list[range], start: int) -> list[range]:
    """Where each number has a name right above it, the first one's is only its own title."""
    named = {name.stop for name in names}
    have_own_names = sum(item.heading.index in named for item in series.items[1:]) > 1
    stop = series.first.index - 1 if have_own_names else series.first.index
    return [name for name in names if start <= name.start and name.stop <= stop]
