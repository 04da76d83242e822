import pytest
from django.core.exceptions import PermissionDenied

from audits.actions import workflow
from audits.actions.todo import todo
from audits.campaigns import recording
from audits.common.errors import Refusal
from audits.evidence import attaching
from audits.gaps.assessing import start_assessment
from audits.reviews.workflow import decide
from tests.campaigns.builders import DUE, answer, department_audit, raised_finding
from tests.reviews.builders import approved, planned
from tests.support import form_values, picture


@pytest.fixture
def action(cast):
    gap = department_audit(cast, kind="gap").items.first()
    return recording.assign_action(
        gap, cast.auditor, description="修订程序", owner=cast.second_auditor, due=DUE
    ).actions.get()


def test_an_action_is_done_by_its_owner_and_verified_by_someone_else(action, cast, as_user):
    owner, verifier, url = as_user(cast.second_auditor), as_user(cast.auditor), action.get_absolute_url()
    for effective, state in [(False, "open"), (True, "verified")]:
        owner.post(url, form_values(owner.get(url), result="已修订"))
        with pytest.raises(PermissionDenied):
            workflow.verify(action, cast.second_auditor, effective=True, verification="自己验证")
        verifier.post(url, {"effective": effective, "verification": "查阅新版"})
        action.refresh_from_db()
        assert action.state == state


def test_an_action_with_work_on_it_stays_as_it_is(action, cast):
    workflow.report_done(action, cast.second_auditor, result="已修订")
    with pytest.raises(Refusal):
        workflow.edit(action, cast.manager, description="别的事")
    with pytest.raises(Refusal):
        workflow.delete(action, cast.manager)


def test_an_owner_is_not_led_to_a_record_that_they_cannot_see(action, cast, as_user):
    link = f'href="{action.origin_url}"'
    workflow.edit(action, cast.manager, owner=cast.outsider)
    assert link not in as_user(cast.outsider).get(action.get_absolute_url()).text
    assert link in as_user(cast.member).get(action.get_absolute_url()).text


def test_reporting_a_findings_action_leads_back_to_the_finding(cast, as_user):
    finding, client = answer(raised_finding(cast), cast), as_user(cast.member)
    action = finding.actions.get()
    attaching.attach(action, cast.member, picture())
    url = action.get_absolute_url()
    assert client.post(url, form_values(client.get(url), result="已贴标签")).url == finding.get_absolute_url()


def test_an_action_goes_with_its_new_owner_unless_its_record_has_a_department(action, cast):
    workflow.edit(action, cast.manager, owner=cast.outsider)
    assert action.department == cast.workshop
    row = start_assessment(
        cast.auditor, standard=action.find_origin().audit.standards.get(), title="差距"
    ).items.first()
    free = recording.assign_action(row, cast.auditor, description="培训", owner=cast.member, due=DUE).actions.get()
    workflow.edit(free, cast.manager, owner=cast.outsider)
    assert (free.department, free.may_do(cast.member)) == (cast.store, False)


def test_whoever_added_the_evidence_is_not_asked_to_verify(action, cast):
    attaching.attach(action, cast.manager, picture())
    workflow.report_done(action, cast.second_auditor, result="已修订")
    assert [[each.step for each in todo(user)] for user in (cast.manager, cast.auditor)] == [[], ["Verify"]]


def test_a_review_s_action_can_be_deleted_only_until_the_review_is_approved(cast):
    review = planned(cast)
    dropped, kept = (decide(review, cast.manager, description=text, owner=cast.member, due=DUE) for text in "甲乙")
    workflow.delete(dropped, cast.manager)
    approved(review, cast)
    with pytest.raises(Refusal, match="approved record"):
        workflow.delete(kept, cast.manager)
    assert list(review.actions.all()) == [kept]


def test_evidence_is_asked_for_only_until_there_is_some(cast, as_user):
    action, client = answer(raised_finding(cast), cast).actions.get(), as_user(cast.member)
    assert "done needs evidence" in client.get(action.get_absolute_url()).text
    attaching.attach(action, cast.member, picture())
    assert "done needs evidence" not in client.get(action.get_absolute_url()).text
