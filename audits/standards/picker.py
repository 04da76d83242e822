"""A form field for choosing clauses of any standard, by searching for them."""

from typing import Any

from django import forms

from audits.standards.models import Clause


class ClausePicker(forms.MultipleHiddenInput):
    template_name = "standards/picker.html"
    input_type = "picker"

    def get_context(self, name: str, value: list[int | str] | None, attrs: dict[str, Any] | None) -> dict[str, Any]:
        ids = [pk for pk in map(str, value or []) if pk.isdecimal()]
        chosen = Clause.objects.filter(pk__in=ids).select_related("standard")
        return {"name": name, "id": (attrs or {}).get("id"), "chosen": chosen}


class ClausesField(forms.ModelMultipleChoiceField):
    widget = ClausePicker

    def __init__(self, **options: Any) -> None:
        options.setdefault("queryset", Clause.objects.all())
        super().__init__(**options)
