"""On a real small disk: a tmpfs that only the server's own processes see."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from tests.server import POSTGRES, Site, refusal
from tests.support import PASSWORD, command_environment, picture
from tests.visitor import Visitor

# Puts a copy of the data folder on a disk of its own, at the same path.
SMALL_DISK = 'cd "$EMS_DATA_DIR" && mount -t tmpfs -o size=40m small "$EMS_DATA_DIR" && cp -r . "$EMS_DATA_DIR" && cd /'
FILL = '{ cat /dev/zero > "$EMS_DATA_DIR/filler" 2> /dev/null; true; }'


def on_small_disk(*steps):
    return ["unshare", "-rm", "sh", "-c", " && ".join([*steps, 'exec "$@"']), "sh", sys.executable, "-m", "ems"]


@pytest.fixture
def site(original, tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs user namespaces")
    with Site(tmp_path, DATABASE_URL="").stopped() as stopped:
        shutil.copytree(original[0].with_name("data"), stopped.data_dir, dirs_exist_ok=True)
        yield stopped


def test_pages_commands_and_the_health_check_say_that_the_disk_is_full(site):
    site.start(on_small_disk(SMALL_DISK))
    admin = Visitor(site, "admin", "en")
    assert "Free some space" in admin.get("/").text
    filler = Path(f"/proc/{site.process.pid}/root{site.data_dir}/filler")
    with suppress(OSError):
        filler.write_bytes(bytes(40 * 2**20))

    page = {"Accept": "text/html"}
    for answer in (
        admin.post("/settings/departments/new/", {"name": "新车间"}, headers=page),
        admin.post("/settings/", {"version": 1}, files={"new_logo": picture()}, headers=page),
        admin.post("/account/login/", {"login": "auditor", "password": PASSWORD}, headers=page),
        admin.post("/settings/departments/new/", {"name": "新车间"}, headers={"HX-Request": "true"}),
    ):
        assert answer.status_code == 507, answer.url
        assert "disk is full" in answer.text
    health = requests.get(f"{site.url}/healthz")
    assert (health.status_code, health.json()) == (503, {"status": "the disk is full"})
    assert admin.get("/settings/departments/").status_code == 200
    assert "The disk is full" in site.console
    assert "Traceback" not in site.console

    filler.unlink()
    assert admin.post("/settings/departments/new/", {"name": "新车间"}).status_code == 302
    assert site.is_healthy()
    site.kill()

    environment = command_environment(site.data_dir, **site.environment)
    done = subprocess.run([*on_small_disk(SMALL_DISK, FILL), "demo"], env=environment, capture_output=True, text=True)
    assert "disk is full" in refusal(done)


@pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL")
def test_the_full_disk_of_a_database_server_is_not_taken_for_too_many_attempts(copy):
    """A trigger raises the error that PostgreSQL gives when it cannot extend a table."""
    copy.python("""
        from audits.common.sql import run
        run("CREATE FUNCTION no_room() RETURNS trigger AS $$ BEGIN RAISE disk_full; END $$ LANGUAGE plpgsql")
        run("CREATE TRIGGER no_room BEFORE INSERT ON cache EXECUTE FUNCTION no_room()")
    """)
    copy.start()
    with requests.Session() as visitor:
        visitor.get(f"{copy.url}/account/login/")
        typed = {"login": "admin", "password": PASSWORD, "csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
        assert visitor.post(f"{copy.url}/account/login/", typed).status_code == 507
    assert not copy.is_healthy()
