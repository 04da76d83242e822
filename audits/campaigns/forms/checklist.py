from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Item
from audits.campaigns.models.items import ItemQuerySet
from audits.common.forms import FilterForm, ModelForm
from audits.standards.picker import ClausesField


class RowQuestionForm(ModelForm):
    clauses = ClausesField(label=_("Clauses"), required=False)

    class Meta:
        model = Item
        fields = ["question", "clauses", "department", "evidence_type"]
        widgets = {"evidence_type": forms.TextInput}


QuestionForm = RowQuestionForm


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
