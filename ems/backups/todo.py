from collections.abc import Iterator

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todos import Todo
from audits.jobs.models import Job
from ems.backups.tasks import back_up, back_up_daily

State = Job.State


def failed_backup() -> Job | None:
    """The last backup, if it failed."""
    ended = [State.DONE, State.FAILED, State.REFUSED]
    last = Job.objects.filter(name__in=[back_up.name, back_up_daily.name], state__in=ended).first()
    return last if last and last.state != State.DONE else None


def todo(user: User) -> Iterator[Todo]:
    if user.is_admin and (job := failed_backup()):
        yield Todo(
            _("See why the backup failed"), job.cause, reverse("backups:index"), timezone.localdate(job.queued_at)
        )
