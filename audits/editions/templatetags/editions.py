from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from audits.editions.alignment.difference import Pieces

register = template.Library()


@register.filter
def marked(pieces: Pieces, tag: str) -> SafeString:
    """The text, with what differs inside `del` or `ins`."""
    return mark_safe("".join(f"<{tag}>{escape(text)}</{tag}>" if differs else escape(text) for differs, text in pieces))
