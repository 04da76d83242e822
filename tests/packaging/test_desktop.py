"""The server behind the Windows window. The window itself is tested under Wine, in test_windows_zip.py."""

import sys

import psutil
import pytest
import requests

from audits.common import processes
from ems.desktop import server as desktop
from ems.desktop.server import DesktopServer
from tests.server import free_port, is_alive, wait_for
from tests.support import command_environment


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", command_environment(tmp_path))
    first = free_port()
    monkeypatch.setattr(desktop, "PORTS", range(first, first + 20))
    server = DesktopServer(tmp_path)
    yield server
    server.stop()


def listening_addresses(server):
    connections = (each for process in processes.family(server.process) for each in process.net_connections())
    return {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN}


@pytest.mark.slow
def test_the_office_is_let_in_only_once_asked_and_the_browser_stays_on_this_machine(server, tmp_path):
    server.start()
    link = wait_for(server.first_page)
    assert listening_addresses(server) == {"127.0.0.1"}
    first_family = processes.family(server.process)

    server.lets_office_in = True
    server.start()
    assert not any(map(is_alive, first_family))
    assert wait_for(server.first_page) == link
    assert listening_addresses(server) == {"0.0.0.0"}
    with requests.Session() as session:
        session.trust_env = False
        assert "创建管理员" in session.get(link).text
    second = DesktopServer(tmp_path)
    assert second.lets_office_in
    assert second.is_listening()
    server.stop()
    assert not second.is_listening()


@pytest.mark.parametrize(
    ("printed", "page"),
    [
        ("Warning: see https://docs.example.com/en/5.2/ref/\n", None),
        (
            "ems is running at http://192.168.1.5:8000/\nems is running at http://127.0.0.1:8000/\n",
            "http://127.0.0.1:8000/",
        ),
        (
            "运行于 https://ems.test/\r\n运行于 http://127.0.0.1:8000/\r\n链接：https://ems.test/setup/1f/\r\n",
            "https://ems.test/setup/1f/",
        ),
    ],
)
def test_the_first_page(server, printed, page):
    server.log.write_bytes(printed.encode())
    assert server.first_page() == page


def test_a_data_folder_has_one_window_and_another_version_is_told_apart(server, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", "/old/ems-1/runtime")
    assert server.claim()
    second = DesktopServer(tmp_path)
    assert not second.claim()
    assert second.other_program() is None
    monkeypatch.setattr(sys, "prefix", "/new/ems-2/runtime")
    assert second.other_program().name == "ems-1"
