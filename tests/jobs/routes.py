from audits.jobs import queue
from audits.standards.tasks import read_standard
from tests.routes import MANAGERS, Route


def routes(cast):
    job = [queue.enqueue(read_standard, cast.manager, draft=0).pk]
    return [
        Route("jobs:index", get=MANAGERS),
        Route("jobs:detail", job, get=MANAGERS),
        Route("jobs:cancel", job, post=MANAGERS),
        Route("jobs:retry", job, post=MANAGERS),
    ]
