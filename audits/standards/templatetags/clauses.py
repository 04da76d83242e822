import re
from dataclasses import dataclass, field
from itertools import groupby

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from audits.standards.models import Clause
from audits.standards.references import references
from audits.standards.requirements import NOTE
from audits.text.numerals import SMALL_NUMERAL

register = template.Library()
LIST_ITEM = re.compile(rf"(?:[a-z]|\d{{1,2}})\s?[)）]|[(（](?:[a-z\d]{{1,3}}|{SMALL_NUMERAL})[)）]|[—–•·-]")


@dataclass(frozen=True)
class BodyBlock:
    """A paragraph or a table of a clause's text."""

    style: str = ""
    pieces: list[tuple[str, Clause | None]] = field(default_factory=list)  # a paragraph's text, and what each cites
    rows: list[list[str]] = field(default_factory=list)  # a table's cells


@register.simple_tag
def clause_text(body: str, targets: dict[str, Clause] | None = None) -> SafeString:
    """A clause's text as paragraphs and tables, with links to the `targets` that it cites."""
    blocks = []
    for is_table, lines in groupby(body.splitlines(), _is_table_row):
        if is_table:
            blocks.append(BodyBlock(rows=[[cell.strip() for cell in line[1:-1].split("|")] for line in lines]))
        else:
            blocks += [BodyBlock(_style(line), _pieces(line, targets)) for line in lines]
    return render_to_string("standards/clause_text.html", {"blocks": blocks})


def _is_table_row(line: str) -> bool:
    return line.startswith("|") and line.endswith("|")


def _style(line: str) -> str:
    if NOTE.match(line):
        return "note"
    return "item" if LIST_ITEM.match(line) else ""


def _pieces(line: str, targets: dict[str, Clause] | None) -> list[tuple[str, Clause | None]]:
    if not targets:
        return [(line, None)]
    pieces: list[tuple[str, Clause | None]] = []
    done = 0
    for start, end, number in references(line):
        if number in targets:
            pieces += [(line[done:start], None), (line[start:end], targets[number])]
            done = end
    return [*pieces, (line[done:], None)]
