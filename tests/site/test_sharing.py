"""Two machines, one site: they have only PostgreSQL, the bucket and the secret in common."""

import hashlib
import json

import pytest

from tests.server import POSTGRES, Site, postgres_database, refusal, wait_for
from tests.standards.builders import sample_pdf
from tests.support import picture
from tests.visitor import Visitor

ROW = """
from tests.campaigns.builders import department_audit
from tests.cast import create_cast
print(department_audit(create_cast()).items.first().pk)
"""


@pytest.mark.slow
@pytest.mark.skipif(not POSTGRES, reason="needs PostgreSQL")
def test_two_web_processes_share_postgresql_and_s3(tmp_path, bucket):
    with postgres_database() as database:
        shared = bucket.environment | {"DATABASE_URL": database, "EMS_SECRET_KEY": "shared " * 10}
        with Site(tmp_path / "a", "--no-worker", **shared) as first, Site(tmp_path / "b", **shared) as second:
            row, photo = first.python(ROW), picture("现场.png").read()
            user = Visitor(first, "manager")
            draft = user.post("/standards/import/", files={"file": ("a.pdf", sample_pdf())}).headers["Location"]
            wait_for(lambda: user.get(draft).status_code == 200)  # read by the other machine's worker
            standard = user.post(second.url + draft, {"code": "Q/S 1", "title": "共用"}).headers["Location"]
            user.post(f"/evidence/on/campaigns.item/{row}/", files={"file": ("现场.png", photo)}).raise_for_status()

            for site in (first, second):
                assert "Q/S 1" in user.get(f"{site.url}/search/?q=相关方").text
                assert user.get(f"{site.url}{standard}pages/1.jpg").content.startswith(b"\xff\xd8")
                assert user.get(f"{site.url}{standard}original.pdf").content == sample_pdf()
                assert user.get(f"{site.url}/evidence/1/file/").content == photo
                assert user.get(f"{site.url}/evidence/1/thumbnail.jpg").ok
                assert not list(site.data_dir.glob("files/*"))
            save = f"/audits/rows/{row}/save/"
            assert user.post(first.url + save, {"notes": "甲"}).status_code == 200
            assert user.post(second.url + save, {"notes": "乙"}).status_code == 409
            second.run("backup", tmp_path / "site.zip")
            assert "Stop it" in first.ems("restore", tmp_path / "site.zip").stderr
            assert "Traceback" not in first.console + second.console

    alone = Site(tmp_path / "c", DATABASE_URL="")
    alone.run("restore", tmp_path / "site.zip")
    assert any(alone.data_dir.glob(f"files/??/{hashlib.sha256(photo).hexdigest()}"))
    assert json.loads(alone.run("verify", "--json")) == []


@pytest.mark.slow
def test_files_move_into_a_bucket_and_a_wrong_key_gets_one_line(tmp_path, bucket):
    here = Site(tmp_path / "here", DATABASE_URL="")
    here.run("verify")
    here.python("from tests.standards.builders import import_sample; import_sample()")
    here.run("backup", tmp_path / "site.zip")
    there = Site(tmp_path / "there", DATABASE_URL="", **bucket.environment)
    there.run("restore", tmp_path / "site.zip")
    there.run("verify")
    assert not list(there.data_dir.glob("files/*"))
    there.environment["EMS_S3_SECRET_KEY"] = "mistyped"
    assert "bucket" in refusal(there.ems("serve", "--port", there.port))
    assert "bucket" in refusal(there.ems("backup"))
