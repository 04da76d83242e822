import pytest
from django.core.files.base import ContentFile

from audits.accounts.models import Organisation
from audits.common import storage


def test_every_way_to_read_a_file_checks_it(vault, db):
    name = storage.store(ContentFile(b"as it was signed"))
    with Organisation(logo=name).logo.open() as file:
        assert (file.read(), storage.fault(name)) == (b"as it was signed", None)

    vault.delete(name)
    assert storage.fault(name) == "missing"
    vault.save(name, ContentFile(b"as it was"))
    assert storage.fault(name) == "altered"
    for read in (Organisation(logo=name).logo.open, lambda: vault.open(name), lambda: storage.local_path(name)):
        with pytest.raises(storage.AlteredFile, match="ems verify --repair"):
            read()


def test_a_bucket_that_is_gone_is_named_and_the_backups_can_still_be_reached(bucket, settings, cast, as_user):
    bucket.storage["OPTIONS"]["bucket_name"] = "deleted"
    settings.STORAGES = settings.STORAGES | {"default": bucket.storage}
    admin = as_user(cast.admin)
    assert "cannot use the bucket deleted" in admin.get("/settings/backups/").text
    assert admin.get("/healthz").json() == {"status": "the file store does not answer"}
