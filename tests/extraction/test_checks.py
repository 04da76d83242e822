import pytest
from hypothesis import given
from hypothesis import strategies as st

from audits.extraction import Clause, check
from audits.text.numerals import chinese_numeral, numeral_value


def tree(outline):
    """Clauses from numbers, each after a ">" for every level below the top; "!" marks one with no text."""
    clauses, open_at = [], {}
    for word in outline.split():
        level = word.count(">") + 1
        parent = max((index for at, index in open_at.items() if at < level), default=None)
        open_at[level] = len(clauses)
        clauses.append(Clause(word.strip(">!§"), "", "" if "!" in word else "text", 1, None, level, parent))
    return clauses


@pytest.mark.parametrize(
    ("outline", "problems"),
    [
        ("§ >0.1 1 2! >2.1 >2.2 A! >A.1", []),
        ("1 >1.0.1 >1.0.2 2.0 >2.1", []),
        ("第一章 >第一节 >>第一条 第二章 >第一节 >>第二条", []),
        ("§ >第一条 § >第一条", []),
        ("1 >1.1 >1.3", [("gap", "1.3", "1.2")]),
        ("1 5", [("gap", "5", "2–4")]),
        ("1 >1.2", [("gap", "1.2", "1.1")]),
        ("第九条 第十条 第十二条", [("gap", "第九条", "第一条–第八条"), ("gap", "第十二条", "第十一条")]),
        ("1 >1.1.1", [("level_jump", "1.1.1", "1.1")]),
        ("1 >>1.1", [("level_jump", "1.1", "")]),
        ("1 2.1", [("orphan", "2.1", "2")]),
        ("1 2!", [("empty", "2", "")]),
        ("1 >1.1 >1.1", [("duplicate", "1.1", "")]),
    ],
)
def test_problems(outline, problems):
    clauses = tree(outline)
    assert [(problem.kind, clauses[problem.index].number, problem.detail) for problem in check(clauses)] == problems


@given(st.lists(st.text(st.sampled_from("第一十零条章.0123A²９ "), max_size=8), max_size=6))
def test_any_number_that_a_person_types_can_be_checked(numbers):
    clauses = [Clause(number, "", "", 1) for number in numbers]
    assert all(problem.number == numbers[problem.index] for problem in check(clauses))


@given(st.integers(1, 9999))
def test_chinese_numerals_read_back(value):
    assert numeral_value(chinese_numeral(value)) == value
