import ipaddress
import os
import socket
import threading
from argparse import ArgumentParser
from typing import Any

import psutil
from django.db import connection
from django.urls import reverse
from django.utils.translation import gettext as _
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from audits.accounts import setup
from audits.common import commands
from audits.common.errors import Refusal
from audits.jobs.processes import PARENT, keep_running


class Command(commands.Command):
    help = "Migrate, then run the web server and the job worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the office network in")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        address = free_address(host, port)
        names = reachable_names(address)
        os.environ[PARENT] = str(os.getpid())
        allowed = [os.environ.get("EMS_ALLOWED_HOSTS", ""), host, socket.gethostname(), *names]
        os.environ["EMS_ALLOWED_HOSTS"] = ",".join(filter(None, allowed))

        self.announce([f"http://{name}:{port}" for name in names])
        connection.close()
        threading.Thread(target=keep_running, args=["worker"], daemon=True).start()
        Granian(
            "ems.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            blocking_threads=4,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
        ).serve()

    def announce(self, urls: list[str]) -> None:
        for url in urls:
            self.stdout.write(_("ems is running at %(url)s") % {"url": url + "/"})
        if setup.is_needed():
            link = urls[0] + reverse("accounts:setup", args=[setup.token()])
            self.stdout.write(_("Create the administrator with this one-time link: %(link)s") % {"link": link})


def free_address(host: str, port: int) -> str:
    """Granian shares a port that is in use without a word, so try it first."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        details = {"host": host, "port": port, "cause": error}
        raise Refusal(_("Cannot listen on %(host)s, port %(port)s: %(cause)s") % details) from error


def reachable_names(address: str) -> list[str]:
    if not ipaddress.ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    cards = psutil.net_if_addrs().values()
    return [entry.address for card in cards for entry in card if entry.family == socket.AF_INET]
