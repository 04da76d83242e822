"""Every kind of page of the example company, as each kind of user reaches it by links."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from scripts import translations
from tests.browser import chromium, open_page, screenshot
from tests.server import Site
from tests.support import ems
from tests.visitor import Visitor, is_page

JOIN_THE_EXAMPLE = """
from audits.accounts.models import Department, User
from tests.standards.builders import import_sample
User.objects.filter(username="member").update(department=Department.objects.get(name__startswith="仓储"))
import_sample()
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("example")) as site:
        assert ems(site.data_dir, "demo").returncode == 0
        site.add_cast()
        site.python(JOIN_THE_EXAMPLE)
        yield site


@pytest.mark.parametrize("username", ["admin", "manager", "auditor", "member", "guest"])
def test_every_link_that_a_person_is_shown_works_for_them(example, username):
    found = Visitor(example, username).explore(samples=4)
    assert len(found) > 15
    assert [(url, got.status_code) for kind in found.values() for url, got in kind if not got.ok] == []


def test_no_message_shows_in_english_on_a_chinese_page(example):
    english = {
        entry.id
        for room in translations.rooms()
        for entry in translations.read_catalog(room)
        if entry.id != entry.string
    }
    shown = {
        (text.strip(), url)
        for [(url, response)] in Visitor(example, "guest").explore().values()
        if is_page(response) and "lang=en" not in url and not url.startswith("/api/")
        for text in re.findall(r">([^<>]+)<", response.text)
    }
    assert {(text, url) for text, url in shown if text and text in english - {"Guest", "Auditor", "Manager"}} == set()


@pytest.mark.parametrize(("phone", "locale"), [(True, "zh-CN"), (False, "en")])
def test_every_page_fits_its_screen_and_has_no_serious_accessibility_fault(example, phone, locale):
    found = Visitor(example, "admin").explore()
    faults = []
    with chromium() as browser:
        page = open_page(browser, example, "admin", phone=phone, locale=locale, faults=faults)
        for kind, [(url, response)] in found.items():
            if is_page(response):
                page.goto(url)
                violations = Axe().run(page).response["violations"]
                faults += [
                    (url, each["id"], each["nodes"][0]["html"])
                    for each in violations
                    if each["impact"] in ("serious", "critical")
                ]
                screenshot(page, f"tour-{locale}{re.sub(r'[^a-zN]+', '-', kind)}")
    assert faults == []
