import pytest
from playwright.sync_api import expect

from tests.browser import screenshot
from tests.reports.reading import docx_text


@pytest.mark.parametrize("screen", ["desktop", "phone"])
@pytest.mark.slow
def test_from_comparing_to_the_assessment_and_the_handout(site, visit, screen):
    site.add_cast()
    page = visit("manager", phone=screen == "phone")
    page.goto("/editions/")
    page.get_by_role("link", name="比对两个版本").click()
    page.get_by_role("button", name="比对").click()
    expect(page.get_by_role("heading", name="ISO 14001:2015 → ISO 14001:2026")).to_be_visible()
    screenshot(page, f"editions-links-{screen}")

    page.locator(".figures").get_by_role("link", name="新增").click()
    page.get_by_role("link", name="更正 — → 6.3").click()
    page.get_by_label("旧版").fill("8.2")
    page.locator(".suggestions").get_by_label("ISO 14001:2015 · 8.2").click()
    page.get_by_label("对我们的影响").fill("改造喷涂线之前先填变更评审单")
    screenshot(page, f"editions-correct-{screen}")
    page.get_by_role("button", name="保存并确认").click()
    page.get_by_role("button", name="确认 — → 8.2").click()
    expect(page.locator(".link", has_text="— → 8.2")).to_contain_text("✓ Manager")

    page.get_by_role("link", name="换版步骤").click()
    screenshot(page, f"editions-steps-{screen}")
    page.get_by_role("button", name="开始换版评估").click()
    expect(page.locator(".offered").first).to_contain_text("明确列出了需考虑的环境状况")
    screenshot(page, f"editions-assessment-{screen}")

    page.goto("/editions/1/transition/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Word").click()
    handout = docx_text(download.value.path().read_bytes())
    assert "8.2 → 6.3" in handout and "改造喷涂线之前先填变更评审单" in handout
