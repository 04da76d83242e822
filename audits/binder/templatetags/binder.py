from typing import Any

from django import template
from django.urls import reverse

from audits.accounts.models import Department
from audits.binder.registry import forms

register = template.Library()


@register.inclusion_tag("binder/buttons.html", takes_context=True)
def form_buttons(context: Any, key: str, record: Any) -> dict:
    """Buttons to read a form and to download it, for those who may."""
    return _links(key, record) if forms()[key].is_for(record, context["user"]) else {}


@register.inclusion_tag("binder/row.html", takes_context=True)
def form_row(context: Any, key: str, record: Any, label: Any = "", department: Department | None = None) -> dict:
    """The same, as an item of a list of class `rows`."""
    return _links(key, record, department) | {"label": label} if forms()[key].is_for(record, context["user"]) else {}


def _links(key: str, record: Any, department: Department | None = None) -> dict:
    def url(route: str, **query: Any) -> str:
        return reverse(
            route, args=[key, record.pk], query=query | ({"department": department.pk} if department else {})
        )

    form = forms()[key]
    blank = url("binder:word", blank=1) if form.can_be_blank else ""
    return {"form": form, "read": url("binder:read"), "word": url("binder:word"), "blank": blank}
