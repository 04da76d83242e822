import re

import pytest
import requests

from tests.server import Site, free_port, refusal, wait_for
from tests.site.services import running, self_signed
from tests.support import PASSWORD, ROOT, ems

BEHIND_A_PROXY = {"EMS_BASE_URL": "https://ems.example.com", "EMS_PROXIES": "1"}


@pytest.fixture
def certificate(tmp_path):
    return self_signed(tmp_path)


def browser(trusted=True):
    session = requests.Session()
    session.trust_env, session.verify = False, trusted
    return session


def signed_in(url, trusted):
    session = browser(trusted)
    session.get(url + "/account/login/")
    form = {"login": "admin", "password": PASSWORD, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
    assert session.post(url + "/account/login/", form, headers={"Origin": url}).url == url + "/"
    assert all(cookie.secure for cookie in session.cookies)
    return session


def test_djangos_deployment_check_is_clean_behind_https(tmp_path):
    assert ems(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **BEHIND_A_PROXY).returncode == 0


@pytest.mark.slow
def test_serve_speaks_https_with_a_given_certificate(tmp_path, certificate):
    crt, key = certificate
    assert "PEM certificate" in refusal(
        ems(tmp_path / "other", "serve", "--port", free_port(), EMS_TLS_CERTIFICATE=crt)
    )
    with Site(tmp_path, EMS_TLS_CERTIFICATE=crt, EMS_TLS_KEY=key).prepared() as site:
        site.add_cast()
        signed_in(site.url, crt)
        assert f"https://ems.test:{site.port}/" in site.console


def test_a_proxys_headers_count_only_where_one_is_configured(client, db, settings):
    assert not client.get("/healthz", headers={"X-Forwarded-Proto": "https"}).wsgi_request.is_secure()
    settings.ACCOUNT_RATE_LIMITS = {"login": "1/m/ip"}
    answers = [client.post("/account/login/", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in (1, 2)]
    assert [answer.status_code for answer in answers] == [200, 429]


def test_behind_a_proxy_plain_http_is_sent_to_https(tmp_path):
    with Site(tmp_path, **BEHIND_A_PROXY).prepared() as site:
        plain = browser().get(site.url + "/account/login/", allow_redirects=False)
        assert plain.headers["Location"] == "https://ems.example.com/account/login/"
        passed_on = browser().get(site.url + "/healthz", headers={"X-Forwarded-Proto": "https"})
        assert passed_on.headers["Strict-Transport-Security"] == "max-age=31536000"


@pytest.mark.slow
def test_the_manuals_nginx_configuration_works(tmp_path, certificate):
    url = f"https://127.0.0.1:{(port := free_port())}"
    with Site(tmp_path, EMS_BASE_URL=url, EMS_PROXIES="1").prepared() as site:
        server = re.search("```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text("utf-8"), re.DOTALL)[1]
        here = {"443": f"127.0.0.1:{port}", "http://127.0.0.1:8000": site.url}
        here |= dict(zip(["/etc/ssl/ems.crt", "/etc/ssl/ems.key"], certificate, strict=True))
        server = re.sub("|".join(here), lambda found: here[found[0]], server)
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        frame = (
            f"daemon off; pid nginx.pid; error_log stderr; events {{}} http {{ access_log off; {folders} {server} }}"
        )
        (tmp_path / "nginx.conf").write_text(frame)
        with running("nginx", "-p", tmp_path, "-c", "nginx.conf", log=tmp_path / "nginx.log"):
            site.add_cast()
            wait_for((tmp_path / "nginx.pid").exists)
            assert signed_in(url, certificate[0]).get(url + "/settings/users/").ok
