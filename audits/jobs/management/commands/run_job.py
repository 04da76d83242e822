from argparse import ArgumentParser
from typing import Any

from audits.common import commands
from audits.common.processes import stop_with_parent
from audits.jobs import queue
from audits.jobs.models import Job


class Command(commands.Command):
    help = "Used by the worker: run one job that it has claimed."
    prepares_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)

    def handle(self, *args: Any, job: int, **options: Any) -> None:
        stop_with_parent()
        for claimed in Job.objects.filter(pk=job, state=Job.State.RUNNING):
            queue.run(claimed)
