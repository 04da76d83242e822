import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from audits.campaigns import planning, recording
from audits.common.history import changes_of
from audits.documents import citing
from audits.evidence.attaching import attach
from tests.campaigns.builders import department_audit, schedule, shown
from tests.documents.builders import emergencies, filed
from tests.support import picture


@pytest.fixture
def audit(cast):
    return department_audit(cast)


def save(client, item, **values):
    return client.post(reverse("campaigns:save", args=[item.pk]), values, headers={"Accept": "application/json"})


def test_the_second_writer_sees_both_texts_and_overwrites_nothing(audit, cast, as_user):
    item = audit.items.first()
    assert save(as_user(cast.auditor), item, notes="甲看到的", seen_notes="").status_code == 200
    refused = save(as_user(cast.second_auditor), item, notes="乙看到的", seen_notes="")
    assert (refused.status_code, refused.json()["theirs"]["notes"], refused.json()["by"]) == (
        409,
        "甲看到的",
        "Auditor",
    )
    assert save(as_user(cast.second_auditor), item, verdict="conforming", seen_verdict="").json()["notes"] == "甲看到的"


def test_a_change_sent_twice_is_written_once(audit, cast, as_user):
    item, client = audit.items.first(), as_user(cast.auditor)
    assert [save(client, item, notes="一\r\n二", seen_notes="").status_code for _ in range(2)] == [200, 200]
    assert [change.values for change in changes_of(item)] == [{"notes": ["", "一\n二"]}]


def test_unsent_work_is_not_taken_under_another_person_s_sign_in(audit, cast, as_user):
    headers = {"Accept": "application/json", "Ems-User": str(cast.auditor.pk)}
    url = reverse("campaigns:save", args=[audit.items.first().pk])
    assert as_user(cast.manager).post(url, {"notes": "甲的记录"}, headers=headers).status_code == 401


@pytest.mark.parametrize("verdict", ["partial", "pass"])
def test_a_verdict_must_be_one_of_the_audit_s(audit, cast, as_user, verdict):
    assert save(as_user(cast.auditor), audit.items.first(), verdict=verdict).status_code == 422


def test_an_auditor_outside_the_team_only_reads(cast, as_user):
    audit = department_audit(cast, team=[cast.auditor])
    assert save(as_user(cast.second_auditor), audit.items.first(), notes="x").status_code == 403
    assert "<textarea" not in as_user(cast.second_auditor).get(reverse("campaigns:checklist", args=[audit.pk])).text


def test_filters_and_search(audit, cast, as_user):
    first, client = audit.items.first(), as_user(cast.auditor)
    recording.record(first, cast.second_auditor, verdict="nonconforming", notes="围堰开裂")
    schedule(audit, cast.manager, department=cast.store, auditor=cast.auditor)
    assert shown(client, audit, verdict="nonconforming") == shown(client, audit, q="围堰") == [first]
    assert shown(client, audit, verdict="open") == list(audit.items.exclude(pk=first.pk))
    assert shown(client, audit, mine="on") == list(audit.items.filter(department=cast.store))


def test_a_member_gets_only_their_department_s_rows_by_any_way(audit, cast, as_user):
    client, live = as_user(cast.outsider), reverse("campaigns:live", args=[audit.pk])
    recording.record(audit.items.filter(department=cast.workshop).first(), cast.auditor, notes="围堰开裂")
    assert {item.department for item in shown(client, audit)} == {cast.store}
    assert shown(client, audit, q="围堰") == client.get(live, {"cursor": 0}).json()["rows"] == []
    assert [row["notes"] for row in as_user(cast.member).get(live, {"cursor": 0}).json()["rows"]] == ["围堰开裂"]


def test_a_question_added_on_site_stands_beside_its_clause(audit, cast, iso14001):
    clause = iso14001.clauses.get(number="8.1")
    added = recording.add_question(
        audit, cast.auditor, question="调漆间门是否关闭？", clauses=[clause], department=cast.workshop
    )
    rows = list(audit.items.filter(department=cast.workshop))
    assert [item.reference for item in rows[rows.index(added) - 1 :]][:3] == ["8.1", "8.1", "8.2"]


def test_a_row_shows_the_own_documents_that_it_cites(audit, cast, as_user):
    section = filed(cast.manager, emergencies()).sections.last()
    citing.cite(audit.items.first(), cast.auditor, section)
    page = as_user(cast.auditor).get(reverse("campaigns:checklist", args=[audit.pk]))
    assert page.text.count(f'<a href="{section.get_absolute_url()}">{section}</a>') == 1


def test_a_verdict_given_in_another_language_does_not_list_its_clause_twice(audit, cast, as_user):
    recording.record(audit.items.first(), cast.auditor, verdict="conforming")
    groups = as_user(cast.member, "zh-hans").get(reverse("campaigns:checklist", args=[audit.pk])).context["groups"]
    assert [group.reference for group in groups] == ["8.1", "8.2"]


def test_queries_do_not_grow_with_rows(audit, cast, as_user, iso14001):
    whole, client = planning.create_audit(cast.manager, standards=[iso14001], title="全厂"), as_user(cast.manager)
    section = filed(cast.manager, emergencies()).sections.last()
    for item in whole.items.all()[:12]:
        citing.cite(item, cast.manager, section)
        attach(item, cast.manager, picture())
    small = planning.create_audit(cast.manager, standards=[iso14001], title="小", start="empty")
    recording.add_question(small, cast.manager, question="一", clauses=[iso14001.clauses.get(number="4.1")])

    def queries(audit, route):
        with CaptureQueriesContext(connection) as captured:
            client.get(reverse(route, args=[audit.pk]))
        return len(captured)

    for route in ("campaigns:checklist", "campaigns:detail"):
        queries(small, route)
        assert queries(whole, route) == queries(small, route)


def test_a_visit_to_a_department_with_no_rows_of_its_own_gets_the_whole_firm_s(cast, as_user, iso14001):
    audit = planning.create_audit(cast.manager, standards=[iso14001], title="全厂")
    schedule(audit, cast.manager, department=cast.store, auditor=cast.auditor)
    assert shown(as_user(cast.auditor), audit, mine="on") == list(audit.items.all())
