from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django import forms
from django.db.models import Q
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Citation, Item, Programme, Session
from audits.campaigns.models.items import ItemQuerySet
from audits.campaigns.planning import Start
from audits.common.forms import FilterForm, Form, ModelForm
from audits.standards.models import Clause, Standard
from audits.standards.picker import ClausesField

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


class QuestionForm(ModelForm):
    clauses = ClausesField(label=_("Clauses"), required=False)

    class Meta:
        model = Item
        fields = ["question", "clauses", "department", "evidence_type"]
        widgets = {"evidence_type": forms.TextInput}


class ProgrammeForm(ModelForm):
    months = forms.TypedMultipleChoiceField(required=False, widget=forms.MultipleHiddenInput)

    class Meta:
        model = Programme
        fields = ["purpose", "scope", "standards", "other_criteria", "team"]
        widgets = {"standards": Ticks, "team": Ticks}
        help_texts = {"other_criteria": OTHER_CRITERIA}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("team", User.objects.auditors())
        self.departments = list(Department.objects.all())
        cells = {f"{each.pk}-{month}": (each.pk, month) for each in self.departments for month in range(1, 13)}
        months: Any = self.fields["months"]
        months.choices, months.coerce = [(cell, cell) for cell in cells], cells.get
        if self.instance.pk:
            self.initial["months"] = [f"{each.department_id}-{each.month}" for each in self.instance.months.all()]

    @property
    def grid(self) -> list[tuple[Department, list[tuple[int, bool]]]]:
        ticked = set(self["months"].value() or ())
        return [
            (each, [(month, f"{each.pk}-{month}" in ticked) for month in range(1, 13)]) for each in self.departments
        ]


class AuditFilters(FilterForm):
    title__icontains = forms.CharField(label=_("Search"))
    kind = forms.ChoiceField(label=_("Kind"), choices=[("", _("All")), *Audit.Kind.choices])
    state = forms.ChoiceField(label=_("Status"), choices=[("", _("All")), *Audit.State.choices])
    starts_on__gte = forms.DateField(label=_("From"))
    starts_on__lte = forms.DateField(label=_("Until"))


class RowFilters(FilterForm):
    department = forms.TypedChoiceField(label=_("Department"), coerce=int)
    verdict = forms.ChoiceField(label=_("Verdict"))
    q = forms.CharField(label=_("Search"))
    mine = forms.BooleanField(label=_("Mine"))

    def __init__(self, data: Any, audit: Audit, user: User) -> None:
        super().__init__(data)
        self.audit, self.user = audit, user
        self.visible = Item.objects.filter(audit=audit).visible_to(user)
        self.departments = dict(
            Department.objects.filter(pk__in=self.visible.values("department")).values_list("pk", "name")
        )
        verdicts = [
            *((each.value, each.label) for each in audit.verdicts),
            ("unsupported", _("Lacks notes or evidence")),
        ]
        self.fields["verdict"].choices = [("", _("All")), ("open", audit.words["unjudged"]), *verdicts]  # type: ignore[attr-defined]
        self.fields["department"].choices = [("", _("All")), *self.departments.items()]  # type: ignore[attr-defined]
        if not self.departments:
            del self.fields["department"]
        if not user.can_audit:
            del self.fields["mine"]

    def in_view(self) -> ItemQuerySet:
        """The rows whose progress is shown: one's own or one department's, whatever their verdicts."""
        items = self.visible.assigned_to(self.user, self.audit) if "mine" in self.chosen else self.visible
        return items.filter(department=self.chosen["department"]) if "department" in self.chosen else items

    def items(self) -> ItemQuerySet:
        items = self.in_view()
        if (verdict := self.chosen.get("verdict")) == "unsupported":
            items = items.unsupported()
        elif verdict:
            items = items.filter(verdict="" if verdict == "open" else verdict)
        for word in self.chosen.get("q", "").split()[:10]:
            items = items.filter(
                Q(notes__icontains=word)
                | Q(question__icontains=word)
                | Q(reference__icontains=word)
                | Q(title__icontains=word)
            )
        return items
