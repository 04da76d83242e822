from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from audits.jobs.models import Job
from audits.jobs.registry import task
from ems.backups import shelf, sweeping
from ems.backups.shelf import Occasion

HOURS = 12


@task(_("Back up now"), minutes=HOURS * 60)
def back_up(job: Job) -> str:
    shelf.check_worth_backing_up()
    shelf.check_complete(*shelf.add(Occasion.MANUAL, job.progress))
    return reverse("backups:index")


@task(_("Daily backup"), minutes=HOURS * 60, daily_at=2 if settings.DAILY_BACKUPS else None)
def back_up_daily(job: Job) -> None:
    shelf.check_worth_backing_up()
    made = shelf.add(Occasion.DAILY, job.progress)
    shelf.thin_out(Occasion.DAILY)
    shelf.check_complete(*made)


@task(_("Clear away unused files"), minutes=HOURS * 60, daily_at=4)
def sweep_files(job: Job) -> None:
    sweeping.sweep()
