"""In Chromium: read and print a report, file its signed scan, and give a form a template."""

import io

import pymupdf
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import screenshot
from tests.campaigns.test_journeys import IN_SITE, press
from tests.reports.reading import docx_text, opened
from tests.support import picture

APPROVED_AUDIT = """
audit = department_audit(cast)
do_actions(answer(raised_finding(cast, audit), cast), cast)
raised_finding(cast, audit, "observation")
print(approved(audit, cast).pk)
"""


def check(page, name):
    screenshot(page, name)
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_bytes()


@pytest.mark.slow
def test_a_report_is_read_printed_and_signed_and_a_form_gets_its_own_template(site, visit):
    site.add_cast()
    audit = site.python(IN_SITE + APPROVED_AUDIT)
    page = visit("manager", phone=True)
    page.goto(f"/audits/{audit}/paperwork/")
    check(page, "paperwork")
    press(page, "内部审核报告")
    expect(page.locator("article")).to_contain_text("体系运行基本有效")
    check(page, "report")

    with pymupdf.open(stream=page.pdf(prefer_css_page_size=True)) as printed:
        text = "".join("".join(sheet.get_text() for sheet in printed).split())
        assert f"第1页共{len(printed)}页" in text
        assert "体系运行基本有效" in text and "下载" not in text

    scan = {"name": "签字件.png", "mimeType": "image/png", "buffer": picture().read()}
    page.set_input_files(".dropzone input", scan)
    expect(page.locator(".evidence .file")).to_have_count(1)

    page.goto("/settings/forms/")
    check(page, "forms")
    press(page, "内置", page.get_by_role("row").filter(has_text="审核实施计划"))
    check(page, "template")
    template, out = opened(downloaded(page, "起始模板 · 简体中文")), io.BytesIO()
    template.add_paragraph("受控文件 {{ form_code }}")
    template.save(out)
    page.set_input_files("[name=file]", {"name": "计划.docx", "mimeType": "application/zip", "buffer": out.getvalue()})
    press(page, "检查并启用此模板")
    expect(page.get_by_role("link", name="计划.docx")).to_be_visible()
    page.goto(f"/forms/audit-plan/{audit}/")
    assert docx_text(downloaded(page, "下载 Word")).endswith("受控文件 EMS-IA-02")
