"""Step 6: what looks wrong in a list of clauses, whether extracted or edited by a person."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from audits.text.numbering import CHINESE_LAW, ClauseNumber, Rank, read_number
from audits.text.numerals import NUMERAL, chinese_numeral, numeral_value

from .result import Problem, ProblemKind

# A number in two parts: that of its parent, and its own last level.
PARENT_AND_LAST = re.compile(r"(?:(?P<parent>\w+(?:\.\d+)*)\.)?(?P<last>\d{1,4})")
TOP_LEVEL = re.compile(rf"(\d+)\.0|第?({NUMERAL})章?")


class ClauseLike(Protocol):
    @property
    def number(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def body(self) -> str: ...
    @property
    def page(self) -> int | None: ...
    @property
    def level(self) -> int: ...
    @property
    def parent_index(self) -> int | None: ...


ClauseProblem = tuple[int, ProblemKind, str]  # the clause's index, what is wrong, and the detail


def check(clauses: Sequence[ClauseLike]) -> list[Problem]:
    titles = _document_titles(clauses)
    found = [*_duplicates(clauses, titles), *_gaps(clauses, titles), *_misplaced(clauses), *_empty(clauses)]
    return [Problem(kind, clauses[i].page, clauses[i].number, i, detail) for i, kind, detail in sorted(found)]


def _document_titles(clauses: Sequence[ClauseLike]) -> list[int | None]:
    """For each clause, the index of the unnumbered title above it. Documents in one file number separately."""
    titles: list[int | None] = []
    for index, clause in enumerate(clauses):
        parent = _earlier_parent(clause, index)
        if not clause.number:
            titles.append(index)
        else:
            titles.append(None if parent is None else titles[parent])
    return titles


def _earlier_parent(clause: ClauseLike, index: int) -> int | None:
    if clause.parent_index is not None and clause.parent_index < index:
        return clause.parent_index
    return None


def _duplicates(clauses: Sequence[ClauseLike], titles: list[int | None]) -> Iterator[ClauseProblem]:
    seen: set[tuple[int | None, str]] = set()
    for index, clause in enumerate(clauses):
        if not clause.number:
            continue
        law = read_number(clause.number, CHINESE_LAW)
        is_division = law is not None and law.rank is not Rank.ARTICLE  # each chapter has its own section 1
        scope = _earlier_parent(clause, index) if is_division else titles[index]
        if (scope, clause.number) in seen:
            yield index, ProblemKind.DUPLICATE, ""
        seen.add((scope, clause.number))


def _gaps(clauses: Sequence[ClauseLike], titles: list[int | None]) -> Iterator[ClauseProblem]:
    """Missing numbers, within each series of numbers."""
    last_in_law: dict[tuple[int | None, Rank], int] = {}
    highest_decimal: dict[tuple[int | None, str], int] = {}
    for index, (clause, title) in enumerate(zip(clauses, titles, strict=True)):
        if law := read_number(clause.number, CHINESE_LAW):
            # Chapters may count on through the parts of a law, or start again in each.
            due = last_in_law.get((title, law.rank), 0) + 1
            if law.value > due:
                yield index, ProblemKind.GAP, _range(_spelt_like(law, due), _spelt_like(law, law.value - 1))
            last_in_law[title, law.rank] = law.value
        elif decimal := PARENT_AND_LAST.fullmatch(_plain(clause.number)):
            prefix, value = decimal[0].removesuffix(decimal["last"]), int(decimal["last"])
            due = highest_decimal.get((title, prefix), 0) + 1
            if value > due:
                yield index, ProblemKind.GAP, _range(f"{prefix}{due}", f"{prefix}{value - 1}")
            highest_decimal[title, prefix] = max(value, due - 1)


def _spelt_like(number: ClauseNumber, value: int) -> str:
    numeral = str(value) if number.numeral.isdecimal() else chinese_numeral(value)
    return number.scheme.spelling.format(value=numeral, inserted="")


def _range(first: str, last: str) -> str:
    return first if first == last else f"{first}–{last}"


def _misplaced(clauses: Sequence[ClauseLike]) -> Iterator[ClauseProblem]:
    """Orphans and level jumps."""
    for index, clause in enumerate(clauses):
        parent = None if clause.parent_index is None else clauses[clause.parent_index]
        expected = _expected_parent(clause.number)
        actual = _plain(parent.number) if parent else ""
        if expected and expected != actual:
            skips_a_level = actual and expected.startswith(f"{actual}.")
            yield index, ProblemKind.LEVEL_JUMP if skips_a_level else ProblemKind.ORPHAN, expected
        elif clause.level > (parent.level if parent else 0) + 1:
            yield index, ProblemKind.LEVEL_JUMP, ""


def _expected_parent(number: str) -> str:
    decimal = PARENT_AND_LAST.fullmatch(_plain(number))
    if not decimal or not decimal["parent"]:
        return ""
    return re.sub(r"(?:^|\.)0$", "", decimal["parent"])  # 0.1 and 5.0.1 have no 0 and 5.0


def _empty(clauses: Sequence[ClauseLike]) -> Iterator[ClauseProblem]:
    parents = {clause.parent_index for clause in clauses}
    for index, clause in enumerate(clauses):
        if clause.number and index not in parents and not clause.body.strip():
            yield index, ProblemKind.EMPTY, ""


def _plain(number: str) -> str:
    """Give "4" for 4.0, 四 and 第四章, since each can be the parent of 4.1."""
    match = TOP_LEVEL.fullmatch(number)
    return str(numeral_value(match[1] or match[2])) if match else number
