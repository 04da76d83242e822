import csv
import hashlib
import io
import tracemalloc
import zipfile
from urllib.parse import unquote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from audits.campaigns import planning, recording
from audits.evidence.attaching import attach
from tests.campaigns.builders import raised_finding
from tests.campaigns.checklist_files.sheets import Workbook, export


def test_a_row_has_its_answer_its_finding_and_its_evidence(cast, audit, as_user):
    finding = raised_finding(cast, audit, grade="major")
    book = Workbook(export(as_user(cast.guest, "zh-hans"), audit))
    assert book.titles[:7] == ["条款号", "条款标题", "审核要点", "证据类型", "结论", "审核记录", "原文页码"]
    assert book.rows[0][4:11] == ["不符合", "废油桶没有标签", None, "喷涂车间", "严重", finding.number, "现场.png"]
    assert book.cell(0, "证据").hyperlink.target.endswith(finding.item.evidence.get().get_absolute_url())
    assert book.sheet.column_dimensions["L"].hidden
    assert book.sheet.column_dimensions["A"].number_format == "@"  # an added row's 6.1.2 stays text
    assert len(book.rows) == audit.items.count()


def test_a_row_links_to_its_source_page(cast, sample, auditor):
    audit = planning.create_audit(cast.auditor, title="A", standards=[sample])
    clause, cell = audit.items.first().clauses.first(), Workbook(export(auditor, audit)).cell(0, "Source page")
    assert cell.value == str(clause.page)
    assert cell.hyperlink.target == "http://testserver" + reverse("standards:source", args=[clause.pk])


def test_an_export_holds_what_the_page_shows(cast, audit, auditor, as_user):
    raised_finding(cast, audit)
    page = auditor.get(reverse("campaigns:checklist", args=[audit.pk]), {"verdict": "nonconforming"})
    assert "export/?verdict=nonconforming&amp;format=csv" in page.text
    text = export(auditor, audit, verdict="nonconforming", format="csv").decode("utf-8-sig")
    assert [row["What was seen"] for row in csv.DictReader(io.StringIO(text))] == ["废油桶没有标签"]
    assert {row[7] for row in Workbook(export(as_user(cast.outsider), audit)).rows} == {"仓库"}
    assert len(zipfile.ZipFile(io.BytesIO(export(as_user(cast.outsider), audit, format="zip"))).namelist()) == 1


@pytest.mark.parametrize("kind", ["xlsx", "csv", "zip"])
def test_queries_do_not_grow_with_rows(cast, audit, auditor, kind):
    def queries():
        raised_finding(cast, audit)
        with CaptureQueriesContext(connection) as made:
            export(auditor, audit, format=kind)
        return len(made)

    few = queries()
    for number in range(20):
        recording.add_question(audit, cast.auditor, question=f"{number}?", department=cast.workshop)
    assert queries() == few


def test_the_zip_unpacks_with_every_link_working(cast, audit, as_user, tmp_path):
    first, second = audit.items.all()[:2]
    names = [
        "危废台账.pdf",
        "危废台账.pdf",
        "危废台账.PDF",
        "危废台账 (2).pdf",
        "100% #1.txt",
        "CON.txt",
        "长" * 200 + ".txt",
    ]
    for number, name in enumerate(names):
        attach(first, cast.auditor, SimpleUploadedFile(name, f"file {number}".encode()))
    attach(second, cast.auditor, SimpleUploadedFile("演练 记录.txt", b"drill"))
    with zipfile.ZipFile(io.BytesIO(export(as_user(cast.guest, "zh-hans"), audit, format="zip"))) as archive:
        assert len({name.casefold() for name in archive.namelist()}) == len(names) + 2
        archive.extractall(tmp_path / "out")
    book = Workbook((tmp_path / "out" / "内审 检查表.xlsx").read_bytes())

    def target(cell):
        return tmp_path / "out" / unquote(cell.hyperlink.target).replace("\\", "/")

    listed = list(book.book["证据"].iter_rows(min_row=2))
    assert len(listed) == len(names) + 1
    assert all(hashlib.sha256(target(row[3]).read_bytes()).hexdigest() == row[6].value for row in listed)
    assert [target(row[3]).name for row in listed[:2]] == ["危废台账.pdf", "危废台账 (2).pdf"]
    assert len(list(target(book.cell(0, "证据")).iterdir())) == len(names)
    assert target(book.cell(1, "证据")).read_bytes() == b"drill"


def test_the_zip_is_sent_without_being_held_in_memory(cast, audit, auditor):
    attach(audit.items.first(), cast.auditor, SimpleUploadedFile("录像.mp4", bytes(20_000_000)))
    response = auditor.get(reverse("campaigns:export_checklist", args=[audit.pk]), {"format": "zip"})
    tracemalloc.start()
    size = sum(map(len, response.streaming_content))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size > 20_000_000 > 5 * peak
