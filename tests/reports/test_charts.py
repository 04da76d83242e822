import io
import re
from decimal import Decimal

import pytest
from django.template import Context, Template
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from PIL import Image, ImageChops

from audits.reports.charts import Bars, Columns, HeatMap, LineChart, Series
from audits.reports.charts.series import LOOKS, shown

AWKWARD = '<b>&{{x}}"50%"\v=1+1'


def page(chart):
    return html.fromstring(Template("{{ chart }}").render(Context({"chart": chart})))


def image(chart):
    return Image.open(io.BytesIO(chart.png())).convert("RGB")


def widths(row):
    return [float(width[:-1]) for width in row.xpath(".//rect[@y='0.0']/@width")]


def test_bars_are_as_long_as_their_values_and_lead_to_their_records():
    series = [Series("Met", [3, 1], "conforming", ["/a", "/b"]), Series("Not met", [1, 0], "nonconforming")]
    first, second = page(Bars("Readiness", ["4", "5"], series, urls=["/4", "/5"])).xpath("//ul[@class='chart-bars']/li")
    assert (widths(first), widths(second)) == ([75, 25], [25])
    assert first.xpath(".//svg/a/@href") == ["/a", "/4"]
    assert first.xpath(".//svg/a/@aria-label") == ["4 · Met: 3", "4 · Not met: 1"]
    assert [first[-1].text, second[-1].text] == ["4", "1"]


def test_shares_fill_every_bar():
    chart = Bars("", "abc", [Series("x", [1, 30, 0]), Series("y", [3, 10, 0])], shares=True)
    assert [widths(row) for row in page(chart).xpath("//ul[@class='chart-bars']/li")] == [[25, 75], [75, 25], []]


def test_series_differ_without_colour():
    keys = page(Bars("", ["a"], [Series(str(n), [1]) for n in range(6)])).xpath("//ul[@class='chart-legend']//svg")
    assert len({re.sub(rb"#\w{6}", b"", html.tostring(key, with_tail=False)) for key in keys}) == 6


def test_a_line_breaks_at_a_missing_value_and_shows_its_target():
    chart = page(LineChart("Power", "abcde", [Series("kWh", [Decimal("1.50"), 2, None, 4, 3])], target=9, unit="kWh"))
    plot = chart.xpath("//div[@class='chart-plot']/svg[2]")[0]
    assert [(line.get("x1"), line.get("x2")) for line in plot.xpath("line[@stroke-width='2.0']")] == [
        ("10.00%", "30.00%"),
        ("70.00%", "90.00%"),
    ]
    assert plot.xpath("text/text()") == ["1.5", "2", "4", "3"]
    assert 0 < float(plot.xpath("line[@stroke-dasharray]/@y1")[0]) < min(map(float, plot.xpath(".//circle/@cy")))
    assert "Target: 9 kWh" in chart.text_content()


def test_a_heat_map_is_a_table_that_is_darkest_at_its_highest_count():
    chart = page(HeatMap("", ["8.1", "8.2"], [Series("Store", [8, 0], urls=["/x", "/y"]), Series("Shop", [1, None])]))
    assert [(cell.text_content(), cell.get("class")) for cell in chart.xpath("//tbody//td")] == [
        ("8", "heat-4"),
        ("1", "heat-1"),
        ("", None),
        ("", None),
    ]
    assert chart.xpath("//td/a/@href") == ["/x"]


@pytest.mark.parametrize("kind", [Bars, Columns, LineChart, HeatMap])
def test_text_stays_text_and_nothing_is_styled_inline(kind):
    chart = kind(AWKWARD, [AWKWARD], [Series(AWKWARD, [1], urls=['/"><b>'])] * 2, unit=AWKWARD)
    assert not page(chart).xpath("//b | //*[@style] | //style | //script")
    assert page(chart).xpath("//figcaption")[0].text.startswith("<b>&{{x}}")
    assert kind is HeatMap or image(chart).width == 1500


@pytest.mark.parametrize("kind", [Bars, Columns, LineChart, HeatMap])
def test_no_data_is_said_in_words(kind):
    for chart in (kind("", [], []), kind("", ["a"], [Series("x", [None])])):
        assert "No data yet." in page(chart).text_content()


def test_a_picture_has_chinese_glyphs():
    """A missing glyph would be the same box for every character."""
    first, second = (image(Bars("", [label], [Series("", [1])])) for label in ("废水", "噪声"))
    assert ImageChops.difference(first, second).getbbox()


def test_a_bar_names_its_parts_as_far_as_they_have_room():
    series = [Series("", [count], tone) for count, tone in [(93, "conforming"), (5, "bad"), (2, "observation")]]
    assert page(Bars("", ["a"], series)).xpath("//ul[@class='chart-bars']//text/text()") == ["✓ 93", "✕"]


def test_a_picture_has_a_glyph_for_each_symbol():
    assert (
        len({image(Bars("", [look.symbol], [Series("", [0])], notes=[""])).tobytes() for look in LOOKS.values()}) == 7
    )


numbers = st.none() | st.integers(-(10**9), 10**9) | st.floats(-1e12, 1e12) | st.decimals(-1000, 1000, places=4)


@settings(max_examples=60)
@given(st.sampled_from([Columns, LineChart]), st.lists(numbers, min_size=1, max_size=30).filter(any), numbers)
def test_every_value_lies_within_the_plot(kind, values, target):
    chart = kind("", list(range(len(values))), [Series("x", values)], target=target)
    plot = page(chart).xpath("//div[@class='chart-plot']/svg[2]")[0]
    assert all(0 <= float(y) <= 190 for y in plot.xpath(".//@cy | .//@y1 | .//rect/@y"))
    assert 2 <= len(chart.scale.ticks) <= 7
    assert image(chart).width == 1500


def test_nothing_in_a_picture_touches_its_left_edge():
    drawn = image(Bars("", ["4 组织所处的环境"], [Series("", [1])]))
    assert ImageChops.invert(drawn).getbbox()[0] > 2


def test_month_labels_stand_apart_in_a_picture():
    drawn = image(Columns("", [f"2026-{month:02}" for month in range(1, 13)], [Series("", [1] * 12)]))
    inked = ImageChops.invert(drawn.convert("L")).crop((0, 478, drawn.width, drawn.height)).getprojection()[0]
    assert len(re.split("0{15,}", "".join(map(str, inked)).strip("0"))) == 12


def test_a_zero_has_no_sign():
    assert [shown(round(-1e-9, 6)), shown(0.0)] == ["0", "0"]
