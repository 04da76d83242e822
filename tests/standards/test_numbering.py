"""Rule books with other numbers than a standard's, from the PDF to search and checklist."""

import re

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from audits import extraction
from audits.common import storage
from audits.standards import checklist, editing, importing, quality
from audits.standards.finder import Hits
from tests.extraction.typesetter import Sheet
from tests.submissions import submit

RULE = "Suppliers shall keep a register."
NOTICE = (
    "一、责任\n（一）台账。应当记录。\n（二）贮存。应当防渗。\n二、监管\n（一）联单。应当填写。\n（二）应急。应当演练。"
)
CODE = (
    f"1. Labour\n1. Hours: {RULE}\n2. Pay: {RULE}\n2. Environment\n1. Waste: {RULE}\n2. Water: {RULE}\n3. Air: {RULE}"
)
TAIWAN = "第 一 章 總則\n第 1 條\n事業應申報。\n第 1-1 條\n事業應記錄。\n第 2 條\n事業應監測。"
FEDERAL = f"Subpart A - General\n§ 9.1 Scope\n{RULE}\n§ 9.2 Tanks\n{RULE}\n§ 9.10 Logs\n{RULE}"
BY_LAWS = "\n".join(
    f"ARTICLE {n} - Duties\nSection 1. Logs. {RULE}\nSection 2. Tanks. {RULE}" for n in ("I", "II", "III")
)


@pytest.fixture
def imported(db, tmp_path):
    def run(sheet):
        sheet.pdf().save(tmp_path / "rules.pdf")
        file = storage.store(ContentFile((tmp_path / "rules.pdf").read_bytes()))
        values = {"file": file, "filename": "rules.pdf", "code": "T 1", "title": ""}
        found = extraction.extract(tmp_path / "rules.pdf")
        return importing.accept(found, None, target=importing.target_for("T 1"), **values)

    return run


def tree(standard):
    return [(clause.number, clause.level) for clause in standard.clauses.all()]


@pytest.mark.parametrize(
    ("text", "asked", "query", "hit"),
    [
        (NOTICE, ["（一）", "（二）", "（一）", "（二）"], "演练", "（二）"),
        (CODE, ["1", "2", "1", "2", "3"], "3", "3"),
        (TAIWAN, ["第1條", "第1-1條", "第2條"], "第1-1条", "第1-1條"),
        (FEDERAL, ["§ 9.1", "§ 9.2", "§ 9.10"], "§9.10", "§ 9.10"),
        (BY_LAWS, ["Section 1", "Section 2"] * 3, "tanks", "Section 2"),
    ],
    ids=["notice", "code", "taiwan", "federal", "by-laws"],
)
def test_clauses_are_imported_found_asked_and_keep_their_place(imported, cast, text, asked, query, hit):
    standard = imported(Sheet().write(text))
    assert quality.of_standard(standard).flag_count == 0
    assert [topic.clause.number for topic in checklist.topics(standard)] == asked
    assert Hits(query)[:1][0].clause.number == hit

    before, last = tree(standard), standard.clauses.last()
    editing.edit_clause(last, cast.manager, number=last.number, title="Changed")
    editing.delete_clause(editing.add_clause(last, cast.manager, number="", title="Note"), cast.manager)
    assert tree(standard) == before


def test_a_clause_that_starts_from_one_again_keeps_its_record_in_a_new_printing(imported):
    waste = imported(Sheet().write(CODE)).clauses.get(title="Waste")
    without_labour_rules = CODE.replace(f"1. Hours: {RULE}\n2. Pay: {RULE}", RULE)
    assert imported(Sheet().write(without_labour_rules)).clauses.get(title="Waste").pk == waste.pk


def test_a_radical_finds_its_character(imported):
    imported(Sheet().write("1 范围\n适用于车间。\n2 要求\n应记录。"))
    assert [hit.clause.number for hit in Hits("⻋间")[:5]] == ["1"]


@pytest.mark.parametrize(("language", "warning"), [("en", "No numbering was found."), ("zh-hans", "未找到条款编号。")])
def test_a_text_without_numbers_is_said_to_have_none_and_is_asked(imported, cast, client, language, warning):
    standard = imported(Sheet().write(f"Our code\nWaste\n{RULE}\nWater\n{RULE}"))
    assert [topic.clause.title for topic in checklist.topics(standard)] == ["Waste", "Water"]
    client.force_login(cast.manager)
    page = client.get(reverse("standards:quality", args=[standard.pk]), headers={"accept-language": language})
    assert warning in page.text


def test_every_problem_has_a_wording():
    assert set(extraction.ProblemKind) <= set(quality.KINDS)


def test_a_person_points_at_one_heading_and_all_like_it_are_split_off(imported, cast, client):
    sheet = Sheet().write(f"1 Scope\n{RULE}\n2 Tanks\n{RULE}")
    for value, then in [(1, "\f"), (2, f"3 Pipes\n{RULE}\nOther matters\n{RULE}"), (3, RULE)]:
        sheet.line(f"REQ-{value} Checks", bold=True)
        sheet.write(f"{RULE}\n{then}")
    standard = imported(sheet)
    client.force_login(cast.manager)
    report = client.get(reverse("standards:quality", args=[standard.pk])).text
    links = re.findall(r'href="([^"]*/headings/[^"]*)">REQ', report)
    assert len(links) == 3

    assert submit(client, client.get(links[2])).status_code == 302

    standard.refresh_from_db()
    assert [(c.number, c.title, c.level, c.page) for c in standard.clauses.all()][1:] == [
        ("2", "Tanks", 1, 1),
        ("REQ-1", "Checks", 2, 1),
        ("REQ-2", "Checks", 2, 2),
        ("3", "Pipes", 1, 2),
        ("REQ-3", "Checks", 2, 2),
    ]
    assert standard.clauses.get(number="3").body == f"{RULE}\nOther matters\n{RULE}"
    assert quality.of_standard(standard).warnings == []
    after_splitting = tree(standard)
    assert tree(imported(sheet)) == after_splitting


def test_only_the_names_that_were_set_as_headings_are_ticked(imported, cast, client):
    sheet = Sheet().write(f"1 Scope\n{RULE}\n2 Duties\n{RULE}")
    for name in ("Tanks", "Pipes", "Drains"):
        sheet.line(name, bold=True)
        sheet.write(f"{RULE}\nSee the site plan\n{RULE}")
    standard = imported(sheet)
    client.force_login(cast.manager)
    submit(client, client.get(reverse("standards:split_alike", args=[standard.clauses.get(number="2").pk])))
    assert [(c.title, c.level) for c in standard.clauses.all()][2:] == [("Tanks", 2), ("Pipes", 2), ("Drains", 2)]
