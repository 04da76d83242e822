from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import User
from audits.actions.forms import ActionForm
from audits.common.forms import FilterForm, Form, ModelForm, version_field
from audits.registers.periods import DAY, DateRange, shifted
from audits.reviews.models import Input, Review
from audits.reviews.topics import OUTPUTS

USUAL_NOTICE = timedelta(days=14)


class PlanForm(ModelForm):
    class Meta:
        model = Review
        fields = [
            *("title", "starts_on", "ends_on", "held_on", "held_at", "place"),
            *("purpose", "chair", "attendees", "other_attendees", "inputs_due"),
        ]
        widgets = {"attendees": forms.CheckboxSelectMultiple}
        help_texts = {"chair": _("Top management. The chair reads the whole review and may approve it.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk:
            self.initial.update(_next_plan())
        self.offer("chair", User.objects.staff())
        self.offer("attendees", User.objects.staff())


def _next_plan() -> dict[str, object]:
    """A new plan takes the place, the purpose and the people over from the last review."""
    last = Review.objects.first()
    period = _next_period(last)
    plan: dict[str, object] = {
        "title": _("%(year)s management review") % {"year": period.last.year},
        "starts_on": period.first,
        "ends_on": period.last,
        "held_on": max(timezone.localdate(), period.last) + USUAL_NOTICE,
    }
    if last:
        staff = User.objects.staff()
        plan |= {
            "place": last.place,
            "purpose": last.purpose,
            "chair": staff.filter(pk=last.chair_id).first(),
            "attendees": list(staff & last.attendees.all()),
            "other_attendees": last.other_attendees,
        }
    return plan


def _next_period(last: Review | None) -> DateRange:
    """From the end of the last review's period to the end of last month. A first review covers twelve months."""
    end_of_last_month = timezone.localdate().replace(day=1) - DAY
    if last is None:
        return DateRange.year_until(end_of_last_month)
    first = last.ends_on + DAY
    if end_of_last_month > first:
        return DateRange(first, end_of_last_month)
    return DateRange(first, shifted(first, 12) - DAY)  # planned ahead


class AssignmentForm(Form):
    """An owner for each input."""

    def __init__(self, *args: Any, review: Review, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["version"] = version_field(review)
        parts = list(review.inputs.defer("frozen"))
        people = User.objects.staff() | User.objects.filter(pk__in=[part.owner_id for part in parts if part.owner_id])
        self.people = {str(user.pk): user for user in people}
        for part in parts:
            self.fields[part.topic] = forms.ChoiceField(
                label=f"{part.number}. {part}",
                choices=[("", "—"), *self.people.items()],
                initial=part.owner_id,
                required=False,
            )

    def clean(self) -> dict[str, object]:
        chosen = super().clean()
        version = chosen.pop("version", None)
        return {"version": version, "owners": {topic: self.people.get(pk) for topic, pk in chosen.items()}}


class InputForm(ModelForm):
    class Meta:
        model = Input
        fields = ["text"]
        widgets = {"text": forms.Textarea({"rows": 6})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["text"].help_text = self.instance.prompt


class MeetingForm(ModelForm):
    class Meta:
        model = Review
        fields = ["absent", "other_attendees", "minutes", *OUTPUTS]
        widgets = {"absent": forms.CheckboxSelectMultiple}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        invited = list(self.instance.attendees.values_list("pk", flat=True))
        self.offer("absent", User.objects.filter(pk__in=invited))
        if not invited and not self.initial["absent"]:
            del self.fields["absent"]


class DecisionForm(ActionForm):
    class Meta(ActionForm.Meta):
        labels = {"description": _("What was decided")}


class ReviewFilters(FilterForm):
    title__icontains = forms.CharField(label=_("Search"))
    state = forms.ChoiceField(label=_("Status"), choices=[("", _("All")), *Review.State.choices])
