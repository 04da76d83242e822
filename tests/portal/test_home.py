from datetime import date, timedelta

import pytest
from django.utils import timezone

from audits.campaigns import findings
from audits.portal.dashboard import Dashboard
from audits.portal.example import company
from audits.portal.todos import todos
from tests.campaigns.builders import answer, do_actions, raised_finding


def steps(user, finding):
    urls = {finding.get_absolute_url(), *(action.get_absolute_url() for action in finding.actions.all())}
    return [todo.step for todo in todos(user) if todo.url in urls]


def test_each_step_of_a_finding_waits_for_the_right_people_only(cast):
    finding, people = raised_finding(cast), [cast.member, cast.outsider, cast.auditor, cast.second_auditor, cast.guest]
    assert [steps(each, finding) for each in people] == [["Confirm the fact"], [], [], [], []]
    findings.dispute(finding, cast.member, reason="有标签")
    assert [steps(each, finding) for each in people] == [[], [], ["Answer the objection"], [], []]
    answer(finding, cast)
    assert [steps(each, finding) for each in people] == [["Report it done"], [], [], [], []]
    do_actions(finding, cast)
    assert [steps(each, finding) for each in people] == [[], [], ["Verify"], ["Verify"], []]


def test_work_of_someone_who_has_left_goes_to_the_managers(cast):
    unconfirmed, acting = raised_finding(cast), answer(raised_finding(cast), cast)
    assert steps(cast.manager, unconfirmed) == []
    cast.member.is_active = False
    cast.member.save()
    assert steps(cast.manager, unconfirmed) == ["Confirm the fact"]
    assert ("Give it a new owner", acting.actions.get().description) in [
        (todo.step, todo.subject) for todo in todos(cast.manager)
    ]


def test_overdue_comes_first(cast, as_user):
    for days in (30, -2, 5):
        due = timezone.localdate() + timedelta(days=days)
        findings.raise_finding(
            cast.auditor,
            source="other",
            fact=f"期限{days}",
            department=cast.store,
            due=due,
            raised_on=due - timedelta(days=90),
        )
    page = as_user(cast.outsider).get("/")
    assert [(todo.subject.split()[-1], todo.is_overdue) for todo in page.context["page"]] == [
        ("期限-2", True),
        ("期限5", False),
        ("期限30", False),
    ]
    assert "dashboard" not in page.context


@pytest.mark.parametrize("year", [None, timezone.localdate().year])
def test_every_figure_links_to_exactly_its_records(cast, as_user, iso14001, year):
    company.build()
    for numbers in (["6.1", "6.1.2"], ["8.1"]):
        findings.raise_finding(
            cast.auditor, source="external", fact="外审", clauses=iso14001.clauses.filter(number__in=numbers)
        )
    findings.raise_finding(cast.auditor, source="other", fact="很久以前", raised_on=date(2001, 1, 1))
    dashboard, client = Dashboard(cast.manager, year), as_user(cast.manager)

    charts = dashboard.charts()
    linked = [(value, url) for value, _, url in dashboard.figures()]
    linked += [
        pair for chart in charts for series in chart.series for pair in zip(series.values, series.urls, strict=True)
    ]
    assert len(charts) == 4
    assert [value for value, _ in linked] == [client.get(url).context["page"].paginator.count for _, url in linked]
