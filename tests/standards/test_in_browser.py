from playwright.sync_api import expect

from tests.browser import screenshot

SAMPLE = """
from tests.standards.builders import import_sample
print(import_sample().clauses.get(number="4.1").pk)
"""


def test_on_a_phone_hits_stand_in_place_of_the_clause_and_its_page_can_be_zoomed(site, visit):
    site.add_cast()
    page = visit("member", phone=True)
    page.goto(f"/standards/clauses/{site.python(SAMPLE)}/")
    page.fill("main [name=q]", "应急")
    expect(page.locator("#hits mark").first).to_have_text("应急")
    expect(page.locator(".reader article")).to_be_hidden()
    expect(page.locator(".tree")).to_be_hidden()
    page.click("#hits .hit a")
    expect(page.locator(".reader article")).to_be_visible()
    page.go_back()
    expect(page.locator("main [name=q]")).to_have_value("应急")
    expect(page.locator("#hits mark").first).to_be_visible()
    screenshot(page, "reader-hits")

    page.fill("main [name=q]", "")
    expect(page.locator(".reader article")).to_be_visible()
    screenshot(page, "reader")
    page.click("article >> text=原文")
    width = page.locator(".sheet img").bounding_box()["width"]
    page.click("[data-zoom]")
    expect(page.locator("[data-zoom]")).to_have_attribute("aria-pressed", "true")
    assert page.locator(".sheet img").bounding_box()["width"] > 1.5 * width
