"""Connections that stop in the middle, on a real server."""

import http.client
import socket
import ssl
import time
from contextlib import ExitStack

import pytest
import requests

from audits.common import processes
from tests.server import Site, wait_for
from tests.site.services import self_signed
from tests.support import PASSWORD

IDLE = 2
MB = 2**20
FILE = "/evidence/1/file/"
PREPARE = """
import json
from django.conf import settings
from django.test import Client
from tests.campaigns.builders import department_audit
from tests.cast import create_cast
cast, client = create_cast(), Client()
client.force_login(cast.manager)
print(json.dumps([department_audit(cast).items.first().pk, client.cookies[settings.SESSION_COOKIE_NAME].value]))
"""


class Caller:
    """Speaks HTTP by hand, so that it can stop anywhere."""

    def __init__(self, site):
        self.site, self.certificate = site, site.environment.get("EMS_TLS_CERTIFICATE")
        self.tls = self.certificate and ssl.create_default_context(cafile=self.certificate)
        row, session = site.python(PREPARE)
        self.upload_path = f"/evidence/on/campaigns.item/{row}/"
        token = "c" * 32
        self.headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token, "Origin": site.url}
        self.content = b"a record\n" * (20 * MB // 9)
        self.request("POST", self.upload_path, files={"file": ("log.txt", self.content)}).raise_for_status()

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env, session.verify = False, self.certificate or True
            return session.request(method, self.site.url + path, headers=self.headers, timeout=60, **options)

    def connect(self):
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
        connection.settimeout(60)
        connection.connect(("127.0.0.1", self.site.port))
        return self.tls.wrap_socket(connection, server_hostname="127.0.0.1") if self.tls else connection

    def begin(self, line, headers, body=b""):
        connection = self.connect()
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        connection.sendall(f"{line} HTTP/1.1\r\nHost: 127.0.0.1:{self.site.port}\r\n{fields}\r\n".encode() + body)
        return connection

    def held_by_the_server(self):
        """Its connections, and its open files of bodies and downloads."""
        held = []
        for process in processes.family(self.site.process):
            held += [
                each for each in process.net_connections("tcp") if each.laddr.port == self.site.port and each.raddr
            ]
            held += [each for each in process.open_files() if "/data/files/" in each.path or "/data/tmp/" in each.path]
        return held


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


@pytest.fixture(scope="module", params=["http", pytest.param("https", marks=pytest.mark.slow)])
def caller(request, tmp_path_factory):
    folder, environment = tmp_path_factory.mktemp("stalls"), {"EMS_IDLE_SECONDS": str(IDLE)}
    if request.param == "https":
        environment["EMS_TLS_CERTIFICATE"], environment["EMS_TLS_KEY"] = self_signed(folder)
    with Site(folder, "--no-worker", **environment).prepared() as site:
        yield Caller(site)
        assert "Traceback" not in site.console
        assert "[ERROR]" not in site.console  # from the web server


def test_the_site_answers_beside_hundreds_of_stalled_connections_and_drops_them(caller):
    form = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": "csrftoken=" + "c" * 32}
    upload = caller.headers | {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": 5 * MB}
    with ExitStack() as stalled:
        for _ in range(50):
            download = stalled.enter_context(caller.begin(f"GET {FILE}", caller.headers))
            stalled.enter_context(caller.begin(f"POST {caller.upload_path}", upload, b"x" * 300_000))
        for _ in range(150):
            body = stalled.enter_context(caller.begin("POST /account/login/", form | {"Content-Length": 99}, b"log"))
            stalled.enter_context(caller.connect())
        assert caller.request("GET", "/standards/").status_code == 200
        wait_for(lambda: not caller.held_by_the_server(), 60)
        assert response_on(body).status == 408
        with pytest.raises((http.client.IncompleteRead, OSError)):
            response_on(download).read()


def test_a_slow_upload_and_a_slow_download_finish(caller):
    files = {"file": ("slow.txt", b"slow\n" * 400_000)}
    prepared = requests.Request("POST", caller.site.url, caller.headers, files).prepare()
    with (
        caller.begin(f"POST {caller.upload_path}", prepared.headers) as upload,
        caller.begin(f"GET {FILE}", caller.headers) as connection,
    ):
        download, received = response_on(connection), b""
        for start in range(0, len(prepared.body), 200_000):  # for twice the idle limit
            time.sleep(IDLE / 5)
            upload.sendall(prepared.body[start : start + 200_000])
            received += download.read(MB)
        assert response_on(upload).status < 400
        assert received + download.read() == caller.content
    assert caller.request("GET", "/evidence/2/file/").content == files["file"][1]


@pytest.mark.parametrize(("signed_in", "megabytes", "status"), [(False, 2, 401), (True, 251, 413)])
def test_a_body_that_is_not_allowed_is_refused_before_it_is_sent(caller, signed_in, megabytes, status):
    headers = (caller.headers if signed_in else {}) | {"Content-Length": megabytes * MB}
    with caller.begin(f"POST {caller.upload_path}", headers) as connection:
        assert response_on(connection).status == status


def test_half_a_form_is_never_acted_on(caller):
    body = f"login=manager&password={PASSWORD}".encode()
    headers = caller.headers | {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": len(body) + 9}
    with caller.begin("POST /account/login/", headers, body) as connection:
        assert response_on(connection).status == 408


def test_downloads_take_no_memory_for_their_size_and_end_with_their_reader(caller):
    before = processes.megabytes(caller.site.process)
    with ExitStack() as readers:
        for _ in range(10):
            response = response_on(readers.enter_context(caller.begin(f"GET {FILE}", caller.headers)))
            readers.enter_context(response).read(MB)
        assert processes.megabytes(caller.site.process) - before < 50
    assert caller.request("HEAD", FILE).headers["Content-Length"] == str(len(caller.content))
    wait_for(lambda: not caller.held_by_the_server(), 60)


def test_a_body_that_cannot_be_written_down_is_refused_with_the_cause(caller):
    folder = caller.site.data_dir / "tmp"
    away = folder.rename(folder.with_name("away"))
    headers = caller.headers | {"Content-Length": 600_000, "Accept-Language": "en"}
    try:
        with caller.begin(f"POST {caller.upload_path}", headers, b"x" * 270_000) as connection:
            response = response_on(connection)
            assert (response.status, b"disk" in response.read()) == (507, True)
    finally:
        away.rename(folder)
