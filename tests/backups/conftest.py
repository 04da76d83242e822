import shutil

import pytest

from audits.common import storage
from tests.backups.sites import contents, filled
from tests.server import POSTGRES, Site
from tests.site.services import bucket, s3  # noqa: F401


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """A backup of a site on SQLite, and what that site held."""
    folder = tmp_path_factory.mktemp("original")
    with filled(folder, DATABASE_URL="") as site:
        site.run("backup", folder / "site.zip")
        return folder / "site.zip", contents(site)


@pytest.fixture
def empty(tmp_path):
    with Site(tmp_path).stopped() as site:
        yield site


@pytest.fixture
def copy(empty, original):
    """A stopped site that holds what the original does."""
    if POSTGRES:
        empty.run("restore", original[0])
    else:
        shutil.copytree(original[0].with_name("data"), empty.data_dir, dirs_exist_ok=True)  # much quicker
    return empty


@pytest.fixture(params=["folder", "bucket"])
def vault(request, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    if request.param == "bucket":
        settings.STORAGES = settings.STORAGES | {"default": request.getfixturevalue("bucket").storage}
    return storage.vault
