"""The real `ems serve`, on a data folder and a loopback port of its own."""

import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from textwrap import dedent
from urllib.request import ProxyHandler, build_opener

import psutil

from audits.jobs import processes
from tests.support import command_environment, ems


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Site:
    def __init__(self, folder, **environment):
        self.data_dir, self.log, self.environment = folder / "data", folder / "console.log", environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        command = [sys.executable, "-m", "ems", "serve", "--port", str(self.port)]
        with self.log.open("ab") as log:
            environment = command_environment(self.data_dir, **self.environment)
            self.process = psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT)
        wait_for(self.is_healthy)

    def is_healthy(self):
        assert self.process.poll() is None, self.console
        with suppress(OSError), build_opener(ProxyHandler({})).open(self.url + "/healthz", timeout=30) as response:
            return response.status == 200
        return False

    def kill(self):
        processes.kill(self.process)
        self.process.wait()

    @property
    def console(self):
        return self.log.read_text("utf-8")

    def python(self, code):
        """Run Django code against the site's database, and return the JSON that it prints, if any."""
        done = ems(self.data_dir, "shell", "-v0", "-c", dedent(code), **self.environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if done.stdout.strip() else None

    def add_cast(self):
        """The people of the `cast` fixture."""
        self.python("from tests.cast import create_cast; create_cast()")
