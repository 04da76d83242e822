import json
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.backups.sites import stored_files
from tests.browser import screenshot
from tests.server import Site, refusal
from tests.visitor import Visitor

REMOVE_DURING_BACKUP = """
from pathlib import Path
from concurrent.futures import ThreadPoolExecutor
from audits.common import storage
from audits.evidence.models import Evidence
from ems.backups import records, writing

def remove():
    for evidence in Evidence.objects.all():
        evidence.delete()
        storage.release(str(evidence.file))

def snapshot_then_remove(path, snapshot=records.snapshot):
    snapshot(path)
    ThreadPoolExecutor().submit(remove).result()

records.snapshot = snapshot_then_remove
print(writing.write_whole(Path(%r)).faults)
"""
DAYS = """
import datetime, json, time_machine
from audits.jobs import queue
from audits.jobs.models import Job
from ems.backups import shelf
from tests.support import run_jobs
for day in %r:
    with time_machine.travel(datetime.datetime(2099, 1, day, 4, tzinfo=datetime.UTC)):
        queue.enqueue_daily()
        run_jobs()
print(json.dumps([(backup.made_at.day, backup.is_complete) for backup in shelf.backups()]))
"""


def test_a_file_that_is_removed_during_a_backup_is_in_it(copy, tmp_path):
    files = stored_files(copy)
    assert copy.python(REMOVE_DURING_BACKUP % str(tmp_path / "during.zip")) == 0
    assert len(stored_files(copy)) == len(files) - 1
    other = Site(tmp_path / "other", DATABASE_URL="")
    other.run("restore", tmp_path / "during.zip")
    assert [file.name for file in stored_files(other)] == [file.name for file in files]


def test_a_backup_holds_no_session_and_overwrites_only_a_backup(copy, tmp_path):
    copy.start()
    session = next(cookie.value for cookie in Visitor(copy, "admin").cookies if cookie.name.startswith("sessionid"))
    for _ in range(2):
        copy.run("backup", tmp_path / "site.zip")
    assert session.encode() not in zipfile.Path(tmp_path / "site.zip", "records.sqlite3").read_bytes()
    assert "not a backup" in refusal(copy.ems("backup", copy.data_dir / "secret.key"))


@pytest.mark.slow
def test_daily_backups_are_thinned_out_but_the_last_complete_one_stays(copy):
    copy.environment["EMS_DAILY_BACKUPS"] = "2"
    assert copy.python(DAYS % [1, 1, 2, 3]) == [[3, True], [2, True]]
    stored_files(copy)[0].unlink()
    assert copy.python(DAYS % [4]) == [[4, True], [3, True]]  # the pool still has it
    [pool] = copy.data_dir.glob("backups/files-*")
    shutil.rmtree(pool)
    assert copy.python(DAYS % [5, 6, 7]) == [[7, False], [6, False], [4, True]]
    copy.start()
    assert "The last backup failed." in Visitor(copy, "admin", "en").get("/settings/backups/").text


@pytest.mark.slow
def test_verify_names_what_is_wrong_and_mends_it_from_the_backups(copy):
    backup = json.loads(copy.run("backup", "--json"))["file"]
    copy.run("verify", backup)
    lost, altered = stored_files(copy)
    lost.unlink()
    altered.write_bytes(b"other")
    copy.python("from audits.standards.models import Clause; Clause.objects.filter(number='1').update(body='改过')")
    done = copy.ems("verify", "--json")
    assert "3" in refusal(done)
    found = {problem["kind"]: problem for problem in json.loads(done.stdout)}
    assert found["missing"]["subject"].endswith(lost.name)
    assert found["altered"]["subject"].endswith(altered.name)
    assert "现场.png" in str(found)
    assert found["index"]["subject"].startswith("standards_search")
    copy.run("verify", "--repair")
    copy.run("verify")


@pytest.mark.slow
def test_the_administrator_backs_up_and_downloads(site, visit):
    site.add_cast()
    page = visit("admin")
    page.goto("/settings/backups/")
    page.get_by_role("button", name="立即备份").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="下载").click()
    site.run("verify", download.value.path())
    screenshot(page, "backups-desktop")
    page.set_viewport_size({"width": 390, "height": 800})
    screenshot(page, "backups-phone")
    page.locator("tr", has_text="手动备份").get_by_role("button", name="删除").click()
    expect(page.get_by_text("手动备份")).to_have_count(0)
