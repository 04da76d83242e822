"""Nothing is swept or rotated where the database, the file store and the backups are not of one site."""

import json
import zipfile
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.backups.sites import (
    contents,
    files_under,
    lose_database,
    pass_days,
    released_site,
    start_unhealthy,
    stored_files,
)
from tests.browser import chromium, open_page, screenshot, sign_in
from tests.server import Site, refusal

FORTNIGHT = [2, 3, 14, 15]
IN_BUCKET = """
import json
from audits.common.storage import vault
print(json.dumps(sorted(name for name, _written in vault.inventory())))
"""


def shelve_as_released(site, made_at):
    """A daily backup as version 0.1.0 named it, with this site's secret."""
    path = site.data_dir / "backups" / f"ems-{made_at.replace('-', '')}-020000-daily.zip"
    path.parent.mkdir(exist_ok=True)
    changes = {"secret": (site.data_dir / "secret.key").read_text(), "made_at": f"{made_at}T02:00:00+08:00"}
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, json.dumps(json.loads(content) | changes) if name == "manifest.json" else content)
    return path


@pytest.mark.slow
def test_a_lost_database_is_seen_destroys_nothing_and_is_restored_from_the_consoles_link(copy, original, tmp_path):
    copy.environment["EMS_DAILY_BACKUPS"] = "1"
    assert pass_days(copy, 0) == []
    files, backups = stored_files(copy), files_under(copy.data_dir / "backups")
    lose_database(copy)

    done = copy.ems("verify", "--json")
    assert refusal(done)
    assert [problem["kind"] for problem in json.loads(done.stdout)] == ["identity"]
    assert "not the one" in refusal(copy.ems("backup", tmp_path / "empty.zip"))
    assert "not the one" in copy.ems("search", "贮存").stderr
    assert len(pass_days(copy, *FORTNIGHT)) == len(FORTNIGHT)
    assert (stored_files(copy), files_under(copy.data_dir / "backups")) == (files, backups)

    link = start_unhealthy(copy)
    assert "/setup/" not in copy.console
    assert requests.get(f"{copy.url}/healthz").status_code == 503
    assert requests.get(link[:-2] + "x/").status_code == 404
    with chromium() as browser:
        page = open_page(browser, copy)
        page.goto("/")
        expect(page.get_by_text("数据库已丢失")).to_be_visible()
        page.goto(link)
        screenshot(page, "recover")
        page.get_by_role("button", name="恢复此备份").click()
        expect(page.get_by_role("heading", name="正在恢复")).to_be_visible()
        screenshot(page, "restoring")
        expect(page.get_by_role("heading", name="备份已恢复")).to_be_visible()
        screenshot(page, "restored")
        assert contents(copy) == original[1]
        page.get_by_role("link", name="首页").click()
        sign_in(page, "admin")
    assert copy.is_healthy()
    assert requests.get(link).url.endswith("/account/login/")
    copy.kill()
    pass_days(copy, 1)
    assert len(list(copy.data_dir.glob("backups/*-daily.zip"))) == 1  # it is the same site again


def test_a_new_site_in_place_of_a_lost_one_leaves_its_files_and_backups(copy):
    copy.environment["EMS_DAILY_BACKUPS"] = "1"
    pass_days(copy, 0)
    files, backups = stored_files(copy), files_under(copy.data_dir / "backups")
    lose_database(copy)
    link = start_unhealthy(copy)
    with requests.Session() as visitor:
        visitor.get(link)
        answer = visitor.post(link, {"accept": "", "csrfmiddlewaretoken": visitor.cookies["csrftoken"]})
    assert "/setup/" in answer.url
    assert copy.is_healthy()
    copy.kill()
    copy.add_cast()
    assert pass_days(copy, *FORTNIGHT) == []
    assert stored_files(copy) == files
    assert backups < files_under(copy.data_dir / "backups")


def test_a_database_that_is_deleted_under_a_running_server_is_not_healthy(tmp_path):
    with Site(tmp_path, DATABASE_URL="").prepared() as site:
        lose_database(site)
        assert "deleted" in requests.get(f"{site.url}/healthz").json()["status"]


@pytest.mark.slow
def test_an_upgraded_site_takes_over_its_old_backups(tmp_path):
    with released_site(tmp_path, EMS_DAILY_BACKUPS="1") as site:
        old = shelve_as_released(site, "2026-12-01")
        site.run("verify")
        assert pass_days(site, 0) == []
        assert not old.exists()


@pytest.mark.slow
def test_a_released_site_that_had_already_lost_its_database_is_seen(tmp_path):
    with released_site(tmp_path, EMS_DAILY_BACKUPS="1") as site:
        old, files = shelve_as_released(site, "2020-01-01"), stored_files(site)
        lose_database(site)
        assert refusal(site.ems("verify"))
        site.add_cast()  # not even someone who goes on working makes it forget
        assert refusal(site.ems("verify"))
        assert pass_days(site, *FORTNIGHT) == []
        assert (old.exists(), stored_files(site)) == (True, files)
        site.run("restore", old)
        site.run("verify")


@pytest.mark.slow
def test_a_released_site_that_was_set_up_over_a_lost_one_is_seen(tmp_path):
    with released_site(tmp_path, EMS_DAILY_BACKUPS="1") as site:
        of_the_lost_site = shelve_as_released(site, "2020-01-01")
        assert refusal(site.ems("verify"))
        site.run("verify", "--accept-records")
        assert pass_days(site, *FORTNIGHT) == []
        assert of_the_lost_site.exists()


@pytest.mark.slow
def test_a_copy_that_shares_the_bucket_and_the_backup_folder_leaves_the_original_alone(original, bucket, tmp_path):
    shared = bucket.environment | {"EMS_BACKUP_DIR": str(tmp_path / "share"), "EMS_DAILY_BACKUPS": "1"}
    with Site(tmp_path / "first", **shared).stopped() as first, Site(tmp_path / "second", **shared).stopped() as second:
        first.run("restore", original[0])
        pass_days(first, 0)
        [daily], backups = tmp_path.glob("share/*.zip"), files_under(tmp_path / "share")
        assert refusal(second.ems("verify"))
        second.run("restore", daily)
        second.python("from audits.evidence.models import Evidence; Evidence.objects.all().delete()")
        stored = first.python(IN_BUCKET)
        assert pass_days(second, *FORTNIGHT) == []
        assert first.python(IN_BUCKET) == stored
        assert backups < files_under(tmp_path / "share")
        assert len(list(tmp_path.glob("share/*.zip"))) == 2
        first.run("verify")
