import re
import tomllib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "audits" / "standards" / "outlines"
OUTLINES = {
    outline["code"]: {clause["number"]: clause for clause in outline["clauses"]}
    for outline in (tomllib.loads(path.read_text(encoding="utf-8")) for path in FOLDER.glob("iso*.toml"))
}


@pytest.mark.parametrize("code", OUTLINES)
def test_numbers_run_without_gaps(code):
    numbers = [tuple(map(int, number.split("."))) for number in OUTLINES[code]]
    assert numbers == sorted(numbers)
    for *parent, last in numbers[1:]:
        assert (tuple(parent) if last == 1 else (*parent, last - 1)) in numbers


@pytest.mark.parametrize(
    ("code", "fewest"), [("ISO 14001:2015", 2), ("ISO 14001:2026", 2), ("ISO 9001:2015", 1), ("ISO 45001:2018", 1)]
)
def test_every_requirement_has_questions_in_both_languages(code, fewest):
    for number, clause in OUTLINES[code].items():
        questions = clause.get("questions", [])
        if "questions_from" in clause:
            source, source_number = clause["questions_from"].rsplit(" ", 1)
            questions = questions + OUTLINES[source][source_number]["questions"]
        assert not questions if f"{number}.1" in OUTLINES[code] else fewest <= len(questions) <= 6, number
        for question in questions:
            chinese = {key for key, text in question.items() if re.search("[一-鿿]", text)}
            assert (chinese, question.keys() - chinese) == ({"zh", "evidence_zh"}, {"en", "evidence_en"})
