import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

from django.utils.translation import gettext

from audits.reports.charts import marks, page, picture
from audits.reports.charts.series import LOOKS, Datum, Number, Series, look, shown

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

    draws_lines: ClassVar[bool] = False

    def __str__(self) -> str:
        return page.figure(self)

    def html(self) -> str:
        raise NotImplementedError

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
        named = self.series if len(self.series) > 1 else []
        return [(str(each.name), marks.swatch(look(each, n), self.draws_lines)) for n, each in enumerate(named)]

    def _datum(self, row: int, index: int) -> Datum:
        series = self.series[index]
        value = series.values[row]
        hint = f"{self.labels[row]} · {series.name}: {shown(value)} {self.unit}".strip()
        url = series.urls[row] if series.urls else self.url(row)
        return Datum(None if value is None else float(value), shown(value), hint, url, look(series, index))

    def url(self, row: int) -> str:
        return self.urls[row] if self.urls else ""


@dataclass(frozen=True, kw_only=True)
class Bars(Chart):
    """Horizontal bars; several series are stacked. With `shares` every bar has the full width."""

    shares: bool = False
    notes: Sequence[str] = ()  # beside each bar, in place of its total

    def bars(self, links: bool = True) -> list[tuple[str, str, str, str]]:
        """Label, address, shapes and note of each bar."""
        longest = max(map(marks.total, self.rows), default=0)
        return [
            (
                str(self.labels[row]),
                self.url(row),
                marks.bar(data, marks.total(data) if self.shares else longest, links),
                str(self.notes[row]) if self.notes else _sum(data),
            )
            for row, data in enumerate(self.rows)
        ]

    def html(self) -> str:
        return page.of_bars(self)

    def png(self) -> bytes:
        return picture.of_bars(self)


@dataclass(frozen=True, kw_only=True)
class Columns(Chart):
    """Upright bars over periods or other short labels; several series are stacked."""

    target: Number | None = None

    @cached_property
    def scale(self) -> marks.Scale:
        return marks.Scale(self._extent() + ([] if self.target is None else [float(self.target)]))

    @property
    def legend(self) -> list[tuple[str, str]]:
        if self.target is None:
            return super().legend
        name = gettext("Target: %(value)s") % {"value": f"{shown(self.target)} {self.unit}".strip()}
        return [*super().legend, (name, _target_line(7))]

    def plot(self, links: bool = True) -> str:
        target = "" if self.target is None else _target_line(self.scale.y(float(self.target)))
        draw = marks.lines if self.draws_lines else marks.columns
        return self.scale.grid() + target + draw(self.rows, self.scale, links)

    @property
    def axis(self) -> list[tuple[str, bool, bool]]:
        """Each label, and whether it has room on a wide and on a narrow chart. The last always has."""
        count = len(self.labels)
        wide = math.ceil(count / 13)
        narrow = 1 if count <= 7 else wide * math.ceil(count / wide / 5)
        return [
            (str(label), (count - n) % wide == 0, (count - n) % narrow == 0) for n, label in enumerate(self.labels, 1)
        ]

    def html(self) -> str:
        return page.of_plot(self)

    def png(self) -> bytes:
        return picture.of_plot(self)

    def _extent(self) -> list[float]:
        return [0, *(marks.total(data, sign) for data in self.rows for sign in (1, -1))]


@dataclass(frozen=True, kw_only=True)
class LineChart(Columns):
    """A trend. The line breaks where a value is missing."""

    draws_lines = True

    def _extent(self) -> list[float]:
        return [datum.value for data in self.rows for datum in data if datum.value is not None]


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """A table of counts, darker where they are higher: a row for each label, a column for each series."""

    corner: str = ""  # the heading of the labels

    @cached_property
    def hottest(self) -> float:
        return max((datum.value or 0 for data in self.rows for datum in data), default=0)

    def heat(self, datum: Datum) -> int:
        return math.ceil(HEAT_LEVELS * datum.value / self.hottest) if datum.value and datum.value > 0 else 0

    def html(self) -> str:
        return page.of_heat_map(self)


def _sum(data: Sequence[Datum]) -> str:
    known = [datum.value for datum in data if datum.value is not None]
    return shown(sum(known) if known else None)


def _target_line(y: float) -> str:
    return marks.rule(0, y, 100, y, LOOKS["bad"].colour, 1.5, "6 4")
