from collections.abc import Iterator

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import storage
from audits.common.todos import Todo
from audits.jobs.models import Job
from ems.backups import identity
from ems.backups.tasks import back_up, back_up_daily

State = Job.State
LOW_DISK = 500 * 2**20  # uploads are refused well before the disk is full


def failed_backup() -> Job | None:
    """The last backup, if it failed."""
    ended = [State.DONE, State.FAILED, State.REFUSED]
    last = Job.objects.filter(name__in=[back_up.name, back_up_daily.name], state__in=ended).first()
    return last if last and last.state != State.DONE else None


def todo(user: User) -> Iterator[Todo]:
    if not user.is_admin:
        return
    page = reverse("backups:index")
    if not identity.data_folder_agrees():
        yield Todo(_("Check the database"), str(identity.DISAGREEMENT), page, timezone.localdate())
    if (free := storage.free_space()) < LOW_DISK:
        left = _("%(free)s MB are left.") % {"free": free // 2**20}
        yield Todo(_("Free some space on the server’s disk"), left, page, timezone.localdate())
    if job := failed_backup():
        yield Todo(_("See why the backup failed"), job.cause, page, timezone.localdate(job.queued_at))
