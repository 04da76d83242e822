import hashlib
import io
import struct
import zipfile

import pillow_heif
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from audits.evidence import attaching
from audits.evidence.location import without_location
from tests.campaigns.builders import department_audit
from tests.support import picture

pillow_heif.register_heif_opener()

GPS, SECONDS = 0x8825, 4321
XMP = b'<rdf:Description exif:GPSLatitude="31,14.4321N"><exif:GPSLongitude>121,28.4321E</exif:GPSLongitude>'
FILM = b"\0\0\0\x10ftypisom\0\0\0\0\0\0\0\x1e\xa9xyz\0\x12\x15\xc7+31.4321+121.4321/"


def exif(endian=">"):
    tags = Image.Exif()
    tags.endian, tags[0x010F] = endian, "Phone"
    tags.get_ifd(GPS).update({1: "N", 2: (31.0, 14.0, float(SECONDS))})
    return tags.tobytes()


def has_position(data):
    return any(trace in data for trace in (b".4321", struct.pack(">II", SECONDS, 1), struct.pack("<II", SECONDS, 1)))


def stripped(data):
    return without_location(ContentFile(data, "file")).read()


@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize("kind", ["jpg", "heic", "png", "webp", "tiff"])
def test_a_photo_leaves_with_its_pixels_and_without_its_position(cast, as_user, kind, endian):
    item, client = department_audit(cast).items.first(), as_user(cast.guest)
    sent = picture(f"现场.{kind}", exif=exif(endian), xmp=XMP).read()
    evidence = attaching.attach(item, cast.auditor, ContentFile(sent, f"现场.{kind}"))
    kept = client.get(reverse("evidence:download", args=[evidence.pk])).getvalue()
    assert (has_position(sent), has_position(kept)) == (True, False)

    before, after = Image.open(io.BytesIO(sent)), Image.open(io.BytesIO(kept))
    assert (after.getexif().get_ifd(GPS), after.getexif()[0x010F]) == ({}, "Phone")
    assert after.tobytes() == before.tobytes()
    assert (evidence.sha256, evidence.size) == (hashlib.sha256(kept).hexdigest(), len(kept))
    bundle = client.get(reverse("campaigns:export_checklist", args=[item.audit_id]), {"format": "zip"}).getvalue()
    archive = zipfile.ZipFile(io.BytesIO(bundle))
    assert [archive.read(name) for name in archive.namelist() if name.endswith(kind)] == [kept]


def test_a_position_packed_into_the_texts_of_a_png_goes_too():
    texts, block = PngImagePlugin.PngInfo(), exif()
    texts.add_itxt("XML:com.adobe.xmp", XMP, zip=True)
    texts.add_text("Raw profile type exif", f"\nexif\n{len(block)}\n{block.hex()}", zip=True)
    texts.add_text("exif:GPSLatitude", "31/1, 14/1, 4321/1")
    texts.add_text("Title", "Drums")
    assert Image.open(io.BytesIO(stripped(picture(pnginfo=texts).read()))).text == {"Title": "Drums"}


def test_films_and_second_pictures_lose_theirs():
    photo = picture("a.jpg", exif=exif()).read()
    for sent in (FILM, photo + FILM, photo + photo):
        assert (has_position(stripped(sent)), len(stripped(sent))) == (False, len(sent))


@pytest.mark.parametrize(
    "sent",
    [picture("a.jpg").read(), picture().read(), b"%PDF-" + XMP, b"Sitewide outfalls\n+31.4321+121.4321/"],
    ids=["jpg", "png", "pdf", "text"],
)
def test_any_other_file_stays_byte_for_byte(sent):
    assert stripped(sent) == sent


@given(st.integers(0, len(exif()) - 1), st.integers(0, 255))
def test_damaged_metadata_never_costs_the_picture(place, value):
    block = bytearray(exif())
    block[max(place, 6)] = value
    sent = picture("a.jpg", exif=bytes(block)).read()
    end = sent.index(block) + len(block)
    assert stripped(sent)[end:] == sent[end:]
