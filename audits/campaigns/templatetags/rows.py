"""Shortcuts that keep a long checklist quick to render."""

from typing import Any

from django import template
from django.utils.safestring import mark_safe

register = template.Library()


class Once(template.Node):
    def __init__(self, name: str, nodes: template.NodeList) -> None:
        self.name, self.nodes = name, nodes

    def render(self, context: Any) -> str:
        context[self.name] = self.nodes.render(context)
        return ""


@register.tag
def once(parser: Any, token: Any) -> Once:
    """{% once name %}…{% endonce %} renders its content into a variable."""
    nodes = parser.parse(["endonce"])
    parser.delete_first_token()
    return Once(token.split_contents()[1], nodes)


@register.filter
def of(url: str, pk: int) -> str:
    """A record's address, from the one reversed for id 0."""
    return mark_safe(url.replace("/0/", f"/{pk:d}/"))
