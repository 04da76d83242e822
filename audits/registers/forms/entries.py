from typing import Any, ClassVar

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import Department, User
from audits.common.forms import FilterForm, Form, ModelForm
from audits.common.todos import NOTICE
from audits.registers.periods import shifted

ALL = ("", _("All"))
LAST_FIELDS = ["owner", "review_on", "remarks"]


def in_a_year() -> Any:
    return shifted(timezone.localdate(), 12)


class EntryForm(ModelForm):
    kept: ClassVar[list[str]] = ["department"]  # from one new entry for the next

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("owner", User.objects.staff())
        if not self.instance.pk:
            self.initial["review_on"] = in_a_year()


class ReviewedForm(Form):
    note = forms.CharField(label=_("What the review found"), widget=forms.Textarea, required=False)
    review_on = forms.DateField(label=_("Next review"), initial=in_a_year)


class EntryFilters(FilterForm):
    """A subclass's own filters are lookups by their names, unless `narrow` takes them first."""

    q = forms.CharField(label=_("Search"))
    department = forms.ModelChoiceField(Department.objects.all(), label=_("Department"), empty_label=_("All"))
    to_review = forms.BooleanField(label=_("Due for review"))

    searched: ClassVar[list[str]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["to_review"] = self.fields.pop("to_review")  # a tick box looks best last

    def entries(self, found: Any) -> Any:
        chosen = self.chosen
        for word in chosen.pop("q", "").split()[:10]:
            fields = [*self.searched, "name", "remarks"]
            found = found.filter(Q(*((f"{name}__icontains", word) for name in fields), _connector=Q.OR))
        if chosen.pop("to_review", False):
            found = found.current().filter(review_on__lte=timezone.localdate() + NOTICE)
        return self.narrow(found, chosen).filter(**chosen)

    def narrow(self, found: Any, chosen: dict[str, Any]) -> Any:
        raise NotImplementedError
