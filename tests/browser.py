"""Fixtures for tests in Chromium against the real server. Set EMS_SCREENSHOTS to a folder to keep pictures."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import Site
from tests.support import PASSWORD

DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True, "device_scale_factor": 2}
PATIENCE = 60_000  # milliseconds: generous, because no test is about speed
AT_THE_END = ExitStack()
expect.set_options(timeout=PATIENCE)


@cache
def shared_browser():
    """The system's Chromium, or else Playwright's own. One serves all the tests of a process."""
    path = os.environ.get("EMS_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    playwright = sync_playwright().start()
    browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
    AT_THE_END.callback(playwright.stop)
    AT_THE_END.callback(browser.close)
    return browser


def pytest_sessionfinish():
    AT_THE_END.close()


@contextmanager
def chromium():
    """The browser, with every visitor's cookies and pages gone afterwards."""
    browser = shared_browser()
    try:
        yield browser
    finally:
        for context in browser.contexts:
            context.close()


def open_page(browser, site, username=None, *, phone=False, locale="zh-CN", faults=None, **options):
    """A new visitor. `faults` gathers script errors, blocked content and requests to other hosts."""
    faults = [] if faults is None else faults
    options.setdefault("service_workers", "block")  # as on plain HTTP, which most sites use
    page = browser.new_context(base_url=site.url, locale=locale, **(PHONE if phone else DESKTOP), **options).new_page()
    page.set_default_timeout(PATIENCE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith((f"{site.url}/", "blob:", "data:")) or faults.append(sent.url))
    if username:
        page.goto("/account/login/")
        sign_in(page, username)
    return page


def sign_in(page, username):
    page.fill("[name=login]", username)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_selector(".menu")


def screenshot(page, name):
    """Also checks that the page fits its screen."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], f"{name} is too wide"
    if folder := os.environ.get("EMS_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path).prepared() as running:
        yield running
        assert "Traceback" not in running.console, running.console


@pytest.fixture
def visit(site):
    """Open a page as a new visitor: `visit("auditor", phone=True)`."""
    faults = []
    with chromium() as browser:
        yield lambda *who, **how: open_page(browser, site, *who, faults=faults, **how)
    assert not faults
