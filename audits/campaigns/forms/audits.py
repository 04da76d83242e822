from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.campaigns.forms.checklist import QuestionForm as QuestionForm
from audits.campaigns.forms.checklist import RowFilters as RowFilters
from audits.campaigns.models import Audit, Citation, Session
from audits.campaigns.planning import Start
from audits.common.forms import FilterForm, Form, ModelForm
from audits.standards.models import Clause, Standard

Ticks = forms.CheckboxSelectMultiple
OTHER_CRITERIA = _("Laws, permits and your own documents.")
OFFERED_TO_COPY = 20


class NewAuditForm(Form):
    title = forms.CharField(label=_("Name"), max_length=200)
    standards = forms.ModelMultipleChoiceField(
        Standard.objects.only("code", "system"), label=_("Standards"), widget=Ticks, required=False
    )
    start = forms.ChoiceField(label=_("Checklist"), choices=Start, initial=Start.WHOLE, widget=forms.RadioSelect)
    departments = forms.ModelMultipleChoiceField(
        Department.objects.all(),
        label=_("Departments"),
        help_text=_("Tick none for all."),
        widget=Ticks,
        required=False,
    )
    earlier = forms.ModelChoiceField(
        Audit.objects.filter(kind=Audit.Kind.INTERNAL), label=_("Audit to copy"), required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        earlier: Any = self.fields["earlier"]
        latest = earlier.queryset.values_list("pk", "title")[:OFFERED_TO_COPY]
        earlier.widget.choices = lambda: [("", "—"), *latest]  # these are read only if the form is shown
        self.fields["start"].widget.choices = lambda: [
            each for each in Start.choices if each[0] != Start.COPY or latest
        ]


class DepartmentsForm(Form):
    departments = forms.ModelMultipleChoiceField(Department.objects.none(), label=_("Departments"), widget=Ticks)

    def __init__(self, *args: Any, offered: Collection[int]) -> None:
        super().__init__(*args)
        self.offer("departments", Department.objects.filter(pk__in=offered))


class WordedForm(ModelForm):
    """An audit's fields, in the words of its kind."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & self.instance.words.keys():
            self.fields[name].label = self.instance.words[name]


class AuditForm(WordedForm):
    class Meta:
        model = Audit
        fields = [
            "title",
            "starts_on",
            "ends_on",
            "objectives",
            "scope",
            "standards",
            "other_criteria",
            "leader",
            "team",
        ]
        widgets = {"standards": Ticks, "team": Ticks}
        help_texts = {"other_criteria": OTHER_CRITERIA}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("leader", User.objects.auditors())
        self.offer("team", User.objects.auditors())


class ReportForm(WordedForm):
    class Meta:
        model = Audit
        fields = ["summary", "conclusion", "disagreements", "distribution"]


class ClosingForm(WordedForm):
    class Meta:
        model = Audit
        fields = ["starts_on", "ends_on", "objectives", "scope", *ReportForm.Meta.fields]


class ClauseTicks(forms.ModelMultipleChoiceField):
    widget = Ticks
    several_standards = False

    def label_from_instance(self, clause: Any) -> str:
        prefix = clause.standard.system or clause.standard.code if self.several_standards else ""
        return f"{prefix} {clause.number} {Truncator(clause.full_title).chars(50)}"


class SessionForm(ModelForm):
    clauses = ClauseTicks(
        Clause.objects.none(),
        label=_("Clauses"),
        required=False,
        help_text=_("Tick none for the department’s whole checklist."),
    )
    reason = forms.CharField(
        label=_("Reason for auditing one’s own department"), required=False, widget=forms.HiddenInput
    )

    class Meta:
        model = Session
        fields = ["day", "starts", "ends", "department", "activity", "auditor", "escort", "clauses"]
        widgets = {"activity": forms.TextInput({"list": "activities"})}
        labels = {"starts": _("Starts at"), "ends": _("Ends at")}
        help_texts = {"activity": _("Such as the opening or closing meeting.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        audit = self.instance.audit
        self.offer("auditor", User.objects.auditors())
        self.cited = Citation.objects.filter(item__audit=audit)
        listed = Clause.objects.filter(pk__in=self.cited.values("clause"))
        self.offer(
            "clauses", listed.select_related("standard", "parent").defer("boxes", "parent__boxes", "parent__body")
        )
        self.fields["clauses"].several_standards = audit.standards.count() > 1  # type: ignore[attr-defined]

    def clauses_by_department(self) -> dict[int | str, list[int]]:
        """For the page to offer only the chosen department's. The whole firm's are under ""."""
        clauses = defaultdict(list)
        for department, clause in self.cited.values_list("item__department", "clause").distinct():
            clauses[department or ""].append(clause)
        return clauses

    def add_error(self, field: Any, error: Any) -> None:
        """The reason is asked for only once the auditor turns out to work there."""
        if field == "reason":
            self.fields["reason"].widget = forms.TextInput()
        super().add_error(field, error)


class ReasonForm(Form):
    reason = forms.CharField(label=_("Reason"), widget=forms.Textarea)


class AuditFilters(FilterForm):
    title__icontains = forms.CharField(label=_("Search"))
    kind = forms.ChoiceField(label=_("Kind"), choices=[("", _("All")), *Audit.Kind.choices])
    state = forms.ChoiceField(label=_("Status"), choices=[("", _("All")), *Audit.State.choices])
    starts_on__gte = forms.DateField(label=_("From"))
    starts_on__lte = forms.DateField(label=_("Until"))
