"""A restore that is asked for on a page.

The page leaves a request in the data folder. `serve` sees it, stops its web processes and jobs, calls `carry_out`,
and starts them again. The page then shows the outcome, which it finds by its ticket: nobody is signed in any more.
"""

import json
import logging
import os
import secrets
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from audits.common import processes, storage
from audits.common.errors import Refusal
from ems.backups import archive

DELAY = 2  # seconds in which the waiting page loads, before the server stops
EXPIRY = 120  # seconds: an older request was left by a server that has been stopped since


@dataclass
class PageRestore:
    ticket: str
    file: str
    language: str
    state: str = "asked"  # then "done" or "failed"
    message: str = ""


def is_possible() -> bool:
    """Only `serve` can stop and start the site."""
    return "EMS_SERVED_URL" in os.environ


def ask(file: Path) -> str:
    """Return the ticket."""
    if not is_possible():
        raise Refusal(_("This server was not started with “ems serve”, so it cannot restore. Use the command."))
    with archive.opened(file) as backup:
        backup.check_records()
    if _request_file().exists():
        raise Refusal(_("Another restore is about to begin."))
    request = PageRestore(secrets.token_urlsafe(24), str(file), translation.get_language() or "en")
    _write(_request_file(), request)
    return request.ticket


def find(ticket: str) -> PageRestore | None:
    for path in (_request_file(), _outcome_file()):
        found = _read(path)
        if found and secrets.compare_digest(found.ticket.encode(), ticket.encode()):
            return found
    return None


def is_asked() -> bool:
    try:
        age = abs(time.time() - _request_file().stat().st_mtime)
    except FileNotFoundError:
        return False
    if age > EXPIRY:
        _request_file().unlink()
    return DELAY <= age <= EXPIRY


def carry_out() -> None:
    try:
        if request := _read(_request_file()):
            _restore(request)
    except OSError as error:  # the site must start again, whatever happened
        logging.error("The restore could not be run, or its outcome not noted: %s", error)


def _restore(request: PageRestore) -> None:
    _request_file().replace(_outcome_file())
    with translation.override(request.language):
        request.state, request.message = "failed", _("The server was stopped during the restore.")
    _write(_outcome_file(), request)  # stands if this process is killed
    done = subprocess.run(
        [sys.executable, "-P", "-m", "ems", "restore", request.file],
        env=os.environ | {"LANG": request.language, processes.PARENT: str(os.getpid())},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.stdout:  # it is printed once the records have been replaced, whatever fails after that
        request.state = "done"
    request.message = (done.stdout + done.stderr.removeprefix("ems: ")).strip() or request.message
    _write(_outcome_file(), request)


def _request_file() -> Path:
    return settings.DATA_DIR / "restore-request.json"


def _outcome_file() -> Path:
    return settings.DATA_DIR / "restore-outcome.json"


def _read(path: Path) -> PageRestore | None:
    try:
        return PageRestore(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None


def _write(path: Path, restore: PageRestore) -> None:
    with storage.written_whole(path) as file:
        file.write(json.dumps(asdict(restore)).encode())
