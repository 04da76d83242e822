"""The checklist page in Chromium, against the real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaigns.browsing import IN_SITE, add_photo, press, saved


@pytest.mark.slow
def test_typing_survives_a_second_tab_a_colleague_and_a_failing_upload(site, visit):
    site.add_cast()
    audit = site.python(IN_SITE + "print(department_audit(cast).pk)")
    page, colleague = visit("auditor"), visit("second_auditor")
    page.context.new_page().goto("/findings/")
    for each in (page, colleague):
        each.goto(f"/audits/{audit}/checklist/")
    first, second = page.locator(".row").first, page.locator(".row").nth(1)

    sentence = "the drums in the store have no labels and the bund is cracked"
    first.get_by_role("textbox").press_sequentially(sentence, delay=40)
    saved(first)
    expect(first.get_by_role("textbox")).to_have_value(sentence)

    # A verdict's reply brings a colleague's notes while the input method is composing.
    held = []
    page.route("**/save/", lambda route: held.append(route), times=1)
    press(page, "符合", second)
    second.get_by_role("textbox").focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "biaoqian", "selectionStart": 8, "selectionEnd": 8})
    colleague.locator(".row").nth(1).get_by_role("textbox").fill("同事的记录")
    saved(colleague.locator(".row").nth(1))
    page.title()  # lets the held request be noticed
    held[0].continue_()
    expect(page.locator("#audited")).to_have_text("1")
    expect(second.locator("output")).to_have_text("待发送")
    keyboard.send("Input.insertText", {"text": "标签"})
    expect(second.locator(".conflict")).to_contain_text("同事的记录")

    page.route("**/evidence/on/**", lambda route: route.fulfill(status=500), times=1)
    add_photo(page, first, "坏.png")
    expect(page.locator("#outbox")).to_contain_text("坏.png")
    add_photo(page, first)
    expect(first.locator(".files img")).to_have_count(1)


@pytest.mark.slow
def test_whole_lines_of_the_matrix_a_department_s_clauses_and_a_second_tap(site, visit):
    site.add_cast()
    audit = site.python(IN_SITE + "print(department_audit(cast).pk)")
    page = visit("manager")
    page.goto("/audits/matrix/")
    for heading in ("仓库", "仓库", "5.2 环境方针"):
        press(page, heading)
    press(page, "保存")
    expect(page.get_by_role("row", name="5.2 环境方针").locator("td")).to_have_text(["▲", "△", "▲"])
    expect(page.get_by_role("row", name="8.1 运行策划和控制").locator("td")).to_have_text(["▲", "▲", "·"])

    page.goto(f"/audits/{audit}/schedule/new/")
    for department, clauses in {"仓库": 1, "喷涂车间": 2}.items():
        page.get_by_label("部门", exact=True).select_option(label=department)
        expect(page.get_by_role("checkbox")).to_have_count(clauses)

    page.goto(f"/audits/{audit}/checklist/")
    row = page.locator(".row").first
    for _ in range(2):
        press(page, "符合", row)
        saved(row)
    expect(row.get_by_role("button", pressed=True)).to_have_text("✓ 符合")
    expect(page.locator("#audited")).to_have_text("1")
    press(page, "清除结论", row)
    expect(page.locator("#audited")).to_have_text("0")

    expect(page.locator("#outdated")).to_be_hidden()
    page.context.clear_cookies(name=re.compile("^sessionid"))
    press(page, "刷新")
    expect(page.get_by_label("用户名")).to_be_visible()
