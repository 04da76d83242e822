"""Shortcuts that keep a long checklist quick to render."""

from typing import Any

from django import template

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
def of(text: str, number: int) -> str:
    """An address or a label for this number, from the one made for 0."""
    return text.replace("0", str(number), 1)
