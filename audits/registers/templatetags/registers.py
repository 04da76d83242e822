import html
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django import template
from django.forms import BoundField
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe

from audits.accounts.models import Department, with_subunits
from audits.registers.models import Aspect, RegisterEntry
from audits.registers.models.objectives import digits

register = template.Library()
SHOWN = 12

register.filter("digits", digits)


@register.simple_tag(takes_context=True)
def significant_aspects(context: Any, department_id: int) -> dict[str, Any]:
    """A department's own, then those of its subunits and of the whole firm. Read once for the page."""
    request = context["request"]
    if not hasattr(request, "significant_aspects"):
        request.significant_aspects = _by_department()
    found, parents = request.significant_aspects
    departments = [department_id, *sorted(with_subunits({department_id}, parents) - {department_id}), None]
    aspects = [aspect for each in departments for aspect in found[each]]
    return {"count": len(aspects), "shown": aspects[:SHOWN], "more": len(aspects) > SHOWN}


def _by_department() -> tuple[dict[int | None, list[Any]], dict[int, int | None]]:
    rows = Aspect.objects.current().filter(significant=True)
    found: dict[int | None, list[Any]] = defaultdict(list)
    for department, *aspect in rows.values_list("department", "pk", "activity", "name", "controls"):
        found[department].append(aspect)
    return found, dict(Department.objects.values_list("pk", "parent")) if found else {}


@register.simple_tag
def fact(entry: RegisterEntry, *names: str) -> str:
    """A term and its value for each of these fields that is filled in."""
    fields: list[Any] = [entry._meta.get_field(name) for name in names if getattr(entry, name)]
    values = ((field.verbose_name, getattr(entry, field.name), dict(field.flatchoices)) for field in fields)
    facts = ((label, choices.get(value, value)) for label, value, choices in values)
    return format_html_join("", '<dt>{}</dt><dd class="text">{}</dd>', facts)


@register.simple_tag
def tick_boxes(field: BoundField, choices: Iterable[tuple[int, str, str, str]]) -> str:
    """A box for each key, number, title and text. A law can have a thousand articles: too many for a template loop."""
    ticked = set(map(str, field.value() or ()))
    box = '<label><input type="checkbox" name="{}" value="{}"{}><span class="text"><b>{} {}</b> {}</span></label>'
    return mark_safe(
        "".join(
            box.format(field.html_name, pk, " checked" * (str(pk) in ticked), *map(html.escape, texts))
            for pk, *texts in choices
        )
    )
