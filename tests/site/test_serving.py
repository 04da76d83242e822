import os
import re
import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
import requests

from audits.common import processes
from ems import addresses
from tests.server import Site, is_alive, refusal, wait_for
from tests.support import PASSWORD, ROOT, ems
from tests.visitor import Visitor

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions")


def job_process(site):
    return next(
        (each for each in processes.family(site.process) if is_alive(each) and "run_job" in each.cmdline()), None
    )


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_stopping_serve_stops_its_children_and_frees_the_port(site, stop):
    site.add_cast()
    Visitor(site, "manager").post("/standards/import/sample/")
    wait_for(lambda: job_process(site))
    family = processes.family(site.process)
    getattr(site.process, stop)()
    wait_for(lambda: not any(map(is_alive, family)))
    site.start()


def test_a_port_in_use_gets_one_line(site):
    assert f"port {site.port}" in refusal(site.ems("serve", "--port", site.port))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"EMS_DATA_DIR": str(ROOT / "README.md/data")}, "cannot write to the data folder"),
        ({"EMS_BASE_URL": "ems.example.com"}, "EMS_BASE_URL must be like"),
        ({"EMS_PROXIES": "yes"}, "EMS_PROXIES must be a whole number"),
        ({"EMS_TIME_ZONE": "Beijing"}, "EMS_TIME_ZONE"),
        ({"EMS_EMAIL_URL": "mail.example.com"}, "EMS_EMAIL_URL must be like"),
        ({"DATABASE_URL": "mysql://127.0.0.1/ems"}, "DATABASE_URL must be like"),
        ({"EMS_S3_BUCKET": "ems"}, "EMS_S3_ENDPOINT"),
    ],
)
def test_a_setting_that_cannot_work_gets_one_line(tmp_path, setting, cause):
    assert cause in refusal(ems(tmp_path, "verify", **setting))


def test_a_database_that_does_not_answer_gets_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgres://ems:hush-hush@127.0.0.1:{deaf.getsockname()[1]}/ems"
        line = refusal(ems(tmp_path, "verify", DATABASE_URL=url))
    assert "connection" in line
    assert "hush-hush" not in line


@posix_only
def test_nothing_in_the_data_folder_is_open_to_others_even_if_the_folder_is(tmp_path):
    tmp_path.chmod(0o755)
    (tmp_path / "settings.env").write_text("\ufeffEMS_BACKUP_DIR=" + str(tmp_path / "copies"))
    assert ems(tmp_path, "backup").returncode == 0
    assert [path.name for path in tmp_path.iterdir() if path.stat().st_mode & 0o077] == ["settings.env"]
    assert len(list(tmp_path.glob("copies/*.zip"))) == 1


def test_the_site_answers_to_its_own_names_and_gives_jobs_its_address(tmp_path):
    with Site(tmp_path) as site, requests.Session() as session:
        session.trust_env = False
        for name, status in [(socket.gethostname(), 200), ("elsewhere.example", 400)]:
            assert session.get(site.url + "/account/login/", headers={"Host": name}).status_code == status
        assert {each.environ()["EMS_SERVED_URL"] for each in site.process.children()} == {site.url}


def test_the_office_address_is_announced_first(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker": "172.17.0.1", "wifi": "192.168.1.20", "off": "10.0.0.2", "lan": "169.254.3.4"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "off") for name in cards})
    assert addresses.reachable_names("0.0.0.0") == ["192.168.1.20", "172.17.0.1", "127.0.0.1"]


@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")
def test_a_wheel_serves_outside_the_checkout(tmp_path, monkeypatch):
    target = tmp_path / "installed"
    subprocess.run(
        ["uv", "pip", "install", "-q", "--no-deps", "-p", sys.executable, "--target", target, ROOT], check=True
    )
    monkeypatch.chdir(tmp_path)
    with Site(tmp_path, PYTHONPATH=str(target)) as site, requests.Session() as session:
        assert site.python("import audits, json; print(json.dumps(audits.__file__))").startswith(os.fspath(target))
        session.trust_env = False
        link = re.search(r"http\S+/setup/\S+", site.console)[0]
        assert "创建管理员" in session.get(link).text
        form = {"name": "EHS", "username": "ehs", "password": PASSWORD}
        page = session.post(link, form | {"csrfmiddlewaretoken": session.cookies["csrftoken"]})
        assert "ISO 14001:2015" in session.get(site.url + "/standards/").text
        for address in re.findall(r'"(/static/[^"#]+)', page.text):
            assert session.get(site.url + address).ok, address
