import json
import shutil
import zipfile

import pytest

from tests.backups.sites import contents, files_under, pass_days, stored_files
from tests.server import Site, refusal
from tests.visitor import Visitor

ADD_PHOTOS = """
import random
from django.core.files.base import ContentFile
from audits.common import storage
from audits.evidence.models import Evidence
photo = Evidence.objects.first()
for seed in range(10):
    photo.pk, photo.file = None, storage.store(ContentFile(random.Random(seed).randbytes(500_000)))
    photo.save()
"""
# The backup folder is on a disk of its own, where it may take this many bytes.
ON_A_SMALL_DISK = """
import json, shutil, types
from unittest.mock import patch
from django.conf import settings
from audits.common.errors import Refusal
from ems.backups import disk, shelf
def usage(folder, usual=shutil.disk_usage):
    if folder != settings.BACKUP_DIR:
        return usual(folder)
    used = sum(path.stat().st_size for path in settings.BACKUP_DIR.rglob("*") if path.is_file())
    return types.SimpleNamespace(free=disk.SPARE + %d - used)
with patch.object(shutil, "disk_usage", usage):
    try:
        shelf.add(shelf.Occasion.%s)
    except Refusal as refusal:
        print(json.dumps(str(refusal)))
"""
# Another process thins out after each file that this backup adds to the pool.
THINNED_MEANWHILE = """
from ems.backups import archive, shelf
path, _ = shelf.add(shelf.Occasion.DAILY, lambda done, total: shelf.thin_out(shelf.Occasion.DAILY))
with archive.opened(path) as backup:
    print(len(backup.damaged_files()))
"""
# Windows cannot delete a file that is open.
THINNED_DURING_A_DOWNLOAD = """
import json, pathlib
from unittest.mock import patch
from ems.backups import shelf
for _ in range(2):
    shelf.add(shelf.Occasion.DAILY)
with patch.object(pathlib.Path, "unlink", side_effect=PermissionError):
    shelf.thin_out(shelf.Occasion.DAILY)
during = len(shelf.backups())
shelf.thin_out(shelf.Occasion.DAILY)
print([during, len(shelf.backups())])
"""


def size_of(folder):
    return sum(path.stat().st_size for path in files_under(folder))


def dailies(site):
    return sorted(site.data_dir.glob("backups/*-daily.zip"))


def test_a_week_takes_little_more_than_one_backup_and_a_download_is_whole(copy, tmp_path):
    copy.python(ADD_PHOTOS)
    assert pass_days(copy, *range(9)) == []
    assert len(dailies(copy)) == 7
    assert size_of(copy.data_dir / "backups") < 1.3 * size_of(copy.data_dir / "files")

    before = contents(copy)
    copy.start()
    download = Visitor(copy, "admin").get(f"/settings/backups/{dailies(copy)[0].name}")
    (tmp_path / "download.zip").write_bytes(download.content)
    manifest = json.loads(zipfile.Path(tmp_path / "download.zip", "manifest.json").read_bytes())
    assert (manifest["format"], "pool" in manifest) == (1, False)
    other = Site(tmp_path / "other", DATABASE_URL="")
    other.run("restore", tmp_path / "download.zip")
    other.run("verify")
    assert contents(other)["evidence.Evidence"] == before["evidence.Evidence"]


def test_a_file_leaves_the_pool_with_the_last_backup_that_has_it(copy):
    copy.environment["EMS_DAILY_BACKUPS"] = "2"
    pass_days(copy, 0)
    copy.python("from audits.evidence.models import Evidence; Evidence.objects.all().delete()")
    pass_days(copy, 1)
    assert len(list(copy.data_dir.glob("backups/files-*/*/*"))) == 2
    pass_days(copy, 2)
    assert len(list(copy.data_dir.glob("backups/files-*/*/*"))) == 1


def test_a_backup_that_was_renamed_to_keep_it_keeps_its_files(copy):
    pass_days(copy, 0)
    [daily] = dailies(copy)
    kept = daily.rename(daily.with_name("外审之前.zip"))
    copy.python("from audits.evidence.models import Evidence; Evidence.objects.all().delete()")
    pass_days(copy, 1)
    copy.run("verify", kept)


def test_a_backup_under_way_keeps_its_files(copy):
    assert copy.python(THINNED_MEANWHILE) == 0


def test_a_backup_that_is_in_use_is_deleted_the_next_time(copy):
    copy.environment["EMS_DAILY_BACKUPS"] = "1"
    assert copy.python(THINNED_DURING_A_DOWNLOAD) == [2, 1]


def test_with_the_clock_set_back_the_newest_backups_are_the_ones_that_stay(copy):
    copy.environment["EMS_DAILY_BACKUPS"] = "2"
    pass_days(copy, 400, 401)
    from_the_future = dailies(copy)
    assert pass_days(copy, 0, 1) == []
    assert len(dailies(copy)) == 2
    assert not set(dailies(copy)) & set(from_the_future)


@pytest.mark.slow
def test_a_damaged_pool_is_named_and_mended_and_need_not_stop_a_restore(copy, original, tmp_path):
    pass_days(copy, 0)
    [daily] = dailies(copy)
    pooled = sorted(copy.data_dir.glob("backups/files-*/*/*"))[0]
    pooled.write_bytes(b"rotten")
    assert "1 of them are missing or damaged" in refusal(copy.ems("verify", daily))

    other = Site(tmp_path / "other", DATABASE_URL="")
    assert "Copy the whole backup folder" in refusal(other.ems("restore", shutil.copy(daily, tmp_path)))
    assert json.loads(other.run("restore", daily, "--skip-damaged-files", "--json"))["faults"] == 1
    assert len(stored_files(other)) == len(stored_files(copy)) - 1

    copy.run("restore", daily)  # the site has a sound copy
    assert contents(copy) == original[1]
    pass_days(copy, 1)
    copy.run("verify", daily)


def test_old_whole_backups_make_room_on_a_small_disk_but_only_if_that_helps(copy):
    copy.python(ADD_PHOTOS)
    copy.python("from ems.backups import shelf; [shelf.add(shelf.Occasion.MANUAL) for _ in range(4)]")
    for path in copy.data_dir.glob("backups/*-manual.zip"):
        path.rename(path.with_name(path.name.replace("manual", "daily")))
    old, used = dailies(copy), size_of(copy.data_dir / "backups")
    assert "too full" in copy.python(ON_A_SMALL_DISK % (used // 5, "DAILY"))
    assert "too full" in copy.python(ON_A_SMALL_DISK % (used, "RESTORE"))  # it may be restoring one of them
    assert dailies(copy) == old
    # Half a backup too many is there already, so two must go for a new one.
    assert copy.python(ON_A_SMALL_DISK % (used * 7 // 8, "DAILY")) is None
    assert [path.exists() for path in old] == [False, False, True, True]
