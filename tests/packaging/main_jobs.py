"""The main jobs, done through the pages of a running site by its first administrator."""

import io
import zipfile
from contextlib import suppress

import docx
import lxml.html
import openpyxl
import requests

from tests.extraction.recovery import pdfs
from tests.server import wait_for
from tests.support import PASSWORD

PATIENCE = 300  # seconds for one job
IN_TEXT_PDF, IN_SCAN = "贮存池", "沉淀池"


class Administrator(requests.Session):
    def __init__(self, one_time_link):
        super().__init__()
        self.trust_env = False
        self.headers["Accept-Language"] = "zh-CN"
        self.home = one_time_link.partition("/setup/")[0]
        self.submit(self.open(one_time_link), "password", name="王芳", username="ehs", password=PASSWORD)

    def open(self, address):
        response = self.get(address if address.startswith("http") else self.home + address, timeout=PATIENCE)
        assert response.ok, (address, response.status_code, response.text[-2000:])
        return response

    def submit(self, page, has, files=None, **typed):
        """Send the page's form that has a control of that name, or that action. Wait for any job that it starts."""
        document = lxml.html.fromstring(page.text)
        document.make_links_absolute(page.url)
        form = document.xpath("//form[.//*[@name=$has] or contains(@action, $has)]", has=has)[0]
        values = dict(form.form_values()) | typed
        if pressed := form.xpath(".//button[@name=$has]/@value", has=has):
            values[has] = pressed[0]
        response = self.post(form.action or page.url, values, files=files, timeout=PATIENCE)
        assert response.ok, (page.url, response.status_code, response.text[-2000:])
        assert response.history, f"refused: {text_of(response)}"
        return wait_for(lambda: self.finished(response.url), PATIENCE)

    def finished(self, address):
        page = self.open(address)
        if "/jobs/" not in page.url:
            return page
        assert "<progress" in page.text, f"the job has failed: {text_of(page)}"
        return None

    def sign_in(self, password=PASSWORD):
        self.cookies.clear()
        self.submit(self.open("/account/login/"), "password", login="ehs", password=password)

    def import_standard(self, code, document):
        draft = self.submit(self.open("/standards/"), "file", files={"file": ("标准 文本.pdf", document.tobytes())})
        standard = self.submit(draft, "code", code=code, title="车间废水")
        assert self.open(f"{standard.url}pages/1.jpg").content.startswith(b"\xff\xd8")
        return standard

    def finds(self, tank):
        return f"{tank}的容积不得小于150立方米" in text_of(self.open(f"/search/?q={tank}"))

    def import_text_pdf(self):
        self.import_standard("Q/T 1", standard_on(IN_TEXT_PDF))
        assert self.finds(IN_TEXT_PDF)

    def import_scan(self):
        self.import_standard("Q/S 2", pdfs.scanned(standard_on(IN_SCAN), degrees=1))
        assert self.finds(IN_SCAN)

    def download_word_report(self):
        self.submit(self.open("/"), "/example/add/")
        report = docx.Document(io.BytesIO(self.open("/forms/audit-report/1/word/").content))
        assert "审核报告" in "".join(report.element.itertext())

    def import_spreadsheet(self):
        workbook, data = openpyxl.Workbook(), io.BytesIO()
        workbook.active.append(["法规名称", "编号"])
        workbook.active.append(["车间废水管理办法", "Q/F 3"])
        workbook.save(data)
        upload = self.open("/registers/obligations/import/")
        self.submit(self.submit(upload, "file", files={"file": ("法规 清单.xlsx", data.getvalue())}), "apply")
        assert "车间废水管理办法" in self.open("/registers/obligations/?q=车间废水").text

    def back_up(self):
        """The new backup's address."""
        before = self.backups()
        self.submit(self.open("/settings/backups/"), "/backups/new/")
        address = wait_for(lambda: self.backups() - before, PATIENCE).pop()
        assert zipfile.ZipFile(io.BytesIO(self.open(address).content)).testzip() is None
        return address

    def backups(self):
        links = lxml.html.fromstring(self.open("/settings/backups/").text).xpath("//a/@href")
        return {link for link in links if link.endswith(".zip") and "daily" not in link}

    def restore(self, backup):
        waiting = self.submit(self.open(f"{backup}/restore/"), "password", password=PASSWORD)

        def outcome():
            with suppress(requests.ConnectionError):  # the server stops meanwhile
                page = self.get(waiting.url, timeout=PATIENCE)
                return page if page.status_code == 200 else None

        page = wait_for(outcome, PATIENCE)
        assert "备份已恢复" in text_of(page)
        self.sign_in()


def standard_on(tank):
    return pdfs.typeset([(number, title, body.replace("贮存池", tank)) for number, title, body in pdfs.CHINESE])


def text_of(page):
    return " ".join(lxml.html.fromstring(page.text).xpath("string(//main)").split())
