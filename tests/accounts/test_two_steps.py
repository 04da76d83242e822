import base64
import time

import pytest
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser import screenshot
from tests.support import PASSWORD, form_values


def code(secret, ahead=0):
    """As an authenticator app works it out."""
    return TOTP(base64.b32decode(secret), 6, SHA1(), 30).generate(time.time() + ahead).decode()


def after_password(username):
    client = Client()
    return client, client.post("/account/login/", {"login": username, "password": PASSWORD}).url


def test_a_code_is_needed_works_once_and_an_administrator_can_remove_the_step(cast, as_user):
    client, _ = after_password("auditor")
    assert client.get("/account/two-step/on/").url.startswith("/account/confirm/")
    client.post("/account/confirm/", {"password": PASSWORD})
    secret = client.get("/account/two-step/on/").context["form"].secret
    client.post("/account/two-step/on/", {"code": code(secret)})

    client, step = after_password("auditor")
    assert client.get("/").status_code == 302
    for wrong in ({"code": "x"}, {}):
        assert client.post(step, wrong).status_code == 200
    assert client.post(step, {"code": (used := code(secret, ahead=30))}).url == "/"
    client, step = after_password("auditor")
    assert client.post(step, {"code": used}).status_code == 200

    admin, url = as_user(cast.admin), reverse("accounts:edit_user", args=[cast.auditor.pk])
    admin.post(url, form_values(admin.get(url), reset_sign_in=True))
    assert after_password("auditor")[1] == "/"


@pytest.mark.slow
def test_switching_it_on_and_signing_in_with_a_recovery_code(site, visit):
    site.add_cast()
    page = visit("auditor", phone=True)
    page.goto("/account/")
    screenshot(page, "account")
    page.get_by_role("link", name="两步验证").click()
    page.get_by_role("link", name="开启两步验证").click()
    page.get_by_label("密码").fill(PASSWORD)
    page.get_by_role("button", name="继续").click()
    page.get_by_alt_text("二维码").wait_for()
    screenshot(page, "two-step-on")
    page.get_by_label("验证码").fill(code(page.locator("code").inner_text()))
    page.get_by_role("button", name="继续").click()
    recovery = page.locator("li code").first.inner_text()
    screenshot(page, "recovery-codes")

    page = visit(phone=True)
    page.goto("/account/login/")
    screenshot(page, "sign-in")
    page.get_by_label("用户名").fill("auditor")
    page.get_by_label("密码").fill(PASSWORD)
    page.get_by_role("button", name="登录").click()
    page.get_by_label("验证码").fill(recovery)
    screenshot(page, "second-step")
    page.get_by_role("button", name="继续").click()
    expect(page.locator(".menu")).to_be_visible()
