import pytest

from audits.accounts.models import Department, User
from audits.imports.names import NameMatcher

DEPARTMENTS = NameMatcher(Department(name=name) for name in ["生产部", "生产部二车间", "EHS 部", "R&D", "RD", "★"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("生产部", "生产部"),
        (" 生 產 部\n", "生产部"),
        ("ｅｈｓ部", "EHS 部"),
        ("R&D ", "R&D"),
        ("RD", "RD"),
        ("r.d.", None),
        ("生产", None),
        ("★", "★"),
        ("—", None),
        ("", None),
    ],
)
def test_a_typed_name_means_one_department_or_none(typed, meant):
    found = DEPARTMENTS.find(typed)
    assert (found and found.name) == meant


def test_namesakes_are_never_guessed_between():
    people = NameMatcher([User(name="张伟"), User(name="张伟"), User(name="李娜")])
    assert (people.find("张伟"), people.first_in("编制：张伟")[0]) == (None, None)
    assert people.find("李 娜").name == "李娜"


def test_the_first_and_longest_name_in_a_text_is_found():
    department, before = DEPARTMENTS.first_in("由 生产部二车间 会同EHS部负责")
    assert (department.name, before) == ("生产部二车间", "由")
    assert DEPARTMENTS.first_in("R&D keeps it")[0].name == "R&D"
    assert DEPARTMENTS.first_in("仓库负责")[0] is None
