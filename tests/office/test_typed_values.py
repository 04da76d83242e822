from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audits.campaigns.checklist_files.reading.references import parse_references
from audits.campaigns.checklist_files.reading.verdicts import parse_verdict, read_legend
from audits.office.errors import OfficeError
from audits.office.values import parse_date, parse_number


def cases(text):
    return [
        tuple(case.strip().replace("↵", "\n").split(" → "))
        for case in text.replace("\n", "¦").split("¦")
        if case.strip()
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    cases("""
    E 6.1.2; Q 7.5 → E6.1.2 Q7.5 ¦ A.6.1 → A.6.1 ¦ 第十二条 → 第十二条 ¦ A → A ¦ 附录B → B ¦ E A.6.1 → EA.6.1
    QES7.2 → Q7.2 E7.2 S7.2 ¦ E/O:8.2 → E8.2 S8.2 ¦ e6.1.2 → E6.1.2 ¦ Q7.1.5/E9.1.1 → Q7.1.5 E9.1.1
    Q：7.1、7.2 E：8.1 → Q7.1 Q7.2 E8.1 ¦ 8.5(Q) 8.1(E/S) → Q8.5 E8.1 S8.1 ¦ (E)8.1 → E8.1 ¦ E↵8.1 → E8.1
    ISO14001:2015 6.1.2 → E6.1.2 ¦ GB/T24001-2016idtISO14001:2015 8.1 → E8.1 ¦ IS014001 4.4.6 → E4.4.6
    ISO 9001/14001 7.5 → Q7.5 E7.5 ¦ 环境8.1 安全8.2 → E8.1 S8.2 ¦ EMS 8.1 → E8.1 ¦ E.6.1.2 → E6.1.2
    4.1 理解组织及其所处的环境↵4.2 相关方 → 4.1 4.2 ¦ 7.1.4 5S管理 → 7.1.4 ¦ 8.1 a)b) → 8.1 ¦ 9.3 b) 1) → 9.3
    6.1.1-3 → 6.1.1 6.1.2 6.1.3 ¦ 7.1至7.3 → 7.1 7.2 7.3 ¦ 6.1.1/2/3 → 6.1.1 6.1.2 6.1.3 ¦ 4.1,4.2 → 4.1 4.2
    6。1。2 → 6.1.2 ¦ 第8章 → 8 ¦ Clause 10 → 10 ¦ 3.10 → 3.10 ¦ 4.1 4.2 → 4.1 4.2 ¦ 8.1. → 8.1 ¦ E 4 → E4
    2006/1/2 → ask ¦ 4月1日 → ask ¦ 38719 → ask ¦ 4,1 → ask ¦ 全部 → ask ¦ 4.1-6.2 → ask ¦ GB 18597-2023 6.1 → ask
    E8.1 《危废管理程序》4.2 → E8.1 ask ¦ 8.1 EP-08 → 8.1 ¦ 6.1.2.7.2 → 6.1.2.7.2
    """),
)
def test_clause_references(typed, expected):
    found = parse_references(typed)
    assert [f"{c.system or ''}{c.number}" for c in found.clauses] + ["ask"] * bool(found.ask) == expected.split()


def described(judgement):
    return " ".join(filter(None, [judgement.verdict, judgement.grade, judgement.ask and "ask"])) or "none"


@pytest.mark.parametrize(
    ("typed", "expected"),
    cases("""
    ✔ → conforming ¦ ＯＫ → conforming ¦ 符合。 → conforming ¦ √ 符合 → conforming ¦ ☑符合 ☐不符合 → conforming
    Non-conformity → nonconforming ¦ 不 符合 → nonconforming ¦ 符合□ 不符合☑ → nonconforming ¦ □Y ■N → nonconforming
    不符合（严重） → nonconforming major ¦ NC - minor → nonconforming minor ¦ ■不符合 ■一般 □严重 → nonconforming minor
    Partly met → partial ¦ 部分符合 → partial ¦ N.A. → not_applicable ¦ 未审核 → none ¦ ○符合 ●不符合 → nonconforming
    □符合 √不符合 → nonconforming ¦ 符合( ) 不符合(√) → nonconforming
    ○ → ask ¦ 一般 → ask ¦ 符合? → ask ¦ 符合/不符合 → ask ¦ ■符合 ■不符合 → ask ¦ × 符合 → ask ¦ / → ask ¦ 1 → ask
    无不符合 → ask ¦ 不完全符合 → ask ¦ 符合 不符合 → ask ¦ not conform to 8.1 → ask ¦ □符合 ■基本符合 → ask
    """),
)
def test_verdicts(typed, expected):
    assert described(parse_verdict(typed)) == expected


@pytest.mark.parametrize(
    ("legend", "typed", "expected"),
    [
        ("注：符合打“√”，一般不符合打“△”，严重不符合打“×”，不适用打“/”", "/", "not_applicable"),
        ("注：符合打“√”，一般不符合打“△”，严重不符合打“×”", "X", "nonconforming major"),
        ("不符合项另附报告。○符合；△观察项；×不符合", "△", "observation"),
        ("Key: C = Conforming, O = Observation, X = Not applicable", "x", "not_applicable"),
        ("Y-符合 N-不适用", "N", "not_applicable"),
        ("√ 符合 △ 基本符合 × 不符合", "△", "ask"),
        ("√表示已检查", "√", "ask"),
        ("C = Conforming, NC = Major NC, nc = Minor NC", "NC", "ask"),
        ("说明：1、符合 2、不符合", "√", "conforming"),
        ("结论（符合/不符合）", "/", "ask"),
        ("判定(√/×)", "×", "nonconforming"),
        ("Note: a nonconformity is to be reported", "a", "ask"),
    ],
)
def test_a_legend_gives_symbols_their_meaning(legend, typed, expected):
    assert described(parse_verdict(typed, read_legend([legend]))) == expected


@pytest.mark.parametrize(
    "typed",
    [
        *["2026.02.15", "2026/2/15", "2026年02月15日", "２０２６－２－１５", "20260215", "2026.02.15-16", "15/02/2026"],
        *["2/15/2026", "15 Feb 2026", "February 15th, 2026", "2026-02-15 08:30", "二〇二六年二月十五日"],
        *[46068, 46068.5, 20260215.0, datetime(2026, 2, 15, 8)],
    ],
)
def test_dates(typed):
    assert parse_date(typed) == date(2026, 2, 15)


def test_a_range_of_dates_has_an_end():
    assert parse_date("2026.05.30-6.2", end=True) == date(2026, 6, 2)


@pytest.mark.parametrize("typed", ["01/02/2026", "持续改善", "2026.02.30", "2026.5", "2026", "26.2.5", "5月1日"])
def test_a_doubtful_date_is_named(typed):
    with pytest.raises(OfficeError, match=typed):
        parse_date(typed)


@pytest.mark.parametrize(
    ("typed", "expected"),
    cases("1,234.5 → 1234.5 ¦ １２ → 12 ¦ 95% → 95 ¦ 1.5万 → 15000 ¦ 0,125 → 0.125 ¦ 1.234,5 → 1234.5 ¦ −3 → -3"),
)
def test_numbers(typed, expected):
    assert parse_number(typed) == Decimal(expected)


@pytest.mark.parametrize("typed", ["≤5", "3-5", "1,2,3", "约10", "1 2", "nan"])
def test_a_doubtful_number_is_named(typed):
    with pytest.raises(OfficeError, match=typed):
        parse_number(typed)


@given(st.dates(date(1950, 1, 1), date(2099, 12, 31)), st.sampled_from(["{}.{}.{}", "{}年{:02}月{:02}日", "{}/{}/{}"]))
def test_any_date_typed_year_first_is_read(day, pattern):
    assert parse_date(pattern.format(day.year, day.month, day.day)) == day
