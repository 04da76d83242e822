from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from audits.common.forms import ModelForm
from audits.registers.aspects import MOST_FACTORS
from audits.registers.forms.entries import ALL, LAST_FIELDS, EntryFilters, EntryForm
from audits.registers.models import Aspect, ScoringRule
from audits.registers.models.aspects import CONDITIONS
from audits.registers.models.objectives import digits

SPARE_FACTORS = 3


class AspectForm(EntryForm):
    kept = ["department", "activity"]

    class Meta:
        model = Aspect
        fields = [
            *("department", "activity", "name", "impact", "stage", "tense", "condition", "reach"),
            *("override", "override_reason", "controls", "identified_on", "retired_on", *LAST_FIELDS),
        ]
        help_texts = {"override": _("Overrules the score, such as for a breach of the law. It needs a reason.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rule, names = ScoringRule.current(), list(self.fields)
        self.factors = {f"score_{index}": name for index, name in enumerate(rule.order)}
        for key, name in self.factors.items():
            highest = digits(rule.factors[name])
            self.fields[key] = forms.FloatField(
                label=f"{name} (≤ {highest})",
                initial=digits(self.instance.scores.get(name)),
                required=False,
                min_value=0,
                max_value=rule.factors[name],
            )
        self.fields["override"].choices = [("", _("None: the rule decides")), *Aspect.Override.choices]  # type: ignore[attr-defined]
        place = names.index("override")
        self.order_fields([*names[:place], *self.factors, *names[place:]])

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        scores = {name: values.pop(key, None) for key, name in self.factors.items()}
        return values | {"scores": {name: score for name, score in scores.items() if score is not None}}


class RuleForm(ModelForm):
    class Meta:
        model = ScoringRule
        fields = ["method", "threshold", "any_highest"]
        widgets = {"method": forms.RadioSelect}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["threshold"] = digits(self.instance.threshold)
        order = self.instance.order
        self.slots = [*order, *[""] * max(SPARE_FACTORS, 6 - len(order))][:MOST_FACTORS]
        for index, name in enumerate(self.slots):
            number = {"number": index + 1}
            self.fields[f"name_{index}"] = forms.CharField(
                label=_("Factor %(number)s") % number, initial=name, required=False, max_length=40
            )
            self.fields[f"highest_{index}"] = forms.FloatField(
                label=_("Highest score"), initial=digits(self.instance.factors.get(name, 5)), required=False
            )
        if not self.instance.pk:  # a common rule, to change before it is saved
            usual = [_("How often it occurs"), _("Severity of the impact"), _("Legal risk")]
            self.initial.update({f"name_{index}": name for index, name in enumerate(usual)}, threshold=10)

    @property
    def factor_rows(self) -> list[tuple[Any, Any]]:
        return [(self[f"name_{index}"], self[f"highest_{index}"]) for index in range(len(self.slots))]

    def clean(self) -> dict[str, Any]:
        values, factors, typed = super().clean(), {}, []
        for index in range(len(self.slots)):
            name, highest = values.pop(f"name_{index}", ""), values.pop(f"highest_{index}", None)
            if name in factors:
                raise forms.ValidationError(_("Two factors have the name “%(name)s”.") % {"name": name})
            if name:
                factors[name] = highest or 0
            typed.append(name)
        # A name that only moved keeps its scores; a new name in an old one's place takes them over.
        pairs = zip(self.slots, typed, strict=True)
        renamed = {old: new for old, new in pairs if old and new and old not in factors and new not in self.slots}
        return values | {"factors": factors, "renamed": renamed}


class AspectFilters(EntryFilters):
    state = forms.ChoiceField(
        label=_("Result"),
        choices=[ALL, *Aspect.Override.choices, ("undecided", _("To be scored")), ("retired", _("No longer exists"))],
    )
    condition__contains = forms.ChoiceField(
        label=pgettext_lazy("aspect", "Condition"), choices=[ALL, *CONDITIONS.items()]
    )

    searched = ["activity", "impact", "controls", "stage"]

    def narrow(self, found: Any, chosen: dict[str, Any]) -> Any:
        match chosen.pop("state", ""):
            case "retired":
                return found.filter(retired_on__lte=timezone.localdate())
            case "undecided":
                return found.current().filter(undecided=True)
            case Aspect.Override.SIGNIFICANT:
                return found.current().filter(significant=True)
            case Aspect.Override.NOT_SIGNIFICANT:
                return found.current().filter(significant=False, undecided=False)
        return found
