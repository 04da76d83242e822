"""Titles, terms and the text of a clause."""

import pytest

from audits.extraction import Kind

from .typesetter import Sheet

SCOPE = "1 范围\n适用于车间。\n"


def test_paragraphs_items_and_notes_each_get_a_line(clauses):
    long = "企业应建立管理制度并定期检查处理设施，" * 4
    sheet = Sheet().write(SCOPE + "2 要求")
    sheet.paragraph(long + "包括：", 2)
    sheet.paragraph("a) " + long + "记录；", 2, 4)
    sheet.paragraph("b) 培训。", 2, 4)
    sheet.paragraph("注：" + long + "仅供参考。", 2, 4, size=9)
    assert clauses(sheet)["2"][1].split("\n") == [
        f"{long}包括：",
        f"a) {long}记录；",
        "b) 培训。",
        f"注：{long}仅供参考。",
    ]


def test_a_cut_word_is_joined_and_a_compound_keeps_its_hyphen(clauses):
    start = "The site shall keep a register of every tank and pipe and shall review it each year for"
    sheet = Sheet(margin=62).write("1 Scope\nIt covers long-term storage.\n2 Duties")
    for text in (f"{start} environ-", f"mental {start[9:]} long-", "term effects."):
        sheet.line(text)
    body = clauses(sheet)["2"][1]
    assert " environmental " in body
    assert body.endswith(" long-term effects.")


@pytest.mark.parametrize("bold", [True, False])
def test_a_wrapped_title(clauses, bold):
    title = "Determining the needs of neighbours and of other parties with an interest in the water of the site"
    sheet = Sheet().write("1 Scope\nIt covers the site.\n2 Context")
    sheet.paragraph(f"2.1 {title}", bold=bold)
    assert clauses(sheet.write("The site shall list them.\n2.2 Review\nIt is yearly."))["2.1"] == (
        title,
        "The site shall list them.",
    )


def test_a_bold_title_that_runs_into_its_text(clauses):
    sheet = Sheet().write("1 Scope\nIt covers the whole of the site and its drains.\n2 Duties")
    end = sheet.line("2.1 Records", bold=True)
    sheet.put(end + 5, sheet.y, "The site shall keep them for five years.")
    assert clauses(sheet)["2.1"] == ("Records", "The site shall keep them for five years.")


def test_titles_in_the_body_font_that_hold_the_words_of_a_requirement(clauses):
    found = clauses(Sheet().write(SCOPE + "2 改进\n2.1 事件、不符合和纠正措施\n应调查。\n2.2 应急准备和响应\n应演练。"))
    assert [found[number][0] for number in ("2.1", "2.2")] == ["事件、不符合和纠正措施", "应急准备和响应"]


def test_a_numbered_paragraph_without_its_full_stop_has_no_title(clauses):
    found = clauses(Sheet().write(SCOPE + "2 仪器\n2.1 天平。\n2.2 气相色谱仪\n2.3 设施应满足以下要求\na) 防渗。"))
    assert found["2.2"] == ("", "气相色谱仪")
    assert found["2.3"] == ("", "设施应满足以下要求\na) 防渗。")


@pytest.mark.parametrize(
    ("entry", "title", "body"),
    [
        ("2.1\n废水 waste water\n指排出的水。", "废水 waste water", "指排出的水。"),
        ("2.1\n废水\nwaste water\n指排出的水。", "废水 waste water", "指排出的水。"),
        ("2.1\n\f\n废水 waste water\n指排出的水。", "废水 waste water", "指排出的水。"),
        ("2.1 废水：指排出的水。", "废水", "指排出的水。"),
        ("2.1 废水 waste water 车间排出的水。", "废水 waste water", "车间排出的水。"),
        ("2.1 废水是指排出的水。", "废水", "是指排出的水。"),
        ("2.1\n排放（动词） emit\n排出废水。", "排放", "（动词）emit\n排出废水。"),
        ("2.1 昼间 day、夜间 night\n指两个时段。", "昼间、夜间 day, night", "指两个时段。"),
        ("2.1\nwaste water\nwater that leaves the site", "waste water", "water that leaves the site"),
        ("2.1 废水（waste water）指排出的水。", "废水（waste water）", "指排出的水。"),
        ("2.1 废水 effluent " + "车间排出的水" * 9 + "。", "废水 effluent", "车间排出的水" * 9 + "。"),
        ("2.1 Waste water: Water that leaves the site.", "Waste water", "Water that leaves the site."),
    ],
)
def test_terms(extracted, entry, title, body):
    term = extracted(Sheet().write(f"{SCOPE}2 术语和定义\n{entry}\n3 要求\n应分类。")).clauses[2]
    assert (term.number, term.title, term.body, term.page, term.kind) == ("2.1", title, body, 1, Kind.TERM)


def test_superscripts_and_subscripts(clauses):
    sheet = Sheet().write(SCOPE + "2 要求")
    x = sheet.line("系数小于10")
    for small, shift, text in (("-5", -4, "，每m"), ("3", -4, "的SO"), ("2", 2, "应达标。")):
        x = sheet.put(sheet.put(x, sheet.y + shift, small, 7), sheet.y, text)
    assert clauses(sheet)["2"][1] == "系数小于10⁻⁵，每m³的SO₂应达标。"


def test_unnumbered_matter_is_kept_out_of_the_clauses(extracted):
    sheet = Sheet()
    sheet.centre("中华人民共和国国家标准", 24)
    sheet.line("GB/T 99001—2024", 28)
    sheet.centre("车间废水管理要求", 22)
    sheet.write("\f\n前言\n本文件为首次发布。\n\f\n引言\n0.1 背景\n废水日益增多。\n\f")
    sheet.centre("车间废水管理要求", 16)
    extraction = extracted(
        sheet.write(SCOPE + "2 要求\n应分类。\n\f\n参考文献\n[1] 废水手册\n\f\n版权专有\n定价：10元")
    )
    assert [(clause.number, clause.title, clause.level) for clause in extraction.clauses] == [
        ("", "", 1),
        ("", "前言", 1),
        ("", "引言", 1),
        ("0.1", "背景", 2),
        ("", "车间废水管理要求", 1),
        ("1", "范围", 1),
        ("2", "要求", 1),
        ("", "参考文献", 1),
        ("", "", 1),
    ]
    assert [clause.body for clause in extraction.clauses if clause.number] == [
        "废水日益增多。",
        "适用于车间。",
        "应分类。",
    ]
    assert (extraction.code, extraction.title, extraction.language) == ("GB/T 99001-2024", "车间废水管理要求", "zh")


def test_the_code_comes_from_the_running_header(extracted):
    sheet = Sheet().write(
        "1 Scope\nIt is based on ISO 9000:2015 and covers the site.\n\f\n2 Duties\nThe site shall be tidy."
    )
    extraction = extracted(sheet.on_each_page(70, 50, "ISO 99001:2024(E)"))
    assert (extraction.code, extraction.language) == ("ISO 99001:2024", "en")
