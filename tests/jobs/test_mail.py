import smtplib
from datetime import timedelta

import pytest
from django.core import mail
from django.core.mail.backends.locmem import EmailBackend
from django.utils import timezone

from audits.accounts.models import User
from audits.campaigns import findings
from audits.jobs import queue
from audits.jobs.models import Job
from audits.portal.tasks import mail_digests
from tests.campaigns.builders import DUE, raised_finding
from tests.support import run_jobs


@pytest.fixture
def cast(cast, settings):
    settings.MAIL_CONFIGURED, settings.BASE_URL = True, "https://ems.example"
    for user, language in ((cast.member, ""), (cast.outsider, "en")):
        user.email, user.language = f"{user.username}@factory.example", language
        user.save()
    return cast


def test_an_assignment_is_mailed_in_the_reader_s_language(cast):
    finding = raised_finding(cast, notes="无标签\nBcc: x@factory.example")
    findings.confirm(finding, cast.member)
    findings.add_action(finding, cast.member, description="补标签", owner=cast.outsider, due=DUE)
    run_jobs()
    assert [(letter.recipients(), letter.subject) for letter in mail.outbox] == [
        (["member@factory.example"], f"[ems] 确认事实：{finding.number} · 无标签 Bcc: x@factory.example"),
        (["outsider@factory.example"], "[ems] Report it done: 补标签"),
    ]
    assert f"https://ems.example/findings/{finding.pk}/" in mail.outbox[0].body


def test_the_digest_goes_once_a_day_however_often_its_jobs_run(cast, settings):
    settings.MAIL_CONFIGURED = False
    for days in (-1, 3, 60):
        due = timezone.localdate() + timedelta(days=days)
        findings.raise_finding(
            cast.auditor, source="other", fact="x", department=cast.store, due=due, raised_on=due - timedelta(days=90)
        )
    assert not Job.objects.exists()

    settings.MAIL_CONFIGURED = True
    queue.enqueue(mail_digests)
    for _ in range(3):
        run_jobs()
        Job.objects.update(state="queued")
    [digest] = mail.outbox
    assert (digest.subject, digest.body.count("Overdue since")) == ("[ems] 2 things are waiting for you", 1)


def test_a_rejected_letter_waits_without_holding_up_or_repeating_the_others(cast, monkeypatch):
    deliver = EmailBackend.send_messages

    def refuse_one(backend, letters):
        if letters[0].to == [User.objects.get(username="member").email]:
            raise smtplib.SMTPRecipientsRefused({})
        return deliver(backend, letters)

    for department in (cast.workshop, cast.store):
        findings.raise_finding(cast.auditor, source="other", fact="x", department=department)
    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", refuse_one)
        run_jobs()
    Job.objects.update(queued_at=timezone.now())
    run_jobs()
    assert [letter.to[0].partition("@")[0] for letter in mail.outbox] == ["outsider", "member"]
