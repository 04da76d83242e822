"""A checklist's rows as a spreadsheet holds them, read in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from audits.accounts.models import Department
from audits.campaigns.models import Audit, Citation, Finding, Item
from audits.evidence.models import Evidence

EDITABLE = ("clause", "question", "evidence_type", "verdict", "notes", "department", "grade")
DERIVED = ("title", "finding", "evidence", "hint")  # written by the site; what is typed there is kept beside the row
STAMPED = EDITABLE + DERIVED


@dataclass
class Line:
    item: Item
    department: Department | None
    pages: dict[int, int | None]  # of its clauses, by their ids
    files: list[Evidence]
    finding: Finding | None

    @property
    def clause_ids(self) -> list[int]:
        return list(self.pages)

    @cached_property
    def texts(self) -> dict[str, str]:
        """The fields in STAMPED's order. Verdict and grade are codes, the same in every language."""
        item, finding = self.item, self.finding
        return {
            "clause": item.reference,
            "question": item.question,
            "evidence_type": item.evidence_type,
            "verdict": item.verdict,
            "notes": item.notes,
            "department": self.department.name if self.department else "",
            "grade": finding.grade if finding else "",
            "title": item.title,
            "finding": finding.number if finding else "",
            "evidence": "; ".join(file.filename for file in self.files),  # LibreOffice drops a link's line breaks
            "hint": item.hint,
        }


def scope_of(audit: Audit) -> str:
    """What an exported row's identity is valid in."""
    return f"audit {audit.pk}"


def lines_of(audit: Audit, items: QuerySet[Item]) -> list[Line]:
    departments = Department.objects.in_bulk()
    pages, files = defaultdict[int, dict](dict), defaultdict(list)
    citations = Citation.objects.filter(item__audit=audit).order_by("id")
    for item, clause, page in citations.values_list("item", "clause", "clause__page"):
        pages[item][clause] = page
    for link in Item.evidence.through.objects.filter(item__audit=audit).select_related("evidence").order_by("id"):
        files[link.item_id].append(link.evidence)
    findings = {finding.item_id: finding for finding in Finding.objects.filter(audit=audit).standing().order_by()}
    return [
        Line(item, departments.get(item.department_id), pages[item.pk], files[item.pk], findings.get(item.pk))
        for item in items.defer("requirement", "recorded_at")
    ]
