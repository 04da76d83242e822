import re
from itertools import groupby

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from audits.standards.models import Clause
from audits.standards.references import references
from audits.standards.requirements import NOTE

register = template.Library()
LIST_ITEM = re.compile(r"(?:[a-z]|\d{1,2})\s?[)）]|[(（][a-z\d一二三四五六七八九十]{1,3}[)）]|[—–•·-]")


@register.simple_tag
def clause_text(body: str, targets: dict[str, Clause] | None = None) -> SafeString:
    """A clause's text as paragraphs and tables, with links to the `targets` that it cites."""
    html = []
    for is_table, lines in groupby(body.splitlines(), lambda line: line.startswith("|") and line.endswith("|")):
        if is_table:
            rows = ("".join(f"<td>{escape(cell.strip())}</td>" for cell in line[1:-1].split("|")) for line in lines)
            html.append(f'<div class="table-wrap" tabindex="0"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>')
        else:
            html += [f'<p class="{_style(line)}">{_linked(line, targets or {})}</p>' for line in lines]
    return mark_safe(f'<div class="clause-text">{"".join(html)}</div>')


def _style(line: str) -> str:
    return "note" if NOTE.match(line) else "item" if LIST_ITEM.match(line) else ""


def _linked(line: str, targets: dict[str, Clause]) -> str:
    html, done = [], 0
    for start, end, number in references(line) if targets else ():
        if target := targets.get(number):
            link = format_html(
                '<a href="{}" title="{}">{}</a>', target.get_absolute_url(), target.label, line[start:end]
            )
            html += [escape(line[done:start]), link]
            done = end
    return "".join([*html, escape(line[done:])])
