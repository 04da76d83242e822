"""An audit's nonconformities by clause and department."""

import math
from collections import Counter
from collections.abc import Iterable

from django.db.models import Min
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department
from audits.campaigns.models import Audit, Finding
from audits.campaigns.printed_forms.facts import bare_observations, judged_rows, name_of, span, whole_audits
from audits.office.writer import Column, Sheet
from audits.reports.layout import Data, Facts, Field, Figure, Text
from audits.reports.registry import PrintedForm
from audits.reports.values import Matrix


def distribution(audit: Audit, findings: Iterable[Finding], *, every_clause: bool = True) -> Matrix:
    """A finding that cites several clauses has one row for them together, so the totals count findings."""
    counts = Counter((each.reference, each.department_id) for each in findings if not each.is_observation)
    by_clause = Counter(reference for reference, _owner in counts.elements())
    by_owner = Counter(owner for _reference, owner in counts.elements())
    rows_audited = judged_rows(audit)
    audited = rows_audited.values_list("reference", "title").annotate(
        standard=Min("clauses__standard", default=2**30), place=Min("clauses__position", default=0)
    )
    titles = {reference: title for reference, title, *_order in audited.order_by("standard", "place", "reference")}
    references = [each for each in titles | by_clause if every_clause or by_clause[each]]
    owners = by_owner.keys() | set(rows_audited.order_by().values_list("department", flat=True) if every_clause else ())
    departments = [*Department.objects.filter(pk__in=[pk for pk in owners if pk]), *([None] if None in owners else [])]
    keys = [each.pk if each else None for each in departments]
    rows = [
        [
            f"{reference} {titles.get(reference, '')}".strip() or _("No clause"),
            *(counts[reference, key] or None for key in keys),
            by_clause[reference] or None,
        ]
        for reference in references
    ]
    most = max(counts.values(), default=1)
    heat = {
        (row, column): math.ceil(3 * counts[reference, key] / max(most, 3))
        for row, reference in enumerate(references)
        for column, key in enumerate(keys, 1)
    }
    totals = [_("Total"), *(by_owner[key] for key in keys), counts.total()]
    return Matrix([_("Clause"), *map(name_of, departments), _("Total")], [*rows, totals], totals=True, heat=heat)


def distribution_sheet(audit: Audit) -> Sheet:
    matrix = distribution(audit, audit.findings.standing())
    columns = [Column(str(title), 12 if index else 40) for index, title in enumerate(matrix.head)]
    return Sheet(str(DISTRIBUTION.name), columns, ([str(label), *counts] for label, *counts in matrix.rows))


def finding_counts(findings: Iterable[Finding], unraised: int) -> Data:
    """`unraised` observations stand only on their checklist rows."""
    counts = Counter(each.grade or each.kind for each in findings)
    major, minor = counts[Finding.Grade.MAJOR], counts[Finding.Grade.MINOR]
    observations = counts[Finding.Kind.OBSERVATION] + unraised
    return {"nonconformity_count": major + minor, "major": major, "minor": minor, "observation_count": observations}


def distribution_data(audit: Audit) -> Data:
    findings = list(audit.findings.standing())
    return {
        "subject": audit.title,
        "dates": span([audit.starts_on, audit.ends_on]),
        "leader": audit.leader,
        "distribution": distribution(audit, findings),
        "prepared_by": audit.leader,
        **finding_counts(findings, bare_observations(audit).count()),
    }


COUNTS = [
    Field("nonconformity_count", _("Nonconformities")),
    Field("observation_count", _("Observations")),
    Field("major", _("Major nonconformities")),
    Field("minor", _("Minor nonconformities")),
]
DISTRIBUTION = PrintedForm(
    key="audit-distribution",
    name=_("Distribution of nonconformities"),
    code="EMS-IA-06",
    model=Audit,
    records=whole_audits(Audit.Kind.INTERNAL, Audit.Kind.COMPLIANCE),
    data=distribution_data,
    layout=[
        Facts(Field("dates", _("Audit dates")), Field("leader", _("Audit leader")), *COUNTS),
        Figure(Field("distribution", _("Nonconformities by clause and department"))),
        Text(_("Observations and withdrawn findings are not counted in the table.")),
    ],
)
