import re
import subprocess
import sys
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from audits.accounts.models import User
from audits.common import history
from tests.server import refusal, wait_for
from tests.support import PASSWORD, command_environment

NEW = "a-quieter-fan-7"


def signs_in(username, password):
    return Client().post("/account/login/", {"login": username, "password": password}).status_code == 302


@pytest.fixture
def link(cast, client, settings, mailoutbox):
    settings.MAIL_CONFIGURED, settings.ALLOWED_HOSTS, settings.SERVED_URL = True, ["*"], "http://ems.test:8000"
    User.objects.filter(username="member").update(email="member@example.com")
    asked = ["nobody@example.com", "auditor", "Member@Example.com"]
    pages = [client.post("/account/forgotten/", {"name": name}, headers={"Host": "other.test"}) for name in asked]
    assert all("重置链接已发出" in page.text for page in pages)
    [letter] = wait_for(lambda: mailoutbox)
    assert letter.to == ["member@example.com"]
    return re.search(r"^http://ems\.test:8000(/\S+)", letter.body, re.MULTILINE)[1]


def test_changing_a_password_signs_other_browsers_out(cast, as_user):
    here, there = as_user(cast.guest), as_user(cast.guest)
    change = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    assert here.post("/account/password/", change | {"oldpassword": "wrong"}).status_code == 200
    assert here.post("/account/password/", change).url == "/account/"
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)
    assert history.changes_of(cast.guest).first().values == {"password": [None, "•••"]}


def test_a_mailed_link_sets_a_password_once(link, client):
    assert client.post(link, {"password": "12345678"}).context["form"].errors
    assert client.post(link, {"password": NEW}).url == "/account/login/"
    assert client.post(link, {"password": "yet-another-8"}).url == "/account/forgotten/"
    assert signs_in("member", NEW)


def test_a_link_ends_after_an_hour_or_with_the_account(link, client):
    User.objects.filter(username="member").update(is_active=False)
    assert client.get(link).status_code == 302
    User.objects.filter(username="member").update(is_active=True)
    assert client.get(link).status_code == 200
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert client.get(link).status_code == 302


def test_links_are_not_mailed_without_end(link, client):
    assert [client.post("/account/forgotten/", {"name": "auditor"}).status_code for _ in range(3)] == [200, 200, 429]


def test_without_mail_the_page_says_whom_to_ask(db, client):
    page = client.get("/account/forgotten/").text
    assert "ems reset_password" in page
    assert "<form" not in page


def test_the_command_sets_a_password(site):
    def reset(username, password):
        command = [sys.executable, "-m", "ems", "reset_password", username, "--reset-sign-in"]
        environment = command_environment(site.data_dir)
        return subprocess.run(command, input=password + "\n", env=environment, capture_output=True, text=True)

    site.add_cast()
    assert "no user named" in refusal(reset("nobody", NEW))
    assert "too short" in refusal(reset("admin", "x7"))
    assert reset("Admin", NEW).returncode == 0
    assert site.python(
        f"from audits.accounts.models import User; print(+User.objects.get(role='admin').check_password({NEW!r}))"
    )
