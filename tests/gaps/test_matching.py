import io
import json

import pytest
from django.core.management import call_command

from audits.common.errors import Refusal
from audits.documents.models import Document
from audits.gaps.matching.terms import marked, terms
from tests.documents.builders import three_procedures, word
from tests.standards.builders import import_clauses


@pytest.fixture
def match(db, tmp_path):
    def run(code, **more):
        files = {f"{place}.docx": each.read() for place, each in enumerate(three_procedures())}
        files |= {f"{name}.docx": data for name, data in more.items()}
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        out = io.StringIO()
        call_command("match", code, *(str(tmp_path / name) for name in files), "--json", stdout=out)
        return {row["number"]: row["candidates"] for row in json.loads(out.getvalue())}

    return run


def first(candidates):
    return candidates[0]["file"].replace("\\", "/").rpartition("/")[2] if candidates else None


def test_a_bare_outline_finds_the_procedures_and_says_when_none_fits(match, iso14001):
    found = match("GB/T24001-2016")
    assert list(found) == list(iso14001.clauses.values_list("number", flat=True))
    assert [first(found[number]) for number in ("8.2", "7.2", "9.2", "9.2.2", "4.2")] == [
        *("0.docx", "1.docx", "2.docx", "2.docx", None)
    ]
    assert "应急演练" in found["8.2"][0]["passage"]
    assert not Document.objects.exists()


def test_a_standard_without_an_outline_in_either_language(match):
    import_clauses(
        "XX 1-2020",
        ("4", "People", ""),
        ("4.1", "General", "Staff shall have the competence and training that their work needs."),
        ("5", "Lighting", "Lamps shall be cleaned, and burnt bulbs replaced."),
        ("6", "Flags", "Banners shall be lowered at dusk."),
        language="en",
    )
    manual = word(
        "Site Manual", "1 Parking", "Cars stand outside.", "2 Lamps", "We clean each lamp and replace its bulb."
    )
    found = match("XX 1-2020", manual=manual)
    assert [first(found[number]) for number in ("4", "4.1", "5", "6")] == ["1.docx", "1.docx", "manual.docx", None]
    assert found["5"][0]["passage"] == "2 Lamps We clean each lamp and replace its bulb."


def test_naming_a_procedure_is_not_covering_its_subject(match):
    found = match(
        "ISO 14001:2015", canteen=word("食堂制度", "1 目的", "按时开饭。", "2 相关文件", "《管理评审控制程序》")
    )
    assert not any("管理评审控制程序" in each["passage"] for each in found["9.3"])


def test_a_bad_file_is_named(match):
    with pytest.raises(Refusal, match=r"bad\.docx: The file is not a Word document"):
        match("ISO 14001:2015", bad=b"text")


def test_shared_terms_are_marked_in_the_original_and_the_rest_stays_text():
    shared = terms("内部审核 emergencies")
    assert marked("<i>每年內審；Ｅmergency", shared) == "&lt;i&gt;每年<mark>內審</mark>；<mark>Ｅmergency</mark>"
