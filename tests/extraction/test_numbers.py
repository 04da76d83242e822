"""Which numbers are clauses."""

import pytest

from audits.extraction import Kind, check

from .typesetter import Sheet

FILLER = "企业应建立管理制度并定期检查处理设施，发现问题时及时向主管部门报告并做好记录，满足"


def lines(*texts, **layout):
    sheet = Sheet(**layout)
    for text in texts:
        sheet.line(text)
    return sheet


def outline(extraction):
    return [(clause.number, clause.title, clause.parent) for clause in extraction.clauses]


@pytest.mark.parametrize(
    "spell",
    [
        lambda number: number + ".",
        lambda number: number.replace(".", ". "),
        lambda number: number.translate(str.maketrans("0123456789.", "０１２３４５６７８９．")),
    ],
    ids=["trailing dot", "split after each dot", "full width"],
)
def test_spellings_of_a_number(clauses, spell):
    expected = {"1": ("范围", "适用于车间。"), "2": ("要求", ""), "2.1": ("", "应分类。"), "2.2": ("", "应记录。")}
    texts = [
        f"{spell('1')} 范围",
        "适用于车间。",
        f"{spell('2')} 要求",
        f"{spell('2.1')} 应分类。",
        f"{spell('2.2')} 应记录。",
    ]
    assert clauses(lines(*texts)) == expected


@pytest.mark.parametrize("wrapped", ["1.2 kPa 的压力要求。", "1.2 条的规定。", "1.2 规定的限值。"])
def test_a_wrapped_line_that_starts_with_the_next_number_is_text(clauses, wrapped):
    found = clauses(lines("1 要求", f"1.1 {FILLER}", wrapped, "1.2 应保存记录。", "1.3 应培训。"))
    assert list(found) == ["1", "1.1", "1.2", "1.3"]
    assert found["1.2"] == ("", "应保存记录。")


def test_a_paragraph_that_opens_with_a_cross_reference_is_text(clauses):
    found = clauses(lines("1 要求", "1.1 分类", "1.2 中所述的记录也适用。", "1.2 记录", "应保存三年。"))
    assert found["1.1"] == ("分类", "1.2中所述的记录也适用。")


@pytest.mark.parametrize(
    ("line", "body"), [("1.2 1.1 条的例外。", "1.1条的例外。"), ("1.22025年起执行。", "2025年起执行。")]
)
def test_a_clause_may_open_with_a_number(clauses, line, body):
    assert clauses(lines("1 要求", "1.1 应分类。", line, "1.3 应记录。"))["1.2"] == ("", body)


def test_numbers_squeezed_onto_the_line_before(clauses):
    found = clauses(
        lines("1 范围", "适用于车间。 2", "要求", "2.1 应分类。2.2 应记录。 2.3", "应培训。", "2.4 应检查。")
    )
    assert found == {
        "1": ("范围", "适用于车间。"),
        "2": ("要求", ""),
        "2.1": ("", "应分类。"),
        "2.2": ("", "应记录。"),
        "2.3": ("", "应培训。"),
        "2.4": ("", "应检查。"),
    }


def test_numbered_lists_stay_in_their_clause(clauses):
    steps = ["1. 打开阀门；", "2. 取样；", "3. 关闭阀门。"]
    found = clauses(
        lines("1 范围", "适用于车间。", "2 采样", "2.1 步骤", *steps, "2.2 保存", "应冷藏。", "3 记录", "应保存。")
    )
    assert list(found) == ["1", "2", "2.1", "2.2", "3"]
    assert found["2.1"][1].split("\n") == steps


def test_a_list_in_the_foreword_is_no_clause(extracted):
    sheet = lines("前言", "本系列包括：", "1 废水部分", "2 废气部分", "3 噪声部分").new_page()
    sheet.centre("废水管理要求", 16)
    sheet.write("1 范围\n适用于车间。\n2 要求\n2.1 应分类。\n2.2 应记录。")
    assert [(c.number, c.page) for c in extracted(sheet).clauses if c.number] == [
        (n, 2) for n in ("1", "2", "2.1", "2.2")
    ]


def test_misprints_are_kept_and_reported(extracted):
    texts = ["1\t要求", "1.1\t应分类。", "1.2\t应记录。", "1.2\t应培训。", "1.4\t应检查。", "2\t监测", "2.1\t应采样。"]
    found = extracted(lines(*texts, "1.2\t应分析。", "2.3\t应报告。")).clauses
    assert [clause.number for clause in found] == ["1", "1.1", "1.2", "1.2", "1.4", "2", "2.1", "1.2", "2.3"]
    assert [index for index, clause in enumerate(found) if clause.doubtful] == [7]
    assert [problem.detail for problem in check(found) if problem.kind == "gap"] == ["1.3", "2.2"]


@pytest.mark.parametrize("spelling", ["A.{}", "A{}", "A {}", "A-{}"])
@pytest.mark.parametrize(("status", "kind"), [("（资料性附录）", Kind.INFORMATIVE), ("（标准的附录）", Kind.ANNEX)])
def test_annexes(extracted, spelling, status, kind):
    sheet = lines("1 范围", "适用于车间。", "附录 A 给出了采样方法。").new_page()
    for text in ("附  录  A", status, "采样方法"):
        sheet.centre(text)
    sheet.write(f"{spelling.format(1)} 仪器\n{spelling.format(1.1)} 应校准。\n{spelling.format(2)} 步骤\n应冷藏。")
    extraction = extracted(sheet)
    assert outline(extraction)[1:] == [
        ("A", "采样方法", None),
        ("A.1", "仪器", "A"),
        ("A.1.1", "", "A.1"),
        ("A.2", "步骤", "A"),
    ]
    assert {clause.kind for clause in extraction.clauses[1:]} == {kind}


def test_an_annex_that_counts_from_one_again_stays_whole(clauses):
    sheet = lines("1 Scope", "It covers engines.", "2 Limits", "2.1 Smoke shall be low.", "2.2 Noise shall be low.")
    sheet.new_page().centre("Annex A")
    sheet.centre("Data to submit")
    for value in range(1, 5):
        sheet.write(f"{value} Engine\n{value}.1 Make\n{value}.2 Type")
    assert list(clauses(sheet)) == ["1", "2", "2.1", "2.2", "A"]


@pytest.mark.parametrize("numbers", [("1.0", "2.0"), ("一、", "二、"), ("1、", "2、"), ("第一章", "第二章")])
def test_a_firms_own_numbering(extracted, numbers):
    first, second = numbers
    extraction = extracted(
        lines(f"{first} 目的", "控制废水。", f"{second} 职责", "2.1. 车间负责收集。", "2.2. 仓库负责贮存。")
    )
    first, second = first.rstrip("、"), second.rstrip("、")
    assert outline(extraction) == [
        (first, "目的", None),
        (second, "职责", None),
        ("2.1", "", second),
        ("2.2", "", second),
    ]
    assert check(extraction.clauses) == []


def test_text_without_numbers_comes_back_as_matter(extracted):
    [matter] = extracted(lines("环境方针", "我们承诺保护环境。", "2024 年起每年评审。")).clauses
    assert (matter.kind, matter.body) == (Kind.MATTER, "环境方针\n我们承诺保护环境。\n2024年起每年评审。")


def test_another_language(extracted):
    sheet = lines("Prólogo", "Texto previo.", "1 Objeto", "Se aplica a la planta.", "2 Términos y definiciones")
    sheet.write("2.1\nresiduo\nsustancia que se desecha\n\f")
    for text in ("Anexo A", "(informativo)", "Orientación para el uso"):
        sheet.centre(text)
    extraction = extracted(sheet.write("A.1 Generalidades\nEs una ayuda.\n\f\nBibliografía\n[1] Una guía."))
    assert [(c.number, c.title, c.kind) for c in extraction.clauses] == [
        ("", "Prólogo", "matter"),
        ("1", "Objeto", "clause"),
        ("2", "Términos y definiciones", "clause"),
        ("2.1", "residuo", "term"),
        ("A", "Orientación para el uso", "informative"),
        ("A.1", "Generalidades", "informative"),
        ("", "Bibliografía", "matter"),
    ]
    assert extraction.language == ""


def law(sheet, name):
    sheet.centre(name, 18)
    return sheet.write(
        "（2024年1月1日通过）\n目录\n第一章 总则\n第二章 管理\n第一节 许可\n"
        "第一章 总则\n第一条 为了保护环境，制定本法。\n第二条 本法适用于工厂。\n第三条规定的许可除外。\n"
        "第二章 管理\n第一节 许可\n第三条 排污应当取得许可：\n（一）废水；\n（二）废气。\n第三条之一 许可可以延续。"
    )


LAW = [
    ("第一章", "总则", None),
    ("第一条", "", "第一章"),
    ("第二条", "", "第一章"),
    ("第二章", "管理", None),
    ("第一节", "许可", "第二章"),
    ("第三条", "", "第一节"),
    ("第三条之一", "", "第一节"),
]


def test_a_law(extracted):
    extraction = extracted(law(Sheet(), "工厂排污管理条例"))
    assert outline(extraction)[1:] == LAW
    assert extraction.clauses[-2].body == "排污应当取得许可：\n（一）废水；\n（二）废气。"
    assert (extraction.code, extraction.language) == ("工厂排污管理条例", "zh")


def test_laws_bound_together_stay_apart(extracted):
    extraction = extracted(law(law(Sheet(), "工厂排污管理条例"), "工厂噪声管理办法"))
    assert outline(extraction) == [("", "工厂排污管理条例", None), *LAW, ("", "工厂噪声管理办法", None), *LAW]
    assert [c.parent_index for c in extraction.clauses if c.number == "第一章"] == [0, 8]
    assert check(extraction.clauses) == []


def test_a_law_in_english(extracted):
    texts = ["CHAPTER I", "General provisions", "Article 1", "Purpose", "This act protects water."]
    extraction = extracted(lines(*texts, "Article 2", "Scope", "It binds plants.", "Article 3", "Fees", "None is due."))
    assert outline(extraction)[:2] == [("CHAPTER I", "General provisions", None), ("Article 1", "Purpose", "CHAPTER I")]


def test_more_than_ninety_nine_subclauses(clauses):
    numbers = [f"1.{value}" for value in range(1, 104)]
    assert list(clauses(lines("1 要求", *(f"{number} 应记录。" for number in numbers)))) == ["1", *numbers]


def test_a_laws_unnumbered_last_part_and_annexes(extracted):
    sheet = law(Sheet(), "工厂排污管理条例")
    sheet.centre("附  则")
    sheet.write("第四条 本法自公布之日起施行。\n附件一")
    sheet.line(FILLER + "要求")
    found = extracted(sheet.write("附件二\n下列规定予以废止。")).clauses[-5:]
    assert [(c.number, c.parent) for c in found[1:]] == [
        ("", None),
        ("第四条", None),
        ("附件一", None),
        ("附件二", None),
    ]
    assert (found[0].body, found[1].title) == ("许可可以延续。", "附则")


def test_an_articles_name_in_brackets(clauses):
    found = clauses(lines("第一条 （目的）", "为了保护环境。", "第二条 （删去）", "第三条 本法即日施行。"))
    assert list(found.values()) == [("目的", "为了保护环境。"), ("", "（删去）"), ("", "本法即日施行。")]


def test_abbreviated_articles(clauses):
    found = clauses(lines("Art. 1º Vale para a água.", "Art. 2º Vale para o ar.", "Art. 3º Vale desde já."))
    assert found["Art. 2"] == ("", "Vale para o ar.")


def test_names_closed_by_punctuation(clauses):
    sheet = lines("1 Duties", "1.1 Control of documents.", "They shall be dated.", "1.2 Who decides?", "The site does.")
    found = clauses(sheet.write("1.3 Type test:\nOne unit is taken.\n1.4 Pipes are checked.\nSo are tanks."))
    assert [title for title, _ in found.values()][1:] == ["Control of documents.", "Who decides?", "", ""]


def test_terms_that_fill_a_narrow_column(clauses):
    sheet = Sheet(columns=2).write("1 Scope\nIt covers sites.\n2 Definitions")
    name, meaning = "Industrial Waste Water Collection and Treatment System", "The pipes and tanks of a site."
    for number in ("2.1", "2.2", "2.3", "2.4"):
        sheet.paragraph(f"{number} {name}: {meaning} {meaning}")
    assert clauses(sheet)["2.2"] == (name, f"{meaning} {meaning}")


def test_bound_standards_keep_their_introductions(extracted):
    sheet, names = Sheet(), ["Water management", "Noise management"]
    for name in names:
        sheet.centre(name, 22)
        sheet.new_page().line("Introduction", size=14)
        sheet.write("0.1 Background\nSites cause harm.\n0.2 Aim\nHarm is reduced.\n0.3 Use\nIt is voluntary.\n\f")
        sheet.line(name, size=18)
        sheet.write("1 Scope\nIt covers sites.\n2 Duties\n2.1 Sites shall plan.\n2.2 Sites shall record.\n\f")
    found = extracted(sheet).clauses
    assert [c.number for c in found if c.number] == ["0.1", "0.2", "0.3", "1", "2", "2.1", "2.2"] * 2
    assert [c.body for c in found if c.number == "0.3"] == ["It is voluntary."] * 2
    assert [c.title for c in found if c.level == 1] == names


def test_a_design_code(clauses):
    sheet = lines("1 总则", "1.0.1 适用于下列项目：", "1\t新建项目；", "2\t扩建项目。", "1.0.2 应防渗。").new_page()
    sheet.centre("本规范用词说明")
    found = clauses(sheet.write("1 表示严格的用词。"))
    assert (list(found), found["1.0.2"]) == (["1", "1.0.1", "1.0.2"], ("", "应防渗。"))


def test_a_bound_law_with_a_long_preamble(extracted):
    sheet = law(Sheet(), "工厂排污管理条例")
    sheet.centre("工厂噪声管理办法", 18)
    sheet.centre("序言", 14)
    found = extracted(sheet.write(f"{FILLER * 40}。\n第一条 应降噪。\n第二条 应监测。\n第三条 应记录。")).clauses
    assert [c.title for c in found if c.level == 1] == ["工厂排污管理条例", "工厂噪声管理办法"]


def test_the_order_that_issues_a_law_is_not_its_title(extracted):
    sheet = Sheet()
    sheet.centre("某市人民政府令", 22)
    assert extracted(law(sheet.write("现予公布。"), "工厂排污管理条例")).title == "工厂排污管理条例"
