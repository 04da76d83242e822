import ssl
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from audits.campaigns import findings
from audits.common import configuration
from audits.jobs import queue
from audits.jobs.mail.tasks import send_letters
from audits.jobs.models import Job
from audits.portal.tasks import mail_digests
from tests.campaigns.builders import raised_finding
from tests.site.services import self_signed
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
    findings.add_action(finding, cast.member, description="补标签", owner=cast.outsider, due=finding.due)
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
            cast.auditor,
            requirement="应有标签",
            source="other",
            fact="x",
            department=cast.store,
            due=due,
            raised_on=due - timedelta(days=90),
        )
    assert not Job.objects.exists()

    settings.MAIL_CONFIGURED = True
    queue.enqueue(mail_digests)
    for _ in range(3):
        run_jobs()
        Job.objects.update(state="queued")
    [digest] = mail.outbox
    assert (digest.subject, digest.body.count("Overdue since")) == ("[ems] 2 things are waiting for you", 1)


def write_to_two(cast):
    for department in (cast.workshop, cast.store):
        findings.raise_finding(cast.auditor, requirement="应有标签", source="other", fact="x", department=department)


def run_jobs_for(minutes):
    """As the worker would. Only the queue's own retries happen: nothing is written or queued here."""
    for _ in range(minutes):
        Job.objects.update(queued_at=timezone.now())
        run_jobs()


BOTH = ["member@factory.example", "outsider@factory.example"]


@pytest.mark.parametrize("fault", ["acknowledges late", "hangs up after the letter", "hangs up at QUIT"])
def test_a_letter_that_has_arrived_is_never_sent_again(cast, mail_server, fault):
    mail_server.fault = fault
    write_to_two(cast)
    run_jobs_for(minutes=5)
    assert mail_server.recipients == BOTH
    assert Job.objects.get().state == "done"


@pytest.mark.parametrize("fault", ["is down", "hangs up at RCPT", "is busy at RCPT", "is busy after the letter"])
def test_letters_go_out_by_themselves_after_an_outage(cast, mail_server, fault):
    mail_server.fault = fault
    write_to_two(cast)
    run_jobs_for(minutes=10)
    assert mail_server.recipients == []
    mail_server.fault = None
    run_jobs_for(minutes=2)
    assert mail_server.recipients == BOTH


def test_a_refused_address_is_named_and_holds_up_nobody(cast, mail_server):
    mail_server.unknown_address = BOTH[0]
    write_to_two(cast)
    run_jobs_for(minutes=3)
    job = Job.objects.get()
    assert (mail_server.recipients, job.state, job.attempt) == (BOTH[1:], "refused", 1)
    assert BOTH[0] in job.cause

    mail_server.unknown_address = None
    queue.enqueue(send_letters)
    run_jobs()
    assert mail_server.recipients == BOTH[::-1]


def test_letters_go_over_ssl_and_only_to_a_server_that_is_trusted(cast, mail_server, tmp_path, monkeypatch):
    certificate, key = self_signed(tmp_path)
    mail_server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    mail_server.tls.load_cert_chain(certificate, key)
    configuration.save_mail_server(replace(configuration.mail_server(), security="ssl"))
    write_to_two(cast)
    run_jobs()
    assert "CERTIFICATE_VERIFY_FAILED" in Job.objects.get().cause
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    mail_server.fault = "hangs up after the letter"
    run_jobs_for(minutes=3)
    assert mail_server.recipients == BOTH
