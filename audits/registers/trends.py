from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from audits.registers.models import Objective
from audits.registers.periods import Span, period_ends, period_name
from audits.registers.results import Values
from audits.reports.charts import Columns, LineChart, Series


def trend(objective: Objective, values: Values, span: Span) -> Columns | None:
    """The span's values against the target, with a gap for each period that has none."""
    if not (recorded := [day for day in values if day in span]):
        return None
    days = sorted({*recorded, *period_ends(Span(recorded[0], recorded[-1]), objective.frequency)})
    labels = [period_name(day, objective.frequency) for day in days]
    series = [Series(pgettext("measure", "Value"), [values.get(day) for day in days])]
    if objective.basis == Objective.Basis.SUM:  # the target is for the total, not for each period
        return Columns(str(objective), labels, series, unit=objective.unit)
    targets = [objective.target_on(day) for day in days]
    if len(set(targets)) == 1 and not (targets[0] and targets[0].lowest is not None):
        return LineChart(
            str(objective), labels, series, unit=objective.unit, target=targets[0].value if targets[0] else None
        )
    series.append(Series(_("Target or limit"), [each.value if each else None for each in targets], "bad"))
    if any(each and each.lowest is not None for each in targets):
        series.append(Series(_("Lower limit"), [each.lowest if each else None for each in targets], "warn"))
    return LineChart(str(objective), labels, series, unit=objective.unit)
