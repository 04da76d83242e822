from time import sleep

from django.shortcuts import resolve_url
from django.utils.translation import gettext_lazy as _

from audits.accounts.models import User
from audits.campaigns import observations
from audits.campaigns.models import Audit
from audits.jobs.models import Job
from audits.jobs.registry import task

PAUSE = 0.15  # seconds. A writer that waits for SQLite's lock tries again every 0.1 s, and must find it free.


@task(_("Raise all the observations as noted"), minutes=30)
def raise_observations(job: Job, audit_id: int, user_id: int, last_change: int) -> str:
    """Each batch is committed by itself. A job that is stopped and run again raises only what is left."""
    audit, by = Audit.objects.get(pk=audit_id), User.objects.get(pk=user_id)
    item_ids = list(observations.ready_to_raise(audit, by).values_list("pk", flat=True))
    for done in range(0, len(item_ids), observations.BATCH):
        job.progress(done, len(item_ids))
        observations.raise_batch(audit, by, item_ids[done : done + observations.BATCH], last_change)
        sleep(PAUSE)
    return resolve_url("campaigns:close", audit.pk)
