from typing import Any, cast

from django import forms

from audits.accounts.models import Department, User
from audits.campaigns.forms.audits import OTHER_CRITERIA_HELP
from audits.campaigns.models import Programme
from audits.campaigns.programme import MONTHS
from audits.common.forms import ModelForm


class ProgrammeForm(ModelForm):
    months = forms.TypedMultipleChoiceField(required=False, widget=forms.MultipleHiddenInput)

    class Meta:
        model = Programme
        fields = ["purpose", "scope", "standards", "other_criteria", "team"]
        widgets = {"standards": forms.CheckboxSelectMultiple, "team": forms.CheckboxSelectMultiple}
        help_texts = {"other_criteria": OTHER_CRITERIA_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("team", User.objects.auditors())
        self.departments = list(Department.objects.all())
        cells = {f"{each.pk}-{month}": (each.pk, month) for each in self.departments for month in MONTHS}
        months = cast(forms.TypedMultipleChoiceField, self.fields["months"])
        months.choices = [(name, name) for name in cells]
        months.coerce = cells.get
        if self.instance.pk:
            self.initial["months"] = [f"{each.department_id}-{each.month}" for each in self.instance.months.all()]

    @property
    def grid(self) -> list[tuple[Department, list[tuple[int, bool]]]]:
        """For each department, each month and whether it is ticked."""
        ticked = set(self["months"].value() or ())
        return [(each, [(month, f"{each.pk}-{month}" in ticked) for month in MONTHS]) for each in self.departments]
