"""The quality report: what a person should look at after an import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from audits.extraction import Extraction, Problem, check
from audits.standards.models import Standard
from audits.standards.outlines.catalog import Outline

KINDS = {
    "missing": _("Missing against the shipped outline"),
    "gap": _("Gaps in numbering"),
    "level_jump": _("Level jumps"),
    "orphan": _("Orphans (no parent clause)"),
    "duplicate": _("Repeated numbers"),
    "empty": _("Empty clauses"),
    "no_text": _("Pages that gave no text"),
    "unreadable_text": _("Pages with unreadable text"),
    "low_confidence": _("Pages recognised with low confidence"),
    "doubtful": _("Clauses with doubtful text"),
}


@dataclass(frozen=True)
class Flag:
    text: str
    page: int | None
    clause: Any = None

    def __str__(self) -> str:
        return self.text or _("p. %(page)s") % {"page": self.page}


@dataclass(frozen=True)
class Report:
    clause_count: int
    recognised_count: int
    pages: int
    flags: dict[str, list[Flag]]

    @property
    def groups(self) -> list[tuple[Any, list[Flag]]]:
        return [(KINDS[kind], flags) for kind, flags in self.flags.items()]

    @property
    def flag_count(self) -> int:
        return sum(map(len, self.flags.values()))

    def as_json(self) -> dict:
        problems = [
            {"kind": kind, "number": flag.text, "page": flag.page} for kind in self.flags for flag in self.flags[kind]
        ]
        return {"clauses": self.clause_count, "pages": self.pages, "problems": problems}


def of_extraction(found: Extraction, outline: Outline | None) -> Report:
    return _report(found.clauses, found.problems, found.pages, outline)


def of_standard(standard: Standard) -> Report:
    clauses: list[Any] = list(standard.clauses.exclude(page=None).defer("boxes"))
    places = {clause.pk: index for index, clause in enumerate(clauses)}
    for clause in clauses:
        clause.parent_index = places.get(clause.parent_id)
    return _report(clauses, [Problem(**each) for each in standard.page_problems], standard.pages, standard.shipped)


def _report(clauses: Sequence[Any], page_problems: list[Problem], pages: int, outline: Outline | None) -> Report:
    flags: dict[str, list[Flag]] = {kind: [] for kind in KINDS if outline or kind != "missing"}
    for problem in [*check(clauses), *page_problems]:
        clause = None if problem.index is None else clauses[problem.index]
        flags[problem.kind].append(
            Flag(problem.detail if problem.kind == "gap" else problem.number, problem.page, clause)
        )
    flags["doubtful"] = [
        Flag(clause.number or clause.title, clause.page, clause) for clause in clauses if clause.doubtful
    ]
    numbered = {clause.number: clause for clause in clauses}
    neighbour = None
    for number in outline.clauses if outline else ():
        neighbour = numbered.get(number, neighbour)
        if number not in numbered:
            flags["missing"].append(Flag(number, neighbour and neighbour.page, neighbour))
    return Report(sum(bool(clause.number) for clause in clauses), sum(clause.ocr for clause in clauses), pages, flags)
