"""ems makes no call to the outside. The site runs where none could succeed: in a network namespace of its own."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.extraction.recovery import pdfs
from tests.packaging.main_jobs import Administrator
from tests.server import Site, wait_for
from tests.support import ROOT

# A name lookup shows here too, as a call to the name server.
TRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,sendto,sendmsg,sendmmsg", "--string-limit=64"]
DESTINATION = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
CAN_ISOLATE = sys.platform == "linux" and os.geteuid() == 0 and shutil.which("strace") and shutil.which("ip")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CAN_ISOLATE and not os.environ.get("CI"), reason="needs root, strace and ip on Linux"),
]


def do_the_main_jobs(folder):
    assert [name for _, name in socket.if_nameindex() if is_up(name)] == [], "this is not a new network namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with Site(folder).stopped() as site:
        site.start(program=[*TRACE, "--output", folder / "calls", sys.executable, "-m", "ems"])
        administrator = Administrator(wait_for(lambda: re.search(r"http\S+/setup/\S+", site.console))[0])
        administrator.import_text_pdf()
        administrator.import_scan()
        administrator.import_spreadsheet()
        administrator.download_word_report()
        administrator.back_up()
        print(site.port)


def is_up(adapter):
    return bool(subprocess.check_output(["ip", "link", "show", adapter, "up"]).strip())


def run_isolated(folder, *command):
    """What the command prints, with an empty home folder and a network namespace of its own."""
    home = folder / "home"
    home.mkdir()
    # Nothing else is inherited: this process may have turned a library's telemetry off, and so may a CI variable.
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    done = subprocess.run(["unshare", "--net", *command], env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def called(folder):
    return set(DESTINATION.findall((folder / "calls").read_text()))


def test_the_main_jobs_call_nobody_and_store_no_device_id(tmp_path):
    own_port = run_isolated(tmp_path, sys.executable, "-m", "tests.packaging.test_no_network", tmp_path)
    assert called(tmp_path) == {(own_port, "127.0.0.1")}  # `serve` calls itself once, to see that it listens
    assert list((tmp_path / "home").iterdir()) == []


def test_a_long_scan_calls_nobody(tmp_path):
    """Left to itself, onnxruntime sends its first report after about ten seconds, when a short job has ended."""
    scan = pdfs.saved(pdfs.scanned(pdfs.typeset(pdfs.CHINESE)), tmp_path)
    script = "import sys, time, audits.extraction as e; print(e.extract(sys.argv[1]).ocr_pages); time.sleep(15)"
    assert run_isolated(tmp_path, *TRACE, "--output", tmp_path / "calls", sys.executable, "-c", script, scan) == "[1]"
    assert called(tmp_path) == set()


if __name__ == "__main__":
    do_the_main_jobs(Path(sys.argv[1]))
