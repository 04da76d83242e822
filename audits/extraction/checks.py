"""Step 6: what looks wrong in a list of clauses, whether extracted or edited by a person."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from audits.text.numerals import LAW, NUMERAL, chinese_numeral, numeral_value

from .result import Problem, ProblemKind

DECIMAL = re.compile(r"(?:(\w+(?:\.\d+)*)\.)?(\d{1,4})")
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


Finding = tuple[int, ProblemKind, str]


def check(clauses: Sequence[ClauseLike]) -> list[Problem]:
    findings = sorted([*_numbering(clauses), *_shape(clauses)])
    return [Problem(kind, clauses[i].page, clauses[i].number, i, detail) for i, kind, detail in findings]


def _numbering(clauses: Sequence[ClauseLike]) -> Iterator[Finding]:
    """Gaps and duplicates, within each series of numbers."""
    highest: dict[tuple[int | None, str], int] = {}
    seen: set[tuple[int | None, str]] = set()
    roots: list[int | None] = []  # the unnumbered title above each clause: bound documents number separately
    for index, clause in enumerate(clauses):
        parent = clause.parent_index if clause.parent_index is not None and clause.parent_index < index else None
        roots.append(index if not clause.number else None if parent is None else roots[parent])
        if not clause.number:
            continue
        law, decimal = LAW.match(clause.number), DECIMAL.fullmatch(_plain(clause.number))
        scope = parent if law and law[2] != "条" else roots[index]
        if (scope, clause.number) in seen:
            yield index, ProblemKind.DUPLICATE, ""
        seen.add((scope, clause.number))
        if law:
            # Chapters may count on through the parts of a law, or start again in each.
            series, value = (roots[index], law[2]), numeral_value(law[1])
            spell = str if law[1].isdecimal() else chinese_numeral
            ends = [f"第{spell(n)}{law[2]}" for n in (highest.get(series, 0) + 1, value - 1)]
        elif decimal:
            series, value = (scope, decimal[1] or ""), int(decimal[2])
            prefix = decimal[0].removesuffix(decimal[2])
            ends = [f"{prefix}{n}" for n in (highest.get(series, 0) + 1, value - 1)]
        else:
            continue
        if value > highest.get(series, 0) + 1:
            yield index, ProblemKind.GAP, "–".join(dict.fromkeys(ends))
        highest[series] = value if law else max(value, highest.get(series, 0))


def _shape(clauses: Sequence[ClauseLike]) -> Iterator[Finding]:
    """Orphans, level jumps and empty leaves."""
    parents = {clause.parent_index for clause in clauses}
    for index, clause in enumerate(clauses):
        parent = None if clause.parent_index is None else clauses[clause.parent_index]
        decimal = DECIMAL.fullmatch(_plain(clause.number))
        expected = re.sub(r"(?:^|\.)0$", "", decimal[1] or "") if decimal else ""  # 0.1 and 5.0.1 have no 0 and 5.0
        actual = _plain(parent.number) if parent else ""
        if expected and expected != actual:
            skips_a_level = actual and expected.startswith(f"{actual}.")
            yield index, ProblemKind.LEVEL_JUMP if skips_a_level else ProblemKind.ORPHAN, expected
        elif clause.level > (parent.level if parent else 0) + 1:
            yield index, ProblemKind.LEVEL_JUMP, ""
        if clause.number and index not in parents and not clause.body.strip():
            yield index, ProblemKind.EMPTY, ""


def _plain(number: str) -> str:
    """4.0, 四 and 第四章 all hold 4.1."""
    match = TOP_LEVEL.fullmatch(number)
    return str(numeral_value(match[1] or match[2])) if match else number
