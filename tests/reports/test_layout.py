"""One layout, written to Word and to a page."""

import shutil
import subprocess

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from audits.reports import frame
from audits.reports.charts import HeatMap, Series
from audits.reports.layout import Each, Facts, Field, Figure, Headline, Table, Text, When, unrolled
from audits.reports.page import PageWriter
from audits.reports.values import Matrix, PrintedLink, Rich
from audits.reports.word import package
from tests.reports.reading import docx_tables, docx_text, opened

VALUE = Field("value", "Value")


def written(layout, **data):
    data = dict.fromkeys(field.key for field in frame.FIELDS) | {"title": "Title"} | data
    page = html.fromstring(PageWriter().article(unrolled(layout, data), data, False))
    return package.document(unrolled(layout, data), data, False), page


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn", "Zl", "Zp"]) | st.sampled_from("\n\t<&"), min_size=1)
)
def test_any_text_comes_back_as_typed(text):
    word, page = written([Facts(VALUE), Table(Field("rows", ""), VALUE)], value=text, rows=[{"value": text}])
    assert docx_tables(word)[:2] == [[["Value", text]], [["Value"], [text]]]
    assert page.xpath("//dd/text() | //td/text()") == [text, text]


def test_what_xml_cannot_hold_becomes_a_line_break_or_is_dropped():
    word, page = written([Text(VALUE)], value="a\vb\r\nc\fd\x00\x07\ud800\uffffe")
    assert "a\nb\nc\nde" in docx_text(word)
    assert page.xpath("//div[@class='prose']/text()") == ["a\nb\nc\nde"]


def test_blocks_repeat_and_drop_out_with_their_data():
    inner = [Headline(VALUE), When("more", Text("More")), Table(Field("rows", ""), VALUE, empty="No rows")]
    parts = [{"value": "One", "more": True, "rows": []}, {"value": "Two", "more": None, "rows": [{"value": 0}]}]
    word, page = written([Each(Field("parts", ""), *inner)], parts=parts)
    expected = ["One", "More", "No rows", "Two", "Value", "0"]
    assert "\n".join(expected) in docx_text(word)
    assert page.xpath("//h2/text() | //div[@class='prose']/text() | //th/text() | //td/text()") == expected


def test_links_and_marked_changes():
    changed = Rich([("", "keep "), ("del", "<old>"), ("ins", "new")])
    word, page = written(
        [Text(VALUE), Text(Field("link", ""))], value=changed, link=PrintedLink(3, "/findings/?a=1&b=2")
    )
    runs = next(each.runs for each in opened(word).paragraphs if each.text == "keep <old>new")
    assert [(run.font.strike, run.underline) for run in runs] == [(None, None), (True, None), (None, True)]
    assert page.xpath("//del/text() | //ins/text() | //a/@href | //a/text()") == [
        "<old>",
        "new",
        "/findings/?a=1&b=2",
        "3",
    ]


def test_heads_repeat_and_only_long_rows_may_split():
    word, _page = written([Table(Field("rows", ""), VALUE)], rows=[{"value": "short"}, {"value": "长" * 3000}])
    flags = [
        (bool(row._tr.xpath("w:trPr/w:tblHeader")), bool(row._tr.xpath("w:trPr/w:cantSplit")))
        for row in opened(word).tables[0].rows
    ]
    assert flags == [(True, True), (False, True), (False, False)]


@pytest.mark.parametrize(
    ("compact", "count", "expected"),
    [(False, 1, "K-"), (False, 5, "KK--K-"), (True, 5, "KKKKK-"), (True, 12, "KK---------K-")],
)
def test_no_row_stands_alone_on_a_page_and_nor_do_the_signatures(compact, count, expected):
    table = Table(Field("rows", ""), VALUE, compact=compact)
    word, _page = written([table, table], rows=[{"value": "short"}] * count)
    first, last = (
        "".join("K" if row.cells[0].paragraphs[0].paragraph_format.keep_with_next else "-" for row in each.rows)
        for each in opened(word).tables[:2]
    )
    assert (first, last) == (expected, expected[:-1] + "K")


@pytest.mark.parametrize(("columns", "tables"), [(1, 1), (14, 1), (15, 2), (40, 3)])
def test_a_wide_matrix_continues_in_further_tables(columns, tables):
    cells = [str(n) for n in range(columns)]
    word, _page = written([Figure(VALUE)], value=Matrix(["Clause", *cells], [["8.1", *cells]]))
    parts = docx_tables(word)
    assert [part[1][0] for part in parts] == ["8.1"] * tables
    assert [cell for part in parts for cell in part[1][1:]] == cells


def test_a_heat_map_is_a_table_in_word():
    word, _page = written(
        [Figure(VALUE)], value=HeatMap("Heat", ["8.1", "8.2"], [Series("Store", [2, 0])], corner="No.")
    )
    assert docx_tables(word)[0] == [["No.", "Store"], ["8.1", "2"], ["8.2", ""]]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_keeps_signatures_with_a_row_and_clause_numbers_whole(tmp_path):
    numbers = [f"{chapter}.{section}.1" for chapter in range(4, 11) for section in (1, 2)]
    table = Table(Field("rows", ""), VALUE, Field("more", "", 4))
    for count in range(22, 32):  # the page is full somewhere between
        rows = [{"value": "、".join(numbers), "more": ""}, *[{"value": "Row", "more": ""}] * count]
        (tmp_path / f"{count}.docx").write_bytes(written([table], rows=rows)[0])
    command = ["soffice", f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--convert-to", "pdf"]
    subprocess.run([*command, *tmp_path.glob("*.docx")], cwd=tmp_path, check=True, capture_output=True)
    printed = [[page.get_text() for page in pymupdf.open(path)] for path in tmp_path.glob("*.pdf")]
    assert {len(pages) for pages in printed} == {1, 2}
    assert all("Row" in pages[-1] and all(number in pages[0] for number in numbers) for pages in printed)
