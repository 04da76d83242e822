"""Cookies, host names and addresses: where a site stands among others."""

import socket
from types import SimpleNamespace

import psutil
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from audits.common import configuration, network
from tests.server import Site
from tests.support import PASSWORD
from tests.visitor import Visitor

ADAPTERS = {
    "lo": "127.0.0.1",
    "vbox": "192.168.56.1",
    "vmware": "192.168.80.1",
    "proxy": "198.18.0.1",
    "wifi": "172.20.3.7",
    "off": "10.0.0.2",
    "unplugged": "169.254.3.4",
}
LINUX_TABLE = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
proxy\t00000000\t020012C6\t0003\t0\t0\t0\t00000000\t0\t0\t0
vmware\t0050A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0
wifi\t00000000\t010314AC\t0003\t0\t0\t600\t00000000\t0\t0\t0
"""
WINDOWS_TABLE = """活动路由:\r
网络目标        网络掩码          网关       接口   跃点数\r
          0.0.0.0          0.0.0.0       198.18.0.2       198.18.0.1      0\r
          0.0.0.0          0.0.0.0       172.20.3.1       172.20.3.7     35\r
     192.168.80.0    255.255.255.0            在链路上      192.168.80.1    291\r
永久路由:\r
          0.0.0.0          0.0.0.0     192.168.80.2     默认\r
"""


@pytest.mark.parametrize("windows", [False, True])
def test_the_default_routes_address_comes_first(monkeypatch, tmp_path, windows):
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in ADAPTERS.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "off") for name in entries})
    monkeypatch.setattr(psutil, "WINDOWS", windows)
    monkeypatch.setattr(network.subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=WINDOWS_TABLE.encode("gbk")))
    monkeypatch.setattr(network, "LINUX_ROUTES", tmp_path / "route")
    network.LINUX_ROUTES.write_text(LINUX_TABLE)
    assert network.find_addresses() == ["172.20.3.7", "192.168.80.1", "198.18.0.1", "192.168.56.1", "127.0.0.1"]


def test_links_follow_a_changed_address(settings, monkeypatch):
    settings.SERVED_URL = "http://0.0.0.0:8000"
    for address in ("192.168.1.20", "192.168.1.77"):
        monkeypatch.setattr(configuration, "own_addresses", [address].copy)
        assert configuration.served_urls() == [f"http://{address}:8000"]


@pytest.mark.slow
def test_a_site_and_its_restored_copy_keep_one_browser_signed_in_to_both(tmp_path):
    with Site(tmp_path / "first") as first, Site(tmp_path / "copy").stopped() as copy:
        first.add_cast()
        first.run("backup", tmp_path / "site.zip")
        copy.run("restore", tmp_path / "site.zip")
        copy.start()
        browser = Visitor(first, "manager")
        token = browser.get("/account/logout/").text.partition('name="csrfmiddlewaretoken" value="')[2][:64]
        browser.get(copy.url + "/account/login/")
        assert browser.post(copy.url + "/account/login/", {"login": "admin", "password": PASSWORD}).status_code == 302
        assert [browser.get(site.url + "/standards/").status_code for site in (first, copy)] == [200, 200]
        assert browser.post("/account/logout/", {"csrfmiddlewaretoken": token}).status_code == 302
        assert [browser.get(site.url + "/standards/").status_code for site in (first, copy)] == [302, 200]


def test_djangos_usual_cookie_names_still_work(cast, settings):
    script = Client(enforce_csrf_checks=True)
    token = script.get("/account/login/").cookies["csrftoken"]
    assert token["samesite"] == "Lax"
    del script.cookies[settings.CSRF_COOKIE_NAME]
    form = {"login": "manager", "password": PASSWORD}
    assert script.post("/account/login/", form, headers={"X-CSRFToken": token.value}).status_code == 302
    assert "sessionid" not in script.cookies

    earlier = Client()
    earlier.cookies["sessionid"] = script.cookies[settings.SESSION_COOKIE_NAME].value
    assert earlier.get("/standards/").status_code == 200


def test_too_many_files_at_once_are_refused_with_the_limit(cast, as_user):
    def send(count):
        files = [SimpleUploadedFile(f"{number}.pdf", b"x") for number in range(count)]
        return as_user(cast.manager).post("/standards/import/", {"other": files}, headers={"Accept": "text/html"})

    assert send(1000).status_code != 400
    assert "At most 1000 files can be sent at once" in send(1001).text
