"""A chart as HTML. Without templates, since a review's report may have twenty."""

from functools import cache
from html import escape
from typing import TYPE_CHECKING

from django.templatetags.static import static
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from audits.reports.charts import marks
from audits.reports.charts.series import Datum

if TYPE_CHECKING:
    from audits.reports.charts.kinds import Bars, Chart, Columns, HeatMap


def figure(chart: "Chart") -> SafeString:
    body = f'<p class="muted">{_("No data yet.")}</p>' if chart.is_empty else chart.html()
    caption = f"<figcaption>{escape(chart.caption)}</figcaption>"
    return mark_safe(f'<figure class="chart">{_stylesheet()}{caption}{body}</figure>')


def of_bars(chart: "Bars") -> str:
    bars = "".join(
        f'<li><span>{_link(label, url)}</span><svg width="100%" height="{marks.BAR_HEIGHT}">{shapes}</svg>'
        f"<span>{escape(note)}</span></li>"
        for label, url, shapes, note in chart.bars()
    )
    return f'{_legend(chart)}<ul class="chart-bars">{bars}</ul>'


def of_plot(chart: "Columns") -> str:
    labels = "".join(
        f'<span class="{"" if narrow else "roomy"}"><span>{escape(label) if wide else ""}</span></span>'
        for label, wide, narrow in chart.axis
    )
    scale, height = chart.scale, marks.PLOT_HEIGHT
    return (
        f'{_legend(chart)}<div class="chart-plot">'
        f'<svg width="{scale.width}" height="{height}" aria-hidden="true">{scale.numbers()}</svg>'
        f'<svg width="100%" height="{height}">{chart.plot()}</svg>'
        f'<div class="chart-axis" aria-hidden="true">{labels}</div></div>'
    )


def of_heat_map(chart: "HeatMap") -> str:
    def cell(datum: Datum) -> str:
        link = f'<a href="{escape(datum.url)}" aria-label="{escape(datum.hint)}">{datum.text}</a>'
        shown = f'<td class="heat-{chart.heat(datum)}">{link if datum.url else datum.text}</td>'
        return shown if datum.value else "<td></td>"

    names = [chart.corner, *(series.name for series in chart.series)]
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' if name else "<td></td>" for name in names)
    rows = "".join(
        f'<tr><th scope="row">{_link(str(label), chart.url(row))}</th>{"".join(map(cell, chart.rows[row]))}</tr>'
        for row, label in enumerate(chart.labels)
    )
    table = f'<table class="chart-heat"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
    return f'<div class="table-wrap" tabindex="0" role="group" aria-label="{escape(str(chart.title))}">{table}</div>'


def _legend(chart: "Chart") -> str:
    keys = "".join(
        f'<li><svg width="22" height="14" aria-hidden="true">{swatch}</svg>{escape(name)}</li>'
        for name, swatch in chart.legend
    )
    return keys and f'<ul class="chart-legend">{keys}</ul>'


def _link(text: str, url: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if url else escape(text)


@cache
def _stylesheet() -> str:
    return f'<link rel="stylesheet" href="{static("reports/charts.css")}">'
