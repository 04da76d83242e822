import gc
import io
import multiprocessing
import os
import socket
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from audits.accounts import setup
from audits.common import commands
from audits.common.processes import PARENT, stop_with_parent
from audits.jobs.worker import Worker
from audits.text.vocabulary import segmenter
from ems import addresses

THREADS = 20  # an upload or download holds one for as long as a phone's connection takes


class Command(commands.Command):
    help = "Back up and migrate if need be, then run the web server and the job worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the office network in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=1, metavar="N", help="web processes (Windows: only 1)")
        parser.add_argument("--no-worker", action="store_true", help="leave jobs to `ems worker` elsewhere")

    def handle(self, *args: Any, host: str, port: int, processes: int, no_worker: bool, **options: Any) -> None:
        stop_with_parent()
        address = addresses.free_address(host, port)
        names = addresses.reachable_names(address)
        secure, certified = {}, []
        if settings.TLS_CERTIFICATE:
            from ems import tls

            secure, certified = tls.server_options(), tls.host_names()
        urls = [f"{'https' if secure else 'http'}://{name}:{port}" for name in [*certified, *names] if name[0] != "."]
        own_names = [host, socket.gethostname(), f"{socket.gethostname()}.local", *names]
        os.environ["EMS_ALLOWED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, *own_names, *certified])
        os.environ |= {"EMS_SERVED_URL": urls[0], PARENT: str(os.getpid())}
        os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # or glibc keeps the memory of each thread's largest page
        multiprocessing.set_start_method("spawn", force=True)  # children read the environment, and inherit no lock
        server = Granian(
            "ems.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=processes,
            blocking_threads=THREADS,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
            **secure,
        )
        welcome = self.welcome(urls, for_phones=not addresses.is_loopback(names[0]))
        threading.Thread(target=self.announce, args=[address, port, welcome], daemon=True).start()
        segmenter.cache_clear()  # a first start has loaded its dictionary, which this process never needs again
        gc.collect()
        if not no_worker:
            threading.Thread(target=Worker().work, daemon=True).start()
        server.serve()

    def announce(self, address: str, port: int, welcome: str) -> None:
        addresses.wait_until_listening(address, port)
        self.stdout.write(welcome)

    def welcome(self, urls: list[str], for_phones: bool) -> str:
        urls, text = [settings.BASE_URL, *urls] if settings.BASE_URL else urls, io.StringIO()
        if for_phones and self.stdout.isatty():
            import qrcode

            code = qrcode.QRCode(border=2)
            code.add_data(urls[0])
            code.print_ascii(text, invert=True)
        for url in urls:
            print(_("ems is running at %(url)s") % {"url": url + "/"}, file=text)
        if setup.is_needed():
            link = f"{urls[0]}/setup/{setup.token()}/"  # `reverse` would load every view into this process
            print(_("Create the administrator with this one-time link: %(link)s") % {"link": link}, file=text)
        return text.getvalue()
