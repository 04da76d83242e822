from audits.jobs import queue
from audits.standards.tasks import read_standard
from tests.routes import MANAGERS, SIGNED_IN, Route


def routes(cast):
    job = [queue.enqueue(read_standard, cast.manager, draft=0).pk]
    others = SIGNED_IN - MANAGERS
    return [
        Route("jobs:index", get=MANAGERS),
        Route("jobs:detail", job, get=MANAGERS, hidden=others),
        Route("jobs:cancel", job, post=MANAGERS, hidden=others),
        Route("jobs:retry", job, post=MANAGERS, hidden=others),
    ]
