"""Stored files that are damaged, and issued reports that are large."""

import io
import random
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from audits.evidence.attaching import attach
from audits.reports.models import Issue
from tests.campaigns.builders import approved, department_audit, raised_finding
from tests.reports.reading import docx_pictures, docx_text, fetch, read, unzipped
from tests.support import picture

DAMAGED = "has been altered or damaged"


@pytest.fixture
def finding(cast):
    return raised_finding(cast, department_audit(cast))


@pytest.fixture
def client(cast, as_user):
    return as_user(cast.manager)


def alter(file, change):
    path = Path(file.path)
    path.write_bytes(change(path.read_bytes()))


def test_an_altered_issued_report_is_not_served(finding, cast, client):
    audit = approved(finding.audit, cast)
    issue = Issue.objects.get(language="en")
    alter(issue.page, lambda page: page.replace("废油桶没有标签".encode(), "一切正常".encode()))
    page = client.get(reverse("reports:read", args=["audit-report", audit.pk]))
    assert page.status_code == 422 and DAMAGED in page.text and "一切正常" not in page.text
    assert "Later changes to the records do not alter it" not in page.text
    assert "废油桶没有标签" in docx_text(fetch(client, "audit-report", audit))

    alter(issue.word, lambda word: word + b"\0")
    assert DAMAGED in client.get(reverse("reports:word", args=["audit-report", audit.pk])).text
    files = unzipped(client, audit)
    assert issue.filename in files["00 Files left out.txt"].decode()
    assert not any(issue.filename in name for name in files)


@pytest.mark.parametrize("fault", [DAMAGED, "is missing"])
def test_one_bad_photo_is_named_and_the_rest_still_comes(fault, finding, cast, client, settings, tmp_path):
    bad = attach(finding, cast.auditor, picture("坏了.jpg", "red", (400, 300)))
    settings.DATA_DIR = tmp_path  # as after a restore: no small copies have been made
    if fault == DAMAGED:
        alter(bad.file, lambda photo: photo[: len(photo) // 2])
    else:
        Path(bad.file.path).unlink()
    said = f"“坏了.jpg” {fault}"

    thumbnail = client.get(reverse("evidence:thumbnail", args=[bad.pk]))
    assert thumbnail["Content-Type"] == "image/svg+xml" and said in thumbnail.text
    assert said in client.get(bad.get_absolute_url()).text
    assert said in client.get(reverse("evidence:download", args=[bad.pk])).text

    word, page = fetch(client, "nonconformity", finding), read(client, "nonconformity", finding)
    assert said in docx_text(word) and len(docx_pictures(word)) == 1
    assert said in page.text_content() and len(page.xpath("//div[@class='photos']//img")) == 1

    files = unzipped(client, finding.audit)
    assert f"/坏了.jpg” {fault}" in files["00 Files left out.txt"].decode()
    assert files[f"Evidence/{finding.number}/现场.png"] == picture().read()


def noisy_photo(number):
    content = io.BytesIO()
    Image.frombytes("RGB", (800, 600), random.Random(number).randbytes(800 * 600 * 3)).save(content, "JPEG")
    return SimpleUploadedFile(f"{number}.jpg", content.getvalue())


def peak_memory(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_report_with_many_photos_is_read_without_being_held_in_memory(finding, cast, client):
    for number in range(40):
        attach(finding, cast.auditor, noisy_photo(number))
    audit = approved(finding.audit, cast)
    issue = Issue.objects.get(language="en")
    address = reverse("reports:read", args=["audit-report", audit.pk])
    client.get(address)

    page, peak = peak_memory(lambda: client.get(address))
    assert len(page.content) < issue.page.size / 100 and peak < issue.page.size / 2
    photos = read(client, "audit-report", audit).xpath("//div[@class='photos']//img")
    assert [photo.get("loading") for photo in photos] == ["lazy"] * 41
    assert not read(client, "audit-report", audit, whole=1).xpath("//img[@loading]")

    def download():
        return sum(map(len, client.get(reverse("reports:word", args=["audit-report", audit.pk]))))

    size, peak = peak_memory(download)
    assert size == issue.word.size and peak < size / 4
    with zipfile.ZipFile(issue.word.path) as word:
        in_word = {word.read(name) for name in word.namelist() if name.endswith(".jpeg")}
    assert {client.get(photo.get("src")).content for photo in photos} == in_word
