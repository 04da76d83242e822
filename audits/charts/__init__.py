"""One definition of a chart serves a page (`{{ chart }}`) and a Word file (`chart.png()`)."""

from audits.charts.kinds import MOST_BARS, Bars, Chart, Columns, HeatMap, Line
from audits.charts.series import Series

__all__ = ["MOST_BARS", "Bars", "Chart", "Columns", "HeatMap", "Line", "Series"]
