"""The report of an audit or a compliance evaluation. Summary and conclusion are a person's words, or absent."""

from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext_lazy as _

from audits.binder.layout import Block, Data, Each, Facts, Field, Figure, Heading, Table, Text, When
from audits.binder.registry import Form
from audits.campaigns.models import Audit, Finding
from audits.common.language import list_of
from audits.documents.citing import cited_by
from audits.paperwork import results
from audits.paperwork.distribution import COUNTS, distribution, finding_counts
from audits.paperwork.facts import audit_facts, bare_observations, lines, name_of, verdict_name, whole_audits
from audits.paperwork.nonconformity import optional, shown_evidence, stated
from audits.paperwork.planning import EXEMPTIONS, exemptions


def report_data(audit: Audit) -> Data:
    prefetch_related_objects([audit], "standards")
    standing = audit.findings.standing().order_by("year", "serial")
    findings = list(standing.select_related("department").prefetch_related("evidence", "clauses__standard"))
    sections, observed, rows = cited_by(findings), _observed(audit), results.rows_of(audit)
    counts, by_department = finding_counts(findings, len(observed)), results.by_department(rows)
    listed = [
        (
            finding.is_observation,
            {
                **stated(finding, sections[finding.pk]),
                "heading": _heading(finding.number, finding.department, finding.reference),
            },
        )
        for finding in findings
    ]
    disputed = [f"{each.number}: {each.dispute}" for each in findings if each.state == Finding.State.DISPUTED]
    return {
        **audit_facts(audit),
        **counts,
        "departments": list_of(by_department),
        "exemptions": exemptions(audit),
        "summary": audit.summary,
        "verdicts": results.as_table(audit, by_department),
        "chart": results.as_chart(audit, results.by_chapter(audit)),
        "distribution": distribution(audit, findings, every_clause=False) if counts["nonconformity_count"] else None,
        "nonconformities": [data for is_observation, data in listed if not is_observation],
        "observations": [data for is_observation, data in listed if is_observation] + observed,
        "rows": _evaluated(audit) if audit.kind == Audit.Kind.COMPLIANCE else [],
        "not_covered": results.not_covered(audit, rows),
        "disagreements": lines(audit.disagreements, *disputed),
        "conclusion": audit.conclusion,
        "recipients": audit.distribution,
        "prepared_by": audit.closed_by or audit.leader,
        "prepared_on": audit.closed_on,
        "approved_by": audit.approved_by,
        "approved_on": audit.approved_on,
    }


def _heading(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _observed(audit: Audit) -> list[Data]:
    items = list(bare_observations(audit).select_related("department").prefetch_related("evidence"))
    sections = cited_by(items)
    return [
        {
            "heading": _heading(name_of(item.department), item.reference),
            "fact": item.notes,
            "clauses": f"{item.reference} {item.title}",
            "documents": lines(*sections[item.pk]),
            **shown_evidence(item.evidence.all()),
        }
        for item in items
    ]


def _evaluated(audit: Audit) -> list[Data]:
    return [
        {
            "requirement": lines(item.reference, item.title),
            "department": name_of(item.department),
            "seen": item.notes,
            "verdict": verdict_name(audit, item.verdict),
        }
        for item in audit.items.select_related("department")
    ]


def _findings(key: str, label: Any, *more: Field) -> When:
    facts = Facts(
        Field("fact", _("What was found"), wide=True),
        Field("clauses", _("Clause"), wide=True),
        optional("documents", _("Own documents")),
        *more,
        optional("photos", _("Photos")),
        optional("files", _("Other evidence")),
    )
    return When(key, Heading(label), Each(Field(key, label), Heading(Field("heading", _("Number")), level=2), facts))


def _report(kind: str, *, head: Facts, conclusion: Any, detail: Sequence[Block] = (), **naming: Any) -> Form:
    return Form(
        **naming,
        model=Audit,
        records=whole_audits(kind),
        frozen=lambda audit: audit.state == Audit.State.APPROVED,
        data=report_data,
        layout=[
            head,
            EXEMPTIONS,
            When("summary", Heading(_("Summary")), Text(Field("summary", _("Summary")))),
            Heading(_("Results")),
            Facts(*COUNTS),
            Figure(Field("verdicts", _("Checklist rows by department"))),
            Figure(Field("chart", _("Checklist rows by chapter"))),
            *detail,
            When(
                "distribution",
                Heading(_("Nonconformities by clause and department")),
                Figure(Field("distribution", _("Nonconformities by clause and department"))),
            ),
            _findings("nonconformities", _("Nonconformities"), Field("grade", _("Grade")), Field("due", _("Close by"))),
            _findings("observations", _("Observations")),
            Heading(_("What was not covered")),
            Text(Field("not_covered", _("What was not covered")), empty=_("Every checklist row has a verdict.")),
            Text(
                _(
                    "The findings rest on samples of the information available at the time. "
                    "There may be nonconformities that the samples did not show."
                )
            ),
            Heading(_("Unresolved disagreements")),
            Text(Field("disagreements", _("Unresolved disagreements")), empty=_("None recorded.")),
            Heading(conclusion),
            Text(Field("conclusion", conclusion), empty=_("(Not written yet.)")),
            Heading(_("Distribution list")),
            Text(Field("recipients", _("Distribution list")), empty=_("None recorded.")),
        ],
    )


AUDIT_REPORT = _report(
    Audit.Kind.INTERNAL,
    key="audit-report",
    name=_("Internal audit report"),
    code="EMS-IA-07",
    conclusion=_("Audit conclusion"),
    head=Facts(
        Field("objectives", _("Audit objectives"), wide=True),
        Field("scope", _("Audit scope"), wide=True),
        Field("criteria", _("Audit criteria"), wide=True),
        Field("dates", _("Audit dates")),
        Field("leader", _("Audit leader")),
        Field("team", _("Audit team"), wide=True),
        Field("departments", _("Department audited"), wide=True),
    ),
)
COMPLIANCE_REPORT = _report(
    Audit.Kind.COMPLIANCE,
    key="compliance-report",
    name=_("Compliance evaluation report"),
    code="EMS-CE-01",
    conclusion=_("Conclusion on compliance"),
    detail=[
        Heading(_("Each requirement’s result")),
        Table(
            Field("rows", _("Checklist rows")),
            Field("requirement", _("Requirement"), width=3),
            Field("department", _("Department"), width=1.5),
            Field("seen", _("Evidence of compliance"), width=3.8),
            Field("verdict", _("Verdict"), width=1.7, centred=True),
        ),
    ],
    head=Facts(
        Field("objectives", _("Purpose of the evaluation"), wide=True),
        Field("scope", _("Scope of the evaluation"), wide=True),
        Field("criteria", _("Obligations evaluated"), wide=True),
        Field("dates", _("Dates of the evaluation")),
        Field("leader", _("Evaluation leader")),
        Field("team", _("Evaluators"), wide=True),
        Field("departments", _("Departments"), wide=True),
    ),
)
