import pytest
from django.urls import reverse

from audits.documents.mentions import codes, sections_citing
from audits.documents.todo import todo
from tests.documents.builders import emergencies, filed
from tests.standards.builders import import_clauses


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *(
            (each, [("ISO14001", 2004)])
            for each in ["IS014001:2004", "ｉｓｏ　１４００１：２００４", "ISO14001（2004版）"]
        ),
        *(
            (each, [("ISO14001", 2004)])
            for each in ["2004版ISO 14001", "ISO 14001 - 2004", "ISO140012004", "BS EN ISO14001:2004"]
        ),
        ("GB/T24001-2016idtISO14001:2015", [("GB24001", 2016), ("ISO14001", 2015)]),
        ("GBT 24001—2004、GB8978-96", [("GB24001", 2004), ("GB8978", 1996)]),
        ("ISO9001/ISO14001 4.4.6", [("ISO9001", None), ("ISO14001", None)]),
        ("GB 15562.2–1995, DB44/ 2367-2022", [("GB15562.2", 1995), ("DB442367", 2022)]),
        ("RGB 255, Paris 2004", []),
    ],
)
def test_a_code_is_known_however_it_is_typed(typed, expected):
    assert [(each.family, each.year) for each in codes(f"依据{typed}执行")] == expected


def places(name):
    return [each.section.number for each in sections_citing(name)]


def test_a_law_is_told_from_longer_names(cast):
    steps = ["见《中华人民共和国环境保护法（2014年修订）》。", "依据環境保護法处罚。", "违反《环保法》的，停产。"]
    steps += ["见《海洋环境保护法》。", "遵守环境保护法律法规。", "见《环境保护法实施条例》。", "见GB/T24001-2016。"]
    filed(cast.manager, emergencies(*steps))
    assert places("中华人民共和国环境保护法") == places("《环境保护法》") == ["3.1", "3.2", "3.3"]
    assert places("海洋环境保护法") == ["3.4"]
    assert (places("ISO 14001:2015"), places("ISO 14001:2004"), places('"')) == (["3.7"], [], [])


def test_superseded_editions_are_listed_until_the_document_is_revised(cast, as_user):
    filed(cast.manager, emergencies("按IS014001：2004和OHSAS18001。", "按GB18597-2001和GB/T 24001-2016。"))

    def listed():
        rows = as_user(cast.guest).get(reverse("documents:stale")).context["rows"]
        return [(mention.typed, successor) for mention, successor in rows]

    assert listed() == [("IS014001：2004", "ISO 14001:2026"), ("OHSAS18001", "ISO 45001:2018")]
    import_clauses("GB 18597-2023", ("1", "范围", "贮存。"))
    assert listed()[2:] == [("GB18597-2001", "GB 18597-2023")]
    assert [each.subject[-1] for each in todo(cast.manager)] == ["1"]
    filed(cast.manager, emergencies("按ISO 14001:2026。", label="A/1"))
    assert listed() == list(todo(cast.manager)) == []
