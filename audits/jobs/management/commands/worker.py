import threading
from contextlib import suppress
from typing import Any

from audits.common import commands
from audits.common.processes import stop_with_parent
from audits.jobs.worker import Worker


class Command(commands.Command):
    help = "Run background jobs. `serve` starts one worker by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        stop_with_parent()
        with suppress(KeyboardInterrupt):
            Worker().work(stop=threading.Event())
