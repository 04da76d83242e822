"""A form's blocks as HTML, to read in the browser and to print from it."""

import base64
from collections.abc import Iterable
from html import escape
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from audits.reports import frame
from audits.reports.charts import Chart
from audits.reports.layout import Block, Data, Facts, Field, Figure, Heading, Table, Tag, Text, value_of
from audits.reports.values import Excerpt, Matrix, Picture, PrintedLink, Rich, figures_in, pictures_in, plain


class Page:
    """With `self_contained`, it holds its pictures, and outlives the records that they came from."""

    def __init__(self, self_contained: bool = False) -> None:
        self.self_contained = self_contained

    def article(self, blocks: Iterable[tuple[Block | Tag, Data]], data: Data, landscape: bool) -> str:
        context = {
            "data": data,
            "subject": frame.with_status(data["subject"], data["status"]),
            "landscape": landscape,
            "logo": data["logo"] and self._source(data["logo"]),
            "marks": [frame.labelled(field, data) for field in (frame.CODE, frame.REVISION)],
            "content": mark_safe("".join(self._block(block, own) for block, own in blocks)),
            "signatures": [[frame.labelled(field, data) for field in pair] for pair in frame.SIGNATURES],
        }
        return render_to_string("reports/paper.html", context)

    def _block(self, block: Block | Tag, data: Data) -> str:
        match block:
            case Heading():
                return f"<h{block.level + 1}>{self._value(value_of(block, data))}</h{block.level + 1}>"
            case Text():
                return f'<div class="prose">{shown}</div>' if (shown := self._value(value_of(block, data))) else ""
            case Facts():
                facts = (self._fact(field, data, len(fields) == 1) for fields in block.rows(data) for field in fields)
                return f"<dl>{''.join(facts)}</dl>"
            case Table():
                return self.table(block, data) + _left_out(data[block.field.key])
        assert isinstance(block, Figure)
        figures = figures_in(data[block.field.key])
        return "".join(str(each) if isinstance(each, Chart) else self._matrix(each) for each in figures)

    def _fact(self, field: Field, data: Data, wide: bool) -> str:
        classes = f"lines-{field.lines}{' wide' if wide else ''}"
        return f'<dt>{_text(field.label)}</dt><dd class="{classes}">{self._value(data[field.key])}</dd>'

    def table(self, block: Table, data: Data) -> SafeString:
        whole = sum(column.width for column in block.columns)
        widths = "".join(f'<col width="{100 * column.width / whole:.0f}%">' for column in block.columns)
        columns = [
            (each.key, f'class="lines-{each.lines}{" centred" * each.centred}"', _text(each.label))
            for each in block.columns
        ]
        head = "".join(f'<th scope="col" {look}>{label}</th>' for _key, look, label in columns)
        cells = [(key, f'<td {look} data-label="{label}">') for key, look, label in columns]
        rows = "".join(
            f"<tr>{''.join(f'{opening}{self._value(item[key])}</td>' for key, opening in cells)}</tr>"
            for item in block.rows(data)
        )
        top = f"<colgroup>{widths}</colgroup><thead><tr>{head}</tr></thead>"
        return mark_safe(f'<table class="{"compact" if block.compact else "stack"}">{top}<tbody>{rows}</tbody></table>')

    def _matrix(self, matrix: Matrix) -> str:
        def cell(row: int, column: int) -> str:
            look = "total" if matrix.is_total(row, column) else f"heat-{matrix.heat.get((row, column), 0)}"
            tag, scope = ("td", "") if column else ("th", ' scope="row"')
            return f'<{tag}{scope} class="{look}">{self._value(matrix.rows[row][column])}</{tag}>'

        tables = []
        for part in matrix.parts():
            caption = f"<caption>{_text(matrix.title)}</caption>" if matrix.title else ""
            head = "".join(f'<th scope="col">{_text(matrix.head[n])}</th>' for n in part)
            rows = "".join(f"<tr>{''.join(cell(row, n) for n in part)}</tr>" for row in range(len(matrix.rows)))
            table = f"<table>{caption}<thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
            tables.append(f'<div class="matrix" tabindex="0">{table}</div>')
        return "".join(tables)

    def _value(self, value: Any) -> str:
        if isinstance(value, str):
            return _text(value)
        if isinstance(value, PrintedLink):
            shown = _text(value.text)
            return f'<a href="{escape(value.url)}">{shown}</a>' if value.url and shown else shown
        if pictures := pictures_in(value):
            return f'<div class="photos">{"".join(map(self._photo, pictures))}</div>'
        if isinstance(value, Rich):
            return "".join(f"<{tag}>{_text(text)}</{tag}>" if tag else _text(text) for tag, text in value.pieces)
        return "" if value == [] else _text(value)

    def _photo(self, picture: Picture) -> str:
        caption = f"<figcaption>{_text(picture.caption)}</figcaption>" if picture.caption else ""
        return f'<figure><img src="{self._source(picture)}" alt="{_text(_("Photo"))}">{caption}</figure>'

    def _source(self, picture: Picture) -> str:
        if not self.self_contained:
            return picture.url
        return "data:image/jpeg;base64," + base64.b64encode(picture.jpeg()).decode()


def _left_out(rows: Any) -> str:
    if not isinstance(rows, Excerpt):
        return ""
    words = _("The first %(shown)s of %(total)s rows.") % {"shown": len(rows), "total": rows.total}
    return f'<p class="hint">{_text(words)}</p>'


def _text(value: Any) -> str:
    return escape(plain(value))
