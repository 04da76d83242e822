"""The SVG shapes of a chart. Across is in percent and down in pixels, so text keeps its size at any width."""

import math
from collections.abc import Sequence
from html import escape

from audits.charts.series import Datum, shown

INK, MUTED, RULE = "#1c2723", "#586761", "#dde4e0"
BAR_HEIGHT, PLOT_HEIGHT, HEADROOM = 20, 190, 22
MOST_NUMBERED = 13  # more numbers than this, side by side, would touch
# Dash pattern of a white line, and whether one line covers the whole block or many thin ones do.
TEXTURES = {
    "stripes": [("1.5 4", True)],
    "lines": [("none", False)],
    "dots": [("1.5 4", False)],
    "dashes": [("6 4", False)],
    "grid": [("1 5", True), ("none", False)],
}
LINE_DASHES = {"solid": "none", "dots": "2 3", "lines": "8 3", "stripes": "4 4", "grid": "10 3 2 3", "dashes": "14 4"}


def text(x: str, y: float, words: str, anchor: str = "middle", colour: str = INK, extra: str = "") -> str:
    place = f'x="{x}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="12" font-family="sans-serif" fill="{colour}"{extra}>{escape(words)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1, dashes: str = "none") -> str:
    ends = f'x1="{x1:.2f}%" y1="{y1:.1f}" x2="{x2:.2f}%" y2="{y2:.1f}"'
    dashed = "" if dashes == "none" else f' stroke-dasharray="{dashes}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width:.1f}"{dashed}/>'


def block(x: float, y: float, width: float, height: float, colour: str, texture: str) -> str:
    shapes = [f'<rect x="{x:.2f}%" y="{y:.1f}" width="{width:.2f}%" height="{height:.1f}" fill="{colour}"/>']
    for dashes, covering in TEXTURES.get(texture, []):
        levels = [y + height / 2] if covering else [y + step for step in range(3, int(height), 5)]
        lines = (rule(x, level, x + width, level, "#ffffff", height if covering else 1, dashes) for level in levels)
        shapes.append(f'<g stroke-opacity="0.3">{"".join(lines)}</g>')
    return "".join(shapes)


def swatch(colour: str, texture: str, as_line: bool) -> str:
    return rule(0, 7, 100, 7, colour, 2, LINE_DASHES[texture]) if as_line else block(0, 0, 100, 14, colour, texture)


def labelled(datum: Datum, shapes: str, links: bool) -> str:
    if not links:
        return shapes
    hint = escape(datum.hint)
    if datum.url:
        return f'<a href="{escape(datum.url)}" aria-label="{hint}"><title>{hint}</title>{shapes}</a>'
    return f'<g role="img" aria-label="{hint}"><title>{hint}</title>{shapes}</g>'


def total(data: Sequence[Datum], sign: int = 1) -> float:
    """How far the data reach above zero, or below it, when they are stacked."""
    return sum(datum.value for datum in data if datum.value and datum.value * sign > 0)


def bar(data: Sequence[Datum], full: float, links: bool) -> str:
    """One horizontal bar, in which `full` is the whole width."""
    shapes, x = [], 0.0
    for datum in data:
        if not datum.value or datum.value < 0:
            continue
        width = 100 * datum.value / full
        part = block(x, 0, width, BAR_HEIGHT, datum.colour, datum.texture)
        if len(data) > 1 and width >= 3 * len(datum.text) + 3:
            middle, chip = f"{x + width / 2:.2f}%", 7 * len(datum.text) + 4
            size = f'y="3" width="{chip}" height="14" transform="translate({-chip / 2} 0)"'
            part += f'<rect x="{middle}" {size} fill="{datum.colour}"/>'
            part += text(middle, 14.5, datum.text, colour=INK if datum.colour == RULE else "#ffffff")
        shapes.append(labelled(datum, part, links))
        x += width
    return "".join(shapes)


class Scale:
    """Round ticks that cover the values, and where a value lies between them."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values, default=0), max(values, default=0)
        if low == high:
            low, high = min(low, 0), max(high, 0) if high else 1
        rough = max((high - low) / 4, abs(high) * 1e-9, abs(low) * 1e-9, 1e-12)
        if all(float(value).is_integer() for value in values):
            rough = max(rough, 1)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
        first = math.floor(low / step)
        self.ticks = [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]

    def y(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return PLOT_HEIGHT - 7 - share * (PLOT_HEIGHT - 7 - HEADROOM)

    @property
    def width(self) -> int:
        return 7 * max(len(shown(tick)) for tick in self.ticks) + 8

    def numbers(self) -> str:
        return "".join(text(str(self.width - 6), self.y(tick) + 4, shown(tick), "end", MUTED) for tick in self.ticks)

    def grid(self) -> str:
        return "".join(rule(0, self.y(tick), 100, self.y(tick), RULE) for tick in self.ticks)


def columns(rows: Sequence[Sequence[Datum]], scale: Scale, links: bool) -> str:
    shapes, slot = [], 100 / len(rows)
    width = min(slot * 0.62, 12)
    for index, data in enumerate(rows):
        middle, reached = slot * (index + 0.5), {True: 0.0, False: 0.0}
        for datum in data:
            if datum.value:
                start = reached[datum.value > 0]
                reached[datum.value > 0] += datum.value
                top, bottom = sorted([scale.y(start), scale.y(start + datum.value)])
                part = block(middle - width / 2, top, width, bottom - top, datum.colour, datum.texture)
                shapes.append(labelled(datum, part, links))
        known = any(datum.value is not None for datum in data)
        shapes.append(_number(rows, middle, scale.y(total(data)) - 5, shown(sum(reached.values()) if known else None)))
    return "".join(shapes)


def lines(rows: Sequence[Sequence[Datum]], scale: Scale, links: bool) -> str:
    """A missing value breaks the line: nothing is drawn that was not measured."""
    strokes, points, slot = [], [], 100 / len(rows)
    for series in zip(*rows, strict=True):
        before = None
        for index, datum in enumerate(series):
            if datum.value is None:
                before = None
                continue
            x, y = slot * (index + 0.5), scale.y(datum.value)
            if before:
                strokes.append(rule(before[0], before[1], x, y, datum.colour, 2, LINE_DASHES[datum.texture]))
            before, centre = (x, y), f'cx="{x:.2f}%" cy="{y:.1f}"'
            reach = f'<circle {centre} r="13" fill="transparent"/>' if links else ""
            points.append(labelled(datum, f'{reach}<circle {centre} r="4" fill="{datum.colour}"/>', links))
            if len(rows[0]) == 1:
                points.append(_number(rows, x, y - 9, datum.text))
    return "".join(strokes + points)


def _number(rows: Sequence[Sequence[Datum]], x: float, y: float, words: str) -> str:
    digits = len(rows) * max(len(datum.text) for data in rows for datum in data)
    if len(rows) > 2 * MOST_NUMBERED or digits > 6 * MOST_NUMBERED:
        return ""
    return text(f"{x:.2f}%", y, words, extra=' aria-hidden="true"' + (' class="roomy"' if digits > 38 else ""))
