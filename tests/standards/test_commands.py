import json

import pytest

from tests.standards.builders import sample_pdf
from tests.support import ems, sheet_rows


@pytest.mark.slow
def test_import_search_and_checklist_from_an_empty_data_folder(tmp_path):
    data, pdf = tmp_path / "data", tmp_path / "示例.pdf"
    pdf.write_bytes(sample_pdf())
    assert "23 clauses on 5 pages" in ems(data, "import_standard", pdf, "--code", "S 1").stdout

    hits = json.loads(ems(data, "search", "相关方", "--standard", "s1", "--scope", "4", "--json").stdout)
    assert [hit | {"snippet": "相关方" in hit["snippet"]} for hit in hits] == [
        {"standard": "S 1", "number": "4.1", "title": "了解相关方", "page": 3, "snippet": True}
    ]
    ems(data, "checklist", "S 1", "-o", tmp_path / "out.xlsx", EMS_BASE_URL="https://ems.example")
    assert sheet_rows((tmp_path / "out.xlsx").read_bytes())[1][:2] == ["4.1", "了解相关方"]

    for arguments, cause in [
        (["import_standard", pdf, "--code", "S 2"], "already been imported, as S 1"),
        (["import_standard", tmp_path / "absent.pdf"], "absent.pdf"),
        (["search", "x", "--standard", "S 9", "--json"], "no standard “S 9”"),
        (["checklist", "S 1", "-o", tmp_path / "out.doc"], ".xlsx or .csv"),
    ]:
        refused = ems(data, *arguments)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
        assert cause in refused.stderr
