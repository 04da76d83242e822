"""Each register as it stands today, as a form to sign. The form's record is the firm itself."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from audits.accounts.models import Organisation
from audits.common.language import list_of
from audits.registers import results
from audits.registers.models import Aspect, Objective, Obligation, RegisterEntry, ScoringRule
from audits.registers.numbers import format_number
from audits.registers.periods import period_name
from audits.reports.layout import Block, Data, Field, Table, Text
from audits.reports.registry import PrintedForm, register
from audits.reports.values import Excerpt, PrintedLink, lines, named
from audits.standards.models import Clause

DEPARTMENT = Field("department", _("Department"), 1.3)


def _table_data(rows: Sequence[tuple[RegisterEntry, Data]], all_entries: QuerySet, most: int | None) -> Data:
    """Numbers the rows, and adds the cells that all registers have. `most` is the limit that they were cut to."""
    numbered = [
        {
            "serial": PrintedLink(serial, entry.get_absolute_url()),
            "department": entry.department or _("Whole firm"),
            **cells,
        }
        for serial, (entry, cells) in enumerate(rows, 1)
    ]
    total = all_entries.count() if len(rows) == most else len(rows)
    return {
        "subject": _("As of %(day)s") % {"day": timezone.localdate()},
        "rows": Excerpt(numbered, total) if total > len(rows) else numbered,
    }


def _aspects_data(_firm: Organisation, most: int | None) -> Data:
    rule, rule_text = ScoringRule.current(), ""
    if rule.order:
        rule_text = lines(
            _("Scores, in order: %(factors)s") % {"factors": " / ".join(rule.order)},
            _("Significant when: %(condition)s") % {"condition": rule.condition},
        )
    current = Aspect.objects.current().prefetch_related("department")
    rows = [(aspect, _aspect_cells(aspect, rule)) for aspect in current[:most]]
    return {"rule": rule_text, **_table_data(rows, current, most)}


def _aspect_cells(aspect: Aspect, rule: ScoringRule) -> Data:
    result: list[StrOrPromise] = []
    if aspect.significant:
        result.append(_("Significant"))
    if aspect.undecided:
        result.append(_("To be scored"))
    elif not aspect.significant:
        result.append(_("Not significant"))
    if aspect.override:
        result.append(aspect.override_reason)
    return {
        "activity": aspect.activity,
        "name": aspect.name,
        "impact": aspect.impact,
        "stage": aspect.stage,
        "nature": lines(aspect.get_tense_display(), aspect.get_condition_display(), aspect.get_reach_display()),
        "scores": " / ".join(format_number(aspect.scores.get(name)) or "–" for name in rule.order),
        "total": format_number(aspect.total),
        "result": lines(*result),
        "controls": _("No controls yet") if aspect.lacks_controls else aspect.controls,
    }


def _obligations_data(_firm: Organisation, most: int | None) -> Data:
    current = Obligation.objects.current()
    listed = list(current.prefetch_related("department", Prefetch("articles", Clause.objects.only("number")))[:most])
    replaced = defaultdict(list)
    for old in Obligation.objects.filter(replaced_by__in=listed).only("name", "number", "replaced_by"):
        replaced[old.replaced_by_id].append(old)
    return _table_data([(each, _obligation_cells(each, replaced[each.pk])) for each in listed], current, most)


def _obligation_cells(obligation: Obligation, replaced: list[Obligation]) -> Data:
    replaces = _("Replaces %(names)s") % {"names": list_of(replaced)} if replaced else ""
    return {
        "category": obligation.category,
        "name": obligation.name,
        "number": obligation.number,
        "issuer": obligation.issuer,
        "issued_on": obligation.issued_on,
        "effective_on": obligation.effective_on,
        "applies": lines(list_of(clause.number for clause in obligation.articles.all()), obligation.requirements),
        "state": lines(obligation.state_label, replaces),
    }


def _objectives_data(_firm: Organisation, most: int | None) -> Data:
    running = Objective.objects.current().filter(kind=Objective.Kind.OBJECTIVE)
    listed = list(running.prefetch_related("department", "owner", "actions__owner")[:most])
    return _table_data([(each.objective, _objective_cells(each)) for each in results.results(listed)], running, most)


def _objective_cells(result: results.Result) -> Data:
    objective = result.objective
    values = [
        named(period_name(day, objective.frequency), format_number(value)) for day, value in result.values.items()
    ]
    actions = [f"{action} · {action.owner} · {action.due}" for action in objective.actions.all()]
    return {
        "name": objective.name,
        "indicator": objective.indicator,
        "target": result.target_text,
        "values": lines(*values),
        "result": lines(result.actual, result.label, result.shortfall),
        "measures": lines(objective.measures, *actions),
        "owner": objective.owner,
        "due": objective.due or _("Ongoing"),
    }


def _register_form(
    *columns: Field,
    key: str,
    name: StrOrPromise,
    code: str,
    data: Callable[..., Data],
    after: Iterable[Block] = (),
) -> PrintedForm:
    serial = Field("serial", pgettext_lazy("row number", "No."), 0.6, centred=True)
    return register(
        PrintedForm(
            key=key,
            name=name,
            code=code,
            data=data,
            model=Organisation,
            records=lambda user: Organisation.objects.all() if user.sees_everything else Organisation.objects.none(),
            home="registers:index",
            landscape=True,
            can_be_abridged=True,
            layout=[Table(Field("rows", _("Entries")), serial, *columns, empty=_("This register is empty")), *after],
        )
    )


ASPECTS = _register_form(
    DEPARTMENT,
    Field("activity", _("Activity, product or service"), 1.5),
    Field("name", _("Environmental aspect"), 1.6),
    Field("impact", _("Environmental impact"), 1.55),
    Field("stage", _("Life-cycle stage"), 1.1),
    Field("nature", _("Time, condition, control"), 1.3),
    Field("scores", _("Scores"), 1.3, centred=True),
    Field("total", _("Total score"), 0.7, centred=True),
    Field("result", _("Result"), 1.3),
    Field("controls", _("Controls"), 2.4),
    after=[Text(Field("rule", _("Scoring rule")))],
    key="register-aspects",
    name=_("Aspect identification and evaluation table"),
    code="EMS-RG-01",
    data=_aspects_data,
)
OBLIGATIONS = _register_form(
    Field("category", _("Category"), 1.1),
    Field("name", _("Name"), 2.4),
    Field("number", _("Document number"), 1.5),
    Field("issuer", pgettext_lazy("obligation", "Issued by"), 1.4),
    Field("issued_on", pgettext_lazy("obligation", "Issued on"), 1.2, centred=True),
    Field("effective_on", _("In force from"), 1.2, centred=True),
    Field("applies", _("What applies to us"), 2.6),
    DEPARTMENT,
    Field("state", _("Status"), 1.6),
    key="register-obligations",
    name=_("List of laws and other requirements"),
    code="EMS-RG-02",
    data=_obligations_data,
)
OBJECTIVES = _register_form(
    DEPARTMENT,
    Field("name", _("Environmental objective"), 1.6),
    Field("indicator", _("Indicator"), 1.5),
    Field("target", _("Target or limit"), 1.6),
    Field("values", _("Values by period"), 1.7),
    Field("result", _("Result"), 1.2),
    Field("measures", _("How it will be achieved"), 2.8),
    Field("owner", _("Owner"), 1.2),
    Field("due", _("Due date"), 1.2, centred=True),
    key="register-objectives",
    name=_("Objectives, targets and programme"),
    code="EMS-RG-03",
    data=_objectives_data,
)
FORMS = [ASPECTS, OBLIGATIONS, OBJECTIVES]
