"""A later version is this one with another migration, which the tests write."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.backups.sites import contents
from tests.server import refusal
from tests.support import ROOT

MIGRATION = """
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("accounts", %r)]
    operations = [migrations.RunSQL(%r)]
"""
RENAME = "UPDATE accounts_user SET name = 'Migrated' WHERE username = 'admin'"
NAME = "from audits.accounts.models import User; print(int(User.objects.get(username='admin').name == 'Migrated'))"


@pytest.fixture
def install(tmp_path):
    def later_version(site, *statements):
        folder = shutil.copytree(ROOT / "audits/accounts/migrations", tmp_path / "later/later_migrations")
        last = max(path.stem for path in folder.glob("0*.py"))
        for number, sql in enumerate(statements):
            (folder / f"900{number}.py").write_text(MIGRATION % (last, sql))
            last = f"900{number}"
        settings = "from ems.settings import *\nMIGRATION_MODULES = {'accounts': 'later_migrations'}"
        (folder.parent / "later_settings.py").write_text(settings)
        path = os.pathsep.join([str(ROOT), str(folder.parent)])
        site.environment |= {"PYTHONPATH": path, "DJANGO_SETTINGS_MODULE": "later_settings"}

    return later_version


def test_serve_backs_up_then_migrates_and_the_earlier_version_restores_that_backup(copy, original, install):
    install(copy, RENAME)
    copy.start()
    assert copy.python(NAME)
    copy.kill()
    [backup] = copy.data_dir.glob("backups/*-before-upgrade.zip")
    copy.environment.clear()
    copy.run("restore", backup)
    assert contents(copy) == original[1]


def test_a_failed_upgrade_serves_nothing_and_changes_nothing(copy, original, install):
    install(copy, RENAME, "SELECT * FROM no_such_table")
    assert "no_such_table" in refusal(copy.ems("serve", "--port", copy.port))
    copy.environment.clear()
    assert contents(copy) == original[1]
    copy.run("verify")


def test_an_older_backup_is_migrated_and_a_newer_one_refused(empty, original, install, tmp_path):
    install(empty, RENAME)
    empty.run("restore", original[0])
    assert empty.python(NAME)
    empty.run("backup", tmp_path / "later.zip")
    empty.environment.clear()
    assert "newer ems" in refusal(empty.ems("restore", tmp_path / "later.zip"))


def test_commands_that_start_together_on_an_empty_folder_all_succeed(empty):
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda _: empty.run("search", "相关方", "--json"), range(4)))) == 1
