"""A finding that is corrected, disputed, sent back or withdrawn, and what other departments see of it."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from audits.accounts.models import Department, User
from audits.actions import workflow
from audits.actions.models import Action
from audits.campaigns import findings, recording
from audits.campaigns.models import Finding, TrailEntry
from audits.common.errors import Refusal, StaleWrite
from audits.evidence.attaching import attach
from tests.campaigns.builders import (
    REQUIREMENT,
    VERIFIED,
    answer,
    approved,
    department_audit,
    do_actions,
    raised_finding,
)
from tests.submissions import submit
from tests.support import picture, sheet_rows

FAILED = VERIFIED | {"effective": False, "verification": "仍有两桶无标签"}


def complaint(cast, **values):
    values = {"department": cast.workshop, "requirement": REQUIREMENT} | values
    return findings.raise_finding(cast.auditor, source="complaint", fact="异味", **values)


def with_two_actions(cast, owner=None):
    finding = answer(raised_finding(cast), cast)
    return findings.add_action(
        finding, cast.member, description="培训仓管员", owner=owner or cast.member, due=finding.due
    )


def trail(finding):
    return list(finding.trail.values_list("kind", "person", "department", "text", "method", "actions", "day"))


def post_json(client, path, **values):
    return client.post(f"/api/{path}", values, content_type="application/json")


@pytest.fixture
def eventful(cast):
    finding = complaint(cast, department=cast.store)
    for _ in range(2):
        findings.dispute(finding, cast.outsider, reason="不是仓库的")
        findings.uphold(finding, cast.auditor, reason="就在仓库门口")
    findings.dispute(finding, cast.outsider, reason="桶是车间的")
    findings.edit(finding, cast.auditor, department=cast.workshop)
    findings.dispute(finding, cast.member, reason="已经移交")
    answer(finding, cast)
    findings.add_action(finding, cast.member, description="培训", owner=cast.member, due=finding.due)
    for verifier in (cast.auditor, cast.second_auditor):
        findings.verify(do_actions(finding, cast), verifier, **FAILED)
    return findings.verify(do_actions(finding, cast), cast.manager, **VERIFIED)


def test_a_finding_keeps_its_whole_trail_with_the_names_of_the_day(eventful, cast, as_user):
    User.objects.filter(pk=cast.outsider.pk).update(name="改名")
    Department.objects.filter(pk=cast.store.pk).update(name="物流部")
    objection, reply = ("disputed", "Outsider", "仓库", "不是仓库的"), ("upheld", "Auditor", "", "就在仓库门口")
    assert [entry[:4] for entry in trail(eventful)] == [
        *[objection, reply] * 2,
        ("disputed", "Outsider", "仓库", "桶是车间的"),
        ("moved", "Auditor", "", "仓库 → 喷涂车间"),
        ("disputed", "Member", "喷涂车间", "已经移交"),
        ("confirmed", "Member", "喷涂车间", ""),
        ("sent_back", "Auditor", "", "仍有两桶无标签"),
        ("sent_back", "Second Auditor", "", "仍有两桶无标签"),
        ("closed", "Manager", "", "现场抽查十桶"),
    ]
    client = as_user(cast.guest)
    page = client.get(eventful.get_absolute_url()).text.partition('id="history"')[0]
    assert [page.count(text) for text in ("不是仓库的", "仍有两桶无标签")] == [2, 2]
    given = client.get(f"/api/findings/{eventful.pk}").json()
    assert (given["dispute"], given["verification"], len(given["trail"])) == ("已经移交", "现场抽查十桶", 11)


def test_the_upgrade_recovers_the_same_trail_from_history(eventful, cast):
    withdrawn = findings.withdraw(complaint(cast), cast.auditor, reason="误报")
    expected = [trail(eventful), trail(withdrawn)]
    TrailEntry.objects.all().delete()
    import_module("audits.campaigns.migrations.0003_trail_from_history").recover_trails(apps, None)
    assert [trail(eventful), trail(withdrawn)] == expected


def test_a_moved_finding_is_confirmed_afresh(cast):
    finding = findings.dispute(complaint(cast), cast.member, reason="不是我们的")
    findings.edit(finding, cast.auditor, department=cast.store)
    assert Finding.objects.values_list("state", "dispute").get() == ("raised", "")


def test_a_confirmation_covers_the_photos_that_were_seen(cast):
    finding = raised_finding(cast)
    seen = Finding.objects.get().version
    attach(finding, cast.auditor, picture("另一处.png", "red"))
    with pytest.raises(StaleWrite):
        findings.confirm(finding, cast.member, version=seen)


def test_the_verifier_sees_the_actions_and_sends_back_only_those_ticked(cast, as_user):
    finding, client = do_actions(with_two_actions(cast), cast), as_user(cast.auditor)
    bad = finding.actions.last()
    page = client.get(f"/findings/{finding.pk}/verify/")
    for shown in ("入库无人核对", "已加入点检表", bad.evidence.get().get_absolute_url()):
        assert shown in page.text
    assert "Tick the actions" in submit(client, page, **FAILED).text
    submit(client, page, failed=[bad.pk], **FAILED)
    assert list(finding.actions.values_list("state", "verification")) == [("done", ""), ("open", "仍有两桶无标签")]
    findings.verify(do_actions(finding, cast), cast.auditor, **VERIFIED)
    assert set(finding.actions.values_list("state", flat=True)) == {"verified"}


def test_a_program_may_give_a_version_and_name_the_failed_actions(cast, as_user):
    finding, client = do_actions(with_two_actions(cast), cast), as_user(cast.auditor)
    path = f"findings/{finding.pk}/verify"
    assert post_json(client, path, version=finding.version, **FAILED).status_code == 409
    post_json(client, path, failed=[finding.actions.first().pk], **FAILED)
    assert list(finding.actions.values_list("state", flat=True)) == ["open", "done"]
    do_actions(finding, cast)
    post_json(client, path, **FAILED)
    assert list(finding.actions.values_list("state", flat=True)) == ["open", "open"]
    confirming, head = f"findings/{complaint(cast).pk}/confirm", as_user(cast.member)
    assert post_json(head, confirming, version=7).status_code == 409
    assert head.generic("POST", f"/api/{confirming}").status_code == 200  # with no body at all


def test_a_late_report_is_refused_with_what_was_typed(cast, as_user):
    finding, client = answer(raised_finding(cast), cast), as_user(cast.manager)
    page = client.get(finding.actions.get().get_absolute_url())
    do_actions(finding, cast)
    refused = submit(client, page, result="我写的经过").text
    assert "has been reported done" in refused
    assert "我写的经过" in refused


def test_the_second_to_raise_a_row_s_finding_keeps_what_they_typed(cast, as_user):
    item = recording.record(department_audit(cast).items.first(), cast.auditor, verdict="nonconforming", notes="无标签")
    client = as_user(cast.manager)
    page = client.get(f"/audits/rows/{item.pk}/finding/")
    findings.raise_from_row(item, cast.auditor, requirement=REQUIREMENT)
    assert "我写的要求" in submit(client, page, requirement="我写的要求").text


def test_acting_on_a_deleted_action_is_refused(cast, as_user):
    action, client = answer(raised_finding(cast), cast).actions.get(), as_user(cast.member)
    page = client.get(action.get_absolute_url())
    workflow.delete(Action.objects.get(), cast.manager)
    assert submit(client, page, result="做了").status_code == 404
    for step, values in [
        (workflow.report_done, {"result": "做了"}),
        (workflow.edit, {"owner": cast.admin}),
        (workflow.delete, {}),
    ]:
        with pytest.raises(Refusal, match="just been deleted"):
            step(action, cast.member, **values)


def test_no_nonconformity_is_without_a_requirement(cast, as_user, iso14001):
    client, clause = as_user(cast.auditor), iso14001.clauses.get(number="8.1")
    item = recording.record(department_audit(cast).items.first(), cast.auditor, verdict="nonconforming", notes="无标签")
    new = {"source": "other", "fact": "x", "clauses": [clause.pk]}
    for address, typed in [("/findings/new/", new), (f"/audits/rows/{item.pk}/finding/", {})]:
        assert list(submit(client, client.get(address), **typed).context["form"].errors) == ["requirement"]
    for path, values in [("findings", new), (f"rows/{item.pk}/finding", {})]:
        assert post_json(client, path, **values).json()["detail"][0]["loc"] == ["requirement"]
    assert not Finding.objects.exists()
    with pytest.raises(Refusal, match="needs the requirement"):
        findings.edit(complaint(cast), cast.auditor, requirement=" ")
    with pytest.raises(Refusal, match="needs the requirement"):
        findings.edit(complaint(cast, kind="observation", requirement=""), cast.auditor, kind="nonconforming")


def test_an_action_is_not_due_after_its_finding(cast):
    finding = answer(raised_finding(cast), cast)
    day = timedelta(days=1)
    with pytest.raises(Refusal, match="is to be closed by"):
        findings.add_action(finding, cast.member, description="培训", owner=cast.member, due=finding.due + day)
    with pytest.raises(Refusal, match="is to be closed by"):
        workflow.edit(finding.actions.get(), cast.member, due=finding.due + day)
    with pytest.raises(Refusal, match="Bring it forward"):
        findings.extend(finding, cast.auditor, due=finding.due - day, reason="外审提前")


def test_someone_given_one_action_by_another_department_reads_only_its_background(cast, as_user):
    finding, client = with_two_actions(cast, owner=cast.outsider), as_user(cast.outsider)
    other, own = finding.actions.all()
    page = client.get(own.get_absolute_url()).text
    assert finding.fact in page
    assert REQUIREMENT in page
    closed_to_them = [finding.get_absolute_url(), other.get_absolute_url(), f"/api/findings/{finding.pk}"]
    assert {client.get(address).status_code for address in closed_to_them} == {404}
    for address in ("/", "/actions/", "/api/actions", "/api/findings", "/findings/?format=csv", own.get_absolute_url()):
        text = client.get(address).getvalue().decode()
        assert finding.cause not in text
        assert other.description not in text
    assert not client.get("/findings/", {"q": finding.cause}).context["page"]


def test_a_confirmed_finding_can_be_withdrawn_and_says_which_actions_go(cast, as_user):
    finding, client = with_two_actions(cast), as_user(cast.auditor)
    worked_on, address = finding.actions.first(), f"/findings/{finding.pk}/withdraw/"
    attach(worked_on, cast.member, picture())
    assert address in client.get(finding.get_absolute_url()).text
    page = client.get(address)
    assert "The action “培训仓管员” is deleted." in page.text
    submit(client, page, reason="标签在背面")
    assert list(finding.actions.all()) == [worked_on]
    workflow.report_done(finding.actions.get(), cast.member, result="做了")
    assert workflow.verify(worked_on, cast.auditor, effective=True, verification="已查").state == "verified"


def test_withdrawing_after_the_audit_is_closed_leads_to_reopening_it(cast, as_user):
    finding, client = raised_finding(cast), as_user(cast.manager)
    approved(finding.audit, cast)
    address = f"/findings/{finding.pk}/withdraw/"
    assert address in client.get(finding.get_absolute_url()).text
    assert f"/audits/{finding.audit_id}/reopen/" in client.get(address).text
    with pytest.raises(Refusal):
        findings.withdraw(finding, cast.manager, reason="误判")


@pytest.mark.parametrize(("owner", "status"), [("member", "Verified"), ("auditor", "Carried out")])
def test_a_closed_observation_s_action_is_not_shown_as_still_to_be_verified(cast, as_user, owner, status):
    finding = findings.confirm(raised_finding(cast, verdict="observation"), cast.member)
    findings.answer(finding, cast.member, correction="已采纳")
    findings.add_action(finding, cast.member, description="培训", owner=getattr(cast, owner), due=finding.due)
    findings.close_observation(do_actions(finding, cast), cast.auditor, verification="已查")
    [row] = sheet_rows(as_user(cast.guest).get("/findings/", {"format": "xlsx"}).content)[1:]
    assert row[11].endswith(f"{timezone.localdate()} {status}")
