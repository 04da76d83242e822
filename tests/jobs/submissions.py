from audits.jobs import queue
from audits.standards.tasks import read_standard
from tests.submissions import Submission


def submissions(cast):
    waiting, cancelled = (queue.enqueue(read_standard, cast.manager, draft=0) for _ in range(2))
    queue.cancel(cancelled)
    only_if_running, only_if_ended = "A job that has ended is left alone.", "A job that runs or is done is left alone."
    return [
        Submission("jobs:cancel", [waiting.pk], "manager", only_if_running, page=waiting.get_absolute_url()),
        Submission("jobs:retry", [cancelled.pk], "manager", only_if_ended, page=cancelled.get_absolute_url()),
    ]
