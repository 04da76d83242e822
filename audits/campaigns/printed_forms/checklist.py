"""A department's checklist: blank to take round on paper, or as it was filled in."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Item
from audits.campaigns.printed_forms.facts import name_of, span, verdict_name
from audits.campaigns.words_by_kind import WORDS
from audits.common.language import list_of
from audits.documents.citing import cited_by
from audits.reports.layout import Data, Facts, Field, Table
from audits.reports.registry import PrintedForm
from audits.reports.values import PrintedLink, lines


def checklists(audit: Audit, user: User) -> list[Department | None]:
    """None stands for the rows that belong to no department."""
    owners = set(Item.objects.filter(audit=audit).visible_to(user).order_by().values_list("department", flat=True))
    return [*([None] if None in owners else []), *Department.objects.filter(pk__in=owners - {None})]


def checklist_data(audit: Audit, department: Department | None, blank: bool) -> Data:
    items = list(audit.items.filter(department=department).select_related("recorded_by"))
    visits = list(audit.sessions.filter(department=department).select_related("auditor")) if department else []
    recorders = [] if blank else [item.recorded_by for item in items]
    auditors = list_of(each for each in [*(visit.auditor for visit in visits), *recorders] if each)
    results = _blanks(audit, items) if blank else _results(audit, department, items)
    held = {
        "auditors": auditors,
        "escort": list_of(visit.escort for visit in visits),
        "dates": span([visit.day for visit in visits] or [audit.starts_on, audit.ends_on]),
        "prepared_by": auditors,
    }
    # On a filled copy, these would say that a visit which was only planned took place.
    unaudited = not blank and not any(item.verdict for item in items)
    return {
        **(dict.fromkeys(held) if unaudited else held),
        "subject": f"{audit} · {name_of(department)}" + (f" · {audit.words['unjudged']}" if unaudited else ""),
        "department": name_of(department),
        "head": department and department.head,
        "criteria": list_of(audit.standards.all()),
        "rows": [
            {
                "number": PrintedLink(number, item.get_absolute_url()),
                "clause": lines(item.reference, item.title),
                "question": lines(item.question, item.evidence_type and _("Look for: %s") % item.evidence_type),
                **result,
            }
            for number, (item, result) in enumerate(zip(items, results, strict=True), 1)
        ],
    }


def _blanks(audit: Audit, items: list[Item]) -> list[Data]:
    return [{"seen": "", "verdict": lines(*(f"□ {verdict.label}" for verdict in audit.verdicts))}] * len(items)


def _results(audit: Audit, department: Department | None, items: list[Item]) -> list[Data]:
    numbers = {each.item_id: each.number for each in audit.findings.standing().filter(item__department=department)}
    sections, files = cited_by(items), {item.pk: [] for item in items}  # type: ignore[var-annotated]
    attached = Item.evidence.through.objects.filter(item__audit=audit, item__department=department)
    for link in attached.select_related("evidence").order_by("evidence"):
        files[link.item_id].append(link.evidence)
    return [
        {
            "seen": lines(
                item.notes,
                sections[item.pk] and _("Documents: %s") % list_of(sections[item.pk]),
                files[item.pk] and _("Evidence: %s") % list_of(files[item.pk]),
            ),
            "verdict": lines(verdict_name(audit, item.verdict), numbers.get(item.pk)),
        }
        for item in items
    ]


def _checklist(kind: str, head: Facts, asked: Any, **naming: Any) -> PrintedForm:
    rows = Table(
        Field("rows", _("Checklist rows")),
        Field("number", _("No."), width=0.45, centred=True),
        Field("clause", _("Clause"), width=1.5),
        Field("question", asked, width=3.25),
        Field("seen", WORDS[kind]["notes"], width=4.2),
        Field("verdict", _("Verdict"), width=1.35),
    )
    return PrintedForm(
        **naming,
        model=Audit,
        records=lambda user: Audit.objects.visible_to(user).filter(kind=kind),
        departments=checklists,
        can_be_blank=True,
        landscape=True,
        data=checklist_data,
        layout=[head, rows],
    )


def _plain_head(kind: str, dates: Any) -> Facts:
    return Facts(
        Field("department", _("Department")), HEAD, Field("auditors", WORDS[kind]["team"]), Field("dates", dates)
    )


HEAD = Field("head", _("Department head"))
CHECKLISTS = [
    _checklist(
        Audit.Kind.INTERNAL,
        key="audit-checklist",
        name=_("Internal audit checklist"),
        code="EMS-IA-04",
        asked=_("Question and method"),
        head=Facts(
            Field("department", _("Department audited")),
            HEAD,
            Field("auditors", _("Auditor")),
            Field("escort", _("Escort")),
            Field("dates", _("Audit dates")),
            Field("criteria", _("Audit criteria")),
        ),
    ),
    _checklist(
        Audit.Kind.COMPLIANCE,
        key="compliance-table",
        name=_("Compliance evaluation table"),
        code="EMS-CE-02",
        asked=_("What applies to us"),
        head=_plain_head(Audit.Kind.COMPLIANCE, _("Dates of the evaluation")),
    ),
    _checklist(
        Audit.Kind.GAP,
        key="gap-checklist",
        name=_("Gap analysis checklist"),
        code="EMS-GA-02",
        asked=_("Question and method"),
        head=_plain_head(Audit.Kind.GAP, _("Date")),
    ),
]
