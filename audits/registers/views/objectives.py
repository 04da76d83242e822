from functools import partial
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.accounts.models import Request
from audits.actions.forms import ActionForm
from audits.common.errors import require
from audits.common.pages import form_page
from audits.registers import objectives, results
from audits.registers.forms.objectives import ObjectiveFilters, ObjectiveForm, ValuesForm, YearFilter
from audits.registers.models import Objective
from audits.registers.periods import DAY, Span, period_ends, period_name, shifted
from audits.registers.tables.objectives import ObjectiveImporter
from audits.registers.trends import trend
from audits.registers.views.entries import Register, visible

YEARS_OFFERED = 10


def _years(objective: Objective) -> range:
    last = min(timezone.localdate(), objective.life.last).year
    return range(max(objective.starts_on.year, last - YEARS_OFFERED + 1), last + 1)


def _listed(request: Request, page: Any, chosen: dict[str, Any]) -> dict[str, Any]:
    return {"results": results.results(list(page), chosen.get("year"))}


def _shown(request: Request, objective: Objective) -> dict[str, Any]:
    year, readings = YearFilter(request.GET).asked, list(objective.readings.all())
    values = {reading.day: reading.value for reading in readings}
    result = results.judge(objective, values, Span.year(year)) if year else results.judge_lately(objective, values)
    span = result.span
    return {
        "year": year,
        "years": _years(objective),
        "result": result,
        "chart": trend(objective, values, span if year else Span(shifted(span.first, -12), span.last)),
        "readings": [
            (period_name(each.day, objective.frequency), each, results.misses(objective, each.day, each.value))
            for each in readings
            if each.day in span
        ],
        "actions": objective.actions.visible_to(request.user).select_related("owner"),
    }


OBJECTIVES = Register(
    Objective,
    ObjectiveForm,
    ObjectiveFilters,
    objectives.save_objective,
    ObjectiveImporter,
    _listed,
    _shown,
    gettext_lazy("Add an objective or a monitored value"),
)


def values(request: Request, pk: int) -> HttpResponse:
    objective = visible(request, Objective, pk)
    require(objective.may_contribute(request.user))
    # In January, the value to enter is most likely December's.
    last = min(timezone.localdate() - DAY, objective.life.last)
    ended = [day for day in period_ends(Span.year_until(last), objective.frequency) if day in objective.life]
    year = YearFilter(request.GET).asked or (ended[-1] if ended else max(last + DAY, objective.starts_on)).year
    return form_page(
        request,
        ValuesForm,
        partial(objectives.record_values, objective, request.user),
        objective=objective,
        year=year,
        title=_("Record values"),
        back=objective,
        template="registers/values.html",
        context={"entry": objective, "year": year, "years": _years(objective)},
    )


def add_action(request: Request, pk: int) -> HttpResponse:
    objective = visible(request, Objective, pk)
    require(objective.may_contribute(request.user))

    def save(**values: Any) -> None:
        objectives.add_action(objective, request.user, **values)

    return form_page(
        request, ActionForm, save, title=_("Add an action"), back=objective, context={"intro": str(objective)}
    )
