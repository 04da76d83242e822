from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from django import template
from django.forms import BoundField

from audits.accounts.models import Department, User, with_subunits
from audits.registers.models import Aspect, RegisterEntry
from audits.registers.numbers import format_number
from audits.text.vocabulary import SYNONYMS

register = template.Library()
MOST_ASPECTS_SHOWN = 12

register.filter("number", format_number)


class SignificantAspects:
    """Read once for a checklist's page, which asks for each of its departments."""

    def __init__(self, reader: User) -> None:
        significant = Aspect.objects.visible_to(reader).current().filter(significant=True)
        self.all = list(significant.only("department", "activity", "name", "controls"))
        self.by_department: dict[int | None, list[Aspect]] = defaultdict(list)
        for aspect in self.all:
            self.by_department[aspect.department_id].append(aspect)

    @cached_property
    def parents(self) -> dict[int, int | None]:
        return dict(Department.objects.values_list("pk", "parent"))

    def of(self, department_id: int | None) -> list[Aspect]:
        """A department's own, then those of its subunits and of the whole firm. With None, all of them."""
        if department_id is None or not self.all:
            return self.all
        subunits = sorted(with_subunits({department_id}, self.parents) - {department_id})
        return [aspect for each in (department_id, *subunits, None) for aspect in self.by_department[each]]


@register.inclusion_tag("registers/significant_aspects.html", takes_context=True)
def significant_aspects(context: template.Context, department_id: int | None) -> dict[str, object]:
    request = context["request"]
    if not hasattr(request, "significant_aspects"):
        request.significant_aspects = SignificantAspects(request.user)
    aspects = request.significant_aspects.of(department_id)
    return {
        "count": len(aspects),
        "aspects": aspects[:MOST_ASPECTS_SHOWN],
        "has_more": len(aspects) > MOST_ASPECTS_SHOWN,
    }


@register.inclusion_tag("registers/facts.html")
def facts(entry: RegisterEntry, *names: str) -> dict[str, object]:
    """The label and value of each of these fields that is filled in."""
    fields = {field.name: field for field in entry._meta.concrete_fields}
    filled = []
    for name in names:
        if value := getattr(entry, name):
            choices = dict(fields[name].flatchoices)
            filled.append((fields[name].verbose_name, choices.get(value, value)))
    return {"facts": filled}


@register.inclusion_tag("registers/tick_list.html")
def tick_list(field: BoundField, choices: Iterable[tuple[int, str, str, str]]) -> dict[str, object]:
    """Tick boxes with a search above them. Each choice is a key, two parts of a heading, and a text."""
    ticked = {str(key) for key in field.value() or ()}
    boxes = [(key, str(key) in ticked, *texts) for key, *texts in choices]
    return {"field": field, "boxes": boxes, "synonyms": SYNONYMS}
