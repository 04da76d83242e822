"""The SVG shapes of a chart. Across is in percent and down in pixels, so text keeps its size at any width."""

import math
from collections.abc import Callable, Sequence
from html import escape

from audits.reports.charts.series import Datum, Look, shown

INK, MUTED, RULE = "#1c2723", "#586761", "#dde4e0"
BAR_HEIGHT, PLOT_HEIGHT, HEADROOM = 20, 190, 22
LETTER = 3.5  # percent of the narrowest bar that a character takes
MOST_NUMBERED = 13  # more numbers than this, side by side, would touch


def text(x: str, y: float, words: str, anchor: str = "middle", colour: str = INK, extra: str = "") -> str:
    place = f'x="{x}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="12" font-family="sans-serif" fill="{colour}"{extra}>{escape(words)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1, dashes: str = "none") -> str:
    ends = f'x1="{x1:.2f}%" y1="{y1:.1f}" x2="{x2:.2f}%" y2="{y2:.1f}"'
    dashed = "" if dashes == "none" else f' stroke-dasharray="{dashes}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width:.1f}"{dashed}/>'


def block(x: float, y: float, width: float, height: float, look: Look, words: str = "") -> str:
    place = f'x="{x:.2f}%" y="{y:.1f}" width="{width:.2f}%" height="{height:.1f}"'
    shape = f'<rect {place} fill="{look.fill}" stroke="#ffffff"/>'
    ink = "#ffffff" if look.fill == look.colour else INK
    return shape + text(f"{x + width / 2:.2f}%", y + height / 2 + 4.5, words, colour=ink) if words else shape


def swatch(look: Look, as_line: bool) -> str:
    return rule(0, 7, 100, 7, look.colour, 2, look.dashes) if as_line else block(0, 0, 100, 14, look, look.symbol)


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
        wordings = [f"{datum.look.symbol} {datum.text}".strip(), datum.look.symbol] if len(data) > 1 else []
        words = next((each for each in wordings if width >= LETTER * len(each)), "")
        shapes.append(labelled(datum, block(x, 0, width, BAR_HEIGHT, datum.look, words), links))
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
    width, number = min(slot * 0.62, 12), _numbering(rows)
    for index, data in enumerate(rows):
        middle, reached = slot * (index + 0.5), {True: 0.0, False: 0.0}
        for datum in data:
            if datum.value:
                start = reached[datum.value > 0]
                reached[datum.value > 0] += datum.value
                top, bottom = sorted([scale.y(start), scale.y(start + datum.value)])
                symbol = datum.look.symbol if len(data) > 1 and bottom - top >= 14 and width >= LETTER else ""
                part = block(middle - width / 2, top, width, bottom - top, datum.look, symbol)
                shapes.append(labelled(datum, part, links))
        known = any(datum.value is not None for datum in data)
        shapes.append(number(middle, scale.y(total(data)) - 5, shown(sum(reached.values()) if known else None)))
    return "".join(shapes)


def lines(rows: Sequence[Sequence[Datum]], scale: Scale, links: bool) -> str:
    """A missing value breaks the line: nothing is drawn that was not measured."""
    strokes, points, slot, number = [], [], 100 / len(rows), _numbering(rows)
    for series in zip(*rows, strict=True):
        before = None
        for index, datum in enumerate(series):
            if datum.value is None:
                before = None
                continue
            x, y = slot * (index + 0.5), scale.y(datum.value)
            if before:
                strokes.append(rule(before[0], before[1], x, y, datum.look.colour, 2, datum.look.dashes))
            before, centre = (x, y), f'cx="{x:.2f}%" cy="{y:.1f}"'
            reach = f'<circle {centre} r="13" fill="transparent"/>' if links else ""
            points.append(labelled(datum, f'{reach}<circle {centre} r="4" fill="{datum.look.colour}"/>', links))
            if len(rows[0]) == 1:
                points.append(number(x, y - 9, datum.text))
    return "".join(strokes + points)


def _numbering(rows: Sequence[Sequence[Datum]]) -> Callable[[float, float, str], str]:
    """How a value is written above its place: always, only on a wide chart, or not at all."""
    digits = len(rows) * max(len(datum.text) for data in rows for datum in data)
    fits = len(rows) <= 2 * MOST_NUMBERED and digits <= 6 * MOST_NUMBERED
    extra = ' aria-hidden="true"' + (' class="roomy"' if digits > 38 else "")
    return lambda x, y, words: text(f"{x:.2f}%", y, words, extra=extra) if fits else ""
