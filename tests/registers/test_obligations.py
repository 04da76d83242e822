import pytest
from django.urls import reverse

from audits.campaigns import findings, lifecycle, recording
from audits.campaigns.models import Audit
from audits.common import history
from audits.common.errors import Refusal
from audits.registers import entries, obligations
from tests.documents.builders import emergencies, filed
from tests.registers.builders import day, obligation, on
from tests.standards.builders import import_clauses
from tests.submissions import submit
from tests.support import form_values


@pytest.fixture
def law(db):
    rows = [("1", "", "喷涂应当密闭。"), ("2", "", "管委会负责解释。"), ("3", "", "应当保存<记录>。")]
    return import_clauses("示例园区规定", *rows)


def test_ticked_articles_become_an_evaluation_with_findings(cast, as_user, law):
    client, ticked = as_user(cast.auditor), list(law.clauses.exclude(number="2"))
    by_article = obligation(cast, standard=law, department=cast.workshop)
    whole = obligation(cast, "客户要求", number="C-1", requirements="每年提交声明")
    obligation(cast, "已废止的", ended_on=day("2020-01-01"))
    url = reverse("registers:articles", args=[by_article.pk])
    page = client.get(url)
    assert "&lt;记录&gt;" in page.text
    client.post(url, form_values(page, articles=[clause.pk for clause in ticked]))

    url = reverse("registers:evaluate")
    client.post(url, form_values(client.get(url)))
    audit = Audit.objects.get(kind="compliance")
    assert audit.objectives == "To evaluate whether the compliance obligations are fulfilled."
    assert list(audit.items.order_by("position").values_list("reference", "question", "department")) == [
        ("1", "喷涂应当密闭。", cast.workshop.pk),
        ("3", "应当保存<记录>。", cast.workshop.pk),
        ("C-1", "每年提交声明", None),
    ]
    row = recording.record(audit.items.get(reference="3"), cast.auditor, verdict="nonconforming", notes="没有记录")
    finding = findings.raise_from_row(row, cast.auditor)
    assert (finding.source, list(finding.clauses.all())) == ("compliance", ticked[1:])
    listed = dict(client.get(reverse("registers:obligations")).context["rows"])
    assert (listed[by_article].breaches, listed[whole]) == (1, None)
    assert dict(as_user(cast.outsider).get(reverse("registers:obligations")).context["rows"]).get(by_article) is None
    with pytest.raises(Refusal, match="cite it"):
        entries.delete(by_article, cast.auditor)


def test_obligations_without_any_text_can_be_evaluated(cast):
    audit = obligations.start_evaluation(cast.auditor, obligations=[obligation(cast)], title="评价")
    assert [item.question for item in audit.items.all()] == ["园区废气规定"]


def test_articles_belong_to_the_chosen_text(cast, law, iso14001):
    saved = obligation(cast, standard=law, articles=law.clauses.all())
    with pytest.raises(Refusal, match="own text"):
        obligations.save_obligation(saved, cast.auditor, articles=iso14001.clauses.all()[:1])
    assert not obligations.save_obligation(saved, cast.auditor, standard=iso14001).articles.exists()


def test_it_stays_in_force_until_its_successor_begins(cast):
    old, new = obligation(cast, effective_on=day("2020-01-01")), obligation(cast, "新", effective_on=day("2026-08-15"))
    obligations.save_obligation(old, cast.auditor, replaced_by=new)
    with on("2026-08-14 23:59"):
        assert (old.state, new.state) == ("in_force", "coming")
    with on("2026-08-15 00:00"):
        assert (old.state, new.state) == ("replaced", "in_force")
    with pytest.raises(Refusal, match="replaced by itself"):
        obligations.save_obligation(new, cast.auditor, replaced_by=old, ended_on=day("2027-01-01"))


def test_a_replaced_law_shows_what_still_cites_it(cast, as_user, law):
    citing = filed(cast.manager, emergencies("依据《园区废气规定》每年演练。"))
    old = obligation(cast, standard=law, articles=law.clauses.all()[:1])
    audit = obligations.start_evaluation(cast.auditor, obligations=[old], title="去年的评价")
    client, url = as_user(cast.auditor), reverse("registers:replace", args=[old.pk])
    assert "still cites" not in client.get(old.get_absolute_url()).text
    new = obligation(cast, "园区挥发性有机物规定", effective_on=day("2025-01-01"))
    page = client.post(url, form_values(client.get(url), replaced_by=new.pk), follow=True)
    notice = page.text.partition("What still cites it")[2].partition("</section>")[0]
    assert citing.document.title in notice
    assert reverse("campaigns:checklist", args=[audit.pk]) in notice


def test_a_successor_is_still_in_force_or_came_later(cast, as_user):
    def law(name, first, last=None):
        return obligation(cast, name, effective_on=day(first), ended_on=last and day(last))

    old, _gone = law("本项", "2010-01-01"), law("更早已废止", "2000-01-01", "2005-01-01")
    offered = [law("更早仍有效", "2000-01-01"), law("较晚已废止", "2015-01-01", "2020-01-01")]
    form = as_user(cast.auditor).get(reverse("registers:replace", args=[old.pk])).context["form"]
    assert list(form.fields["replaced_by"].queryset) == offered


def test_an_evaluation_needs_an_obligation_in_force(cast, as_user):
    obligation(cast, ended_on=day("2020-01-01"))
    assert "No obligation is in force" in as_user(cast.auditor).get(reverse("registers:evaluate")).text


def test_an_end_moves_with_the_start_of_its_successor(cast, as_user):
    new = obligation(cast, "新", effective_on=day("2026-08-15"))
    old = obligation(cast, "旧", effective_on=day("2020-01-01"), replaced_by=new)
    ended_earlier = obligation(cast, "先废止的", replaced_by=new, ended_on=day("2026-01-01"))
    client, url = as_user(cast.auditor), reverse("registers:edit_obligation", args=[new.pk])
    submit(client, client.get(url), effective_on="2027-03-01")
    for each in (old, new, ended_earlier):
        each.refresh_from_db()
    with on("2026-12-01 09:00"):
        assert (old.state, new.state, ended_earlier.state) == ("in_force", "coming", "replaced")
    assert history.changes_of(old)[0].values == {"ended_on": ["2026-08-15", "2027-03-01"]}
    assert "only came into force on 2020-01-01" in submit(client, client.get(url), effective_on="2019-01-01").text

    right_one = obligation(cast, "另一个", effective_on=day("2028-01-01"))
    submit(client, client.get(reverse("registers:replace", args=[old.pk])), replaced_by=right_one.pk)
    old.refresh_from_db()
    assert old.ended_on == day("2028-01-01")


def test_a_breach_stands_until_a_later_evaluation_of_the_whole_law_is_closed(cast, as_user, law):
    entry = obligation(cast, standard=law, articles=law.clauses.exclude(number="2"))

    def evaluation(**verdicts):
        audit = obligations.start_evaluation(cast.manager, obligations=[entry], title="评价")
        for item, verdict in zip(audit.items.order_by("position"), verdicts.values(), strict=False):
            recording.record(item, cast.manager, verdict=verdict, notes="所见")
        return audit

    def status():
        [(_entry, found)] = as_user(cast.guest).get(reverse("registers:obligations")).context["rows"]
        return found.breaches, found.is_finished

    evaluation(first="conforming", third="nonconforming")
    evaluation(first="conforming", third="nonconforming")
    assert status() == (1, False)
    half = evaluation(first="conforming")
    assert status() == (1, False)
    lifecycle.close(half, cast.manager)
    assert status() == (1, False)
    whole = evaluation(first="conforming", third="conforming")
    assert status() == (1, False)
    lifecycle.close(whole, cast.manager)
    assert status() == (0, True)


@pytest.mark.parametrize("has_other_text", [True, False])
def test_ticks_come_back_with_their_text(cast, as_user, law, has_other_text):
    ticked = list(law.clauses.exclude(number="2"))
    entry = obligation(cast, standard=law, articles=ticked)
    other = import_clauses("另一规定", ("1", "", "应当登记。")) if has_other_text else None
    page = as_user(cast.auditor).get(reverse("registers:edit_obligation", args=[entry.pk]))
    assert "Articles ticked: 2" in page.text
    obligations.save_obligation(entry, cast.auditor, standard=other)
    assert not entry.articles.exists()
    assert history.changes_of(entry)[0].values["articles"] == [[str(clause) for clause in ticked], []]
    obligations.save_obligation(entry, cast.auditor, standard=law)
    assert list(entry.articles.all()) == ticked


def test_two_people_who_tick_articles_are_shown_each_others_ticks(cast, as_user, law):
    entry, client = obligation(cast, standard=law), as_user(cast.auditor)
    page = client.get(reverse("registers:articles", args=[entry.pk]))
    obligations.save_obligation(entry, cast.manager, articles=[law.clauses.get(number="1")])
    refused = submit(client, page, articles=[law.clauses.get(number="3").pk])
    assert [(each.theirs, each.yours) for each in refused.context["conflicts"]] == [("1", "3")]
