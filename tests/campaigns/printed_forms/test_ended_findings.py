"""A finding's form stops following the records when the finding ends."""

import pytest

from audits.accounts import people
from audits.actions import workflow
from audits.campaigns import findings, lifecycle
from audits.campaigns.printed_forms.ended_findings import keep_forms_of_ended_findings
from audits.reports.models import KeptCopy
from tests.campaigns.builders import REQUIREMENT, VERIFIED, answer, approved, do_actions, raised_finding
from tests.reports.reading import docx_text, fetch


@pytest.fixture
def printed(cast, as_user):
    client = as_user(cast.guest)
    return lambda finding: [docx_text(fetch(client, "nonconformity", finding, lang=each)) for each in ("en", "zh-hans")]


def rename(cast, word="新名称"):
    people.save_department(cast.workshop, cast.admin, name=word)
    for person in (cast.member, cast.auditor):
        people.save_user(person, cast.admin, name=word)


def complaint(cast, **values):
    facts = {"source": "complaint", "fact": "夜间噪声", "requirement": REQUIREMENT, "department": cast.workshop}
    return do_actions(answer(findings.raise_finding(cast.auditor, **facts, **values), cast), cast)


@pytest.mark.parametrize(
    ("kind", "step", "values"),
    [
        ("nonconforming", findings.verify, VERIFIED),
        ("nonconforming", findings.withdraw, {"reason": "误判"}),
        ("observation", findings.close_observation, {"verification": "已看"}),
    ],
)
def test_each_way_of_ending_keeps_the_names(kind, step, values, cast, printed):
    finding = step(complaint(cast, kind=kind), cast.auditor, **values)
    before = printed(finding)
    rename(cast)
    assert printed(finding) == before


def test_one_that_is_sent_back_still_follows_the_records(cast, printed):
    finding = findings.verify(complaint(cast), cast.auditor, **VERIFIED | {"effective": False})
    rename(cast)
    assert "喷涂车间" not in printed(finding)[0].partition("The finding and its confirmation")[0]


def test_withdrawing_a_closed_one_shows_beside_the_names_of_its_closing(cast, printed):
    finding = findings.verify(complaint(cast), cast.auditor, **VERIFIED)
    rename(cast)
    english, _chinese = printed(findings.withdraw(finding, cast.manager, reason="误判"))
    assert "误判" in english and "新名称" not in english


def test_a_later_approval_and_reopening_of_its_audit_change_nothing(cast, printed):
    finding = findings.verify(do_actions(answer(raised_finding(cast), cast), cast), cast.auditor, **VERIFIED)
    before = printed(finding)
    rename(cast)
    audit = approved(finding.audit, cast)
    assert printed(finding) == before
    lifecycle.reopen(audit, cast.manager, reason="补充")
    assert printed(finding) == before


@pytest.mark.parametrize("verdict", ["nonconforming", "observation"])
def test_an_action_added_after_the_approval_keeps_its_owner_s_name_once_verified(verdict, cast, printed):
    finding = raised_finding(cast, verdict=verdict)
    approved(finding.audit, cast)
    people.save_department(cast.workshop, cast.admin, name="涂装部")
    do_actions(answer(finding, cast), cast)
    if verdict == "observation":
        workflow.verify(finding.actions.get(), cast.auditor, effective=True, verification="已看")
    else:
        findings.verify(finding, cast.auditor, **VERIFIED)
    before = printed(finding)
    assert "涂装部" not in before[0]
    rename(cast)
    assert printed(finding) == before


def test_one_that_ended_before_the_upgrade_keeps_the_names_that_it_has_then(cast, printed):
    finding = findings.verify(complaint(cast), cast.auditor, **VERIFIED)
    KeptCopy.objects.all().delete()
    for name in ("升级时的名称", "后来的名称"):
        rename(cast, name)
        keep_forms_of_ended_findings()  # at each start
    assert all("升级时的名称" in text and "后来的名称" not in text for text in printed(finding))
