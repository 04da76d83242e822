"""Findings in Chromium, against the real server."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.browser import screenshot
from tests.campaigns.browsing import IN_SITE, add_photo, press


@pytest.mark.slow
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
    row.locator("[name=requirement]").fill("危险废物容器应有标签")
    screenshot(auditor, "raise-finding")
    press(auditor, "开具报告", row.locator("form"))
    row.locator("a[href^='/findings/']").click()
    expect(auditor.get_by_role("heading", level=1)).to_contain_text("严重不符合")
    expect(auditor.get_by_role("heading", level=1)).to_contain_text("待确认")
    expect(auditor.locator(".files img")).to_have_count(1)
    screenshot(auditor, "finding-raised")

    head.goto("/")
    screenshot(head, "home-member")
    press(head, "确认事实")
    site.python(IN_SITE + "findings.edit(Finding.objects.get(), cast.auditor, fact='五只废油桶没有标签'); print(1)")
    press(head, "确认事实")
    expect(head.locator(".changed-since")).to_contain_text("五只废油桶没有标签")
    screenshot(head, "finding-stale")
    head.goto(auditor.url)
    press(head, "提出异议")
    head.get_by_role("textbox").fill("其中两只是空桶")
    press(head, "提出异议")
    auditor.reload()
    press(auditor, "维持")
    auditor.get_by_role("textbox").fill("空桶也是危险废物")
    screenshot(auditor, "finding-uphold")
    press(auditor, "维持")
    head.reload()
    press(head, "确认事实")
    for label, text in {"纠正": "已补贴标签", "原因分析": "入库无人核对", "举一反三": "其余油桶均有标签"}.items():
        head.get_by_label(label, exact=True).fill(text)
    press(head, "保存")
    head.get_by_label("措施内容").fill("入库时核对标签")
    press(head, "保存")
    screenshot(head, "finding-acting")

    for photos, (result, outcome) in enumerate([("已口头告知", "无效，退回"), ("已列入点检表", "有效，关闭")], 1):
        head.goto("/")
        screenshot(head, "home-action")
        press(head, "报告完成" if photos == 1 else "已退回，重新整改")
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
        screenshot(manager, "finding-verify")
        press(manager, "保存")
    expect(manager.get_by_role("heading", level=1)).to_contain_text("已关闭")
    screenshot(manager, "finding-closed")


def test_findings_raised_at_once_get_different_numbers(site):
    site.add_cast()
    raise_ten = (
        IN_SITE
        + "for _ in range(10): findings.raise_finding(cast.auditor, requirement='应有标签', source='other', fact='x')"
    )
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(site.python, [raise_ten] * 3))
    assert sorted(site.python(IN_SITE + "print([finding.serial for finding in Finding.objects.all()])")) == list(
        range(1, 31)
    )
