from typing import Any

from django import template
from django.urls import reverse

from audits.reports.copies import Copy
from audits.reports.registry import forms

register = template.Library()


@register.inclusion_tag("reports/buttons.html", takes_context=True)
def form_buttons(context: Any, key: str, record: Any, label: Any = "") -> dict:
    """Buttons to read a form and to download it, for those who may."""
    return copy_row(Copy(forms()[key], record), label) if forms()[key].is_for(record, context["user"]) else {}


@register.inclusion_tag("reports/row.html", takes_context=True)
def form_row(context: Any, key: str, record: Any, label: Any = "") -> dict:
    """The same, as an item of a list of class `rows`."""
    return form_buttons(context, key, record, label)


@register.inclusion_tag("reports/row.html")
def copy_row(copy: Copy, label: Any = "", excel: str = "") -> dict:
    """Such an item, for a copy that the view has found the user may read. `excel` is the address of its spreadsheet."""
    part = {"department": copy.department.pk} if copy.department else {}

    def url(route: str, **query: int) -> str:
        return reverse(route, args=[copy.form.key, copy.record.pk], query=part | query)

    name = f"{copy.form.name} · {copy.department}" if copy.department else copy.form.name
    blank = url("reports:word", blank=1) if copy.form.can_be_blank else ""
    links = {"read": url("reports:read"), "word": url("reports:word"), "blank": blank, "excel": excel}
    return {"label": label or name, **links}
