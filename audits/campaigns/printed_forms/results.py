"""An audit's verdicts, counted by department and by chapter, and what it left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from audits.campaigns.checklist_building import labels
from audits.campaigns.models import Audit, Citation
from audits.campaigns.plan_coverage import coverage
from audits.campaigns.printed_forms.facts import name_of, verdict_name
from audits.common.language import list_of
from audits.reports.charts import MOST_BARS, Bars, Series
from audits.reports.values import Matrix, lines, named
from audits.standards.tree import chapters_of

Tallies = Mapping[str, Counter[str]]


class Row(NamedTuple):
    department: str
    reference: str
    verdict: str


def rows_of(audit: Audit) -> list[Row]:
    rows, whole_firm = audit.items.values_list("department__name", "reference", "verdict"), name_of(None)
    return [Row(department or whole_firm, reference, verdict) for department, reference, verdict in rows]


def by_department(rows: Sequence[Row]) -> Tallies:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        tallies[row.department][row.verdict] += 1
    return tallies


def audited(tallies: Tallies) -> list[str]:
    return [name for name, tally in tallies.items() if tally[""] < tally.total()]


def by_chapter(audit: Audit) -> Tallies:
    """A row counts once in each chapter that it cites."""
    standards = list(audit.standards.all())
    cited = list(Citation.objects.filter(item__audit=audit).values_list("item", "item__verdict", "clause"))
    chapters = chapters_of([clause for _item, _verdict, clause in cited])
    names = {each.pk: " ".join(labels([each], standards).values()) for each in dict.fromkeys(chapters.values())}
    tallies: dict[str, Counter[str]] = {name: Counter() for name in names.values()}
    for _item, verdict, name in {(item, verdict, names[chapters[clause].pk]) for item, verdict, clause in cited}:
        tallies[name][verdict] += 1
    return tallies


def _verdicts(audit: Audit) -> list[tuple[str, str]]:
    return [(verdict, verdict_name(audit, verdict)) for verdict in [*audit.verdicts, ""]]


def as_table(audit: Audit, tallies: Tallies) -> Matrix:
    verdicts = _verdicts(audit)
    counted = [*tallies.items(), (_("Total"), sum(tallies.values(), Counter[str]()))]
    rows = [[name, *(tally[verdict] for verdict, _label in verdicts), tally.total()] for name, tally in counted]
    head = [_("Department"), *(label for _verdict, label in verdicts), _("Total")]
    return Matrix(head, rows, totals=True, title=_("Checklist rows by department"))


def as_chart(audit: Audit, tallies: Tallies) -> Bars | None:
    series = [
        Series(label, [tally[verdict] for tally in tallies.values()], verdict or "open")
        for verdict, label in _verdicts(audit)
    ]
    return Bars(_("Checklist rows by chapter"), list(tallies), series) if 0 < len(tallies) <= MOST_BARS else None


def not_covered(audit: Audit, rows: Sequence[Row]) -> str:
    unaudited, reached = defaultdict(list), audited(by_department(rows))
    for row in (each for each in rows if not each.verdict):
        unaudited[row.department].append(row.reference or _("No clause"))
    missed = list_of(name for name in unaudited if name not in reached)
    stated = [missed and named(audit.words["unjudged"], missed)]
    stated += [
        _("%(department)s, rows with no verdict (%(count)s): %(clauses)s")
        % {"department": name, "count": len(references), "clauses": list_of(references)}
        for name, references in unaudited.items()
    ]
    if audit.kind == Audit.Kind.INTERNAL:
        gaps = coverage(audit)
        stated += [
            _("Clauses on no checklist: %s") % list_of(gaps.clauses) if gaps.clauses else "",
            _("Departments with no checklist: %s") % list_of(gaps.departments) if gaps.departments else "",
            *(
                _("%(department)s, duties not on its checklist: %(clauses)s")
                % {"department": department, "clauses": list_of(duties)}
                for department, duties in gaps.duties
            ),
        ]
    return lines(*stated)
