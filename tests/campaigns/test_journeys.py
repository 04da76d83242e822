"""Audits as people do them: in Chromium, on phones, against the real server."""

import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.browser import screenshot, sign_in
from tests.support import picture

IN_SITE = """
import json
from types import SimpleNamespace
from audits.accounts.models import Department
from audits.accounts.models import User
from audits.campaigns.models import Finding
from audits.campaigns.models import Item
from tests.campaigns.builders import *
cast = SimpleNamespace(**{user.username: user for user in User.objects.all()})
cast.workshop, cast.store, cast.office = Department.objects.all()
"""


def press(page, name, within=None):
    scope = within or page.locator("main")
    scope.get_by_role("button", name=name, exact=True).or_(
        scope.get_by_role("link", name=name, exact=True)
    ).first.click()


def add_photo(page, within, name="现场照片.png"):
    with page.expect_file_chooser() as chooser:
        press(page, "添加证据", within)
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": picture(size=(400, 300)).read()})


def saved(row):
    expect(row.locator("output")).to_have_text("✓ 已保存")


def test_a_leader_and_two_auditors_from_matrix_to_approval(site, visit):
    site.add_cast()
    leader, first, second = (visit(name, phone=True) for name in ("manager", "auditor", "second_auditor"))

    leader.goto("/audits/matrix/")
    leader.get_by_role("button", name="8.1 运行策划和控制, 喷涂车间").click()
    screenshot(leader, "matrix")
    press(leader, "保存")
    leader.goto("/audits/new/")
    expect(leader.get_by_label("按职能分配表")).to_be_checked()
    screenshot(leader, "new-audit")
    press(leader, "开始")
    for auditor in ("Auditor", "Second Auditor"):
        press(leader, "添加日程")
        leader.get_by_label("开始时间").fill("09:00")
        leader.get_by_label("结束时间").fill("11:00")
        leader.get_by_label("部门", exact=True).select_option(label="喷涂车间")
        leader.get_by_label("审核员", exact=True).select_option(label=auditor)
        press(leader, "保存")
    screenshot(leader, "audit-overview")
    checklist = leader.url.removesuffix("#schedule") + "checklist/?mine=on"
    for auditor in (first, second):
        auditor.goto("/")
        press(auditor, "进入检查表")
        expect(auditor).to_have_url(checklist)
    mine, theirs = first.locator(".row"), second.locator(".row")

    # The signal goes: nothing claims to be saved, and everything outlives the closed tab.
    first.context.set_offline(True)
    mine.first.get_by_role("textbox").fill("活性炭更换记录齐全")
    press(first, "符合", mine.first)
    add_photo(first, mine.first)
    expect(first.locator("#outbox")).to_contain_text("网络已断开")
    expect(mine.first.locator(".waiting")).to_be_visible()
    expect(mine.first.locator("output")).to_have_text("待发送")
    screenshot(first, "checklist-offline")

    # Meanwhile the colleague writes on the same row.
    theirs.first.get_by_role("textbox").fill("风机运行正常")
    saved(theirs.first)

    # Back in signal, but signed out.
    context = first.context
    first.close()
    context.clear_cookies(name=re.compile("^sessionid"))
    context.set_offline(False)
    first = context.new_page()
    first.goto(checklist)
    sign_in(first, "auditor")
    mine = first.locator(".row")
    expect(mine.first.locator(".conflict")).to_contain_text("风机运行正常")
    expect(mine.first.locator(".conflict")).to_contain_text("活性炭更换记录齐全")
    expect(mine.first.locator(".files img")).to_have_count(1)
    screenshot(first, "checklist-conflict")
    press(first, "两份都保留")
    saved(mine.first)

    # An answer that is lost on its way back is asked for again, and counts once.
    lost = []
    second.route("**/save/", lambda route: (lost.append(route.fetch().status), route.abort()), times=1)
    theirs.nth(1).get_by_role("textbox").fill("抽查三张联单")
    second.keyboard.press("Escape")
    second.keyboard.press("3")
    saved(theirs.nth(1))
    expect(second.locator("#audited")).to_have_text("2")
    expect(theirs.first.get_by_role("textbox")).to_have_value("风机运行正常\n活性炭更换记录齐全")
    assert lost == [200]

    press(leader, "进入检查表")
    press(leader, "结束审核")
    expect(leader.locator("main")).to_contain_text("项没有结论")
    screenshot(leader, "close-audit-unraised")
    press(leader, "按记录开具全部观察项")
    leader.get_by_label("审核目的").fill("确认体系有效运行")
    leader.get_by_label("审核范围").fill("全厂")
    leader.get_by_label("审核结论").fill("体系运行有效")
    screenshot(leader, "close-audit")
    press(leader, "结束并提交批准")
    press(leader, "批准")
    expect(leader.get_by_role("heading", level=1)).to_contain_text("已批准")

    expect(second.locator("#outdated")).to_be_visible()
    screenshot(second, "checklist-outdated")

    # Too late for this note, so it is kept in the browser and the cause is shown.
    theirs.nth(2).get_by_role("textbox").fill("迟到的记录")
    expect(second.locator("#outbox")).to_contain_text("审核已结束")
    expect(second.locator("#outbox")).to_contain_text("迟到的记录")

    stored = site.python(
        IN_SITE + "print(json.dumps([[i.verdict, i.notes, i.evidence.count()] for i in Item.objects.all()[:3]]))"
    )
    assert stored == [
        ["conforming", "风机运行正常\n活性炭更换记录齐全", 1],
        ["observation", "抽查三张联单", 0],
        ["", "", 0],
    ]


def test_a_finding_from_verdict_to_closure_through_a_failed_verification(site, visit):
    site.add_cast()
    audit = site.python(IN_SITE + "print(department_audit(cast).pk)")
    auditor, head, manager = visit("auditor"), visit("member", phone=True), visit("manager")

    auditor.goto(f"/audits/{audit}/checklist/")
    row = auditor.locator(".row").first
    row.get_by_role("textbox").fill("三只废油桶没有标签")
    press(auditor, "不符合", row)
    add_photo(auditor, row)
    expect(row.locator(".file")).to_have_count(1)
    screenshot(auditor, "checklist-desktop")
    press(auditor, "开具报告", row)
    auditor.get_by_label("严重").check()
    screenshot(auditor, "raise-finding")
    press(auditor, "开具报告")
    expect(auditor.get_by_role("heading", level=1)).to_contain_text("严重不符合")
    expect(auditor.get_by_role("heading", level=1)).to_contain_text("待确认")
    expect(auditor.locator(".files img")).to_have_count(1)
    screenshot(auditor, "finding-raised")

    head.goto("/")
    screenshot(head, "home-member")
    press(head, "确认事实")
    press(head, "确认事实")
    for label, text in {"纠正": "已补贴标签", "原因分析": "入库无人核对", "举一反三": "其余油桶均有标签"}.items():
        head.get_by_label(label, exact=True).fill(text)
    press(head, "保存")
    head.get_by_label("措施内容").fill("入库时核对标签")
    press(head, "保存")
    screenshot(head, "finding-acting")

    for photos, (result, outcome) in enumerate([("已口头告知", "无效，退回"), ("已列入点检表", "有效，关闭")], 1):
        head.goto("/")
        press(head, "报告完成")
        add_photo(head, head.locator("main"), f"整改{photos}.png")
        expect(head.locator(".files img")).to_have_count(photos)
        head.get_by_label("完成情况").fill(result)
        screenshot(head, "action")
        press(head, "报告完成")

        manager.goto(auditor.url)
        press(manager, "验证")
        manager.get_by_label("现场验证").check()
        manager.get_by_label("验证内容和结果").fill("抽查新入库的油桶")
        manager.get_by_label(outcome).check()
        press(manager, "保存")
    expect(manager.get_by_role("heading", level=1)).to_contain_text("已关闭")
    screenshot(manager, "finding-closed")


def test_typing_survives_a_second_tab_a_colleague_and_a_failing_upload(site, visit):
    site.add_cast()
    audit = site.python(IN_SITE + "print(department_audit(cast).pk)")
    page, colleague = visit("auditor"), visit("second_auditor")
    page.context.new_page().goto("/findings/")
    for each in (page, colleague):
        each.goto(f"/audits/{audit}/checklist/")
    first, second = page.locator(".row").first, page.locator(".row").nth(1)

    sentence = "the drums in the store have no labels and the bund is cracked"
    first.get_by_role("textbox").press_sequentially(sentence, delay=120)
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
    saved(second)
    keyboard.send("Input.insertText", {"text": "标签"})
    expect(second.locator(".conflict")).to_contain_text("同事的记录")

    page.route("**/evidence/on/**", lambda route: route.fulfill(status=500), times=1)
    add_photo(page, first, "坏.png")
    expect(page.locator("#outbox")).to_contain_text("坏.png")
    add_photo(page, first)
    expect(first.locator(".files img")).to_have_count(1)


def test_findings_raised_at_once_get_different_numbers(site):
    site.add_cast()
    raise_ten = IN_SITE + "for _ in range(10): findings.raise_finding(cast.auditor, source='other', fact='x')"
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(site.python, [raise_ten] * 3))
    assert sorted(site.python(IN_SITE + "print([finding.serial for finding in Finding.objects.all()])")) == list(
        range(1, 31)
    )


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
