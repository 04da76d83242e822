from django.db.models import Q

from audits.editions.models import Comparison, Link
from audits.editions.tasks import compare_again
from audits.jobs import queue
from audits.jobs.models import Job


def standard_changed(standard_id: int) -> None:
    """A confirmed link whose clauses have changed must reach the home page, though nobody opens its comparison."""
    comparisons = Comparison.objects.filter(Q(old=standard_id) | Q(new=standard_id), links__state=Link.State.CONFIRMED)
    waiting = Job.objects.filter(name=compare_again.name, state=Job.State.QUEUED)
    for comparison in comparisons.distinct():
        if not waiting.filter(arguments__comparison=comparison.pk).exists():
            queue.enqueue(compare_again, subject=str(comparison), comparison=comparison.pk)
