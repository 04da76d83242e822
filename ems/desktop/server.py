"""`ems serve` as a child of the window, with its output in a log file."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
from pathlib import Path

import psutil

from audits.common import processes

PORTS = range(8000, 9000)  # the first free one is used
URL_AT_LINE_END = re.compile(r"https?://\S+$", re.MULTILINE)
ERROR_LINES = 12
# The server gets a hidden console. With none at all, each program that it starts would open a visible one.
HIDDEN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class DesktopServer:
    """Keeps its files in the folder `desktop` of the data folder, where a second window can read them too."""

    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        self.folder = data_folder / "desktop"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.log = self.folder / "server.log"
        self.process: psutil.Popen | None = None

    def claim(self) -> bool:
        """Become the data folder's one window. False if there is one already. The lock ends with this process."""
        self.lock = sqlite3.connect(self.folder / "lock", timeout=0)
        try:
            self.lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        (self.folder / "program").write_text(sys.prefix, "utf-8")
        return True

    def other_program(self) -> Path | None:
        """The folder of the copy of ems that has the window, if that is not this copy."""
        running = Path((self.folder / "program").read_text("utf-8"))
        return None if running == Path(sys.prefix) else running.parent

    @property
    def lets_office_in(self) -> bool:
        return (self.folder / "office-network").exists()

    @lets_office_in.setter
    def lets_office_in(self, allowed: bool) -> None:
        if allowed:
            (self.folder / "office-network").touch()
        else:
            (self.folder / "office-network").unlink(missing_ok=True)

    def start(self) -> None:
        self.stop()
        host = "0.0.0.0" if self.lets_office_in else "127.0.0.1"
        port = str(free_port(host))
        (self.folder / "port").write_text(port)
        python = Path(sys.executable.replace("pythonw.exe", "python.exe"))
        if self.log.exists():
            (self.folder / "previous.log").write_bytes(self.log.read_bytes())
        with self.log.open("wb") as log:
            self.process = psutil.Popen(
                [python, "-P", "-m", "ems", "serve", "--host", host, "--port", port],
                env=os.environ | {processes.PARENT: str(os.getpid())},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                creationflags=HIDDEN_CONSOLE,
            )

    def stop(self) -> None:
        if self.process and not self.has_ended():
            family = processes.family(self.process)
            processes.kill(self.process)
            psutil.wait_procs(family, timeout=10)  # until then they hold the port and the log

    def has_ended(self) -> bool:
        return self.process is not None and self.process.poll() is not None

    def is_listening(self) -> bool:
        return _is_answered(int((self.folder / "port").read_text()))

    def output(self) -> str:
        return self.log.read_text("utf-8", "replace") if self.log.exists() else ""

    def last_output(self) -> str:
        return "\n".join(self.output().splitlines()[-ERROR_LINES:])

    def public_address(self) -> str | None:
        """The address for other people, which the server prints first. None until it listens."""
        return next(iter(self._printed_addresses()), None)

    def own_address(self) -> str | None:
        """The address for this machine's browser. Over HTTPS, only the site's own name works."""
        public = self.public_address()
        if public is None or public.startswith("https:"):
            return public
        return next((url for url in self._printed_addresses() if url.startswith("http://127.0.0.1:")), public)

    def first_page(self) -> str | None:
        """The one-time link, if the server has printed one. Otherwise the home page."""
        public, own = self.public_address(), self.own_address()
        if public is None or own is None:
            return None
        for url in URL_AT_LINE_END.findall(self.output()):
            if url.startswith(public) and url != public:
                return own + url.removeprefix(public)
        return own

    def _printed_addresses(self) -> list[str]:
        return [url for url in URL_AT_LINE_END.findall(self.output()) if re.fullmatch(r"https?://[^/]+/", url)]


def free_port(host: str) -> int:
    """With none free, the first, for which the server then says why it cannot listen."""
    return next((port for port in PORTS if _is_free(host, port)), PORTS[0])


def _is_free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port)).close()
    except OSError:
        return False
    # Windows lets two programs have one port, if one listens on 127.0.0.1 and the other on all addresses.
    return not _is_answered(port)


def _is_answered(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.5)  # Windows takes seconds to say that nothing listens
        return probe.connect_ex(("127.0.0.1", port)) == 0
