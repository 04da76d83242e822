import base64
import re
import socket

import cv2
import numpy
import pytest

from audits.accounts.models import Organisation
from audits.campaigns import findings
from audits.common import configuration, history
from tests.jobs.mail_server import SECRET
from tests.server import Site, wait_for
from tests.submissions import submit
from tests.support import run_jobs
from tests.visitor import Visitor

PAGE = "/settings/server/"


@pytest.fixture
def admin(cast, as_user, mail_server):
    cast.admin.email = "it@factory.test"
    cast.admin.save()
    return as_user(cast.admin)


def change(admin, name, **typed):
    """The form's errors."""
    answer = submit(admin, admin.get(f"{PAGE}{name}/"), **typed)
    return {} if answer.status_code == 302 else answer.context["form"].errors


def press_test(admin, name):
    return admin.post(f"{PAGE}{name}/test/", follow=True).text


def test_the_mail_server_is_tested_and_its_password_never_shown(admin, mail_server):
    assert not change(admin, "mail", password="mistyped")
    assert "refuses the account or its password" in press_test(admin, "mail")
    assert not change(admin, "mail", password=SECRET)
    assert not change(admin, "mail", sender="ehs@factory.test")  # which keeps the password
    page = press_test(admin, "mail")
    assert "A test letter was sent to it@factory.test" in page
    assert [(letter["From"], letter["To"]) for letter in mail_server.letters] == [
        ("ehs@factory.test", "it@factory.test")
    ]
    noted = [each.reason for each in history.changes_of(Organisation.current())]
    assert "→ ehs@factory.test" in noted[0]
    assert SECRET not in page + admin.get(f"{PAGE}mail/").text + "".join(noted)

    assert list(change(admin, "mail", host="localhost")) == ["password"]
    assert list(change(admin, "mail", password="密码")) == ["password"]
    mail_server.fault = "is down"
    assert "The letter was not sent" in press_test(admin, "mail")
    assert not change(admin, "mail", host="")
    assert configuration.mail_server() is None


def test_letters_that_waited_for_the_right_password_go_out_when_it_is_saved(admin, cast, mail_server):
    change(admin, "mail", password="mistyped")
    cast.member.email = "member@factory.test"
    cast.member.save()
    findings.raise_finding(cast.auditor, requirement="应有标签", source="other", fact="x", department=cast.workshop)
    run_jobs()
    change(admin, "mail", password=SECRET)
    run_jobs()
    assert mail_server.recipients == ["member@factory.test"]


def test_a_backup_folder_is_taken_only_if_backups_can_be_kept_there(admin, settings, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("share")
    (elsewhere / "a file").touch()
    for folder, cause in [
        ("backups", "whole path"),
        (settings.DATA_DIR / "tmp", "outside the data folder"),
        (elsewhere / "a file" / "ems", "cannot write"),
    ]:
        assert cause in change(admin, "backups", folder=folder)["folder"][0]
    assert not change(admin, "backups", folder=f'"{elsewhere / "体系 备份"}"')
    assert configuration.backup_folder() == elsewhere / "体系 备份"
    assert "ems can write to" in press_test(admin, "backups")
    assert not change(admin, "backups", folder="")
    assert configuration.backup_folder() == settings.DATA_DIR / "backups"


@pytest.mark.parametrize("url", ["ems.test", "http://ems.test/ems", "http://a:b@ems.test", "http://ems.test:99999"])
def test_a_base_address_must_be_only_a_host_and_port(admin, url):
    assert "Write it like" in change(admin, "address", url=url)["url"][0]


def test_the_environment_wins(admin, settings, monkeypatch):
    change(admin, "address", url="http://saved.test")
    form = admin.get(f"{PAGE}address/")
    settings.BASE_URL = "https://given.test"
    monkeypatch.setenv("EMS_BASE_URL", settings.BASE_URL)
    assert configuration.base_url() == "https://given.test"
    submit(admin, form, url="http://other.test")
    assert f'href="{PAGE}address/"' not in admin.get(PAGE).text
    settings.BASE_URL = ""
    assert configuration.base_url() == "http://saved.test"


def test_the_phone_page_shows_the_likeliest_address_as_a_qr_code(cast, as_user, settings, monkeypatch):
    client = as_user(cast.auditor)
    assert "--host 0.0.0.0" in client.get("/phone/", headers={"Host": "localhost:8000"}).text
    settings.SERVED_URL = "http://0.0.0.0:8000"
    monkeypatch.setattr(configuration, "own_addresses", lambda: ["172.20.3.7", "192.168.56.1", "127.0.0.1"])
    page = client.get("/phone/", headers={"Host": "localhost:8000"}).text
    png = base64.b64decode(re.search(r'base64,([^"]+)', page)[1])
    picture = cv2.imdecode(numpy.frombuffer(png, "uint8"), cv2.IMREAD_GRAYSCALE)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == "http://172.20.3.7:8000/"
    assert "http://192.168.56.1:8000/" in page
    assert "127.0.0.1" not in page


@pytest.mark.slow
def test_a_running_site_and_its_jobs_follow_the_page_at_once(tmp_path):
    with Site(tmp_path / "site") as site, Site(tmp_path / "other") as other, socket.socket() as deaf:
        site.add_cast()
        deaf.bind(("127.0.0.1", 0))
        admin = Visitor(site, "admin", "en")
        for url, outcome in [
            (f"http://127.0.0.1:{deaf.getsockname()[1]}", "cannot reach"),
            (other.url, "it is not this site"),
            (f"http://localhost:{site.port}", "leads to this site"),
        ]:
            assert admin.post(f"{PAGE}address/", {"url": url}).status_code == 302
            admin.post(f"{PAGE}address/test/")
            assert outcome in admin.get(PAGE).text
        admin.post(f"{PAGE}backups/", {"folder": tmp_path / "share"})
        admin.post("/settings/backups/new/")
        wait_for(lambda: list(tmp_path.glob("share/ems-*")))
