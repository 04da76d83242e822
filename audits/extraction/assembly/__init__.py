"""Step 5: from headings and lines to clauses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..clauses.candidates import ANNEX_STATUS
from ..clauses.heading import ANNEX_BASE, Form, Heading, cut
from ..layout.lines import Line, Role
from ..page import DOUBTFUL, Page
from ..result import Clause, Discard, Kind, PageBox, Reason
from ..text import HAN, join, tidy, vocabulary
from .body import body_text, cell_text
from .titles import Split, split_title
from .type import BodyType

TERMS = re.compile(r"术语|定义|名词|(?i:\bterm(?:s|es|os|ini)\b|terminolog|términos|d[ée]fini[tcçz]|begriffe)")
TERM_PAIR = re.compile(f"([{HAN}]+) ?([a-z][a-z -]+)(?:、|$)")  # 昼间 day-time、夜间 night-time


@dataclass(slots=True)
class Draft:
    heading: Heading
    lines: list[Line]  # all that it covers
    split: Split
    parent: int | None
    kind: Kind


def assemble(
    headings: list[Heading], lines: list[Line], pages: list[Page], sizes: list[tuple[float, float]]
) -> tuple[list[Clause], list[Discard]]:
    words = vocabulary("\n".join(line.text for line in lines))
    drafts = _drafts(headings, lines, words)
    _settle_titles(drafts)
    clauses: list[Clause] = []
    labels = []
    for draft in drafts:
        heading, parent = draft.heading, None if draft.parent is None else clauses[draft.parent]
        confidences = [s.confidence for line in draft.lines for s in line.spans if s.confidence is not None]
        clause = Clause(
            number=heading.number,
            title=_title(draft, words),
            body=body_text(draft.split.body, words),
            page=draft.lines[0].page,
            parent=(parent.number or None) if parent else None,
            level=parent.level + 1 if parent else 1,
            parent_index=draft.parent,
            boxes=list(_boxes(draft.lines, pages, sizes)),
            kind=draft.kind,
            ocr=bool(confidences),
            doubtful=heading.doubtful or min(confidences, default=1) < DOUBTFUL,
        )
        clauses.append(clause)
        if label := draft.lines[0].text[: heading.end - heading.start] + draft.split.status:
            labels.append(Discard(Reason.LABEL, clause.page, label))
    return clauses, labels


def _drafts(headings: list[Heading], lines: list[Line], words: frozenset[str]) -> list[Draft]:
    body = BodyType(lines)
    drafts: list[Draft] = []
    open_clauses: list[int] = []
    for heading, after in zip(headings, [*headings[1:], None], strict=True):
        covered = _covered(heading, after, lines)
        own = [line for line in covered if line.role is not Role.FOOTNOTE]
        parent = _parent(heading, open_clauses, drafts)
        above = None if parent is None else drafts[parent]
        has_children = after is not None and heading.contains(after)
        if own:
            among_terms = _among_terms(above, drafts) and heading.form is Form.DECIMAL
            split = _split(heading, own, body, among_terms, words)
            groups_terms = has_children and (not split.body or _names_terms(split))
            kind = _kind(heading, split, above, among_terms and not groups_terms)
            open_clauses.append(len(drafts))
            drafts.append(Draft(heading, own, split, parent, kind))
        # A footnote would break the sentence that runs past it, so it follows as matter of its own.
        if notes := [line for line in covered if line.role is Role.FOOTNOTE]:
            holder = open_clauses[-1] if own else parent
            drafts.append(Draft(Heading(heading.index, Form.MATTER), notes, Split([], notes), holder, Kind.MATTER))
    return drafts


def _covered(heading: Heading, after: Heading | None, lines: list[Line]) -> list[Line]:
    """Its lines, from its number to the next heading, which may stand inside a line."""
    covered = lines[heading.index : after.index + bool(after.start) if after else None]
    if after and after.start:
        covered[-1] = cut(covered[-1], 0, after.start)
    if heading.start:
        covered[0] = cut(covered[0], heading.start)
    return covered


def _parent(heading: Heading, open_clauses: list[int], drafts: list[Draft]) -> int | None:
    """Close the clauses that end at this heading; the innermost left open is its parent."""

    def holds(outer: Heading) -> bool:
        out_of_sequence = heading.doubtful or (outer.form is Form.ANNEX and outer.path > heading.path > (ANNEX_BASE,))
        misprinted_child = out_of_sequence and 0 < len(outer.path) < len(heading.path)
        return outer.contains(heading) or misprinted_child

    while open_clauses and not holds(drafts[open_clauses[-1]].heading):
        open_clauses.pop()
    return open_clauses[-1] if open_clauses else None


def _among_terms(above: Draft | None, drafts: list[Draft]) -> bool:
    while above and above.heading.form is Form.DECIMAL:
        if _names_terms(above.split):
            return True
        above = None if above.parent is None else drafts[above.parent]
    return False


def _names_terms(split: Split) -> bool:
    return TERMS.search(tidy(" ".join(line.text for line in split.title))) is not None


def _split(heading: Heading, lines: list[Line], body: BodyType, is_term: bool, words: frozenset[str]) -> Split:
    first, label = lines[0], heading.end - heading.start
    if heading.form is Form.CONTROL:
        cells = [cell for cell in first.cells if cell]
        cells[0] = [rest for rest in (cells[0][0][label:].strip(), *cells[0][1:]) if rest]
        cells = [cell for cell in cells if cell]
        if len(cells) == 1:  # a group's row: its name, then its objective
            cells = [cells[0][:1], cells[0][1:]]
        elif len(cells[-1]) > 1 and cells[-1][0].istitle() and " " not in cells[-1][0]:  # a label such as "Control"
            cells[-1:] = [cells[-1][:1], cells[-1][1:]]
        texts = [cell_text(cell, words) for cell in cells if cell]
        parts = [replace(first, text=text, role=Role.TEXT) for text in texts]
        return Split(parts[:1], parts[1:] + lines[1:])
    rest = [cut(first, label) if label else first] if first.text[label:].strip() else []
    return split_title(heading, rest + lines[1:], body, is_term)


def _kind(heading: Heading, split: Split, above: Draft | None, is_term: bool) -> Kind:
    if not heading.number:
        return Kind.MATTER
    if heading.form is Form.ANNEX:
        status = ANNEX_STATUS.match(split.status)
        return Kind.INFORMATIVE if status and status["informative"] else Kind.ANNEX
    if above and above.kind in (Kind.ANNEX, Kind.INFORMATIVE):
        return above.kind
    return Kind.TERM if is_term else Kind.CLAUSE


def _settle_titles(drafts: list[Draft]) -> None:
    """A short line with nothing under it, among numbered paragraphs, is one of them that lacks its full stop."""
    titled: defaultdict[int | None, Counter[bool]] = defaultdict(Counter)
    for draft in drafts:
        titled[draft.parent][bool(draft.split.title)] += draft.heading.form is Form.DECIMAL
    parents = {draft.parent for draft in drafts if draft.heading.number}
    for index, draft in enumerate(drafts):
        split, siblings = draft.split, titled[draft.parent]
        if split.sure:
            continue
        leads_in = split.title and split.title[-1].text.endswith((":", "：")) and siblings[False] > siblings[True]
        if leads_in or (split.title and not split.body and index not in parents and len(draft.heading.path) > 1):
            draft.split = Split([], split.title + split.body)
        elif not split.title and (index in parents or siblings[True] >= 2 * siblings[False]):
            length = next((at for at, line in enumerate(split.body) if at and line.opens), len(split.body))
            if length < len(split.body) or index in parents:
                draft.split = Split(split.body[:length], split.body[length:])


def _title(draft: Draft, words: frozenset[str]) -> str:
    title = tidy(join([line.text for line in draft.split.title], words)).strip("【】").strip(":：—– ")
    if draft.heading.form is Form.ARTICLE:
        return re.sub(r"^[(（](.*)[)）]$", r"\1", title)
    if draft.kind is not Kind.TERM:
        return title
    if len(pairs := TERM_PAIR.findall(title)) > 1 and not TERM_PAIR.sub("", title):
        return f"{'、'.join(term for term, _ in pairs)} {', '.join(english.strip() for _, english in pairs)}"
    return re.sub(f"(?<=[{HAN}）])(?=[A-Za-z][^{HAN}]{{2,}}$)", " ", title, count=1)


def _boxes(lines: list[Line], pages: list[Page], sizes: list[tuple[float, float]]) -> Iterator[PageBox]:
    columns: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in lines:
        columns[line.page, line.column].append(line)
    for (number, _), part in columns.items():
        a, b, c, d, e, f = pages[number - 1].to_display
        width, height = sizes[number - 1]
        sides = min(line.x0 for line in part), max(line.x1 for line in part)
        ends = min(line.y0 for line in part), max(line.y1 for line in part)
        xs = [(a * x + c * y + e) / width for x in sides for y in ends]
        ys = [(b * x + d * y + f) / height for x in sides for y in ends]
        x0, y0, x1, y1 = (round(min(1, max(0, value)), 4) for value in (min(xs), min(ys), max(xs), max(ys)))
        yield number, x0, y0, x1, y1
