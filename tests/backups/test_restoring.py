import json
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
import requests

from tests.backups.sites import contents, lose_database, stored_files
from tests.server import POSTGRES, Site, refusal
from tests.support import command_environment
from tests.visitor import Visitor

RENAME = "from audits.accounts.models import User; User.objects.filter(username='admin').update(name='Later')"
FROM_THE_FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('standards', '9999_later', '2099-01-01')"
# Windows cannot replace a file that another program has open.
SECRET_IS_IN_USE = """
import pathlib, pytest
from ems.backups.restoring import restore
def replace(path, target, usual=pathlib.Path.replace):
    if target.name == "secret.key":
        raise PermissionError
    return usual(path, target)
pathlib.Path.replace = replace
with pytest.raises(PermissionError):
    restore(pathlib.Path(%r))
"""


def execute(site, sql):
    site.python(f"from django.db import connection; connection.cursor().execute({sql!r})")


def rewritten(source, target, change):
    """A sound ZIP whose members have gone through `change(name, content)`; None drops one."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return target


def with_manifest(**values):
    return lambda name, content: json.dumps(json.loads(content) | values) if name == "manifest.json" else content


@pytest.mark.slow
def test_a_site_moves_whole_to_the_suites_database_and_back_to_sqlite(copy, original, tmp_path):
    lose_database(copy)
    copy.run("restore", original[0])
    assert contents(copy) == original[1]
    copy.run("verify")
    assert json.loads(copy.run("search", "分区贮存", "--json"))[0]["standard"] == "Q/T 1"
    copy.run("backup", tmp_path / "again.zip")
    back = Site(tmp_path / "back", DATABASE_URL="")
    back.run("restore", tmp_path / "again.zip")
    assert contents(back) == original[1]

    copy.start()
    assert requests.get(f"{copy.url}/api/standards", headers={"Authorization": "Bearer a token"}).ok
    assert Visitor(copy, "admin").post("/settings/departments/new/", {"name": "新车间"}).status_code == 302
    made = copy.python("from audits.accounts.models import Department; print(Department.objects.last().pk)")
    assert made == 5  # the fourth was deleted, and its history must not pass to this one


@pytest.mark.slow
def test_every_version_restores_the_first_format(empty):
    """The archive is never made again: later versions migrate it."""
    empty.run("restore", Path(__file__).with_name("format-1.zip"))
    empty.run("verify")
    assert stored_files(empty)
    assert contents(empty)  # reads every column of every table
    assert json.loads(empty.run("search", "相关方", "--json"))
    empty.add_cast()
    empty.start()
    assert re.search(r"/findings/\d+/", Visitor(empty, "admin").get("/findings/").text)


@pytest.mark.slow
def test_an_unsound_or_newer_backup_changes_nothing(copy, original, tmp_path):
    copy.python(RENAME)
    before, files, sound = contents(copy), stored_files(copy), original[0].read_bytes()
    (tmp_path / "cut.zip").write_bytes(sound[:-100])
    (tmp_path / "flipped.zip").write_bytes(sound[:5000] + bytes([sound[5000] ^ 1]) + sound[5001:])
    changes = {
        "altered": lambda name, content: b"other" if name.startswith("files/") else content,
        "thinned": lambda name, content: None if name.startswith("files/") else content,
        "edited": lambda name, content: content + b"\0" if name == "records.sqlite3" else content,
        "format": with_manifest(format=3, unheard_of=True),
        "version": with_manifest(version="99.0"),
    }
    for name, change in changes.items():
        rewritten(original[0], tmp_path / f"{name}.zip", change)
    for name in ["cut", "flipped", *changes]:
        cause = "newer ems" if name in ("format", "version") else "cut off, damaged or not a backup"
        assert cause in refusal(copy.ems("restore", tmp_path / f"{name}.zip"))
    assert "No such file" in refusal(copy.ems("restore", tmp_path / "absent.zip"))
    assert (contents(copy), stored_files(copy)) == (before, files)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_write_that_fails_midway_changes_nothing(copy, original, tmp_path):
    """A limit on the size of files stands in for a disk that fills after it was found to have room."""
    copy.python(RENAME)
    before, kept = contents(copy), tmp_path / "kept.zip"
    kept.write_bytes(original[0].read_bytes())
    for arguments in (["restore", original[0]], ["backup", kept]):
        command = ["sh", "-c", 'ulimit -f 200; exec "$@"', "sh", sys.executable, "-m", "ems", *arguments]
        refusal(subprocess.run(command, env=command_environment(copy.data_dir), capture_output=True, text=True))
    assert (contents(copy), kept.read_bytes()) == (before, original[0].read_bytes())
    assert not [*tmp_path.glob("*.part"), *copy.data_dir.glob("tmp/*")]


def test_the_files_stay_if_a_restore_fails_after_its_records_are_in_place(empty, original):
    empty.python(SECRET_IS_IN_USE % str(original[0]))
    assert len(stored_files(empty)) == 2


@pytest.mark.slow
def test_a_restore_waits_for_the_server_to_stop_and_can_be_undone(copy, original):
    copy.python(RENAME)
    later = contents(copy)
    copy.start()
    assert "Stop it" in refusal(copy.ems("restore", original[0]))
    copy.kill()
    kept = json.loads(copy.run("restore", original[0], "--json"))["kept"]
    assert contents(copy) == original[1]
    copy.run("restore", kept)
    assert contents(copy) == later


@pytest.mark.slow
def test_records_from_a_newer_version_are_not_served_and_are_set_aside_by_a_restore(copy, original):
    execute(copy, FROM_THE_FUTURE)
    assert "newer ems" in refusal(copy.ems("serve", "--port", copy.port))
    kept = Path(json.loads(copy.run("restore", original[0], "--json"))["kept"])
    assert contents(copy) == original[1]
    if POSTGRES:
        execute(copy, f'SELECT 1 / count(*) FROM "{kept.name}".accounts_user')
    else:
        with closing(sqlite3.connect(kept / "ems.sqlite3")) as aside:
            assert aside.execute("SELECT 1 FROM django_migrations WHERE name = '9999_later'").fetchall()


def test_a_damaged_database_is_replaced_and_kept(original, tmp_path):
    site = Site(tmp_path, DATABASE_URL="")
    (site.data_dir / "ems.sqlite3").write_bytes(b"scrambled" * 1000)
    someones_copy = site.data_dir / "ems.sqlite3-old"
    someones_copy.touch()
    assert "not a database" in refusal(site.ems("verify"))
    kept = Path(json.loads(site.run("restore", original[0], "--json"))["kept"])
    assert (kept / "ems.sqlite3").read_bytes() == b"scrambled" * 1000
    assert contents(site) == original[1]
    assert someones_copy.exists()


@pytest.mark.slow
def test_text_that_only_sqlite_would_take_arrives(empty, original, tmp_path):
    source = Site(tmp_path / "source", DATABASE_URL="")
    source.run("restore", original[0])
    source.python(RENAME.replace("'Later'", "'长' * 500 + chr(0)"))
    source.run("backup", tmp_path / "long.zip")
    empty.run("restore", tmp_path / "long.zip")
    assert empty.python(
        "from audits.accounts.models import User; print(len(User.objects.get(username='admin').name))"
    ) == 500 + (not POSTGRES)


@pytest.mark.slow
def test_the_page_does_not_offer_to_undo_a_restore(copy, original):
    copy.run("restore", original[0])
    copy.start()
    page = Visitor(copy, "admin").get("/settings/backups/").text
    assert "before-restore.zip" in page
    assert "restore FILE.zip" in page
