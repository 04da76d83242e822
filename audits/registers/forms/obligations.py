from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.common.forms import Form, ModelForm
from audits.registers.forms.entries import ALL, LAST_FIELDS, EntryFilters, EntryForm
from audits.registers.models import Obligation
from audits.registers.models.obligations import STATES
from audits.standards.models import Clause, Standard


class ObligationForm(EntryForm):
    class Meta:
        model = Obligation
        fields = [
            *("name", "number", "category", "issuer", "issued_on", "effective_on"),
            *("standard", "requirements", "department", *LAST_FIELDS),
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("standard", Standard.objects.exclude(file="").only("code"))


class ReplacementForm(ModelForm):
    class Meta:
        model = Obligation
        fields = ["replaced_by", "ended_on"]
        help_texts = {
            "replaced_by": _("Add the new one to the register first. Leave empty if nothing replaces it."),
            "ended_on": _("If empty, the day on which the new one comes into force."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = Obligation.objects.exclude(pk=self.instance.pk).only("name", "number")
        # One that has ended itself is offered only if it came later.
        self.offer("replaced_by", others.current() | others.filter(effective_on__gt=self.instance.began_on))


class ArticlesForm(ModelForm):
    """The page draws the tick boxes itself, beside each article's text."""

    articles = forms.ModelMultipleChoiceField(Clause.objects.none(), required=False, widget=forms.MultipleHiddenInput)

    class Meta:
        model = Obligation
        fields = ["articles"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("articles", Clause.objects.filter(standard=self.instance.standard_id))


class EvaluationForm(Form):
    title = forms.CharField(label=_("Name"), max_length=200)
    obligations = forms.ModelMultipleChoiceField(
        Obligation.objects.none(), label=_("Compliance obligations"), widget=forms.MultipleHiddenInput
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["obligations"].queryset = Obligation.objects.in_state("in_force")  # type: ignore[attr-defined]
        self.fields["obligations"].error_messages["required"] = _("Choose at least one obligation.")
        self.initial["title"] = _("%(year)s compliance evaluation") % {"year": timezone.localdate().year}


class ObligationFilters(EntryFilters):
    state = forms.ChoiceField(label=_("Status"), choices=[ALL, *STATES.items()])

    searched = ["number", "category", "issuer", "requirements"]

    def narrow(self, found: Any, chosen: dict[str, Any]) -> Any:
        return found.in_state(chosen.pop("state")) if "state" in chosen else found
