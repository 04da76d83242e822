import io
import re
import zipfile

import lxml.html
from django.urls import reverse

from audits.accounts.models import Organisation, User
from audits.actions import workflow as actions
from audits.campaigns import findings
from audits.evidence.attaching import attach
from audits.reviews import workflow
from tests.campaigns.builders import department_audit, raised_finding
from tests.registers.builders import aspect, day, objective, obligation, on
from tests.reports.reading import docx_text, fetch, read
from tests.reviews.builders import approved, planned
from tests.support import form_values, picture


def audited(cast, year):
    return department_audit(cast, starts_on=day(f"{year}-05-01"), ends_on=day(f"{year}-05-01"))


def test_a_period_without_records_is_not_said_to_have_had_none(cast, as_user):
    review, client = planned(cast), as_user(cast.manager)
    raised_finding(cast, audited(cast, 2025))
    first = fetch(client, "review-report", review)
    assert "Internal audits | 1 | – | \n" in docx_text(first) and "Nonconformities raised | 1 | – | \n" in docx_text(
        first
    )
    assert f"On a checklist, but with no verdict in the period: {cast.store}." in docx_text(first)
    assert "Period before | –" in docx_text(first)

    audited(cast, 2024)
    later = docx_text(fetch(client, "review-report", review))
    assert "Nonconformities raised | 1 | 0 | +1" in later and "2024-01-01 – 2024-12-31" in later


def test_departments_are_ranked_once_there_are_two(cast, as_user):
    for department in (cast.store, cast.workshop, cast.workshop):
        values = {"department": department, "raised_on": day("2025-03-01")}
        findings.raise_finding(cast.auditor, requirement="应有标签", source="incident", fact="泄漏", **values)
    page = as_user(cast.guest).get(planned(cast).inputs.get(topic="nonconformities").get_absolute_url())
    chart = page.context["compiled"]["charts"][1]
    assert (chart.labels, chart.series[0].values) == (["喷涂车间", cast.store.name], [2, 1])


def test_a_missed_objective_says_how_often(cast, as_user):
    objective(cast, {"2025-01-01": 125, "2025-02-01": 99, "2025-03-01": 95})
    report = docx_text(fetch(as_user(cast.manager), "review-report", planned(cast)))
    assert "Not achieved\nOff target: 1 of 3" in report


def test_only_the_page_of_a_draft_shortens_long_tables(cast, as_user):
    for number in range(21):
        obligation(cast, f"规定{number}", effective_on=day("2025-03-01"))
    review, client = planned(cast), as_user(cast.manager)
    assert "The first 20 of 21 rows." in read(client, "review-report", review).text_content()
    assert docx_text(fetch(client, "review-report", review)).count("规定") == 21
    assert read(client, "review-report", approved(review, cast)).text_content().count("规定") == 21


def test_saving_an_input_leads_to_the_next(cast, as_user):
    review, client = planned(cast), as_user(cast.manager)
    urls = [part.get_absolute_url() for part in review.inputs.all()]
    for url, following in [(urls[0], urls[1]), (urls[-1], review.get_absolute_url())]:
        assert client.post(url, form_values(client.get(url), text="无")).url == following


def test_the_absent_are_not_among_the_attendees(cast, as_user):
    review = planned(cast, attendees=[cast.member, cast.outsider])
    workflow.record_meeting(review, cast.manager, absent=[cast.outsider])
    page = as_user(cast.manager).get(review.get_absolute_url()).text
    assert "<dt>Attendees</dt><dd>Member</dd>" in page and "<dt>Absent</dt><dd>Outsider</dd>" in page


def test_the_zip_holds_the_four_forms_and_the_attachments(cast, as_user):
    review = planned(cast)
    attach(review.inputs.get(topic="resources"), cast.manager, picture("风机.png"))
    response = as_user(cast.guest).get(reverse("reviews:archive", args=[review.pk]))
    *forms, photo = zipfile.ZipFile(io.BytesIO(response.getvalue())).namelist()
    assert [name.split()[0::3][:2] for name in forms] == [
        ["01", "plan"],
        ["02", "sign-in"],
        ["03", "report"],
        ["04", "follow-up"],
    ]
    assert photo.startswith("Evidence/11 ") and photo.endswith("/风机.png")


def test_the_drafts_page_follows_the_records_the_language_and_the_day(cast, as_user):
    def overdue(**query):
        page = read(as_user(cast.manager), "review-report", review, **query)
        return page.xpath("string(//tr[td[1]='Of those, overdue']/td[2])")

    with on("2025-03-01 10:00"):
        review = planned(cast)
        assert overdue() == ""
        findings.raise_finding(
            cast.auditor, requirement="应有标签", source="incident", fact="泄漏", due=day("2025-03-02")
        )
        assert (overdue(), overdue(lang="zh-hans")) == ("0", "")
    with on("2025-03-03 10:00"):
        assert overdue() == "1"


def test_an_approved_review_keeps_the_names_of_its_day(cast, as_user):
    review, client = planned(cast, attendees=[cast.member, cast.outsider]), as_user(cast.guest)
    workflow.assign_inputs(review, cast.manager, owners={"risks": cast.member})
    workflow.record_meeting(review, cast.manager, absent=[cast.outsider])
    decision = workflow.decide(review, cast.manager, description="加装压差表", owner=cast.member, due=day("2099-01-01"))
    approved(review, cast)

    def forms():
        return [docx_text(fetch(client, f"review-{key}", review)) for key in ("plan", "sign-in", "report", "follow-up")]

    def names_on_pages():
        urls = [
            reverse("reviews:index"),
            review.get_absolute_url(),
            review.inputs.get(topic="risks").get_absolute_url(),
        ]
        shown = 'contains(@class, "facts") or contains(@class, "hint") or contains(@class, "notice")'
        pages = (lxml.html.fromstring(client.get(url).text) for url in urls)
        texts = [each.text_content() for page in pages for each in page.xpath(f"//main//*[{shown}]")]
        return [text for text in texts if str(decision.due) not in text]  # a decision goes on as a live action

    before = forms(), names_on_pages()
    User.objects.update(name="改了名", post="新职务", department=cast.store)
    Organisation.objects.update(name="新公司名")
    assert (forms(), names_on_pages()) == before

    actions.report_done(decision, cast.member, result="已安装")
    assert "Member | 2099-01-01 | Done, to be verified | 已安装" in forms()[-1]
    workflow.reopen(review, cast.manager, reason="更正")
    assert all("改了名" in text for text in (*forms(), "".join(names_on_pages())))


def test_dates_read_the_same_on_every_chinese_page(cast, as_user):
    days = {"review_on": day("2027-01-02"), "owner": cast.member}
    entries = [aspect(cast, **days), obligation(cast, effective_on=day("2025-01-02"), **days)]
    entries.append(objective(cast, {"2025-01-01": 1}, due=day("2027-01-02"), **days))
    review, client = approved(planned(cast), cast), as_user(cast.manager, "zh-hans")
    urls = [each.get_absolute_url() for each in (*entries, review, review.inputs.get(topic="obligations"))]
    urls += [reverse(f"registers:{name}") for name in ("aspects", "obligations", "objectives")]
    for url in [*urls, reverse("reviews:index")]:
        page = client.get(url).text
        assert re.search(r"20\d\d-01-\d\d", page) and not re.search(r"月 \d+, |年\d+月\d+日", page), url
