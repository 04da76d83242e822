import pytest
from django.core.exceptions import PermissionDenied

from audits.actions import workflow
from audits.campaigns import recording
from audits.common.errors import Refusal
from tests.campaigns.builders import DUE, department_audit
from tests.support import form_values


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
