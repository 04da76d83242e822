import hashlib
import io
import struct
import zlib
from datetime import date
from pathlib import Path
from urllib.parse import quote

import pillow_heif
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image, ImageFile, ImageOps

from audits.evidence import attaching, pictures
from audits.evidence.models import holder_models
from tests.campaigns.builders import department_audit
from tests.support import picture


@pytest.fixture
def item(cast):
    return department_audit(cast).items.first()


@pytest.fixture
def client(cast, as_user):
    return as_user(cast.auditor)


def upload(client, item, file, **more):
    url = reverse("evidence:upload", args=["campaigns.item", item.pk])
    return client.post(url, {"file": file} | more, headers={"Accept": "application/json"})


@pytest.mark.parametrize("name", ["侧拍.jpg", "侧拍.heic"])
def test_a_phone_photo_is_shown_upright_and_without_its_location(client, item, name):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6  # held sideways
    exif.get_ifd(0x8825)[2] = (31.0, 14.0, 0.0)
    exif.get_ifd(0x8769)[0x9003] = "2026:05:15 09:30:00"
    upload(client, item, picture(name, size=(80, 40), exif=exif.tobytes()))

    evidence = item.evidence.get()
    assert evidence.dated == date(2026, 5, 15)
    for route in ("evidence:thumbnail", "evidence:preview"):
        shown = Image.open(io.BytesIO(client.get(reverse(route, args=[evidence.pk])).getvalue()))
        assert (shown.format, shown.size, dict(shown.getexif())) == ("JPEG", (40, 80), {})


@pytest.mark.parametrize("name", ["危废 台账（5月）.html", "图.svg", "损坏.jpg"])
def test_a_file_comes_back_whole_under_its_name_and_never_as_a_page(client, item, name):
    content = b"<svg><script>alert(1)</script></svg>"
    upload(client, item, SimpleUploadedFile(name, content, "text/html"))
    evidence = item.evidence.get()
    response = client.get(reverse("evidence:download", args=[evidence.pk]))
    assert (response.getvalue(), evidence.sha256) == (content, hashlib.sha256(content).hexdigest())
    assert response["Content-Disposition"] == f"attachment; filename*=utf-8''{quote(name)}"
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")
    assert client.get(reverse("evidence:preview", args=[evidence.pk])).status_code == 404


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_righted_even_beside_a_mistyped_tag(client, item, orientation):
    image, data = Image.new("RGB", (80, 40), "white"), io.BytesIO()
    image.paste("black", (0, 0, 20, 20))
    tags = struct.pack("<HHIHH", 0x0112, 3, 1, orientation, 0) + struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    image.save(data, "JPEG", exif=b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4))
    upload(client, item, SimpleUploadedFile("a.jpg", data.getvalue()))

    image.getexif()[0x0112] = orientation
    shown = Image.open(io.BytesIO(client.get(reverse("evidence:preview", args=[item.evidence.get().pk])).getvalue()))
    dark = [
        each.convert("L").point(lambda value: 255 * (value < 128)).getbbox()
        for each in (shown, ImageOps.exif_transpose(image))
    ]
    assert dark[0] == dark[1]


def test_a_file_that_is_gone_from_the_disk_is_named_as_the_cause(client, item, cast):
    evidence = attaching.attach(item, cast.auditor, picture())
    Path(evidence.file.path).unlink()
    assert "“photo.png” is missing" in client.get(reverse("evidence:download", args=[evidence.pk])).text


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_small_file_of_very_many_pixels_is_kept_without_being_unpacked(client, item, mode, monkeypatch):
    content = blank_png(10_000, 11_000, mode)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("It was unpacked."))
    assert upload(client, item, SimpleUploadedFile("大图.png", content)).status_code == 200
    evidence = item.evidence.get()
    assert not evidence.is_picture
    assert client.get(reverse("evidence:download", args=[evidence.pk])).getvalue() == content

    item.evidence.update(is_picture=True)  # as the released version took it
    assert "“大图.png” is too large to show" in client.get(reverse("evidence:preview", args=[evidence.pk])).text


def blank_png(width, height, mode):
    """Written row by row, so that the test does not hold its pixels either."""

    def chunk(kind, data):
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    packer, row = zlib.compressobj(1), bytes(1 + width * len(mode))
    pixels = b"".join(packer.compress(row) for _row in range(height)) + packer.flush()
    header = struct.pack(">IIBBBBB", width, height, 8, {"RGB": 2, "RGBA": 6}[mode], 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def test_a_phone_s_large_jpeg_is_still_shown(client, item, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_UNPACKED_BYTES", 4 * 1000 * 750)
    upload(client, item, picture("a.jpg", size=(4000, 3000)))
    assert item.evidence.get().is_picture


def test_two_first_views_do_not_race_on_the_cache_file(client, item, cast, settings, tmp_path, monkeypatch):
    evidence = attaching.attach(item, cast.auditor, picture())
    settings.DATA_DIR = tmp_path

    def as_on_windows(draft, target):
        """Another request has just made the file, and is sending it."""
        target.write_bytes(draft.read_bytes())
        raise PermissionError

    monkeypatch.setattr(Path, "replace", as_on_windows)
    shown = client.get(reverse("evidence:thumbnail", args=[evidence.pk]))
    assert Image.open(io.BytesIO(shown.getvalue())).size == (40, 30)


def test_every_model_that_takes_evidence_says_who_may_see_it(cast):
    for model in holder_models().values():
        assert model.objects.visible_to(cast.outsider).model is model


def test_an_upload_sent_twice_is_added_once(client, item):
    assert [upload(client, item, picture(), token="t1").status_code for _ in range(2)] == [200, 200]
    assert item.evidence.count() == 1


def test_limits_are_refused_by_name(client, item, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 10**6)
    assert "1 million pixels" in upload(client, item, picture(size=(1001, 1000))).json()["error"]
    monkeypatch.setattr(attaching, "MAX_BYTES", 2**20)
    assert "larger than 1 MB" in upload(client, item, SimpleUploadedFile("a.bin", bytes(2**20 + 1))).json()["error"]
    assert not item.evidence.exists()


def test_reused_evidence_outlives_the_row_it_came_from(client, item, cast, django_capture_on_commit_callbacks):
    source, other = attaching.attach(item, cast.auditor, picture(), caption="围堰"), item.audit.items.last()
    reuse = reverse("evidence:reuse", args=["campaigns.item", other.pk, source.pk])
    assert reuse in client.get(other.get_absolute_url()).text
    client.post(reuse)
    with django_capture_on_commit_callbacks(execute=True):
        client.post(reverse("evidence:remove", args=[source.pk]))
    assert not item.evidence.exists()
    assert (other.evidence.get().caption, other.evidence.get().file.read()) == ("围堰", picture().read())
