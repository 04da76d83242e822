import html
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import PureWindowsPath

import pytest
import requests

from audits.accounts import people
from audits.accounts.models import User
from audits.common.models import Change
from ems.backups import shelf
from ems.backups.command_lines import for_windows
from tests.backups.sites import contents
from tests.server import Site, wait_for
from tests.support import PASSWORD, ROOT
from tests.visitor import Visitor


def restore_as(admin, backup):
    """Return the page with the outcome."""
    waiting = admin.post(f"/settings/backups/{backup.name}/restore/", {"password": PASSWORD}).headers["Location"]

    def outcome():
        with suppress(requests.ConnectionError):
            answer = admin.get(waiting)
            return answer.status_code == 200 and answer.text

    return wait_for(outcome)


@pytest.mark.slow
def test_the_administrator_restores_while_the_server_runs_and_a_failure_changes_nothing(copy):
    copy.run("backup")
    [backup] = copy.data_dir.glob("backups/*.zip")
    sound = backup.read_bytes()
    copy.start()
    admin = Visitor(copy, "admin", "en")
    admin.post("/settings/departments/new/", {"name": "Made later"})
    assert "not your password" in admin.post(f"/settings/backups/{backup.name}/restore/", {"password": "x"}).text

    backup.write_bytes(sound.replace(b"IHDR", b"ihdr"))  # in a photo, which only the restore itself reads
    assert "cut off, damaged or not a backup" in restore_as(admin, backup)
    assert "Made later" in admin.get("/settings/departments/").text

    backup.write_bytes(sound)
    assert "The backup has been restored" in restore_as(admin, backup)
    assert admin.get("/settings/departments/").status_code == 302
    admin = Visitor(copy, "admin", "en")
    assert "Made later" not in admin.get("/settings/departments/").text
    admin.post("/settings/backups/new/")  # the worker is back too
    wait_for(lambda: len(list(copy.data_dir.glob("backups/*-manual.zip"))) == 2)
    assert "Traceback" not in copy.console


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_the_printed_command_restores_this_site_from_any_terminal(original, tmp_path):
    with Site(tmp_path / "环境 $HOME's").stopped() as site:
        site.run("restore", original[0])
        site.run("backup")
        site.start()
        page = Visitor(site, "admin").get("/settings/backups/").text
        site.kill()
        [command] = re.findall(r"<code>(.* restore .*)</code>", page)
        plain = {"HOME": str(tmp_path / "home"), "PATH": os.defpath, "PYTHONPATH": str(ROOT)}
        subprocess.run(["sh", "-c", html.unescape(command)], env=plain, check=True)
        assert contents(site) == original[1]  # without the sign-in


def test_the_command_is_quoted_for_both_windows_shells():
    folder = PureWindowsPath(r"D:\环境 & 安全\Li's")
    commands = for_windows(PureWindowsPath(r"C:\Program Files\ems\pythonw.exe"), folder, folder / "a.zip")
    assert commands == {
        "PowerShell": r"$env:EMS_DATA_DIR='D:\环境 & 安全\Li''s'; "
        r"& 'C:\Program Files\ems\python.exe' -m ems restore 'D:\环境 & 安全\Li''s\a.zip'",
        "cmd": r"""set "EMS_DATA_DIR=D:\环境 & 安全\Li's" && """
        r'''"C:\Program Files\ems\python.exe" -m ems restore "D:\环境 & 安全\Li's\a.zip"''',
    }


def test_the_page_says_when_the_restore_removes_one_s_own_account(cast, as_user, settings, tmp_path, monkeypatch):
    settings.BACKUP_DIR = tmp_path
    (tmp_path / "ems-20200101-000000-manual.zip").touch()
    monkeypatch.setattr(shelf.Backup, "belongs_to", lambda backup, key: True)
    Change.objects.update(at="2019-01-01T00:00Z")
    newer = User(username="later", name="后来的管理员", role="admin")
    people.save_user(newer, cast.admin)

    address = "/settings/backups/ems-20200101-000000-manual.zip/restore/"
    own, other = as_user(newer).get(address).text, as_user(cast.admin).get(address).text
    assert "Your own account is newer" in own and f"can sign in: {cast.admin}." in own
    assert "Your own account is newer" not in other and "will be removed: 后来的管理员." in other
