from datetime import date
from typing import Any, cast

from django import forms
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.common.forms import Form, ModelForm
from audits.registers.entries import FieldValues
from audits.registers.forms.entries import ALL, LAST_FIELDS, EntryFilters, EntryForm
from audits.registers.models import Obligation
from audits.registers.models.obligations import STATES, ObligationQuerySet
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
        if self.instance.pk and (count := self.instance.articles.count()):
            message = _("Articles ticked: %(count)s. Another text sets them aside, until this one is chosen again.")
            self.fields["standard"].help_text = message % {"count": count}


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
        later = others.filter(effective_on__gt=self.instance.began_on or date.min)
        self.offer("replaced_by", others.current() | later)


class ArticleChoices(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple  # the page draws the boxes itself, beside each article's text
    default_error_messages = {"invalid_choice": _("Choose articles of this obligation’s own text.")}

    def label_from_instance(self, obj: Model) -> str:
        return cast(Clause, obj).number


class ArticlesForm(ModelForm):
    articles = ArticleChoices(Clause.objects.none(), label=_("Articles that apply"), required=False)

    class Meta:
        model = Obligation
        fields = ["articles"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("articles", Clause.objects.filter(standard=self.instance.standard_id).defer("boxes"))


class EvaluationForm(Form):
    title = forms.CharField(label=_("Name"), max_length=200)
    obligations = forms.ModelMultipleChoiceField(
        Obligation.objects.none(),
        label=_("Compliance obligations"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": _("Choose at least one obligation."),
            "invalid_choice": _("One that you ticked is no longer in force. Check the list, and start again."),
        },
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        obligations = cast(forms.ModelMultipleChoiceField, self.fields["obligations"])
        obligations.queryset = Obligation.objects.in_state("in_force")
        self.initial["title"] = _("%(year)s compliance evaluation") % {"year": timezone.localdate().year}


class ObligationFilters(EntryFilters[ObligationQuerySet]):
    state = forms.ChoiceField(label=_("Status"), choices=[ALL, *STATES.items()])

    searched_fields = ["number", "category", "issuer", "requirements"]

    def apply_own_filters(self, found: ObligationQuerySet, chosen: FieldValues) -> ObligationQuerySet:
        return found.in_state(chosen["state"]) if "state" in chosen else found
