"""An audit's verdicts, counted by department and by chapter, and what it left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from django.utils.translation import gettext as _

from audits.accounts.models import Department
from audits.binder.values import Matrix
from audits.campaigns.coverage import coverage
from audits.campaigns.models import Audit, Citation
from audits.campaigns.rows import labels
from audits.charts import MOST_BARS, Bars, Series
from audits.common.language import list_of
from audits.paperwork.facts import lines, name_of, numbers
from audits.standards.models import Clause

Tallies = Mapping[str, Counter[str]]


def by_department(audit: Audit) -> Tallies:
    tallies: dict[int | None, Counter[str]] = defaultdict(Counter)
    for department, verdict in audit.items.values_list("department", "verdict"):
        tallies[department][verdict] += 1
    departments = Department.objects.in_bulk()
    named: dict[str, Counter[str]] = defaultdict(Counter)
    for pk, tally in tallies.items():
        named[name_of(departments.get(pk))] += tally
    return named


def by_chapter(audit: Audit) -> Tallies:
    """A row counts once in each chapter that it cites."""
    standards = list(audit.standards.all())
    cited = list(Citation.objects.filter(item__audit=audit).values_list("item", "item__verdict", "clause"))
    clauses = Clause.objects.filter(standard__in=Citation.objects.filter(item__audit=audit).values("clause__standard"))
    parents = dict(clauses.values_list("pk", "parent"))

    def chapter_of(clause: int) -> int:
        return chapter_of(parent) if (parent := parents[clause]) else clause

    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    for _item, verdict, chapter in {(item, verdict, chapter_of(clause)) for item, verdict, clause in cited}:
        tallies[chapter][verdict] += 1
    named: dict[str, Counter[str]] = defaultdict(Counter)
    for each in clauses.filter(parent=None).defer("body", "boxes"):
        if each.pk in tallies:
            named[" ".join(labels([each], standards).values())] += tallies[each.pk]
    return named


def _verdicts(audit: Audit) -> list[tuple[str, str]]:
    return [*((verdict.value, str(verdict.label)) for verdict in audit.verdicts), ("", _("Not audited"))]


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


def not_covered(audit: Audit) -> str:
    unaudited = defaultdict(list)
    for name, reference in audit.items.filter(verdict="").values_list("department__name", "reference"):
        unaudited[name or name_of(None)].append(reference or _("No clause"))
    stated = [
        _("%(department)s, rows with no verdict (%(count)s): %(clauses)s")
        % {"department": name, "count": len(references), "clauses": numbers(references)}
        for name, references in unaudited.items()
    ]
    if audit.kind == Audit.Kind.INTERNAL:
        gaps = coverage(audit)
        stated += [
            _("Clauses on no checklist: %s") % numbers(gaps.clauses) if gaps.clauses else "",
            _("Departments with no checklist: %s") % list_of(gaps.departments) if gaps.departments else "",
            *(
                _("%(department)s, duties not on its checklist: %(clauses)s")
                % {"department": department, "clauses": numbers(duties)}
                for department, duties in gaps.duties
            ),
        ]
    return lines(*stated)
