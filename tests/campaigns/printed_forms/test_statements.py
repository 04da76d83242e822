"""What a certification auditor would take a form to say."""

import pytest
from django.urls import reverse

from audits.accounts.models import Organisation
from audits.campaigns import findings, matrix
from audits.standards.models import Standard
from tests.campaigns.builders import department_audit, raised_finding, schedule
from tests.reports.reading import docx_facts, docx_tables, docx_text, fetch, read
from tests.standards.builders import import_clauses


@pytest.fixture
def client(cast, as_user):
    return as_user(cast.manager)


def test_a_department_without_a_verdict_is_nowhere_audited(cast, client):
    audit = department_audit(cast)
    schedule(audit, cast.manager, department=cast.store, auditor=cast.second_auditor, escort="仓管员")
    raised_finding(cast, audit)

    report = fetch(client, "audit-report", audit)
    assert docx_facts(report)["Department audited"] == "喷涂车间"
    assert f"Not audited: {cast.store}\n" in docx_text(report)
    assert docx_tables(fetch(client, "audit-distribution", audit))[1][0] == ["Clause", "喷涂车间", "Total"]

    filled, blank = (fetch(client, "audit-checklist", audit, department=cast.store.pk, **q) for q in ({}, {"blank": 1}))
    assert [docx_facts(filled)[label] for label in ("Auditor", "Escort", "Audit dates")] == [""] * 3
    assert f"{cast.store} · Not audited" in docx_text(filled)
    assert docx_facts(blank)["Auditor"] == "Second Auditor"
    assert "Prepared by: Auditor\t" in docx_text(fetch(client, "audit-checklist", audit, department=cast.workshop.pk))


def test_an_observations_report_has_no_part_that_it_skipped(cast, client):
    finding = raised_finding(cast, verdict="observation")
    findings.confirm(finding, cast.member)
    findings.answer(finding, cast.member, correction="已补足")
    findings.close_observation(finding, cast.auditor, verification="现场看过")
    word = fetch(client, "nonconformity", finding)
    expected = {"Status": "Closed", "The department’s response": "已补足", "Verification": "现场看过"}
    assert expected.items() <= docx_facts(word).items()
    assert not any(label in docx_text(word) for label in ("How it was verified", "Corrective action", "Cause"))


def test_the_report_gives_each_findings_requirement_and_status(cast, client):
    Organisation.objects.update_or_create(pk=1, defaults={"representative": "副总经理"})
    audit = department_audit(cast)
    findings.confirm(raised_finding(cast, audit, requirement="容器应有标签"), cast.member)
    raised_finding(cast, audit, "observation")
    word = fetch(client, "audit-report", audit)
    states = [row[1] for table in docx_tables(word) for row in table if row[0] == "Status when reported"]
    assert states == ["Cause and actions wanted", "To be confirmed"]
    assert "Requirement | 容器应有标签" in docx_text(word)
    assert docx_facts(word)["Management representative"] == "副总经理"


def test_a_law_is_named_once_and_a_lone_leader_is_the_team(cast, client):
    law = import_clauses("示例园区规定", ("1", "", "喷涂应当密闭。"))
    Standard.objects.filter(pk=law.pk).update(title=law.code)
    evaluation = department_audit(cast, kind="compliance", team=[])
    evaluation.standards.set([law])
    facts = docx_facts(fetch(client, "compliance-report", evaluation))
    assert (facts["Evaluated against"], facts["Evaluators"]) == ("示例园区规定", "Manager")


def test_clauses_are_listed_the_chinese_way(cast, client):
    assert "8.1、8.2" in read(client, "audit-plan", department_audit(cast), lang="zh-hans").text_content()


def test_each_escort_signs_once(cast, client):
    audit = department_audit(cast)
    schedule(audit, cast.manager, department=cast.workshop, escort="班长、Member")
    schedule(audit, cast.manager, 13, 14, department=cast.workshop, escort="班长, 电工")
    rows = docx_tables(fetch(client, "audit-attendance", audit))[1][1:]
    assert [row[:2] for row in rows if row[0]][5:] == [["班长", "喷涂车间"], ["电工", "喷涂车间"]]


def test_the_responsibility_matrix_prints_for_those_who_see_the_whole_firm(cast, client, as_user, iso14001):
    clause = iso14001.clauses.get(number="9.1.1").pk
    cells = {(clause, cast.workshop.pk): "owns", (clause, cast.store.pk): "supports"}
    matrix.set_responsibilities(iso14001, cast.manager, cells)
    head, *rows = docx_tables(fetch(client, "responsibility-matrix", iso14001, lang="zh-hans"))[0]
    marks = {(row[0], name): mark for row in rows for name, mark in zip(head[1:], row[1:], strict=True) if mark}
    title = "9.1.1 监视、测量、分析和评价 · 总则"
    assert marks == {(title, "喷涂车间"): "▲", (title, cast.store.name): "△"}
    url = reverse("reports:word", args=["responsibility-matrix", iso14001.pk])
    assert url in client.get(reverse("campaigns:matrix")).text
    assert as_user(cast.member).get(url).status_code == 404
