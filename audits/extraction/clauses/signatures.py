"""The block that closes a notice or an act: who issued it, and when."""

import re

from audits.text.characters import without_spaces
from audits.text.numerals import NUMERAL

from ..layout.lines import LineRole, TextLine
from ..text import SENTENCE_END, width

_COUNT = rf"(?:\d{{1,4}}|[○OΟ]?{NUMERAL}(?:[○OΟ]+{NUMERAL})?)"
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
DATE = re.compile(rf"{_COUNT}年{_COUNT}月{_COUNT}日|(?:{_MONTH}\d\d?,|\d\d?{_MONTH},?)\d{{4}}\.?")
CLOSING_FORMULA = re.compile(
    r"Done at [A-Z]|Fait à [A-Z]|Hecho en [A-Z]|Geschehen zu [A-Z]|(?i:in witness whereof)"
    rf"|(?:Made|Dated|Signed) (?:on |this )?\d\d?\w* (?:day of )?{_MONTH}"
)
LIST_OF_ANNEXES = re.compile(r"附\s*件\s*[:：]")
MOST_SIGNERS, MOST_ANNEXES = 8, 15  # lines
LONGEST_SIGNER = 32  # ems


def find_signatures(lines: list[TextLine], stretch: range) -> list[range]:
    found = []
    for index in stretch:
        line = lines[index]
        if line.role is not LineRole.TEXT:
            continue
        if CLOSING_FORMULA.match(line.text) and not line.wrapped:
            found.append(range(index, index + 1))
        elif len(line.text) < 30 and DATE.fullmatch(without_spaces(line.text)):
            start = _first_signer(lines, index, stretch.start)
            if start < index:
                found.append(range(_list_of_annexes(lines, start, stretch.start), index + 1))
    return found


def _first_signer(lines: list[TextLine], date: int, top: int) -> int:
    start = date
    while start > max(top, date - MOST_SIGNERS) and _is_signer(lines[start - 1]):
        start -= 1
    return start


def _is_signer(line: TextLine) -> bool:
    """A name that is set off from the left margin."""
    is_name = width(line.text) < LONGEST_SIGNER and not SENTENCE_END.search(line.text)
    return line.role is LineRole.TEXT and is_name and line.x0 - line.left > 4 * line.size


def _list_of_annexes(lines: list[TextLine], signer: int, top: int) -> int:
    """A notice names its annexes between its text and its signature."""
    for index in range(signer - 1, max(top, signer - MOST_ANNEXES), -1):
        if LIST_OF_ANNEXES.match(lines[index].text):
            return index
        if lines[index].text.endswith("。"):
            break
    return signer
