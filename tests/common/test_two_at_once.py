"""The shared machinery for pages that have gone stale, tried on the form of an audit's plan."""

from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError

from audits.accounts.models import Department
from audits.campaigns import planning, recording
from audits.campaigns.models import Audit
from audits.common import history
from audits.common.errors import Deleted, as_refusal
from audits.common.models import Change
from tests.campaigns.builders import department_audit
from tests.submissions import form_on, submit


@pytest.fixture
def audit(cast):
    return department_audit(cast)


@pytest.fixture
def manager(cast, as_user):
    return as_user(cast.manager)


def test_a_stale_save_shows_what_changed_and_the_next_writes_only_what_its_user_changed(cast, audit, manager):
    page = manager.get(f"/audits/{audit.pk}/edit/")
    planning.edit_audit(
        audit,
        cast.admin,
        scope="全厂\n含仓库",
        team=[cast.auditor],
        starts_on=date(2030, 1, 2),
        ends_on=date(2030, 1, 3),
    )

    refused = submit(manager, page, objectives="确认符合性")
    assert "Someone else changed" in refused.text
    assert [change.by for change in refused.context["changes"]] == [cast.admin]
    assert refused.context["conflicts"] == []
    assert Audit.objects.get(pk=audit.pk).objectives != "确认符合性"

    assert submit(manager, refused).status_code == 302
    stored = Audit.objects.get(pk=audit.pk)
    assert (stored.objectives, stored.scope, stored.starts_on) == ("确认符合性", "全厂\n含仓库", date(2030, 1, 2))
    assert list(stored.team.all()) == [cast.auditor]


def test_a_field_that_both_changed_is_shown_with_both_texts(cast, audit, manager):
    page = manager.get(f"/audits/{audit.pk}/edit/")
    planning.edit_audit(audit, cast.admin, scope="theirs", objectives="also theirs")
    mistyped = submit(manager, page, scope="mine", ends_on="never")  # an error must not forget what the page showed
    refused = submit(manager, mistyped, ends_on=form_on(page, page.wsgi_request.path)[1].get("ends_on", ""))
    assert [(each.theirs, each.yours) for each in refused.context["conflicts"]] == [("theirs", "mine")]
    submit(manager, refused)
    assert Audit.objects.values_list("scope", "objectives").get(pk=audit.pk) == ("mine", "also theirs")


def test_a_repeated_post_leads_to_the_same_record_but_the_page_opened_again_makes_another(cast, manager):
    page = manager.get("/audits/new/")
    first, second = submit(manager, page, title="内审"), submit(manager, page, title="内审")
    assert first["Location"] == second["Location"]
    assert Audit.objects.count() == 1
    submit(manager, page, title="另一次")
    submit(manager, manager.get("/audits/new/"), title="内审")
    assert Audit.objects.count() == 3


def test_what_was_typed_about_a_deleted_record_can_be_copied(cast, audit, manager):
    page = manager.get(f"/audits/{audit.pk}/edit/")
    planning.delete_audit(audit, cast.admin)
    gone = submit(manager, page, scope="<喷涂车间>")
    assert gone.status_code == 404
    assert "&lt;喷涂车间&gt;" in gone.text


def test_a_record_that_is_deleted_between_reading_and_writing_is_refused(cast):
    department = Department.objects.create(name="临时")
    Department.objects.filter(pk=department.pk).delete()
    with pytest.raises(Deleted):
        history.update(department, cast.admin, name="改名")


def test_only_a_broken_link_passes_for_a_deletion():
    assert isinstance(as_refusal(IntegrityError("FOREIGN KEY constraint failed")), Deleted)
    assert as_refusal(IntegrityError("NOT NULL constraint failed")) is None


def test_the_whole_history_can_be_read(cast, audit, manager):
    for count in range(250):
        history.update(audit, cast.manager, scope=f"scope {count}.")
    assert "scope 0." not in manager.get(f"/audits/{audit.pk}/edit/").text
    assert "scope 0." in manager.get(f"/audits/{audit.pk}/edit/?history=9").text


def test_values_that_are_sent_again_after_others_are_no_repeat(cast, manager):
    page = manager.get("/audits/new/")
    for title in ("甲", "乙", "甲"):
        submit(manager, page, title=title)
    assert sorted(Audit.objects.values_list("title", flat=True)) == ["乙", "甲", "甲"]


def test_a_corrected_file_of_the_same_name_and_size_is_no_repeat(audit, manager):
    page = manager.get(f"/audits/{audit.pk}/checklist/import/")
    files = [SimpleUploadedFile("a.csv", f"条款,问题\n8.{digit},标签齐全吗".encode()) for digit in "12"]
    assert len({submit(manager, page, file=file)["Location"] for file in files}) == 2


def test_what_was_typed_about_a_record_that_has_closed_can_be_copied(cast, audit, manager):
    row = recording.record(audit.items.first(), cast.auditor, verdict="nonconforming", notes="无标签")
    page = manager.get(f"/audits/rows/{row.pk}/finding/")
    Audit.objects.update(state="closed")
    refused = submit(manager, page, requirement="容器应有标签")
    assert refused.status_code == 422
    assert "容器应有标签" in refused.text


def test_a_checklist_that_is_far_behind_misses_no_change(cast, audit, manager):
    cursor = manager.get(f"/audits/{audit.pk}/checklist/").context["cursor"]
    Change.objects.bulk_create(history.new_note(cast.store, None, "changed") for _ in range(6000))
    row, heard = recording.record(audit.items.first(), cast.auditor, verdict="conforming"), []
    for _ in range(2):
        news = manager.get(f"/audits/{audit.pk}/checklist/live/", {"cursor": cursor}).json()
        cursor, heard = news["cursor"], heard + news["rows"]
    assert [each["id"] for each in heard] == [row.pk]
