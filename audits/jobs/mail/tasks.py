import smtplib
from datetime import timedelta

from django.core.mail import EmailMessage, get_connection
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.jobs.mail.models import Letter
from audits.jobs.models import Job
from audits.jobs.registry import task

KEPT_FOR = timedelta(days=7)  # after that an unsent letter is old news


@task(_("Send mail"))
def send_letters(job: Job) -> None:
    """A letter is marked before it goes, so a job that is killed and tried again never sends it twice."""
    Letter.objects.filter(written_at__lt=timezone.now() - KEPT_FOR).delete()
    rejected = None
    with get_connection(timeout=30) as connection:
        for letter in Letter.objects.filter(sent_at=None).select_related("to").order_by("id"):
            if not Letter.objects.filter(pk=letter.pk, sent_at=None).update(sent_at=timezone.now()):
                continue
            try:
                EmailMessage(letter.subject, letter.body, to=[letter.to.email], connection=connection).send()
            except smtplib.SMTPException as error:  # one bad address must not hold up the others
                Letter.objects.filter(pk=letter.pk).update(sent_at=None)
                rejected = error
    if rejected:
        raise rejected
