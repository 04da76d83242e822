"""A deletion says what will go, and the history keeps it."""

import pytest
from django.utils.html import escape

from audits.campaigns import recording
from audits.campaigns.models import Audit, Item
from tests.campaigns.builders import department_audit, schedule
from tests.submissions import submit

ROW_S_PAST = ["货架是否接地？", "陪同人：班长", "接地线断开", "Nonconforming"]


@pytest.fixture
def manager(cast, as_user):
    return as_user(cast.manager)


@pytest.fixture
def audit(cast, iso14001):
    audit = department_audit(cast)
    schedule(audit, cast.manager, department=cast.store, escort="王师傅", clauses=[iso14001.clauses.get(number="7.3")])
    return audit


@pytest.fixture
def item(audit, cast):
    """An own question of the store, whose verdict and notes were cleared again."""
    item = recording.add_question(audit, cast.auditor, question="货架是否接地？", department=cast.store)
    Item.objects.filter(pk=item.pk).update(hint="陪同人：班长")
    recording.record(item, cast.auditor, verdict="nonconforming", notes="接地线断开")
    return recording.record(item, cast.auditor, verdict="", notes="")


def lacking(page, texts):
    history = page.text.partition('class="history"')[2]
    return [text for text in texts if escape(text) not in history]


def test_a_deleted_row_s_text_and_past_stay_in_its_audit_s_history(audit, item, manager):
    page = manager.get(f"/audits/rows/{item.pk}/edit/")
    assert "with the text and citations beside it?" in page.text
    submit(manager, page, f"/audits/rows/{item.pk}/delete/")
    assert not audit.items.filter(pk=item.pk).exists()
    assert not lacking(manager.get(audit.get_absolute_url()), ROW_S_PAST)


def test_a_deleted_visit_stays_in_the_history_with_its_clauses(audit, manager):
    visit = audit.sessions.get()
    submit(manager, manager.get(f"/audits/{audit.pk}/schedule/{visit.pk}/"), f"/audits/schedule/{visit.pk}/delete/")
    assert not audit.sessions.exists()
    assert not lacking(manager.get(audit.get_absolute_url()), ["王师傅", "Clauses: 7.3"])


def test_a_department_that_is_taken_out_leaves_its_rows_and_visits_in_the_history(audit, item, cast, manager):
    questions = list(audit.items.filter(department=cast.store).values_list("question", flat=True))
    page = manager.get(audit.get_absolute_url())
    assert f"Take 仓库 out of this audit, with its checklist rows ({len(questions)})" in page.text
    submit(manager, page, f"/audits/{audit.pk}/departments/{cast.store.pk}/remove/")
    assert not lacking(manager.get(audit.get_absolute_url()), [*questions, *ROW_S_PAST, "王师傅"])


def test_a_deleted_audit_can_still_be_read_by_those_who_see_everything(audit, item, cast, manager, as_user):
    questions = list(audit.items.values_list("question", flat=True))
    page = manager.get(f"/audits/{audit.pk}/edit/")
    assert f"checklist rows ({len(questions)}) and the lines of its schedule (1)" in page.text
    assert "?deleted" not in manager.get("/audits/").text
    submit(manager, page, f"/audits/{audit.pk}/delete/")
    assert not Audit.objects.exists()

    assert "?deleted" in manager.get("/audits/").text
    assert f'<a href="?deleted={audit.pk}">内审</a>' in manager.get("/audits/?deleted").text
    trail = as_user(cast.guest).get(f"/audits/?deleted={audit.pk}")
    assert not lacking(trail, [*questions, *ROW_S_PAST, "王师傅", "ISO 14001:2015"])
    for department in (cast.store, cast.workshop):
        assert f"deleted {Item._meta.verbose_name} “{department}”" in trail.text
    assert trail.text.count("<summary>Show what was deleted") == 2
    assert as_user(cast.outsider).get(f"/audits/?deleted={audit.pk}").status_code == 403
    assert manager.get(f"/audits/?deleted={'9' * 30}").status_code == 404
