from datetime import date

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from audits.accounts.models import Department
from audits.campaigns import lifecycle, matrix, planning, programme, recording
from audits.campaigns.models import Audit, Programme
from audits.campaigns.plan_coverage import coverage
from audits.common.errors import Refusal, StaleWrite
from audits.standards.editing import save_question
from audits.standards.models import Clause, Question, Standard
from tests.campaigns.builders import department_audit, schedule
from tests.standards.builders import import_clauses
from tests.support import form_values, picture


def places(audit):
    return {(str(item.department), item.reference) for item in audit.items.all()}


def test_a_small_firm_picks_a_standard_and_starts(cast, as_user, iso14001):
    client = as_user(cast.auditor)
    started = client.post("/audits/new/", form_values(client.get("/audits/new/")))
    audit = Audit.objects.get()
    assert started.url == reverse("campaigns:checklist", args=[audit.pk])
    assert (audit.leader, audit.items.count()) == (
        cast.auditor,
        Question.objects.filter(clauses__standard=iso14001).count(),
    )
    assert not coverage(audit)


def test_the_matrix_gives_each_department_its_checklist_once(cast):
    audit = department_audit(cast)
    assert places(audit) == {("喷涂车间", "8.1"), ("喷涂车间", "8.2"), ("仓库", "8.1")}
    with pytest.raises(Refusal, match="nothing to add"):
        planning.build_from_matrix(audit, cast.manager)


def test_saving_the_matrix_touches_only_the_cells_posted(cast, as_user, iso14001):
    first, second = (iso14001.clauses.get(number=number).pk for number in ("4.1", "4.2"))
    client = as_user(cast.manager)
    client.post("/audits/matrix/", {f"{first}-{cast.store.pk}": "owns", f"{second}-{cast.store.pk}": "owns"})
    client.post("/audits/matrix/", {f"{first}-{cast.office.pk}": "supports", f"{second}-{cast.store.pk}": ""})
    assert matrix.matrix_of(iso14001) == {(first, cast.store.pk): "owns", (first, cast.office.pk): "supports"}


def test_a_copy_has_last_year_s_questions_and_none_of_its_answers(cast):
    earlier = department_audit(cast, objectives="确认体系有效")
    recording.record(earlier.items.first(), cast.auditor, verdict="conforming", notes="已查")
    copy = planning.create_audit(cast.manager, standards=[], start="copy", earlier=earlier, title="次年")
    assert list(copy.items.values_list("question", "department")) == list(
        earlier.items.values_list("question", "department")
    )
    assert (copy.objectives, set(copy.items.values_list("verdict", "notes"))) == ("确认体系有效", {("", "")})


def test_a_question_on_three_systems_is_asked_once(cast):
    standards = [Standard.objects.by_code(code) for code in ("ISO 14001:2015", "ISO 9001:2015", "ISO 45001:2018")]
    save_question(
        Question(),
        cast.auditor,
        text_en="Trained?",
        clauses=Clause.objects.filter(standard__in=standards, number="7.2"),
    )
    audit = planning.create_audit(cast.manager, standards=standards, title="三体系")
    assert audit.items.get(question="Trained?").reference == "E 7.2; Q 7.2; S 7.2"


def test_coverage_names_what_nobody_covers(cast, iso14001):
    audit = department_audit(cast)
    matrix.set_responsibilities(
        iso14001, cast.manager, {(iso14001.clauses.get(number="7.3").pk, cast.store.pk): "supports"}
    )
    schedule(
        audit,
        cast.manager,
        department=cast.workshop,
        auditor=cast.auditor,
        clauses=[iso14001.clauses.get(number="8.1")],
    )
    cast.auditor.qualified_until = date(2020, 1, 1)
    cast.auditor.save()

    found = coverage(audit)
    assert "4.1" in found.clauses
    assert "8.1" not in found.clauses
    assert (found.departments, found.duties, found.lapsed) == ([cast.office], [(cast.store, ["7.3"])], [cast.auditor])
    assert found.unscheduled == [(cast.workshop, ["8.2"]), (cast.store, ["8.1"])]


def test_an_auditor_in_two_places_clashes_and_a_pair_going_together_does_not(cast):
    audit = department_audit(cast)
    first = schedule(audit, cast.manager, 9, 11, department=cast.workshop, auditor=cast.auditor)
    schedule(audit, cast.manager, 9, 11, department=cast.workshop, auditor=cast.second_auditor)
    schedule(audit, cast.manager, 11, 12, department=cast.store, auditor=cast.second_auditor)
    late = schedule(audit, cast.manager, 10, 11, department=cast.store, auditor=cast.auditor)
    assert coverage(audit).clashes == [(first, late)]


def test_auditing_one_s_own_department_needs_a_recorded_reason(cast, as_user):
    audit = department_audit(cast)
    lab = Department.objects.create(name="化验室", parent=cast.office)
    item = recording.add_question(audit, cast.auditor, question="废液如何收集？", department=lab)
    with pytest.raises(Refusal, match="record the reason"):
        schedule(audit, cast.manager, department=lab, auditor=cast.auditor)
    with pytest.raises(Refusal, match="your own department"):
        recording.record(item, cast.auditor, verdict="conforming")

    as_user(cast.auditor).post(reverse("campaigns:excuse", args=[audit.pk, lab.pk]), {"reason": "只有一人懂化验"})
    assert recording.record(item, cast.auditor, verdict="conforming").verdict == "conforming"
    assert "只有一人懂化验" in as_user(cast.guest).get(audit.get_absolute_url()).text


def test_what_an_audit_cites_or_has_recorded_cannot_be_deleted(cast, as_user, iso14001):
    audit, client = department_audit(cast), as_user(cast.admin)
    recording.record(audit.items.first(), cast.auditor, notes="已查")
    for route, pk in [
        ("campaigns:delete", audit.pk),
        ("campaigns:delete_question", audit.items.first().pk),
        ("standards:delete", iso14001.pk),
        ("standards:delete_clause", iso14001.clauses.get(number="8.1").pk),
    ]:
        assert "cannot be deleted" in client.post(reverse(route, args=[pk])).text


def test_an_untouched_audit_can_be_deleted(cast):
    planning.delete_audit(department_audit(cast), cast.manager)
    assert not Audit.objects.exists()


def test_a_record_keeps_the_wording_that_was_audited(cast):
    standard = import_clauses("T 1", ("1", "甲", "应每年监测。"), ("2", "乙", "应每年演练。"))
    audit = planning.create_audit(cast.manager, standards=[standard], title="内审")
    recording.record(audit.items.first(), cast.manager, verdict="conforming", notes="已查")
    lifecycle.close(audit, cast.manager)
    import_clauses("T 1", ("1", "丙", "应每月监测。"))
    assert [item.wording for item in audit.items.all()] == ["1 甲\n应每年监测。", "2 乙\n应每年演练。"]


def test_the_programme_counts_closed_audits_against_planned_months(cast, as_user):
    client, url = as_user(cast.manager), reverse("campaigns:edit_programme", args=[2026])
    client.post(
        url,
        {"purpose": "年度内审", "months": [f"{cast.workshop.pk}-5", f"{cast.workshop.pk}-11", f"{cast.store.pk}-5"]},
    )
    audit = department_audit(cast, starts_on=date(2026, 6, 1), ends_on=date(2026, 6, 2))
    recording.record(
        audit.items.filter(department=cast.workshop).first(), cast.auditor, verdict="conforming", notes="已查"
    )
    lifecycle.close(audit, cast.manager)
    assert [(each.planned, each.done) for each in programme.progress(2026)] == [({5, 11}, 1), ({5}, 0), (set(), 0)]
    assert form_values(client.get(url))["months"] == [
        str(f"{e.department_id}-{e.month}") for e in Programme.objects.get().months.all()
    ]

    stale = Programme.objects.get().version
    programme.save_programme(Programme.objects.get(), cast.manager, months=[], version=stale)
    with pytest.raises(StaleWrite):
        programme.save_programme(Programme.objects.get(), cast.manager, months=[(cast.store.pk, 1)], version=stale)


def test_visits_that_a_postponed_audit_leaves_behind_are_named(cast):
    audit = department_audit(cast)
    session = schedule(audit, cast.manager, department=cast.store)
    assert coverage(audit).astray == []
    planning.edit_audit(audit, cast.manager, starts_on=date(2099, 1, 1), ends_on=date(2099, 1, 2))
    assert coverage(audit).astray == [session]


def test_the_schedule_gives_a_new_audit_its_days(cast, as_user):
    audit, client = department_audit(cast), as_user(cast.manager)
    url = reverse("campaigns:new_session", args=[audit.pk])
    for day in ("2099-03-02", "2099-03-04"):
        posted = client.post(url, {"day": day, "starts": "9:00", "ends": "10:00", "activity": "会议", "again": ""})
        assert posted.url == url
    audit.refresh_from_db()
    assert (audit.starts_on, audit.ends_on) == (date(2099, 3, 2), date(2099, 3, 4))


def test_a_department_can_be_taken_out_and_added_again_until_work_is_recorded(cast, as_user):
    audit, client = department_audit(cast), as_user(cast.manager)
    schedule(audit, cast.manager, department=cast.store)
    recording.record(audit.items.filter(department=cast.workshop).first(), cast.auditor, notes="已查")
    with pytest.raises(Refusal, match="must stay"):
        planning.remove_department(audit, cast.manager, cast.workshop)

    remove, close = f"/audits/{audit.pk}/departments/{cast.store.pk}/remove/", f"/audits/{audit.pk}/close/"
    assert remove in client.get(close).text
    assert client.post(remove, {"closing": ""}).url == close
    assert (places(audit), audit.sessions.count()) == ({("喷涂车间", "8.1"), ("喷涂车间", "8.2")}, 0)
    client.post(f"/audits/{audit.pk}/build/", {"departments": [cast.store.pk]})
    assert ("仓库", "8.1") in places(audit)


@pytest.mark.parametrize("kind", ["gap", "compliance"])
def test_no_department_is_taken_out_where_the_report_would_not_say_so(cast, as_user, kind):
    audit = department_audit(cast, kind=kind)
    assert "/remove/" not in as_user(cast.manager).get(f"/audits/{audit.pk}/close/").text
    with pytest.raises(PermissionDenied):
        planning.remove_department(audit, cast.manager, cast.store)


def test_a_department_whose_paper_checklist_is_filed_stays(cast, as_user):
    audit = department_audit(cast)
    url = reverse("reports:file_scan", args=["audit-checklist", audit.pk], query={"department": cast.store.pk})
    as_user(cast.auditor).post(url, {"files": picture("手写.png")})
    with pytest.raises(Refusal, match="must stay"):
        planning.remove_department(audit, cast.manager, cast.store)
    planning.remove_department(audit, cast.manager, cast.workshop)
    assert places(audit) == {("仓库", "8.1")}


def test_a_clause_called_general_goes_by_its_parent_s_title_too(cast, as_user, iso14001):
    audit, client = planning.create_audit(cast.manager, standards=[iso14001], title="全厂"), as_user(cast.manager)
    assert audit.items.filter(reference="10.1").first().title == "Improvement · General"
    assert audit.items.filter(reference="10.3").first().title == "Continual improvement"
    for url in ("/audits/matrix/", f"/audits/{audit.pk}/schedule/new/"):
        assert "10.1 Improvement · General" in client.get(url).text


def test_a_leader_who_would_approve_their_own_report_is_warned(cast, as_user):
    audit = department_audit(cast)
    recording.record(audit.items.first(), cast.auditor, verdict="conforming", notes="已查")
    url = lifecycle.close(audit, cast.manager, conclusion="有效").get_absolute_url()
    assert ["You led this work" in as_user(each).get(url).text for each in (cast.manager, cast.admin)] == [True, False]
