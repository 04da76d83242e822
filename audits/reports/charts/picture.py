"""A chart as a PNG. MuPDF draws the same shapes as the page, with the Chinese font that it carries."""

import re
import unicodedata
from itertools import cycle
from typing import TYPE_CHECKING

from audits.common.mupdf import mupdf
from audits.reports.charts import marks

if TYPE_CHECKING:
    from audits.reports.charts.kinds import Bars, Chart, Columns

WIDTH, LEADING, ZOOM = 600, 15, 2.5
LABEL_WIDTH, MOST_LINES = 200, 3


def of_bars(chart: "Bars") -> bytes:
    shapes, y = _head(chart)
    bars = chart.bars(links=False)
    left = min(LABEL_WIDTH, max((_width(bar[0]) for bar in bars), default=0)) + 10
    right = min(LABEL_WIDTH, max((_width(bar[3]) for bar in bars), default=0)) + 10
    for label, _url, bar, note in bars:
        lines = _wrapped(label, LABEL_WIDTH)
        height = max(marks.BAR_HEIGHT, LEADING * len(lines))
        top = y + (height - LEADING * len(lines)) / 2 + 12
        shapes += [marks.text("2", top + LEADING * n, line, "start") for n, line in enumerate(lines)]
        shapes.append(_placed(bar, left, y + (height - marks.BAR_HEIGHT) / 2, WIDTH - left - right))
        shapes.append(marks.text(str(WIDTH - 2), y + height / 2 + 4.5, _flat(note), "end"))
        y += height + 7
    return _drawn(shapes, y)


def of_plot(chart: "Columns") -> bytes:
    shapes, y = _head(chart)
    if chart.is_empty:
        return _drawn(shapes, y)
    left, right = chart.scale.width, 16
    shapes.append(_placed(chart.scale.numbers(), 0, y, left))
    shapes.append(_placed(chart.plot(links=False), left, y, WIDTH - left - right))
    y += marks.PLOT_HEIGHT
    slot = (WIDTH - left - right) / len(chart.labels)
    shown = [(index, label) for index, (label, wide, _narrow) in enumerate(chart.axis) if wide]
    room = slot * (len(chart.labels) // len(shown)) - 12
    labels = [(index, _wrapped(label, room)) for index, label in shown]
    for index, lines in labels:
        x = f"{left + slot * (index + 0.5):.1f}"
        shapes += [marks.text(x, y + 10 + LEADING * n, line, colour=marks.MUTED) for n, line in enumerate(lines)]
    return _drawn(shapes, y + LEADING * max(len(lines) for _index, lines in labels) + 2)


def _head(chart: "Chart") -> tuple[list[str], float]:
    """The legend, and where the chart starts below it."""
    shapes, x, y = [], 0.0, 2.0
    for name, swatch in chart.legend:
        line = _wrapped(name, WIDTH - 30, 1)[0]
        if x + 27 + _width(line) > WIDTH:
            x, y = 0, y + 20
        shapes += [_placed(swatch, x, y, 22), marks.text(f"{x + 27:.1f}", y + 11.5, line, "start")]
        x += 27 + _width(line) + 16
    return shapes, y + (24 if shapes else 0)


def _placed(shapes: str, x: float, y: float, width: float) -> str:
    def in_pixels(tag: re.Match[str]) -> str:
        fixed = re.sub(r'"([\d.]+)%"', lambda share: f'"{float(share[1]) * width / 100:.2f}"', tag[0])
        return _dashes(dict(re.findall(r'(\S+)="([^"]*)"', fixed))) if "stroke-dasharray" in fixed else fixed

    return f'<g transform="translate({x:.1f} {y:.1f})">{re.sub("<[^>]+>", in_pixels, shapes)}</g>'


def _dashes(line: dict[str, str]) -> str:
    """MuPDF ignores a dash pattern, so each dash is drawn."""
    start, end = (complex(float(line[f"x{n}"]), float(line[f"y{n}"])) for n in (1, 2))
    length, done, path = abs(end - start), 0.0, ""
    for command, step in zip(cycle("ML"), cycle(map(float, line["stroke-dasharray"].split()))):
        point = start + (end - start) * min(done / (length or 1), 1)
        path += f"{command}{point.real:.1f} {point.imag:.1f}"
        if done >= length:
            break
        done += step
    return f'<path d="{path}" fill="none" stroke="{line["stroke"]}" stroke-width="{line["stroke-width"]}"/>'


def _flat(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _width(text: str) -> float:
    return sum(
        12 if unicodedata.east_asian_width(char) in "WFA" or char == "%" else 8.4 if char.isupper() else 6.2
        for char in text
    )


def _wrapped(text: str, width: float, most: int = MOST_LINES) -> list[str]:
    lines = [""]
    for word in re.findall(r"[!-,.-~]{1,14}-?|.", _flat(text)):
        if lines[-1] and _width(lines[-1] + word) > width:
            lines.append("")
        lines[-1] = (lines[-1] + word).lstrip()
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1][:-1] + "…"]


def _drawn(shapes: list[str], height: float) -> bytes:
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height:.0f}">{"".join(shapes)}</svg>'
    # Told the file's type, PyMuPDF would first try it out as a PDF, and spend 0.2 s on embedding the Chinese font.
    with mupdf() as pymupdf, pymupdf.open(stream=svg.encode()) as drawing:
        return drawing[0].get_pixmap(matrix=pymupdf.Matrix(ZOOM, ZOOM)).tobytes("png")
