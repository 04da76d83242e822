import threading
from contextlib import contextmanager

import pytest
import requests
from django.core.exceptions import PermissionDenied
from playwright.sync_api import expect

from audits.accounts import people
from tests.accounts.provider import Provider
from tests.browser import chromium, open_page, screenshot
from tests.server import Site
from tests.support import PASSWORD, form_values

PEOPLE = """
from datetime import date
from audits.accounts.models import User
from tests.cast import create_cast
create_cast()
for user in User.objects.all():
    User.objects.filter(pk=user.pk).update(email=f"{user.username.removeprefix('second_')}@example.com")
User.objects.filter(username="guest").update(access_until=date(2020, 1, 1))
"""


@contextmanager
def company(folder, **more):
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        client = {"EMS_OIDC_ISSUER": provider.url, "EMS_OIDC_CLIENT_ID": "ems", "EMS_OIDC_CLIENT_SECRET": "hush"}
        with Site(folder, NO_PROXY="127.0.0.1", **client, **more).prepared() as site:
            site.python(PEOPLE)
            yield provider, site
        provider.shutdown()


def arrives_at(provider, site, **claims):
    provider.claims = claims
    with requests.Session() as session:
        session.trust_env = False
        page = session.get(f"{site.url}/account/oidc/company/login/?next=/account/", headers={"Accept-Language": "en"})
    return page.url.removeprefix(site.url), page.text


def verified(name):
    return {"email": f"{name}@example.com", "email_verified": True}


@pytest.mark.slow
def test_a_verified_address_lets_its_one_user_in_and_nobody_else(tmp_path):
    with company(tmp_path) as (provider, site):
        assert "member ·" in arrives_at(provider, site, sub="1", **verified("Member"))[1]
        assert "member ·" in arrives_at(provider, site, sub="1", **verified("renamed"))[1]
        strangers = [verified("member"), verified("nobody"), verified("auditor"), {"email": "admin@example.com"}, {}]
        for claims in strangers:  # in turn: tied to another, unknown, shared by two, unverified, none
            assert "No user of this site matches" in arrives_at(provider, site, sub="2", **claims)[1]
        assert arrives_at(provider, site, sub="3", **verified("guest"))[0] == "/account/inactive/"
        assert "did not work" in arrives_at(provider, site)[1]
        assert "did not work" in arrives_at(provider, site, sub="1", aud="another site")[1]
        assert site.python("from audits.accounts.models import User; print(User.objects.count())") == 7
        provider.shutdown()
        provider.server_close()
        assert "did not work" in arrives_at(provider, site, sub="1")[1]
        assert "Traceback" not in site.console


@pytest.mark.slow
def test_a_claim_can_name_the_user_instead(tmp_path):
    with company(tmp_path, EMS_OIDC_USERNAME_CLAIM="preferred_username") as (provider, site), chromium() as browser:
        provider.claims = {"sub": "9", "preferred_username": "auditor"}
        page = open_page(browser, site)
        page.goto("/standards/")
        screenshot(page, "company-sign-in")
        page.get_by_role("link", name="用企业账号登录").click()
        expect(page).to_have_url(site.url + "/standards/")


def test_nobody_takes_a_colleague_s_address_where_addresses_sign_people_in(cast, as_user, settings):
    settings.OIDC_CONFIGURED, client = True, as_user(cast.member)
    taken = {"name": "新名字", "email": "manager@example.com"}
    client.post("/account/", form_values(client.get("/account/"), **taken, password=PASSWORD))
    cast.member.refresh_from_db()
    assert (cast.member.name, cast.member.email) == ("新名字", "")
    with pytest.raises(PermissionDenied):
        people.save_profile(cast.member, language="", **taken)
