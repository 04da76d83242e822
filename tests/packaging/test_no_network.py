"""ems makes no call to the outside. The site runs where none could succeed: in a network namespace of its own."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.packaging.main_jobs import Administrator
from tests.server import Site, wait_for
from tests.support import ROOT

# A name lookup shows here too, as a call to the name server.
TRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,sendto,sendmsg,sendmmsg", "--string-limit=64"]
DESTINATION = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
CAN_ISOLATE = sys.platform == "linux" and os.geteuid() == 0 and shutil.which("strace") and shutil.which("ip")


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


@pytest.mark.slow
@pytest.mark.skipif(not CAN_ISOLATE and not os.environ.get("CI"), reason="needs root, strace and ip on Linux")
def test_the_main_jobs_call_nobody_and_leave_nothing_in_the_home_folder(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    # Nothing else is inherited: this process may have turned a library's telemetry off, and so may a CI variable.
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    command = ["unshare", "--net", sys.executable, "-m", "tests.packaging.test_no_network", tmp_path]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    own_port = done.stdout.strip()  # `serve` calls itself once, to see that it listens
    assert set(DESTINATION.findall((tmp_path / "calls").read_text())) == {(own_port, "127.0.0.1")}
    assert list(home.rglob("*")) == []  # such as a device id


if __name__ == "__main__":
    do_the_main_jobs(Path(sys.argv[1]))
