import csv
import io

import openpyxl
import pytest
from django.core.management import call_command
from django.urls import reverse

from audits.standards.checklist import topics
from audits.standards.outlines.catalog import outlines
from audits.standards.requirements import states_requirement
from tests.standards.builders import import_clauses
from tests.support import sheet_rows

COLUMNS = ["条款号", "条款标题", "审核要点", "证据类型", "结论", "备注", "原文页码"]


def download(client, standard, **query):
    return client.get(reverse("standards:checklist", args=[standard.pk]), {"format": "xlsx"} | query).content


def test_rows_are_the_requirements_whole_with_links_to_their_pages(sample, cast, as_user):
    content = download(as_user(cast.auditor, "zh"), sample)
    header, *rows = sheet_rows(content)
    assert header == COLUMNS
    assert [row[0] for row in rows] == [
        "4.1",
        "4.2",
        "4.3",
        "5.1.1",
        "5.1.2",
        "5.1.3",
        "5.2",
        "5.3",
        "6.1",
        "6.2",
        "6.3",
    ]
    assert rows[4][1] == "危险废物"
    assert rows[4][2].endswith("c) 出入库数量逐笔记入台账。")
    link = openpyxl.load_workbook(io.BytesIO(content)).active["G2"].hyperlink.target
    assert link == f"http://testserver/standards/clauses/{sample.clauses.get(number='4.1').pk}/source/"


def test_terms_and_annexes_come_when_chosen(sample, cast, as_user):
    numbers = {row[0] for row in sheet_rows(download(as_user(cast.auditor), sample, extras=["terms", "informative"]))}
    assert {"3.1", "A.1"} < numbers
    assert "1" not in numbers


def test_the_page_and_the_command_say_how_many_clauses_are_left_out(db, cast, as_user, tmp_path, capsys):
    rows = [("1", "范围", "适用于库房。"), ("4", "贮存", ""), ("4.1", "", "库房要通风。"), ("4.2", "", "可以回用。")]
    standard = import_clauses("T 1", *rows, ("4.3", "", "主要是废油。"))

    def page(*extras):
        return as_user(cast.auditor).get(reverse("standards:checklist", args=[standard.pk]), {"extras": extras}).text

    assert "3 clauses are left out: Clauses with no “shall” (2)" in page()
    assert "1 clause is left out: Introduction, scope and references (1)." in page("statements")
    assert "left out" not in page("statements", "scope")
    call_command("checklist", "T 1", output=tmp_path / "list.csv")
    assert "3 clauses are left out" in capsys.readouterr().err


def test_an_outline_gives_a_row_for_each_question(iso14001, cast, as_user):
    content = download(as_user(cast.auditor, "zh"), iso14001, format="csv")
    assert content.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert header == COLUMNS
    assert any(row[0] == "4.1" and "气候变化" in row[2] and row[3] for row in rows)


def test_every_requirement_of_the_outline_has_two_to_five_questions():
    outline = outlines()["ISO 14001:2015"]
    leaves = [number for number in outline.clauses if f"{number}.1" not in outline.clauses]
    assert len(leaves) == 32
    assert all(2 <= len(outline.questions(number)) <= 5 for number in leaves)


def test_items_numbered_under_a_lead_in_are_requirements(db):
    standard = import_clauses("T 1", ("4", "", "应满足下列要求："), ("4.1", "", "地面硬化。"), ("5", "", "可以回用。"))
    assert [topic.clause.number for topic in topics(standard)] == ["4", "4.1"]


@pytest.mark.parametrize(
    "text",
    [
        *("组织应对员工进行培训。", "废水应用管道输送。", "不得露天堆放。", "It shall be kept."),
        *(
            "库房要通风。",
            "主要通道要畅通。",
            "每次要称重。",
            "对废油桶要加盖。",
            "当班人员要点检。",
            "如有泄漏，要上报。",
        ),
        *("酸和碱不能混放。", "废漆不能放在潮湿的地方。", "停留不能超过两小时。", "库内不准吸烟。"),
        *("新建企业执行表 1 规定的限值。", "采样按HJ 91.1的规定执行。"),
    ],
)
def test_requirements(text):
    assert states_requirement(text)


@pytest.mark.parametrize(
    "text",
    [
        *("相应的供应商", "应急响应", "应对风险的措施", "注：应当如此。", "It should be kept.", "注：库房要通风。"),
        *(
            "本章规定了一般要 求。",
            "主要污染物是粉尘。",
            "可按需要增加。",
            "重要环境因素和次要因素",
            "体系的要素和要点",
            "只要密闭即可。",
        ),
        *(
            "不能回收时，可以焚烧。",
            "如不能回收，可以焚烧。",
            "不能回收的，可以焚烧。",
            "对不能回收的废物可以焚烧。",
            "设备不能正常运行。",
        ),
        *(
            "拒不执行上述规定，处以罚款。",
            "检查标准执行情况和有关要求。",
            "本标准具有强制执行的效力。",
            "其他企业可按本标准执行。",
        ),
    ],
)
def test_not_requirements(text):
    assert not states_requirement(text)
