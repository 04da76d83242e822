import io
import tracemalloc
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from django.utils import translation
from hypothesis import example, given, settings
from hypothesis import strategies as st

from audits.campaigns.checklist_files.reading.references import ClauseRef
from audits.campaigns.checklist_files.reading.rows import read_checklist
from audits.office.grids import read_grids
from audits.office.sheets import CUT_MARK
from audits.office.writer import CellLink, Column, Sheet, write_csv, write_xlsx

TITLES = {
    "zh-hans": "条款号,条款标题,审核要点,证据类型,结论,备注,原文页码,部门,等级,证据,行编号,版本",
    "en": "Clause,Title,Question,Evidence type,Verdict,Notes,Source page,Department,Grade,Evidence,Row ID,Version",
}
PIECES = [
    *"=+-@'\",;\t\r\n \x00\x0b\x1f_<&😀",
    "#N/A",
    "_x000D_",
    "_x0041",
    "x000A_",
    "审核员：",
    "备注",
    "○ 符合 △ 不符合",
    "<r>",
    "</r>",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=6).map("".join)
WRITERS = {"xlsx": lambda sheet: write_xlsx([sheet]), "csv": write_csv}


def export(kind, language, rows):
    with translation.override(language):
        return WRITERS[kind](Sheet("检查表", [Column(title, 20) for title in TITLES[language].split(",")], rows))


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=30)
@given(st.sampled_from(list(TITLES)), st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=25))
@example("en", [("_x000D_x000A_", "_x0041\x0b", ""), ("Question", "Notes", "Department"), ("<r>x</r>", " ", "\r\n")])
def test_an_unchanged_export_comes_back_identical(kind, language, typed):
    page, file = CellLink("3", "http://ems.test/3"), CellLink("a.jpg", "证据/a.jpg")
    rows = [["3.10", "t", q, "e", None, n, page, d, None, file, i, 1] for i, (q, n, d) in enumerate(typed)]
    read = read_checklist(export(kind, language, rows))
    assert [(row.question, row.notes, row.department) for row in read] == typed
    assert [(row.row_id, row.version, row.clauses, row.ask) for row in read] == [
        (str(i), "1", [ClauseRef(None, "3.10")], None) for i in range(len(typed))
    ]


@pytest.mark.parametrize("kind", WRITERS)
def test_an_export_filled_in_offline(kind):
    rows = [
        ["E 6.1.2; Q 7.5", "", "甲", "", "不符合", "", "", "生产部", "严重", "", 7, 2],
        ["第十二条", "", "乙", "", "Partly met", "", "", "", "", "", 8, 1],
        ["", "", "现场补充", "", "观察项"],
    ]
    read = read_checklist(export(kind, "zh-hans", rows))
    assert [(len(row.clauses), row.verdict, row.grade, row.department, row.row_id) for row in read] == [
        (2, "nonconforming", "major", "生产部", "7"),
        (1, "partial", None, "", "8"),
        (0, "observation", None, "", ""),
    ]


def test_the_workbook_is_ready_to_use_and_print():
    columns = [Column("A", 10, ["是", "否"]), Column("B", 20, ["a,b", "c"]), Column("C", 9, hidden=True)]
    rows = [["3.10", "=1+1", Decimal("1.5")], [CellLink("p", "http://ems.test/a#page=3"), "长" * 100, date(2026, 2, 5)]]
    data = write_xlsx([Sheet("a/b", columns, iter(rows)), Sheet("A:B", columns[:1], [])])
    workbook = openpyxl.load_workbook(io.BytesIO(data))
    page = workbook.active
    assert workbook.sheetnames == ["a b", "A B (2)", "choices"]
    assert [(cell.value, cell.data_type) for cell in page[2]] == [("3.10", "s"), ("=1+1", "s"), (1.5, "n")]
    assert (page["A3"].hyperlink.target, page["A3"].hyperlink.location) == ("http://ems.test/a", "page=3")
    assert page["C3"].value.date() == date(2026, 2, 5)
    assert [rule.formula1 for rule in page.data_validations.dataValidation] == ['"是,否"', "'choices'!$A$1:$A$2"]
    assert (page.freeze_panes, page.auto_filter.ref, page.print_title_rows) == ("A2", "A1:C3", "$1:$1")
    assert (page.page_setup.orientation, page.oddFooter.center.text) == ("landscape", "Page &P of &N")
    assert page.column_dimensions["C"].hidden
    assert page["B3"].alignment.wrap_text
    assert page.row_dimensions[3].height >= 10 * 13
    xml = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"customHeight" not in xml
    assert xml.endswith(b'numberStoredAsText="1"/></ignoredErrors></worksheet>')


def test_csv_keeps_formulas_text_and_links_in_a_column_of_their_own():
    sheet = Sheet("", [Column("A", 9), Column("B", 9)], [[CellLink("3", "http://ems.test/"), "=1+1"], [-2, "-2"]])
    assert write_csv(sheet) == b"\xef\xbb\xbfA,B,A (link)\r\n3,'=1+1,http://ems.test/\r\n-2,'-2,\r\n"


@pytest.mark.parametrize("text", ["长" * 70_000, "a" + "😀" * 20_000], ids=["Chinese", "emoji"])
def test_a_text_too_long_for_a_cell_goes_on_in_another_sheet(text):
    sheet = Sheet("表", [Column("A", 9)], [[text], ["next"]])
    table, rest = read_grids(write_xlsx([sheet]))
    first, _mark, note = table.rows[2][0].partition(CUT_MARK)
    _header, *pieces = rest.rows.values()
    assert first + "".join(piece[1] for piece in pieces) == text
    assert ({piece[0] for piece in pieces}, rest.name in note, table.rows[3][0]) == ({"表!A2"}, True, "next")
    assert max(len(cell.encode("utf-16-le")) for cell in (table.rows[2][0], pieces[0][1])) <= 2 * 32_767
    assert read_grids(write_csv(sheet))[0].rows[2] == {0: text}


def test_escapes_do_not_count_against_the_length_of_a_cell():
    text = "a\x0b" * 10_000
    assert read_grids(write_xlsx([Sheet("表", [Column("A", 9)], [[text]])]))[0].rows[2] == {0: text}


def test_memory_does_not_grow_with_the_rows():
    def peak(count):
        rows = ([f"{number} " + "是否点检？" * 40, number] for number in range(count))
        tracemalloc.start()
        write_xlsx([Sheet("表", [Column("A", 60), Column("B", 9)], rows)])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(3000) < 1.5 * peak(500)


@pytest.mark.parametrize(("columns", "repeated"), [(11, None), (12, "$A:$C")])
def test_a_table_too_wide_to_read_on_one_page_prints_across_several(columns, repeated):
    data = write_xlsx([Sheet("表", [Column(f"列 {n}", 20) for n in range(columns)], [])])
    page = openpyxl.load_workbook(io.BytesIO(data)).active
    assert page.print_title_cols == repeated
    assert page.page_setup.scale == (80 if repeated else None)
