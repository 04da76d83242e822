"""A gap analysis, and the coverage of a standard by our documents, as workbooks."""

from collections.abc import Iterator, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from audits.common.language import list_of
from audits.documents.citing import cited_by
from audits.gaps.coverage import Coverage
from audits.gaps.demands import demands
from audits.gaps.matrix import matrix_of
from audits.gaps.readiness import Readiness, label_of
from audits.office.writer import Column, Sheet, Value
from audits.standards.models import Standard


def _clause_columns() -> list[Column]:
    return [Column(pgettext("checklist", "Clause"), 10), Column(pgettext("checklist", "Title"), 24)]


def gap_rows(readiness: Readiness) -> Iterator[list[Value]]:
    """A row for each action; a gap with none has one row too."""
    for item in readiness.gaps:
        gap: list[Value] = [item.reference, item.title, label_of(item.verdict), item.notes]
        actions: list[list[Value]] = [
            [each.description, str(each.owner), each.due, _("Overdue") if each.is_overdue else each.get_state_display()]
            for each in item.actions.all()
        ]
        yield from (gap + action for action in actions or [[_("No action yet"), None, None, None]])


def assessment_sheets(readiness: Readiness) -> list[Sheet]:
    earlier, items = readiness.earlier, list(readiness.audit.items.all())
    tallies = [(each, readiness.before(pk)) for pk, each in readiness.chapters.items()]
    tallies.append((readiness.total, earlier.total if earlier else readiness.total))
    shares = [Column(_("Readiness (%)"), 14), *([Column(f"{earlier.audit} (%)", 24)] if earlier else [])]
    counts = [Column(label, 14) for _verdict, label, _count in readiness.total.figures]
    status, cited = Column(_("Status"), 12), cited_by(items)
    sheets = [
        Sheet(
            _("Readiness by chapter"),
            [Column(_("Chapter"), 36), *counts, *shares],
            [
                [now.name, *(figure[2] for figure in now.figures), *[now.percent, before.percent][: len(shares)]]
                for now, before in tallies
            ],
        ),
        Sheet(
            _("Gaps and actions"),
            [
                *_clause_columns(),
                status,
                Column(_("The gap"), 50),
                Column(_("Action"), 50),
                Column(_("Owner"), 16),
                Column(_("Due date"), 12),
                Column(_("Progress"), 16),
            ],
            list(gap_rows(readiness)),
        ),
        Sheet(
            _("All requirements"),
            [
                *_clause_columns(),
                Column(_("Requirement"), 60),
                status,
                Column(_("Assessment notes"), 40),
                Column(_("Own documents cited"), 30),
                Column(_("For reference"), 45),
            ],
            [
                [
                    *(each.reference, each.title, each.question, label_of(each.verdict), each.notes),
                    *("\n".join(map(str, cited[each.pk])), each.hint),
                ]
                for each in items
            ],
        ),
    ]
    if earlier:
        columns = [*_clause_columns(), Column(str(earlier.audit), 24), Column(str(readiness.audit), 24)]
        rows = [[each.clause.number, each.clause.label, *each.labels, each.direction] for each in readiness.shifts]
        sheets.append(Sheet(_("Since last time"), [*columns, Column(_("Trend"), 10)], rows))
    return sheets


def coverage_sheets(standard: Standard, coverages: Sequence[Coverage]) -> list[Sheet]:
    columns = [Column(_("Demands"), 14), Column(_("Status"), 18), Column(_("Own documents"), 60)]
    columns += [Column(_("Remarks"), 30), Column(_("Confirmed by"), 16), Column(_("Date"), 12)]
    rows = [
        [
            *(each.clause.number, each.clause.label, list_of(demands(standard, each.clause.number, each.clause.body))),
            str(each.state.label),
            "\n".join(str(source.section) for source in each.sources),
            *([said.note, str(said.by), timezone.localdate(said.at)] if (said := each.confirmation) else [None] * 3),
        ]
        for each in coverages
    ]
    documents, lines = matrix_of(coverages)
    marks = [
        [
            each.clause.number,
            each.clause.label,
            *(f"{cell.number} {each.state.label}".strip() if cell else "" for cell in cells),
        ]
        for each, cells in lines
    ]
    return [
        Sheet(_("Coverage in our documents"), [*_clause_columns(), *columns], rows),
        Sheet(_("Clause × document"), [*_clause_columns(), *(Column(str(each), 20) for each in documents)], marks),
    ]
