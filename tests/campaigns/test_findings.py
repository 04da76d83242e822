from datetime import date

import pytest
from django.core.exceptions import PermissionDenied

from audits.actions import workflow
from audits.campaigns import findings, recording
from audits.campaigns.models import Finding
from audits.common.errors import Refusal
from audits.evidence.attaching import attach
from tests.campaigns.builders import DUE, answer, department_audit, do_actions, raised_finding
from tests.support import picture, sheet_rows

VERIFIED = {"effective": True, "verification": "现场抽查十桶", "method": "site"}


def stage(finding):
    return Finding.objects.get(pk=finding.pk).stage


def test_a_finding_carries_over_its_row(cast):
    finding = raised_finding(cast)
    item = finding.item
    assert (finding.fact, finding.department, finding.grade) == ("废油桶没有标签", cast.workshop, "minor")
    assert (finding.reference, finding.requirement) == ("8.1", "8.1 Operational planning and control")
    assert finding.evidence.get().sha256 == item.evidence.get().sha256
    assert findings.raise_from_row(item, cast.auditor) == finding


def test_row_and_finding_cannot_disagree(cast):
    finding = raised_finding(cast)
    with pytest.raises(Refusal, match="Withdraw it first"):
        recording.record(finding.item, cast.auditor, verdict="conforming")
    with pytest.raises(Refusal, match="come from its checklist row"):
        findings.edit(finding, cast.auditor, kind="observation")
    with pytest.raises(Refusal, match="Clear the verdict"):
        recording.edit_question(finding.item, cast.auditor, clauses=[], department=cast.store)

    findings.withdraw(finding, cast.auditor, reason="标签在背面")
    finding.item.refresh_from_db()
    assert finding.item.verdict == ""
    with pytest.raises(Refusal, match="nonconforming or an observation"):
        findings.raise_from_row(finding.item, cast.auditor)


def test_numbers_run_by_year(cast):
    days = [date(2025, 12, 31), date(2026, 1, 1), date(2025, 3, 1)]
    raised = [findings.raise_finding(cast.auditor, source="complaint", fact="异味", raised_on=day) for day in days]
    assert [finding.number for finding in raised] == ["2025-001", "2026-001", "2025-002"]


def at_stage(name, cast):
    finding = raised_finding(cast)
    if name == "disputed":
        findings.dispute(finding, cast.member, reason="有标签")
    elif name == "withdrawn":
        findings.withdraw(finding, cast.auditor, reason="看错了")
    elif name == "answering":
        findings.confirm(finding, cast.member)
    elif name != "raised":
        answer(finding, cast)
    if name in ("verifying", "closed"):
        do_actions(finding, cast)
    if name == "closed":
        findings.verify(finding, cast.auditor, **VERIFIED)
    assert stage(finding) == name
    return Finding.objects.get(pk=finding.pk)


STEPS = {
    "confirm": ({"raised", "disputed"}, lambda f, c: findings.confirm(f, c.member)),
    "dispute": ({"raised"}, lambda f, c: findings.dispute(f, c.member, reason="不同意")),
    "uphold": ({"disputed"}, lambda f, c: findings.uphold(f, c.auditor, reason="有照片")),
    "edit": ({"raised", "disputed"}, lambda f, c: findings.edit(f, c.auditor, grade="major")),
    "withdraw": ({"raised", "disputed", "answering"}, lambda f, c: findings.withdraw(f, c.auditor, reason="误判")),
    "answer": ({"answering", "acting", "verifying"}, lambda f, c: findings.answer(f, c.member, cause="另一个原因")),
    "act": (
        {"answering", "acting", "verifying"},
        lambda f, c: findings.add_action(f, c.member, description="培训", owner=c.member, due=DUE),
    ),
    "verify": ({"verifying"}, lambda f, c: findings.verify(f, c.auditor, **VERIFIED)),
}


@pytest.mark.parametrize("name", ["raised", "disputed", "answering", "acting", "verifying", "closed", "withdrawn"])
def test_each_step_is_open_only_at_its_stages(cast, name):
    for open_at, take in STEPS.values():
        finding = at_stage(name, cast)
        if name in open_at:
            take(finding, cast)
        else:
            with pytest.raises(Refusal, match="not open"):
                take(finding, cast)
            assert stage(finding) == name


def test_each_stage_says_what_is_still_missing(cast):
    finding = at_stage("answering", cast)
    findings.answer(finding, cast.member, correction="已贴标签")
    assert findings.still_missing(finding) == "Cause, Similar cases, Corrective action"


def test_an_action_is_done_only_with_evidence(cast):
    with pytest.raises(Refusal, match="evidence first"):
        workflow.report_done(at_stage("acting", cast).actions.get(), cast.member, result="做了")


@pytest.mark.parametrize("part", ["answers", "owns", "reports"])
def test_whoever_did_any_of_the_work_cannot_verify_it(cast, part):
    finding = at_stage("acting", cast)
    action = finding.actions.get()
    if part == "answers":
        findings.answer(finding, cast.manager, cause="制度缺失")
    elif part == "owns":
        workflow.edit(action, cast.member, owner=cast.manager)
    attach(action, cast.member, picture())
    workflow.report_done(action, cast.manager if part == "reports" else cast.member, result="做了")
    with pytest.raises(PermissionDenied):
        findings.verify(finding, cast.manager, **VERIFIED)


def test_a_failed_verification_reopens_the_actions(cast):
    finding = at_stage("verifying", cast)
    findings.verify(finding, cast.auditor, **VERIFIED | {"effective": False})
    assert (stage(finding), finding.actions.get().state) == ("acting", "open")


def test_an_observation_needs_only_a_response(cast):
    finding = raised_finding(cast, verdict="observation")
    findings.confirm(finding, cast.member)
    with pytest.raises(Refusal):
        findings.close_observation(finding, cast.member)
    findings.answer(finding, cast.member, correction="已采纳")
    assert (findings.close_observation(finding, cast.member).state, finding.grade) == ("closed", "")


def test_a_repeat_is_pointed_out(cast, as_user):
    first = raised_finding(cast, department_audit(cast, starts_on=date(2025, 5, 1), ends_on=date(2025, 5, 1)))
    again, client = raised_finding(cast), as_user(cast.member)
    assert list(client.get(again.get_absolute_url()).context["earlier"]) == [first]
    assert not client.get(first.get_absolute_url()).context["earlier"]


def test_the_register_filters_and_exports_what_the_person_may_see(cast, as_user):
    late = findings.raise_finding(
        cast.auditor, source="incident", fact="=1+1", department=cast.store, due=date(2020, 1, 1)
    )
    row = raised_finding(cast)
    findings.withdraw(raised_finding(cast), cast.auditor, reason="误判")

    def numbers(user, **filters):
        return [
            line[0] for line in sheet_rows(as_user(user).get("/findings/", {"format": "xlsx"} | filters).content)[1:]
        ]

    assert numbers(cast.guest) == [row.number, late.number]
    assert (
        numbers(cast.guest, stage="overdue")
        == numbers(cast.outsider)
        == numbers(cast.guest, q=late.number)
        == [late.number]
    )
    assert numbers(cast.guest, clause="８") == numbers(cast.member) == [row.number]
