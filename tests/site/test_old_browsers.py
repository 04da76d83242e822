"""Chrome 86, iOS 15 and Firefox 115 are supported. .ci/run provides what these tests need, and elsewhere they skip.

EMS_BROWSER_DATA names the data.json of MDN's browser-compat-data.
EMS_FIREFOX names a folder with Firefox 115 and geckodriver.
"""

import json
import os
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.campaigns.browsing import IN_SITE
from tests.server import wait_for
from tests.support import PASSWORD, ROOT, picture

OLDEST = {"chrome": 86, "webview_android": 86, "safari_ios": 15, "firefox": 115}
# Where one of these is missing, a page only looks a little plainer.
COSMETIC = {
    *("accent-color", "field-sizing", "file-selector-button", "focus-visible", "page", "print-color-adjust"),
    *("text-decoration-thickness", "text-underline-offset", "content-visibility", "contain-intrinsic-size"),
}
needs_data = pytest.mark.skipif("EMS_BROWSER_DATA" not in os.environ, reason="needs MDN's browser data")


@cache
def browser_data():
    return json.loads(Path(os.environ["EMS_BROWSER_DATA"]).read_text("utf-8"))


def first_version(feature, browser):
    """Infinite if the browser has never had it without a flag or a prefix."""
    statements = feature["__compat"]["support"].get(browser, [])
    versions = [
        float(re.search(r"\d+(\.\d+)?", each["version_added"])[0])
        for each in (statements if isinstance(statements, list) else [statements])
        if each["version_added"] not in (False, "preview") and not {"flags", "prefix", "alternative_name"} & set(each)
    ]
    return min(versions, default=float("inf"))


def is_too_new(feature):
    return any(oldest < first_version(feature, browser) < float("inf") for browser, oldest in OLDEST.items())


def too_new(groups):
    """The names that are too new on everything that has a member of that name."""
    features = defaultdict(list)
    for group in groups:
        for name, feature in group.items():
            if "__compat" in feature:
                features[name.removesuffix("_static")].append(feature)
    return {name for name, alike in features.items() if all(map(is_too_new, alike))}


def css_faults(text):
    css = browser_data()["css"]
    used = [
        (r"[{;]\s*([a-z-]+)\s*:", "properties"),
        (r"[^\s:]?::?([a-z-]+)(?=[\s(,.:{])", "selectors"),
        (r"@([a-z-]+)", "at-rules"),
        (r"[\s,(]([a-z-]+)\(", "types"),
    ]
    text = re.sub(r"(?s)/\*.*?\*/", "", text)
    found = {name for pattern, kind in used for name in set(re.findall(pattern, text)) & too_new([css[kind]])}
    return found - COSMETIC


@cache
def names_in_our_scripts():
    """Functions, methods and constants of our own. One of those may share its name with something of the browser's."""
    code = "\n".join(path.read_text("utf-8") for path in (ROOT / "static").rglob("*.js"))
    return set(re.findall(r"(?:function|const) (\w+)", code) + re.findall(r"(?m)^  (\w+)\(.*\) \{$", code))


def script_faults(text):
    data = browser_data()
    without_comments = re.sub(r"(?m)(^|\s)//.*", "", text)
    code = re.sub(r'"[^"\n]*"', "", without_comments)
    members = set(re.findall(r"(?<!dataset)(?<!\.)\.(\w+)", code)) - names_in_our_scripts()
    global_names = set(re.findall(r"(?<![.\w])(\w+)[(.]", code))
    selectors = set(re.findall(r":([a-z-]+)\(", without_comments))
    return (
        members & too_new([*data["api"].values(), *data["javascript"]["builtins"].values()])
        | global_names & too_new([data["api"], data["javascript"]["builtins"]])
        | selectors & too_new([data["css"]["selectors"]])
    )


@needs_data
def test_no_script_or_stylesheet_uses_what_the_oldest_browsers_lack():
    checks = {".css": css_faults, ".js": script_faults}
    files = [path for path in (ROOT / "static").rglob("*") if path.suffix in checks]
    faults = {path.name: checks[path.suffix](path.read_text("utf-8")) for path in files}
    assert not any(faults.values()), "\n".join(f"{name}: {found}" for name, found in faults.items() if found)


@needs_data
def test_the_check_notices_what_once_broke_them():
    code = "rows.at(-1); form.requestSubmit(); button.ariaPressed = 1; find('.field:has(p)')"
    assert script_faults(code) == {"at", "requestSubmit", "ariaPressed", "has"}
    assert css_faults(".a:is(b, c) { inset: 0; }") == {"is", "inset"}


@pytest.fixture
def firefox():
    if "EMS_FIREFOX" not in os.environ:
        pytest.skip("needs Firefox 115")
    folder, options = Path(os.environ["EMS_FIREFOX"]), webdriver.FirefoxOptions()
    options.binary_location = str(folder / "FirefoxApp" / "firefox")
    options.add_argument("--headless")
    options.set_preference("intl.accept_languages", "zh-CN")
    service = webdriver.FirefoxService(str(folder / "geckodriver"), log_output=subprocess.DEVNULL)
    with webdriver.Firefox(options, service) as browser:
        assert browser.capabilities["browserVersion"].startswith("115.")
        browser.implicitly_wait(30)
        yield browser


@pytest.mark.slow
def test_the_checklist_in_firefox_115(site, firefox, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def wait_until_saved():
        wait_for(lambda: find(".row output").text == "✓ 已保存")

    site.add_cast()
    audit = site.python(IN_SITE + "print(department_audit(cast).pk)")
    firefox.get(f"{site.url}/audits/{audit}/checklist/")
    find("[name=login]").send_keys("auditor")
    find("[name=password]").send_keys(PASSWORD)
    find("form .primary").click()

    find(".row .nonconforming").click()
    wait_until_saved()
    assert find(".row [aria-pressed=true]").get_attribute("value") == "nonconforming"
    find(".row textarea").send_keys("三只废油桶没有标签")
    wait_until_saved()
    (tmp_path / "photo.png").write_bytes(picture().read())
    firefox.execute_script("document.querySelector('body > [type=file]').click = () => {}")  # no dialog can open
    find(".row [data-pick=files]").click()
    find("body > [type=file]").send_keys(str(tmp_path / "photo.png"))
    find(".row .files img")
    find(".row .raise").click()
    find(".row [name=requirement]").send_keys("容器应有标签")
    find(".row form .primary").click()
    find(".row a[href^='/findings/']")
    if folder := os.environ.get("EMS_SCREENSHOTS"):
        firefox.save_screenshot(f"{folder}/firefox-checklist.png")

    find(".filters [name=verdict] [value=nonconforming]").click()
    wait_for(lambda: "verdict=nonconforming" in firefox.current_url)
    assert find(".row textarea").get_attribute("value") == "三只废油桶没有标签"
    assert not find("#script-failed").is_displayed()
    stored = site.python(
        IN_SITE + "print(json.dumps([[f.fact, f.item.notes, f.evidence.count()] for f in Finding.objects.all()]))"
    )
    assert stored == [["三只废油桶没有标签", "三只废油桶没有标签", 1]]
