"""A small site with something of everything, and a way to tell whether two sites hold the same."""

import zipfile
from contextlib import contextmanager
from pathlib import Path

from tests.server import POSTGRES, Site

FILL = """
from allauth.mfa.totp.internal.auth import TOTP
from audits.accounts.models import Department
from audits.api.models import Token
from tests.campaigns.builders import raised_finding
from tests.cast import create_cast
from tests.standards.builders import import_clauses
cast = create_cast()
raised_finding(cast)
import_clauses("Q/T 1", ("1", "贮存", "危险废物应分区贮存。"))
TOTP.activate(cast.manager, "JBSWY3DPEHPK3PXP")
Token.objects.create(user=cast.auditor, name="ledger", digest=Token.digest_of("a token"))
Department.objects.create(pk=None, name="gone").delete()
"""
CONTENTS = """
import hashlib, json
from django.apps import apps
from django.conf import settings
from ems.backups.schema import last_keys
tables = {"secret": settings.SECRET_KEY, "keys": {table: last for table, last in last_keys().items() if last}}
tables["keys"].pop("django_migrations")
for model in apps.get_models(include_auto_created=True):
    if model.__name__ not in ("Session", "Job", "SiteKey"):
        rows = json.dumps(list(model._base_manager.order_by("pk").values_list()), sort_keys=True, default=str)
        tables[model._meta.label] = hashlib.sha256(rows.encode()).hexdigest()
print(json.dumps(tables))
"""
MOVE_TO_POSTGRES = """
from django.conf import settings
from django.db import transaction
from ems.backups import records
from ems.backups.schema import Schema, sqlite_file, using
with sqlite_file(settings.DATA_DIR / "ems.sqlite3") as released:
    with using(released):
        schema = Schema()
    Schema().migrate(schema.latest)
    with transaction.atomic():
        records.copy_rows(released, schema.registry())
"""


def contents(site):
    return site.python(CONTENTS)


def stored_files(site):
    return sorted(site.data_dir.glob("files/??/*"))


@contextmanager
def filled(folder, **environment):
    with Site(folder, **environment).stopped() as site:
        site.run("verify")
        site.python(FILL)
        yield site


@contextmanager
def released_site(folder, **environment):
    """A stopped site as version 0.1.0 left it, on the suite's kind of database."""
    with zipfile.ZipFile(Path(__file__).with_name("released-folder.zip")) as archive:
        archive.extractall(folder)
    with Site(folder, **environment).stopped() as site:
        if POSTGRES and "DATABASE_URL" not in environment:
            site.python(MOVE_TO_POSTGRES)
        yield site
