from functools import cache
from typing import Any

from django import template
from django.apps import apps
from django.db.models import Model
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from audits.common import history as changes
from audits.common.language import list_of
from audits.common.rooms import templates_for_slot

register = template.Library()
SHOWN_CHANGES = 200

register.filter("listed", list_of)


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str, **values: object) -> SafeString:
    """What the rooms above add to this place of a page: see `common.rooms`."""
    with context.push(values):
        return mark_safe("".join(part.render(context) for part in templates_for_slot(name)))


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("common/icons.svg"), name
    )


@register.simple_tag(takes_context=True)
def tab(context: Any, route: str, label: str, *arguments: Any) -> SafeString:
    url = reverse(route, args=arguments)
    current = "page" if context["request"].path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.inclusion_tag("common/post_button.html", takes_context=True)
def post_button(context: Any, route: str, *arguments: Any, label: str, style: str = "", confirm: str = "") -> dict:
    """A button that posts to a route, after a question if `confirm` is given."""
    url = reverse(route, args=arguments)
    return {"url": url, "label": label, "style": style, "confirm": confirm, "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("common/history.html")
def history(record: Model) -> dict:
    """Worded here and not in the template, where a long history took longer than the rest of its page."""
    verbs, system = {"created": _("created"), "changed": _("changed"), "deleted": _("deleted")}, _("System")
    zone, entries = timezone.get_current_timezone(), []
    for entry in changes.changes_of(record)[:SHOWN_CHANGES]:
        model = apps.get_model(entry.part_model or entry.model)
        what = verbs[entry.kind] + (f" {model._meta.verbose_name} “{entry.part[:80]}”" if entry.part else "")
        when = f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M}"
        entries.append((when, entry.by or system, what, entry.reason, changes.describe(model, entry.values)))
    return {"entries": entries, "is_cut": len(entries) == SHOWN_CHANGES}
