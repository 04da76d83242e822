"""A room declares background work in its `tasks.py`:

    @task(_("Read a PDF"), minutes=60)
    def read_pdf(job: Job, draft: int) -> str: ...  # may return the address of its result

A task may be stopped at any point and run again, so it writes its result in one transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from django_stubs_ext import StrOrPromise

from audits.common.rooms import modules_named

Work = Callable[..., str | None]


@dataclass(frozen=True)
class Task:
    name: str
    run: Work
    label: StrOrPromise
    minutes: float
    megabytes: int
    daily_at: int | None  # the hour from which it is due each day
    attempts: int = 3  # at most, for a job that the site itself has queued


_declared: dict[str, Task] = {}


def task(
    label: StrOrPromise, *, minutes: float = 10, megabytes: int = 1000, daily_at: int | None = None, attempts: int = 3
) -> Callable[[Work], Task]:
    def declare(run: Work) -> Task:
        _declared[run.__name__] = Task(run.__name__, run, label, minutes, megabytes, daily_at, attempts)
        return _declared[run.__name__]

    return declare


@cache
def tasks() -> dict[str, Task]:
    modules_named("tasks")  # importing them declares them
    return _declared
