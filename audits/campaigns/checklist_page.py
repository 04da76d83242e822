"""A page of checklist rows, with all that is shown beside them, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Q

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Citation, Criterion, Finding, Item
from audits.campaigns.models.items import has_text, wording_of
from audits.evidence.models import Evidence
from audits.standards.checklist import Verdict
from audits.standards.models import Clause

AUDITS_LOOKED_BACK = 12  # earlier audits searched for last time's verdict
EARLIER_FINDINGS_SHOWN = 3
GRAVEST_FIRST: list[str] = [
    Verdict.NONCONFORMING,
    Verdict.PARTIAL,
    Verdict.OBSERVATION,
    Verdict.CONFORMING,
    Verdict.NOT_APPLICABLE,
]

DepartmentAndClause = tuple[int | None, int]  # their ids; None is the whole firm


@dataclass(frozen=True)
class ShownRow:
    item: Item
    files: list[Evidence]
    finding: Finding | None
    action_count: int


@dataclass
class RowGroup:
    """Neighbouring rows of one department on the same clauses."""

    department_id: int | None
    reference: str
    title: str
    clauses: list[Clause]
    wording: str
    department_name: str = ""
    rows: list[ShownRow] = field(default_factory=list)
    last_verdict: Verdict | None = None
    earlier_findings: list[Finding] = field(default_factory=list)

    @property
    def quotes_requirement(self) -> bool:
        """An outline has no text to quote, and a row without a bank question already asks the text itself."""
        return has_text(self.wording, self.clauses) and not self.wording.endswith(self.rows[0].item.question)

    @property
    def keys(self) -> list[DepartmentAndClause]:
        return [(self.department_id, clause.pk) for clause in self.clauses]


def clauses_of(items: Sequence[Item]) -> dict[int, list[Clause]]:
    """The clauses that each row cites, by the row's id."""
    cited: dict[int, list[Clause]] = {item.pk: [] for item in items}
    citations = list(Citation.objects.filter(item__in=list(cited)).order_by("id").values_list("item", "clause"))
    shown = Clause.objects.only("standard", "number", "title", "translations", "body", "page", "position")
    clauses = shown.order_by().in_bulk({clause_id for _item_id, clause_id in citations})
    for item_id, clause_id in citations:
        cited[item_id].append(clauses[clause_id])
    return cited


def files_of(items: Sequence[Item]) -> dict[int, list[Evidence]]:
    """Each row's evidence, by the row's id."""
    files: dict[int, list[Evidence]] = {item.pk: [] for item in items}
    for link in Item.evidence.through.objects.filter(item__in=list(files)).select_related("evidence").order_by("id"):
        files[link.item_id].append(link.evidence)
    return files


def row_groups(audit: Audit, items: Sequence[Item], user: User) -> list[RowGroup]:
    groups = _grouped(_shown_rows(audit, items))
    departments = Department.objects.filter(pk__in={group.department_id for group in groups if group.department_id})
    names: dict[int | None, str] = dict(departments.values_list("pk", "name"))
    verdicts = _last_verdicts(audit)
    findings = _earlier_findings(audit, {key for group in groups for key in group.keys}, user)
    for group in groups:
        group.department_name = names.get(group.department_id, "")
        group.last_verdict = next((verdicts[key] for key in group.keys if key in verdicts), None)
        earlier = [finding for key in group.keys for finding in findings.get(key, [])]
        group.earlier_findings = list(dict.fromkeys(earlier))[:EARLIER_FINDINGS_SHOWN]
    return groups


def _shown_rows(audit: Audit, items: Sequence[Item]) -> list[ShownRow]:
    files = files_of(items)
    findings: dict[int | None, Finding] = {}
    action_counts: dict[int, int] = {}
    if audit.raises_findings:
        faulted = [item.pk for item in items if item.verdict in Finding.Kind.values]
        raised = Finding.objects.standing().filter(item__in=faulted).only("item", "year", "serial")
        findings = {finding.item_id: finding for finding in raised}
    else:
        links = Item.actions.through.objects.filter(item__in=[item.pk for item in items])
        action_counts = dict(links.values_list("item").annotate(Count("pk")))
    return [ShownRow(item, files[item.pk], findings.get(item.pk), action_counts.get(item.pk, 0)) for item in items]


def _grouped(rows: Sequence[ShownRow]) -> list[RowGroup]:
    cited = clauses_of([row.item for row in rows])
    groups: list[RowGroup] = []
    previous_key = None
    for row in rows:
        item = row.item
        wording = item.requirement or wording_of(cited[item.pk])
        key = (item.department_id, item.reference, wording)
        if key != previous_key:
            groups.append(RowGroup(item.department_id, item.reference, item.title, cited[item.pk], wording))
        groups[-1].rows.append(row)
        previous_key = key
    return groups


def _last_verdicts(audit: Audit) -> dict[DepartmentAndClause, Verdict]:
    """For each department and clause, the gravest verdict of the latest earlier audit that gave one."""
    before = Q(starts_on__lt=audit.starts_on) | Q(starts_on=audit.starts_on, pk__lt=audit.pk)
    standards = Criterion.objects.filter(audit=audit).values("standard")
    alike = Audit.objects.filter(before, kind=audit.kind, standards__in=standards)
    latest_first = list(alike.values_list("pk", flat=True).distinct()[:AUDITS_LOOKED_BACK])
    judged = Citation.objects.filter(item__audit__in=latest_first, item__verdict__gt="")
    rows = judged.values_list("item__audit", "item__verdict", "item__department", "clause").distinct()

    def latest_then_gravest(row: tuple[int, str, int | None, int]) -> tuple[int, int]:
        audit_id, verdict, _department, _clause = row
        return latest_first.index(audit_id), GRAVEST_FIRST.index(verdict)

    verdicts: dict[DepartmentAndClause, Verdict] = {}
    for _audit, verdict, department, clause in sorted(rows, key=latest_then_gravest):
        if (department, clause) not in verdicts:
            verdicts[department, clause] = Verdict(verdict)
    return verdicts


def _earlier_findings(
    audit: Audit, keys: set[DepartmentAndClause], user: User
) -> dict[DepartmentAndClause, list[Finding]]:
    """The latest findings from outside this audit. A row of the whole firm shows every department's."""
    earlier = Finding.objects.visible_to(user).standing().filter(raised_on__lte=audit.ends_on).exclude(audit=audit)
    clause_ids = {clause for _department, clause in keys}
    latest_first = earlier.filter(citations__clause__in=clause_ids).order_by("-raised_on", "-pk")
    shown: dict[DepartmentAndClause, list[int]] = defaultdict(list)
    for department, clause, finding_id in latest_first.values_list("department", "citations__clause", "pk"):
        for key in {(department, clause), (None, clause)} & keys:
            if len(shown[key]) < EARLIER_FINDINGS_SHOWN:
                shown[key].append(finding_id)
    findings = Finding.objects.only("year", "serial", "fact").in_bulk({pk for ids in shown.values() for pk in ids})
    return {key: [findings[pk] for pk in ids] for key, ids in shown.items()}
