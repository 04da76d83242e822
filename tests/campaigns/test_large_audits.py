"""Work on many rows keeps the write lock briefly: it makes no query for each row, or else it is a job."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from audits.accounts.models import Department
from audits.campaigns import matrix, observations, planning, programme, recording, tasks
from audits.campaigns.checklist_building import audit_topics
from audits.campaigns.models import Item, Programme
from audits.common.errors import Deleted
from audits.common.history import changes_of
from audits.jobs.models import Job
from tests.support import run_jobs

FEW = 60  # SQLite takes some dozens of rows in one query, so the count still grows a little


@pytest.fixture
def departments(db):
    return Department.objects.bulk_create(Department(name=f"车间 {number}") for number in range(10))


@pytest.fixture
def cells(iso14001, departments):
    return {(topic.clause.pk, each.pk): "owns" for topic in audit_topics([iso14001]) for each in departments}


@pytest.fixture
def audit(cast, iso14001, cells):
    matrix.set_responsibilities(iso14001, cast.manager, cells)
    audit = planning.create_audit(cast.manager, standards=[iso14001], title="内审", start="matrix")
    assert audit.items.count() > 10 * FEW
    return audit


def test_the_matrix_is_filled_changed_and_cleared_in_a_few_queries(
    cast, iso14001, cells, django_assert_max_num_queries
):
    assert len(cells) > 5 * FEW
    for before, role in [("", "owns"), ("owns", "supports"), ("supports", "")]:
        with django_assert_max_num_queries(FEW):
            matrix.set_responsibilities(iso14001, cast.manager, dict.fromkeys(cells, role))
        assert matrix.matrix_of(iso14001) == (dict.fromkeys(cells, role) if role else {})
        notes = changes_of(iso14001)[: len(cells)]
        assert [note.values for note in notes] == [{"role": [before, role]}] * len(cells)
        assert "8.1 × 车间 3" in {note.part for note in notes}


def test_a_cell_of_a_department_that_was_just_deleted_is_refused(cast, iso14001, cells, departments):
    departments[0].delete()
    with pytest.raises(Deleted):
        matrix.set_responsibilities(iso14001, cast.manager, cells)
    assert matrix.matrix_of(iso14001) == {}


def test_a_year_is_planned_and_cleared_in_a_few_queries(cast, departments, django_assert_max_num_queries):
    every_month = [(department.pk, month) for department in departments for month in range(1, 13)]
    planned = Programme(year=2026)
    for months in (every_month, every_month[:1]):
        with django_assert_max_num_queries(FEW):
            programme.save_programme(planned, cast.manager, months=months)
        assert sorted(planned.months.values_list("department", "month")) == months
    kinds = changes_of(planned).filter(part="车间 0 2026-02").values_list("kind", flat=True)
    assert list(kinds) == ["deleted", "created"]


def test_checklists_are_built_copied_and_deleted_in_a_few_queries(
    cast, audit, iso14001, departments, django_assert_max_num_queries
):
    with django_assert_max_num_queries(FEW):
        built = planning.create_audit(cast.manager, standards=[iso14001], title="新", start="matrix")
    with django_assert_max_num_queries(FEW):
        copy = planning.create_audit(cast.manager, standards=[], title="次年", earlier=built)
    columns = ["department", "reference", "title", "question", "clauses"]
    assert list(copy.items.values_list(*columns)) == list(audit.items.values_list(*columns))
    with django_assert_max_num_queries(FEW):
        planning.remove_department(copy, cast.manager, departments[0])
    with django_assert_max_num_queries(FEW):
        planning.delete_audit(built, cast.manager)


def test_wording_is_fixed_with_one_query_for_each_text(cast, audit, iso14001):
    clauses = [iso14001.clauses.get(number=number) for number in ("8.2", "6.1.2")]
    recording.add_question(audit, cast.manager, question="两条", clauses=clauses)
    Item.objects.filter(pk=audit.items.last().pk).update(requirement="当时的条文")
    expected = [item.wording for item in audit.items.prefetch_related("clauses")]
    with CaptureQueriesContext(connection) as queries:
        recording.fix_wording(audit)
    assert [item.requirement for item in audit.items.all()] == expected
    assert len(queries) <= len(set(expected)) + 2


def test_many_observations_are_raised_by_a_job_in_batches(cast, audit, as_user, monkeypatch):
    noted = list(audit.items.values_list("pk", flat=True)[: observations.BATCH + 1])
    Item.objects.filter(pk__in=noted).update(verdict="observation", notes="标识褪色")
    raised_at_each_pause = []
    monkeypatch.setattr(tasks, "sleep", lambda _seconds: raised_at_each_pause.append(audit.findings.count()))
    client, url = as_user(cast.manager), reverse("campaigns:raise_observations", args=[audit.pk])

    job_page = client.post(url).url
    assert (job_page, audit.findings.count()) == (Job.objects.get().get_absolute_url(), 0)
    run_jobs()

    assert raised_at_each_pause == [observations.BATCH, observations.BATCH + 1]
    assert list(audit.findings.order_by("serial").values_list("item", flat=True)) == noted
    assert client.get(job_page).url == reverse("campaigns:close", args=[audit.pk])
