"""One definition of a chart serves a page (`{{ chart }}`) and a Word file (`chart.png()`)."""

from audits.reports.charts.kinds import MOST_BARS, Bars, Chart, Columns, HeatMap, LineChart
from audits.reports.charts.series import Series

__all__ = ["MOST_BARS", "Bars", "Chart", "Columns", "HeatMap", "LineChart", "Series"]
