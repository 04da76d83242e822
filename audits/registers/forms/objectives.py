from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.common.forms import Form
from audits.registers import results
from audits.registers.entries import YEARS
from audits.registers.forms.entries import ALL, LAST_FIELDS, EntryFilters, EntryForm
from audits.registers.models import Objective
from audits.registers.models.objectives import digits
from audits.registers.periods import Frequency, Span, period_end, period_ends, period_name


class ObjectiveForm(EntryForm):
    target_from = forms.DateField(
        label=_("A changed target applies from"),
        required=False,
        help_text=_("Today, if empty. Earlier periods keep their target; to correct a mistake, give the start date."),
    )

    class Meta:
        model = Objective
        fields = [
            *("kind", "department", "name", "indicator", "unit", "direction", "target", "lowest", "target_from"),
            *("frequency", "basis", "measures", "starts_on", "due", *LAST_FIELDS),
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update({name: digits(getattr(self.instance, name)) for name in ("target", "lowest")})
        if not self.instance.pk:
            del self.fields["target_from"]
            self.initial["starts_on"] = timezone.localdate().replace(month=1, day=1)


class ValuesForm(Form):
    """A year's values, a line for each period that has begun. Measurements by date get a line for one more."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    day = forms.DateField(label=_("Date of a new measurement"), required=False)
    value = forms.FloatField(label=pgettext_lazy("measure", "Value"), required=False)

    def __init__(self, *args: Any, objective: Objective, year: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.objective, frequency, span = objective, objective.frequency, Span.year(year)
        readings = {each.day: each for each in objective.readings.filter(day__range=(span.first, span.last))}
        begun = period_end(timezone.localdate(), frequency)
        open_days = (day for day in period_ends(span, frequency) if day in objective.life and day <= begun)
        self.days = sorted({*readings, *open_days})
        self.initial["version"] = objective.version
        for day in self.days:
            reading, name = readings.get(day), period_name(day, frequency)
            self.fields[f"value_{day}"] = forms.FloatField(
                label=name, required=False, initial=reading and digits(reading.value)
            )
            self.fields[f"note_{day}"] = forms.CharField(
                required=False, max_length=300, initial=reading and reading.note
            )
            self.fields[f"note_{day}"].widget.attrs["aria-label"] = f"{name} {_('Remarks')}"
        if frequency != Frequency.DAY:
            del self.fields["day"], self.fields["value"]

    @property
    def lines(self) -> list[tuple[Any, Any]]:
        return [(self[f"value_{day}"], self[f"note_{day}"]) for day in self.days]

    def clean(self) -> dict[str, Any]:
        typed = super().clean()
        values: dict[date, float | None] = {day: typed.get(f"value_{day}") for day in self.days}
        day, value = typed.get("day"), typed.get("value")
        if (day is None) != (value is None):
            raise forms.ValidationError(_("A new measurement needs both its date and its value."))
        if day and self.objective.readings.filter(day=day).exists():
            raise forms.ValidationError(_("That day already has a value. Change it in its own line."))
        notes = {day: typed.get(f"note_{day}", "") for day in self.days}
        if any(note and values[day] is None and f"note_{day}" in self.changed_data for day, note in notes.items()):
            raise forms.ValidationError(_("A remark is kept only beside a value."))
        return {"values": values | ({day: value} if day else {}), "notes": notes, "version": typed.get("version")}


class YearFilter(Form):
    year = forms.IntegerField(min_value=YEARS.start, max_value=YEARS.stop - 1)

    @property
    def asked(self) -> int | None:
        return self.cleaned_data["year"] if self.is_valid() else None


class ObjectiveFilters(EntryFilters):
    kind = forms.ChoiceField(label=_("Kind"), choices=[ALL, *Objective.Kind.choices])
    year = forms.IntegerField(label=_("Year"), min_value=YEARS.start, max_value=YEARS.stop - 1)
    outcome = forms.ChoiceField(label=_("Result"), choices=[ALL, *results.Outcome.choices])
    running = forms.BooleanField(label=_("Not ended"))

    searched = ["indicator", "measures"]

    def narrow(self, found: Any, chosen: dict[str, Any]) -> Any:
        year, outcome = chosen.pop("year", None), chosen.pop("outcome", "")
        found = found.during(Span.year(year)) if year else found
        found = found.current() if chosen.pop("running", False) else found
        if outcome:
            judged = results.results(list(found.filter(**chosen).only(*results.NEEDED)), year)
            found = found.filter(pk__in=[each.objective.pk for each in judged if each.outcome == outcome])
        return found
