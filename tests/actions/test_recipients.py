"""Whom work reaches, on the home page and by mail."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from audits.accounts.models import Department, User
from audits.actions import workflow
from audits.actions.models import Action
from audits.actions.recipients import Recipients
from audits.campaigns import findings, recording
from audits.jobs import queue
from audits.jobs.mail.models import Letter
from audits.portal.tasks import mail_digests
from audits.portal.todos import todos
from tests.campaigns.builders import DUE, VERIFIED, answer, department_audit, do_actions, raised_finding
from tests.submissions import submit
from tests.support import run_jobs


@pytest.fixture
def cast(cast, settings):
    """`worker` is in the workshop, under its head `member`. Everyone gets mail."""
    settings.MAIL_CONFIGURED = True
    cast.worker = User.objects.create(username="worker", name="Worker", department=cast.workshop)
    User.objects.update(email="someone@factory.example", language="en")
    return cast


def letters():
    """The step that each new letter names, by its reader."""
    written = {each.to.username: each.subject[6:].rpartition(": ")[0] for each in Letter.objects.all()}
    Letter.objects.all().delete()
    return written


def steps(user, record):
    return [todo.step for todo in todos(User.objects.get(pk=user.pk)) if todo.url.startswith(record.get_absolute_url())]


def leave(user):
    User.objects.filter(pk=user.pk).update(is_active=False)


def gap_action(cast, **values):
    row = recording.record(
        department_audit(cast, kind="gap").items.first(), cast.auditor, verdict="partial", notes="缺记录"
    )
    values = {"description": "修订程序", "owner": cast.worker, "due": DUE} | values
    return recording.assign_action(row, cast.auditor, **values).actions.get()


def test_work_passes_from_its_person_to_the_head_then_the_head_above_then_the_managers(cast):
    action = gap_action(cast)
    Department.objects.filter(pk=cast.workshop.pk).update(parent=cast.store)
    for expected in ([cast.worker], [cast.member], [cast.outsider], [cast.admin, cast.manager]):
        recipients, staff = Recipients(), list(User.objects.staff())
        assert recipients.of_work(action.owner_id, action.department_id) == {user.pk for user in expected}
        assert [user for user in staff if Action.objects.filter(recipients.reaching(user))] == expected
        assert [user for user in staff if steps(user, action)] == expected
        leave(expected[0])


def test_each_step_is_mailed_to_those_for_whom_it_now_waits(cast):
    finding = raised_finding(cast)
    assert letters() == {"member": "Confirm the fact", "worker": "Confirm the fact"}
    findings.dispute(finding, cast.member, reason="有标签")
    assert letters() == {"auditor": "Answer the objection", "manager": "Answer the objection"}
    answer(finding, cast)
    letters()
    findings.add_action(finding, cast.member, description="培训", owner=cast.worker, due=finding.due)
    assert letters() == {"worker": "Report it done"}
    do_actions(finding, cast)
    assert letters() == {"auditor": "Verify", "manager": "Verify"}

    failed = finding.actions.filter(owner=cast.worker)
    findings.verify(finding, cast.auditor, failed=list(failed), **VERIFIED | {"effective": False})
    assert all("现场抽查十桶" in letter.body for letter in Letter.objects.all())
    assert letters() == {"worker": "Sent back: do it again", "member": "Sent back: follow up"}
    assert steps(cast.member, finding) == ["Sent back: follow up"]


def test_a_department_without_a_head_hears_of_its_finding(cast):
    Department.objects.filter(pk=cast.workshop.pk).update(head=None)
    raised_finding(cast)
    assert set(letters()) == {"member", "worker", "manager", "admin"}


def test_a_head_who_delegated_follows_up(cast):
    finding = answer(raised_finding(cast), cast)
    assert steps(cast.member, finding) == []
    workflow.edit(finding.actions.get(), cast.member, owner=cast.worker)
    assert (steps(cast.member, finding), steps(cast.worker, finding)) == (["Follow up"], [])
    late = gap_action(cast, due=timezone.localdate() - timedelta(days=1))
    assert (steps(cast.member, late), steps(cast.member, gap_action(cast))) == (["Follow up"], [])


def test_verification_goes_to_another_auditor_when_its_own_cannot(cast):
    action = gap_action(cast)
    letters()
    workflow.report_done(action, cast.worker, result="已修订")
    assert letters() == {"auditor": "Verify"}
    finding = do_actions(answer(raised_finding(cast), cast), cast)
    for user in (cast.auditor, cast.manager):
        leave(user)
    assert steps(cast.admin, finding) == steps(cast.admin, action) == ["Verify"]
    assert steps(cast.second_auditor, finding) == []
    findings.answer(finding, cast.admin, cause="制度缺失")
    assert (steps(cast.admin, finding), steps(cast.second_auditor, finding)) == ([], ["Verify"])


def test_nothing_is_cut_and_more_work_costs_no_more_queries(cast, as_user):
    action, client = gap_action(cast, due=timezone.localdate()), as_user(cast.worker)
    with CaptureQueriesContext(connection) as few:
        client.get("/")
    counted = len(few)
    copied = Action.objects.values("description", "owner_id", "due", "department_id", "created_by_id").get(pk=action.pk)
    Action.objects.bulk_create(Action(**copied) for _ in range(59))
    with CaptureQueriesContext(connection) as many:
        assert client.get("/").context["page"].paginator.count == 60
    assert len(many) <= counted
    queue.enqueue(mail_digests)
    run_jobs()
    assert Letter.objects.get(to=cast.worker, key__startswith="digest").body.count("修订程序") == 60


def test_a_head_may_give_a_member_s_action_to_someone_else_and_no_more(cast, as_user):
    action, head = gap_action(cast), as_user(cast.member)
    address = f"/actions/{action.pk}/edit/"
    assert address in head.get(action.get_absolute_url()).text
    submit(head, head.get(address), owner=cast.member.pk, description="不做了")
    assert Action.objects.values_list("owner", "description").get() == (cast.member.pk, "修订程序")
    assert head.post(f"/actions/{action.pk}/delete/").status_code == 403
    assert as_user(cast.worker).get(address).status_code == 403


def test_an_action_s_owner_sees_its_gap(cast, as_user):
    action = gap_action(cast, owner=cast.outsider)
    page = as_user(cast.outsider).get(action.get_absolute_url()).text
    assert "缺记录" in page
    assert "Operational planning and control" in page


def test_an_audit_whose_leader_has_left_reaches_the_managers(cast):
    audit = department_audit(cast)
    assert steps(cast.admin, audit) == []
    leave(cast.manager)
    assert steps(cast.admin, audit) == ["Go to the checklist"]
