"""Rule books that are not numbered as standards are, and what is said when their numbering is not understood."""

import json

import pytest

from audits.extraction import Kind, check, command

from .typesetter import Sheet

RULE = "Suppliers shall keep a written rule on this matter, train their workers in it and review it every year."
NAMES = ["Name", "Aim", "Dues", "Votes", "Changes"]
NOTICE = (
    "各有关单位：\n一、落实责任\n（一）建立台账。单位应当如实记录。\n（二）规范贮存。期限不得超过一年。\n"
    "1.分区存放。不同废物应当分开。\n2.张贴标签。容器应当有标签。\n"
    "二、强化监管\n（三）运行联单。转移应当填写联单。\n（四）应急准备。应当配备下列物资：\n1.沙土；\n2.手套。"
)
NOTICE_TREE = [
    "一 落实责任",
    ">（一） 建立台账",
    ">（二） 规范贮存",
    ">>1 分区存放",
    ">>2 张贴标签",
    "二 强化监管",
    ">（三） 运行联单",
    ">（四） 应急准备",
]


def tree(extraction):
    return [f"{'>' * (c.level - 1)}{c.number} {c.title}".strip() for c in extraction.clauses if c.number]


def problems(extraction):
    return [problem.kind for problem in extraction.problems + check(extraction.clauses)]


def signed(sheet):
    sheet.line("示例市生态环境局", 28)
    sheet.line("2026年3月2日", 29)
    return sheet


def test_a_notice(extracted):
    sheet = Sheet()
    sheet.centre("示例市生态环境局文件", 30)
    sheet.centre("示环发〔2026〕3 号")
    sheet.centre("关于加强废物管理的通知", 18)
    extraction = extracted(signed(sheet.write(f"{NOTICE}\n附件：废物目录")))
    assert tree(extraction) == NOTICE_TREE
    last, signature = extraction.clauses[-2:]
    assert last.body == "应当配备下列物资：\n1.沙土；\n2.手套。"
    assert (signature.kind, signature.body) == (Kind.MATTER, "附件：废物目录\n示例市生态环境局\n2026年3月2日")
    assert (extraction.code, extraction.title) == ("示环发〔2026〕3号", "关于加强废物管理的通知")
    assert problems(extraction) == []


def test_a_long_list_in_an_annex_does_not_displace_the_notice(extracted):
    sheet = signed(Sheet().write(NOTICE)).write("\f\n附件")
    sheet.centre("废物目录")
    for value in range(1, 15):
        sheet.write(f"{value}. 废酸\n{value}.1 硫酸\n{value}.2 盐酸")
    extraction = extracted(sheet)
    assert tree(extraction) == [*NOTICE_TREE, "附件 废物目录"]
    assert problems(extraction) == []


@pytest.mark.parametrize("annex", ["附件1\n", ""])
def test_a_law_attached_to_a_notice_keeps_both(extracted, annex):
    sheet = signed(Sheet().write(NOTICE)).write(f"\f\n{annex}")
    sheet.centre("废物管理办法", 18)
    extraction = extracted(
        sheet.write("第一条 应当分类。\n第二条 应当记录：\n（一）种类；\n（二）数量。\n第三条 即日施行。")
    )
    numbers = [clause.number for clause in extraction.clauses if clause.number]
    assert numbers[8:] == [*annex.split(), "第一条", "第二条", "第三条"]
    assert numbers[:2] == ["一", "（一）"]
    assert problems(extraction) == []


def test_an_annex_with_headed_sections_has_its_own_clauses(extracted):
    sheet = Sheet().write("1 Scope\nIt covers engines.\n2 Limits\n2.1 Smoke shall be low.\n2.2 Noise shall be low.\n\f")
    sheet.centre("Annex A")
    sheet.centre("Test method")
    extraction = extracted(sheet.write(f"1 Equipment\n{RULE}\n2 Steps\n2.1 Warm the engine.\n2.2 Read the meter."))
    assert tree(extraction)[4:] == ["A Test method", ">1 Equipment", ">2 Steps", ">>2.1", ">>2.2"]
    assert {clause.kind for clause in extraction.clauses[4:]} == {Kind.ANNEX}
    assert problems(extraction) == []


def test_a_directive(extracted):
    sheet = Sheet().write("DIRECTIVE 2031/7/EU OF THE COUNCIL\nof 4 May 2031\non the storage of oil\nTHE COUNCIL,")
    for value in (1, 2, 3):
        sheet.write(f"Article {value}\nTanks\n1. {RULE}\n2. {RULE}")
    sheet.write("Done at Brussels, 4 May 2031.\nThe President\n\f")
    sheet.centre("ANNEX I")
    sheet.write(f"PART A\nSmall tanks\n{RULE}\nPART B\nLarge tanks\n{RULE}\n\f")
    sheet.centre("ANNEX II")
    extraction = extracted(sheet.write(f"Records\n{RULE}"))
    assert tree(extraction)[2:] == [
        "Article 3 Tanks",
        "I",
        ">PART A Small tanks",
        ">PART B Large tanks",
        "ANNEX II Records",
    ]
    assert extraction.clauses[3].body == f"1. {RULE}\n2. {RULE}"
    assert (extraction.code, extraction.title) == ("2031/7/EU", "On the storage of oil")


def test_numbers_that_restart_under_unnumbered_headings(extracted):
    sheet = Sheet().write("Our code")
    for heading, names in [("Labour", ["Hours", "Pay"]), ("Environment", ["Permits", "Waste", "Water"])]:
        sheet.line(heading, size=13, bold=True)
        sheet.write("\n".join(f"{value}) {name}: {RULE}" for value, name in enumerate(names, 1)))
    extraction = extracted(sheet)
    assert tree(extraction) == [">1 Hours", ">2 Pay", ">1 Permits", ">2 Waste", ">3 Water"]
    assert [clause.title for clause in extraction.clauses if clause.level == 1] == ["", "Labour", "Environment"]
    assert problems(extraction) == []


def test_an_act_with_titles_above_its_numbers(extracted):
    sheet = Sheet()
    for number, title in [("1", "Short title"), ("1A", "Meanings"), ("2", "Duties"), ("3", "Penalty")]:
        sheet.line(title, bold=True)
        sheet.write(f"{number}. {RULE}")
    extraction = extracted(sheet)
    assert tree(extraction) == ["1 Short title", "1A Meanings", "2 Duties", "3 Penalty"]
    assert {clause.body for clause in extraction.clauses if clause.number} == {RULE}


def test_a_regulation_with_untitled_contents_and_changing_headers(extracted):
    headings = ["Subpart A General", "§ 9.1 Scope.", "§ 9.10 Tanks.", "Subpart B Records", "§ 9.30 Logs."]
    sheet = Sheet().write("\n".join([*headings, "PART 9 - OIL"]))
    for heading in headings:
        sheet.write(f"{heading}\n{RULE}\n\f" if "§" in heading else heading)
    sheet.write("It applies at once.")
    for page, place in enumerate(["9.1(a)", "9.10(b)", "9.30(c)", "9.30(d)(iv)"], 1):
        sheet.put(70, 50, "40 CFR Part 9 (up to date as of 1/2/2031)", page=page)
        sheet.put(430, 50, f"40 CFR {place}", page=page)
        sheet.put(70, 800, f"40 CFR {place} (display)", page=page)
        sheet.put(430, 800, f"page {page} of 4", page=page)
    extraction = extracted(sheet)
    assert tree(extraction) == [
        "Subpart A General",
        ">§ 9.1 Scope",
        ">§ 9.10 Tanks",
        "Subpart B Records",
        ">§ 9.30 Logs",
    ]
    assert extraction.clauses[-1].body == f"{RULE} It applies at once."
    assert (extraction.code, problems(extraction)) == ("40 CFR Part 9", [])


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Permit number EPR/AB1234CD", "EPR/AB1234CD"),
        ("证书编号：91440000MA0000000X001P", "91440000MA0000000X001P"),
        ("COMMISSION REGULATION (EU) 2031/12", "(EU) 2031/12"),
        ("法規名稱：放流水管理辦法", "放流水管理辦法"),
        ("根据环发〔2015〕4号的要求。", ""),
    ],
)
def test_the_code(extracted, line, code):
    assert extracted(Sheet().write(f"{line}\n1 Scope\n{RULE}\n2 Duties\n{RULE}")).code == code


def test_a_text_without_numbers_comes_out_by_its_headings(extracted):
    sheet = Sheet()
    sheet.centre("Supplier code", 18)
    for heading in ("Waste", "Water"):
        sheet.line(heading, bold=True)
        sheet.write(f"{RULE}\n{RULE}")
    extraction = extracted(sheet)
    assert [(c.number, c.title, c.kind) for c in extraction.clauses[1:]] == [
        ("", "Waste", Kind.CLAUSE),
        ("", "Water", Kind.CLAUSE),
    ]
    assert problems(extraction) == ["no_numbering"]


def test_a_text_without_headings_comes_out_by_its_paragraphs(extracted):
    sheet = Sheet()
    sheet.centre("环境方针", 18)
    extraction = extracted(sheet.write("我们应当守法。\n我们应当减少：\n（1）废水；\n（2）废气。\n我们应当每年评审。"))
    bodies = [clause.body for clause in extraction.clauses if clause.kind is Kind.CLAUSE]
    assert bodies == ["我们应当守法。", "我们应当减少：\n（1）废水；\n（2）废气。", "我们应当每年评审。"]


def test_much_text_outside_the_clauses_or_in_one_is_reported(extracted):
    clauses, text = f"1 Scope\n{RULE}\n2 Duties\n{RULE}", "\n".join([RULE] * 32)
    assert problems(extracted(Sheet().write(f"{text}\n{clauses}"))) == ["unnumbered_text"]
    assert problems(extracted(Sheet().write(f"{clauses}\n{text}"))) == ["huge_clause"]


def test_headings_that_were_passed_over_are_reported(extracted):
    sheet = Sheet().write(f"1 Scope\n{RULE}\n2 Duties")
    for value in (1, 2, 3):
        sheet.line(f"REQ-{value} Tanks", bold=True)
        sheet.write(f"{RULE}\n{RULE}")
    found = [(problem.kind, problem.detail) for problem in extracted(sheet).problems]
    assert found == [("passed_over", f"REQ-{value} Tanks") for value in (1, 2, 3)]


def test_the_command_warns_beside_its_json(tmp_path, capsys):
    Sheet().write(RULE).pdf().save(tmp_path / "policy.pdf")
    assert command.main([str(tmp_path / "policy.pdf"), "--json"]) == 0
    output = capsys.readouterr()
    assert [clause["body"] for clause in json.loads(output.out)] == [RULE]
    assert "warning: No numbering was found." in output.err


def test_the_stages_name_the_features_of_each_number(extracted, tmp_path):
    extracted(Sheet().write("1 范围\n适用于车间。\n2 要求\n2.5 kPa 以下。"), stages=tmp_path / "stages")
    rows = [row.split("\t") for row in (tmp_path / "stages/4-numbers.txt").read_text(encoding="utf-8").splitlines()]
    assert [row[1:3] for row in rows] == [["taken", "1"], ["taken", "2"], ["left", "2.5"]]
    assert "like a quantity or citation -4" in rows[2][4]


def test_contents_with_page_numbers_but_no_title_or_dots(extracted):
    headings = [f"Section {value} {name}" for value, name in enumerate(NAMES, 1)]
    sheet = Sheet()
    for heading in headings:
        sheet.line(f"{heading}\t2")
        sheet.line("Details\t2")
    sheet.new_page().write("\n".join(f"{heading}\nDetails\n{RULE}" for heading in headings))
    assert [(clause.number, clause.page) for clause in extracted(sheet).clauses] == [
        (f"Section {value}", 2) for value in range(1, 6)
    ]


def test_a_form_in_an_annex_stays_whole(extracted):
    sheet = Sheet().write("1 Scope\nIt covers lamps.\n2 Limits\n2.1 It shall be red.\n2.2 It shall be bright.\n\f")
    sheet.centre("Annex A")
    sheet.write("\n".join(f"{value}. Maker: {'.' * 9}" for value in range(1, 5)))
    assert tree(extracted(sheet))[4:] == ["A"]


def test_a_heading_keeps_what_follows_its_colon(extracted):
    sheet = Sheet().write(f"I. Waste: storage\n{RULE}\nII. Waste: transport\n{RULE}")
    assert tree(extracted(sheet)) == ["I Waste: storage", "II Waste: transport"]


def test_articles_at_the_top_of_their_pages_are_no_running_header(extracted):
    sheet = Sheet().write("\n\f\n".join(f"Article {value}\n{name}\n{RULE}" for value, name in enumerate(NAMES, 1)))
    assert tree(extracted(sheet)) == [f"Article {value} {name}" for value, name in enumerate(NAMES, 1)]


def test_an_order_in_two_languages_keeps_both(extracted):
    sheet = Sheet().write("Gazette")
    for language in ("FIRST", "SECOND"):
        sheet.centre(f"{language} WAGES ORDER")
        sheet.write("The Minister makes this order:")
        for value, name in enumerate(NAMES, 1):
            sheet.line(name, bold=True)
            sheet.write(f"{value}. {RULE}" if value > 1 else "1. (1) It is the Wages Order (2031).")
    extraction = extracted(sheet.write("Made 2 December 2031\nThe Minister"))
    assert tree(extraction) == [f">{value} {name}" for value, name in enumerate(NAMES, 1)] * 2
    assert [clause.kind for clause in extraction.clauses[-2:]] == [Kind.CLAUSE, Kind.MATTER]


def test_headed_clauses_after_a_list_are_no_part_of_it(extracted):
    sheet = Sheet().write("We run:\nA. a plant;\nB. a store;\nC. a yard")
    sheet.write("\n".join(f"{value}) {name}: {RULE}" for value, name in enumerate(NAMES, 1)))
    assert tree(extracted(sheet)) == [f"{value} {name}" for value, name in enumerate(NAMES, 1)]
