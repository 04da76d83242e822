"""A page of checklist rows, with all that is shown beside them, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Q

from audits.accounts.models import User
from audits.campaigns.models import Audit, Citation, Criterion, Finding, Item
from audits.campaigns.models.items import has_text, wording_of
from audits.evidence.models import Evidence
from audits.standards.checklist import Verdict
from audits.standards.models import Clause

LOOKED_BACK = 12  # earlier audits searched for last time's verdict
EARLIER_SHOWN = 3
FAULTS = Finding.Kind.values
GRAVEST_FIRST: list[str] = [
    Verdict.NONCONFORMING,
    Verdict.PARTIAL,
    Verdict.OBSERVATION,
    Verdict.CONFORMING,
    Verdict.NOT_APPLICABLE,
]

Place = tuple[int | None, int]  # department, clause


@dataclass
class Group:
    """Neighbouring rows of one department on the same clauses."""

    department_id: int | None
    reference: str
    title: str
    clauses: list[Clause]
    wording: str
    items: list[Any] = field(default_factory=list)
    last_time: Verdict | None = None
    earlier_findings: list[Finding] = field(default_factory=list)

    @property
    def quotes_requirement(self) -> bool:
        """An outline has no text to quote, and a row without a bank question asks the text itself."""
        return has_text(self.wording, self.clauses) and not self.wording.endswith(self.items[0].question)


def _around(items: Sequence[Item]) -> Q:
    """Their audit's rows from the first of these to the last: much quicker to ask for than each by its id."""
    ids = [item.pk for item in items]
    return Q(item__audit=items[0].audit_id, item__pk__range=(min(ids), max(ids))) if items else Q(pk__in=[])


def clauses_of(items: Sequence[Item]) -> dict[int, list[Clause]]:
    """For rows of one audit."""
    cited: dict[int, list[int]] = {item.pk: [] for item in items}
    for item, clause in Citation.objects.filter(_around(items)).order_by("id").values_list("item", "clause"):
        cited.get(item, []).append(clause)
    wanted = Clause.objects.only("standard", "number", "title", "translations", "body", "page", "position")
    clauses = wanted.order_by().in_bulk({pk for ids in cited.values() for pk in ids})
    return {item: [clauses[pk] for pk in ids] for item, ids in cited.items()}


def files_of(items: Sequence[Item]) -> dict[int, list[Evidence]]:
    files = defaultdict(list)
    for link in Item.evidence.through.objects.filter(_around(items)).select_related("evidence").order_by("id"):
        files[link.item_id].append(link.evidence)
    return files


def _annotate(audit: Audit, items: Sequence[Any]) -> None:
    """Give each row its `files`, `finding` and `action_count`."""
    files, findings, actions = files_of(items), {}, {}
    if not audit.raises_findings:
        actions = dict(Item.actions.through.objects.filter(_around(items)).values_list("item").annotate(Count("pk")))
    elif faulted := [item.pk for item in items if item.verdict in FAULTS]:
        raised = Finding.objects.standing().filter(item__in=faulted).only("item", "year", "serial")
        findings = {each.item_id: each for each in raised}
    for item in items:
        item.files, item.finding, item.action_count = files[item.pk], findings.get(item.pk), actions.get(item.pk, 0)


def groups(audit: Audit, items: Sequence[Item], user: User) -> list[Group]:
    _annotate(audit, items)
    cited = clauses_of(items)
    found: list[Group] = []
    current: dict[str, str] = {}
    for item in items:
        if item.reference not in current:
            current[item.reference] = wording_of(cited[item.pk])
        key = (item.department_id, item.reference, item.requirement or current[item.reference])
        if not found or key != (found[-1].department_id, found[-1].reference, found[-1].wording):
            found.append(Group(item.department_id, item.reference, item.title, cited[item.pk], key[2]))
        found[-1].items.append(item)

    places = {(group.department_id, clause.pk) for group in found for clause in group.clauses}
    verdicts, findings = _last_verdicts(audit), _earlier_findings(audit, places, user)
    for group in found:
        own = [(group.department_id, clause.pk) for clause in group.clauses]
        group.last_time = next((verdicts[place] for place in own if place in verdicts), None)
        group.earlier_findings = list(dict.fromkeys(each for place in own for each in findings[place]))[:EARLIER_SHOWN]
    return found


def _last_verdicts(audit: Audit) -> dict[Place, Verdict]:
    """The gravest verdict that the latest earlier audit gave at each place."""
    before = Q(starts_on__lt=audit.starts_on) | Q(starts_on=audit.starts_on, pk__lt=audit.pk)
    standards = Criterion.objects.filter(audit=audit).values("standard")
    alike = Audit.objects.filter(before, kind=audit.kind, standards__in=standards)
    if not (earlier := list(alike.values_list("pk", flat=True).distinct()[:LOOKED_BACK])):
        return {}
    judged = Citation.objects.filter(item__audit__in=earlier, item__verdict__gt="")
    rows = judged.values_list("item__audit", "item__verdict", "item__department", "clause").distinct()
    best_last = sorted(rows, key=lambda row: (earlier.index(row[0]), GRAVEST_FIRST.index(row[1])), reverse=True)
    latest = {(department, clause): verdict for _audit, verdict, department, clause in best_last}
    return {place: Verdict(verdict) for place, verdict in latest.items()}


def _earlier_findings(audit: Audit, places: set[Place], user: User) -> dict[Place, list[Finding]]:
    before = Finding.objects.visible_to(user).standing().filter(raised_on__lte=audit.ends_on).exclude(audit=audit)
    cited = before.filter(citations__clause__in={clause for _, clause in places}).order_by("-raised_on", "-pk")
    latest: dict[Place, list[int]] = defaultdict(list)
    for department, clause, finding in cited.values_list("department", "citations__clause", "pk"):
        for place in {(department, clause), (None, clause)} & places:  # the whole firm's row shows every department's
            if len(latest[place]) < EARLIER_SHOWN:
                latest[place].append(finding)
    findings = Finding.objects.only("year", "serial", "fact").in_bulk({pk for ids in latest.values() for pk in ids})
    return defaultdict(list, {place: [findings[pk] for pk in ids] for place, ids in latest.items()})
