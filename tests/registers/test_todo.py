import pytest

from audits.common import history
from audits.registers.todo import todo
from tests.registers.builders import aspect, day, objective, obligation, on


@pytest.fixture(autouse=True)
def in_february():
    with on("2026-02-05 09:00"):
        yield


def steps(user):
    return [each.step for each in todo(user)]


@pytest.mark.parametrize("leaving", [{"is_active": False}, {"access_until": day("2026-01-31")}, {"role": "guest"}])
def test_a_leavers_entries_reach_the_managers_and_their_values_the_head(cast, leaving):
    for add in (aspect, obligation, objective):
        add(cast, owner=cast.second_auditor, review_on=day("2026-02-01"))
    assert (steps(cast.manager), steps(cast.member)) == ([], [])
    history.update(cast.second_auditor, None, **leaving)
    assert (steps(cast.manager), steps(cast.member)) == (["Review the entry"] * 3, ["Record values"])


def test_values_that_nobody_answers_for_reach_the_managers(cast):
    history.update(cast.workshop, None, head=None)
    objective(cast)
    objective(cast, department=None)
    objective(cast, department=cast.store)
    assert steps(cast.manager) == ["Record values"] * 2


def test_every_missing_value_is_listed(cast):
    for number in range(26):
        objective(cast, name=f"目标{number}")
    assert len(steps(cast.member)) == 26
