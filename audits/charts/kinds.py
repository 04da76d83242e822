import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from html import escape
from typing import Any, ClassVar

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext

from audits.charts import marks, picture
from audits.charts.series import LOOKS, Datum, Number, Series, look, shown

HEAT_LEVELS = 4
MOST_BARS = 40  # that can be read on one page; a law without chapters would have one for each article


@dataclass(frozen=True)
class Chart:
    """`urls` lead from each label to its records; those of a series lead from each of its values."""

    title: str
    labels: Sequence[Any]
    series: Sequence[Series]
    _: KW_ONLY
    unit: str = ""
    urls: Sequence[str] = ()

    template: ClassVar[str]
    draws_lines: ClassVar[bool] = False

    def __str__(self) -> str:
        return render_to_string(self.template, {"chart": self})

    def png(self) -> bytes:
        raise NotImplementedError

    @cached_property
    def rows(self) -> list[list[Datum]]:
        """For each label, its value in each series."""
        return [[self._datum(row, n) for n in range(len(self.series))] for row in range(len(self.labels))]

    @property
    def caption(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else str(self.title)

    @property
    def is_empty(self) -> bool:
        return all(datum.value is None for data in self.rows for datum in data)

    @property
    def legend(self) -> list[tuple[str, str]]:
        keys = [(each.name, marks.swatch(look(each, n), self.draws_lines)) for n, each in enumerate(self.series)]
        return [(str(name), mark_safe(shapes)) for name, shapes in keys] if len(keys) > 1 else []

    def _datum(self, row: int, index: int) -> Datum:
        series = self.series[index]
        value = series.values[row]
        hint = f"{self.labels[row]} · {series.name}: {shown(value)} {self.unit}".strip()
        url = series.urls[row] if series.urls else self._url(row)
        return Datum(None if value is None else float(value), shown(value), hint, url, look(series, index))

    def _url(self, row: int) -> str:
        return self.urls[row] if self.urls else ""


@dataclass(frozen=True, kw_only=True)
class Bars(Chart):
    """Horizontal bars; several series are stacked. With `shares` every bar has the full width."""

    shares: bool = False
    notes: Sequence[str] = ()  # beside each bar, in place of its total

    template = "charts/bars.html"

    def bars(self, links: bool = True) -> list[tuple[str, str, str, str]]:
        """Label, address, shapes and note of each bar."""
        longest = max(map(marks.total, self.rows), default=0)
        return [
            (
                str(self.labels[row]),
                self._url(row),
                mark_safe(marks.bar(data, marks.total(data) if self.shares else longest, links)),
                str(self.notes[row]) if self.notes else _sum(data),
            )
            for row, data in enumerate(self.rows)
        ]

    def png(self) -> bytes:
        return picture.of_bars(self)


@dataclass(frozen=True, kw_only=True)
class Columns(Chart):
    """Upright bars over periods or other short labels; several series are stacked."""

    target: Number | None = None

    template = "charts/plot.html"

    @cached_property
    def scale(self) -> marks.Scale:
        return marks.Scale(self._extent() + ([] if self.target is None else [float(self.target)]))

    @property
    def legend(self) -> list[tuple[str, str]]:
        if self.target is None:
            return super().legend
        name = gettext("Target: %(value)s") % {"value": f"{shown(self.target)} {self.unit}".strip()}
        return [*super().legend, (name, mark_safe(_target_line(7)))]

    def plot(self, links: bool = True) -> str:
        target = "" if self.target is None else _target_line(self.scale.y(float(self.target)))
        draw = marks.lines if self.draws_lines else marks.columns
        return mark_safe(self.scale.grid() + target + draw(self.rows, self.scale, links))

    @property
    def axis(self) -> list[tuple[str, bool, bool]]:
        """Each label, and whether it has room on a wide and on a narrow chart. The last always has."""
        count = len(self.labels)
        wide = math.ceil(count / 13)
        narrow = 1 if count <= 7 else wide * math.ceil(count / wide / 5)
        return [
            (str(label), (count - n) % wide == 0, (count - n) % narrow == 0) for n, label in enumerate(self.labels, 1)
        ]

    def axis_labels(self) -> str:
        spans = (
            f'<span class="{"" if narrow else "roomy"}"><span>{escape(label) if wide else ""}</span></span>'
            for label, wide, narrow in self.axis
        )
        return mark_safe("".join(spans))

    def png(self) -> bytes:
        return picture.of_plot(self)

    def _extent(self) -> list[float]:
        return [0, *(marks.total(data, sign) for data in self.rows for sign in (1, -1))]


@dataclass(frozen=True, kw_only=True)
class Line(Columns):
    """A trend. The line breaks where a value is missing."""

    draws_lines = True

    def _extent(self) -> list[float]:
        return [datum.value for data in self.rows for datum in data if datum.value is not None]


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """A table of counts, darker where they are higher: a row for each label, a column for each series."""

    corner: str = ""  # the heading of the labels

    template = "charts/heatmap.html"

    @cached_property
    def hottest(self) -> float:
        return max((datum.value or 0 for data in self.rows for datum in data), default=0)

    def heat(self, datum: Datum) -> int:
        return math.ceil(HEAT_LEVELS * datum.value / self.hottest) if datum.value and datum.value > 0 else 0

    def cells(self) -> list[tuple[str, str, str]]:
        """Each row's label, address and cells."""
        return [
            (str(self.labels[row]), self._url(row), mark_safe("".join(map(self._cell, data))))
            for row, data in enumerate(self.rows)
        ]

    def _cell(self, datum: Datum) -> str:
        if not datum.value:
            return "<td></td>"
        link = format_html('<a href="{}" aria-label="{}">{}</a>', datum.url, datum.hint, datum.text)
        return f'<td class="heat-{self.heat(datum)}">{link if datum.url else datum.text}</td>'


def _sum(data: Sequence[Datum]) -> str:
    known = [datum.value for datum in data if datum.value is not None]
    return shown(sum(known) if known else None)


def _target_line(y: float) -> str:
    return marks.rule(0, y, 100, y, LOOKS["bad"].colour, 1.5, "6 4")
