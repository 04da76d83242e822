"""Each register as it stands today, as a form to sign. Its record is the firm itself."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.accounts.models import Organisation
from audits.common.language import list_of
from audits.registers import results
from audits.registers.models import Aspect, Objective, Obligation, ScoringRule
from audits.registers.models.aspects import CONDITIONS, REACHES, TENSES
from audits.registers.models.objectives import digits
from audits.registers.periods import period_name
from audits.reports.layout import Block, Data, Field, Table, Text
from audits.reports.registry import PrintedForm, register
from audits.reports.values import Excerpt, PrintedLink, lines, named
from audits.standards.models import Clause

DEPARTMENT = Field("department", _("Department"), 1.3)


def _listed(shown: list[Any], among: QuerySet, most: int | None, row: Callable[[Any], Data]) -> Data:
    rows = [
        {
            "serial": PrintedLink(serial, each.get_absolute_url()),
            "department": each.department or _("Whole firm"),
            **row(each),
        }
        for serial, each in enumerate(shown, 1)
    ]
    total = among.count() if len(rows) == most else len(rows)
    return {
        "subject": _("As of %(day)s") % {"day": timezone.localdate()},
        "rows": Excerpt(rows, total) if total > len(rows) else rows,
    }


def _aspects(_firm: Organisation, most: int | None) -> Data:
    rule = ScoringRule.current()

    def row(aspect: Aspect) -> Data:
        side = _("Significant") if aspect.significant else "" if aspect.undecided else _("Not significant")
        letters = ((aspect.tense, TENSES), (aspect.condition, CONDITIONS), (aspect.reach, REACHES))
        return {
            **{name: getattr(aspect, name) for name in ("activity", "name", "impact", "stage")},
            "controls": _("No controls yet") if aspect.lacks_controls else aspect.controls,
            "nature": lines(*(list_of(names[letter] for letter in chosen) for chosen, names in letters)),
            "scores": " / ".join(digits(aspect.scores.get(name)) or "–" for name in rule.order),
            "total": digits(aspect.total),
            "result": lines(side, aspect.undecided and _("To be scored"), aspect.override and aspect.override_reason),
        }

    condition = rule.order and _("Significant when: %(condition)s") % {"condition": rule.condition}
    factors = rule.order and _("Scores, in order: %(factors)s") % {"factors": " / ".join(rule.order)}
    current = Aspect.objects.current().prefetch_related("department")
    return {"rule": lines(factors, condition), **_listed(list(current[:most]), current, most, row)}


def _obligations(_firm: Organisation, most: int | None) -> Data:
    replaced = defaultdict(list)
    current = Obligation.objects.current()
    ticked = Prefetch("articles", Clause.objects.only("number"), to_attr="ticked")
    shown = list(current.prefetch_related("department", ticked)[:most])
    for old in Obligation.objects.filter(replaced_by__in=shown).only("name", "number", "replaced_by"):
        replaced[old.replaced_by_id].append(old)

    def row(each: Any) -> Data:
        names = ("category", "name", "number", "issuer", "issued_on", "effective_on")
        earlier = replaced[each.pk] and _("Replaces %(names)s") % {"names": list_of(replaced[each.pk])}
        return {
            **{name: getattr(each, name) for name in names},
            "applies": lines(list_of(clause.number for clause in each.ticked), each.requirements),
            "state": lines(each.state_label, earlier),
        }

    return _listed(shown, current, most, row)


def _objectives(_firm: Organisation, most: int | None) -> Data:
    running = Objective.objects.current().filter(kind=Objective.Kind.OBJECTIVE)
    listed = list(running.prefetch_related("department", "owner", "actions__owner")[:most])
    judged = dict(zip(listed, results.results(listed), strict=True))

    def row(each: Objective) -> Data:
        result = judged[each]
        values = (named(period_name(day, each.frequency), digits(value)) for day, value in result.values.items())
        actions = (f"{action} · {action.owner} · {action.due}" for action in each.actions.all())
        return {
            "name": each.name,
            "indicator": each.indicator,
            "target": result.aim,
            "values": lines(*values),
            "result": lines(result.actual, result.label, result.shortfall),
            "measures": lines(each.measures, *actions),
            "owner": each.owner,
            "due": each.due or _("Ongoing"),
        }

    return _listed(listed, running, most, row)


def _register(*columns: Field, after: Iterable[Block] = (), **naming: Any) -> PrintedForm:
    serial = Field("serial", pgettext_lazy("row number", "No."), 0.6, centred=True)
    return register(
        PrintedForm(
            **naming,
            model=Organisation,
            records=lambda user: Organisation.objects.all() if user.sees_everything else Organisation.objects.none(),
            home="registers:index",
            landscape=True,
            can_be_abridged=True,
            layout=[Table(Field("rows", _("Entries")), serial, *columns, empty=_("This register is empty")), *after],
        )
    )


ASPECTS = _register(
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
    data=_aspects,
)
OBLIGATIONS = _register(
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
    data=_obligations,
)
OBJECTIVES = _register(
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
    data=_objectives,
)
FORMS = [ASPECTS, OBLIGATIONS, OBJECTIVES]
