import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from lxml import html

from audits.accounts import people
from audits.campaigns import lifecycle
from audits.campaigns.printed_forms.report import AUDIT_REPORT
from audits.common.errors import Refusal
from audits.evidence import attaching
from audits.reports import customising, issuing
from audits.reports.models import Filing, Issue
from tests.campaigns.builders import approved, department_audit, raised_finding
from tests.reports.reading import docx_pictures, docx_text, fetch, opened, read
from tests.support import form_values, picture

REPORT = AUDIT_REPORT.key


@pytest.fixture
def audit(cast):
    audit = department_audit(cast)
    raised_finding(cast, audit)
    return audit


def versions(client, audit, **query):
    return [
        (
            fetch(client, REPORT, audit, lang=lang, **query),
            html.tostring(read(client, REPORT, audit, lang=lang, **query)),
        )
        for lang in ("en", "zh-hans")
    ]


def test_every_form_carries_the_firm_its_code_and_page_numbers(cast, audit, as_user):
    people.save_organisation(cast.admin, name="绿源 <b>&", new_logo=picture("logo.png", "red"))
    client, settings = as_user(cast.manager), reverse("reports:edit", args=["audit-plan"])
    client.post(settings, form_values(client.get(settings), code="QR-9.2-02", revision="B/1"))

    plan = fetch(client, "audit-plan", audit, lang="zh-hans")
    assert "绿源 <b>& | 表单编号：QR-9.2-02\n版本：B/1" in docx_text(plan)
    assert "编制：Manager\t审核：\t批准：\n日期：\t日期：\t日期：" in docx_text(plan)
    assert len(docx_pictures(plan)) == 1
    footer = opened(plan).sections[0].footer.paragraphs[0]
    assert (footer.text, footer._p.xpath(".//w:instrText/text()")) == ("第 1 页 共 1 页", [" PAGE ", " NUMPAGES "])
    assert "Form code: EMS-IA-07" in docx_text(fetch(client, REPORT, audit))
    assert "Form code: QR-9.2-02" in read(client, "audit-plan", audit).text_content()


def test_an_issued_report_never_changes(cast, audit, as_user, django_capture_on_commit_callbacks):
    client = as_user(cast.guest)
    assert "(draft)" in docx_text(fetch(client, REPORT, audit))
    approved(audit, cast)
    issued = versions(client, audit)
    assert "(issue 1)" in docx_text(issued[0][0]) and "批准：Manager" in docx_text(issued[1][0])
    assert b"data:image/jpeg" in issued[0][1]

    people.save_organisation(cast.admin, name="改名后的公司")
    customising.save_setting(AUDIT_REPORT, cast.manager, code="NEW", revision="C/0")
    assert versions(client, audit) == issued

    lifecycle.reopen(audit, cast.manager, reason="补充")
    finding = audit.findings.get()
    with django_capture_on_commit_callbacks(execute=True):
        attaching.remove(finding.evidence.get(), finding, cast.auditor)
    assert "(draft)" in docx_text(fetch(client, REPORT, audit))
    approved(audit, cast)
    second = docx_text(fetch(client, REPORT, audit))
    assert "(issue 2)" in second and "改名后的公司" in second
    assert versions(client, audit, issue=1) == issued
    assert client.get(reverse("reports:word", args=[REPORT, audit.pk], query={"issue": 3})).status_code == 404
    with pytest.raises(Refusal, match="cannot be deleted"):
        issuing.check_deletable(audit)


def test_only_the_report_of_its_own_kind_is_issued(cast):
    evaluation = department_audit(cast, kind="compliance")
    raised_finding(cast, evaluation)
    approved(evaluation, cast)
    assert set(Issue.objects.values_list("key", "language")) == {
        ("compliance-report", "en"),
        ("compliance-report", "zh-hans"),
    }


def test_a_missing_photo_is_named_and_nothing_is_approved(cast, audit, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    photo = audit.findings.get().evidence.get()
    photo.file.storage.delete(photo.file.name)
    with pytest.raises(Refusal, match=r"“现场\.png” is missing"):
        approved(audit, cast)
    audit.refresh_from_db()
    assert audit.state == "closed" and not Issue.objects.exists()


def file_scan(client, key, record, **query):
    return client.post(reverse("reports:file_scan", args=[key, record.pk], query=query), {"files": picture("签字.png")})


def test_a_scan_is_seen_by_those_who_may_read_its_form(cast, audit, as_user):
    def readers(key, **query):
        page = file_scan(as_user(cast.auditor), key, audit, **query).url
        assert "签字.png" in as_user(cast.auditor).get(page).text
        url = reverse("evidence:download", args=[Filing.objects.latest("pk").evidence.get().pk])
        return {user for user in (cast.guest, cast.member, cast.outsider) if as_user(user).get(url).status_code == 200}

    assert readers("audit-checklist", department=cast.workshop.pk) == {cast.guest, cast.member}
    assert readers("audit-plan") == readers(REPORT) == {cast.guest}


def test_a_scan_stays_beside_the_issue_that_was_signed(cast, audit, as_user):
    client, page = as_user(cast.manager), reverse("reports:read", args=[REPORT, audit.pk])
    approved(audit, cast)
    file_scan(client, REPORT, audit)
    lifecycle.reopen(audit, cast.manager, reason="补充")
    approved(audit, cast)
    assert "签字.png" in client.get(page, {"issue": 1}).text
    assert "签字.png" not in client.get(page).text


def test_a_scan_filed_before_the_approval_stays_in_sight(cast, audit, as_user):
    client = as_user(cast.manager)
    page = file_scan(client, REPORT, audit).url
    approved(audit, cast)
    assert "签字.png" in client.get(page).text


def test_an_auditor_cannot_remove_a_scan_that_another_filed(cast, audit, as_user):
    file_scan(as_user(cast.manager), REPORT, audit)
    filing = Filing.objects.get()
    with pytest.raises(PermissionDenied):
        attaching.remove(filing.evidence.get(), filing, cast.auditor)
    attaching.remove(attaching.attach(filing, cast.auditor, picture("传错了.png", "red")), filing, cast.auditor)
    assert filing.evidence.get().filename == "签字.png"


def test_the_list_of_issues_names_the_approver_as_the_report_does(audit, cast, as_user):
    approved(audit, cast)
    name = cast.manager.name
    people.save_user(cast.manager, cast.admin, name="改了名")
    page = as_user(cast.guest).get(reverse("reports:read", args=[REPORT, audit.pk])).text
    assert name in page.partition("Issued reports")[2] and "改了名" not in page
