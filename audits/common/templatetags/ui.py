from functools import cache
from typing import Any

from django import template
from django.apps import apps
from django.db.models import Model
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from audits.common import history as changes
from audits.common.language import list_of

register = template.Library()
SHOWN_CHANGES = 200

register.filter("listed", list_of)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("common/icons.svg"), name
    )


@register.simple_tag(takes_context=True)
def room_link(context: Any, route: str, label: str, picture: str) -> SafeString:
    """A link of the main menu, current on every page whose address starts with its own."""
    url, path = reverse(route), context["request"].path
    current = path == url or (url != "/" and path.startswith(url))
    return format_html('<a href="{}" aria-current="{}">{}{}</a>', url, str(current).lower(), icon(picture), label)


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
    entries = changes.changes_of(record)[:SHOWN_CHANGES]
    models = ((entry, apps.get_model(entry.part_model or entry.model)) for entry in entries)
    return {
        "entries": [(entry, model._meta.verbose_name, changes.describe(model, entry.values)) for entry, model in models]
    }
