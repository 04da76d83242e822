"""Cross-references in a clause's text: 见 6.1.2, Clause 4, 附录 A, 本法第十二条."""

import re
from collections import Counter
from collections.abc import Iterator

from audits.standards.models import Clause
from audits.text.characters import without_spaces
from audits.text.numbering import (
    ANNEX_CLAUSE,
    ANNEX_LETTERS,
    CHINESE_ANNEX_WORD,
    CHINESE_ARTICLE,
    LATIN_ANNEX_WORD,
    SUBLEVEL,
    pattern_of,
)

REFERENCE = re.compile(
    rf"""(?<![A-Za-z\d./—–-])(?P<decimal>{ANNEX_CLAUSE}|\d{{1,2}}{SUBLEVEL}+)(?!\.?\d)
    | 第\s?(?P<chapter>\d{{1,2}})\s?章 | \b[Cc]lause\s(?P<clause>\d{{1,2}})(?!\.?\d)
    | (?:{CHINESE_ANNEX_WORD}\s?|\b{LATIN_ANNEX_WORD}\s)(?P<annex>{ANNEX_LETTERS})(?![A-Za-z]|\.\d)
    | (?P<article>{pattern_of([CHINESE_ARTICLE])})""",
    re.VERBOSE,
)
# What stands before or after a number that is a quantity, a figure's number, or a place in another document.
QUANTITY_BEFORE = re.compile(r"(?:[<>≤≥=±×~～|表图式于为达]|超过|Table|Figure|than|pH值?)\s*[(（]?$")
QUANTITY_AFTER = re.compile(
    r"\s*(?:[%％‰°℃×~～倍米吨克年天个万]|小时|毫|千|分贝|(?:[kcmμMG]?(?:m|g|L|Pa|Hz|W|V|s)|t|h|min|dB|ppm)(?![A-Za-z]))"
)
DOCUMENT = r"(?:GB|HJ|ISO|IEC|EN|DB)[\s/A-Z]*\d[\d.:：—–/\s-]*"
OTHER_BEFORE = re.compile(rf"(?:{DOCUMENT}[,，]?|》)\s*[中的]*(?:第|定义|条款)?\s*$|(?:GB|HJ)(?:/T)?\s*$")
OTHER_AFTER = re.compile(rf"\s(?:of|in)\s{DOCUMENT}")


def references(text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and number of each place that may cite a clause of the same document."""
    for match in REFERENCE.finditer(text):
        number = without_spaces(match[match.lastgroup or 0])  # each alternative has one named group
        before = text[max(0, match.start() - 40) : match.start()]
        if OTHER_BEFORE.search(before) or OTHER_AFTER.match(text, match.end()):
            continue
        if number.count(".") == 1 and (QUANTITY_BEFORE.search(before) or QUANTITY_AFTER.match(text, match.end())):
            continue
        yield match.start(), match.end(), number


def targets(clauses: list[Clause]) -> dict[str, Clause]:
    """The clauses that these cite, by number. A number that the document repeats leads nowhere."""
    numbers = {number for clause in clauses for _, _, number in references(clause.body)}
    found = list(Clause.objects.filter(standard=clauses[0].standard_id, number__in=numbers).defer("boxes"))
    counts = Counter(clause.number for clause in found)
    return {clause.number: clause for clause in found if counts[clause.number] == 1}


def citing(clause: Clause) -> list[Clause]:
    """The other clauses of its standard that refer to this one."""
    if not clause.number:
        return []
    others = Clause.objects.filter(standard=clause.standard_id, body__contains=clause.number).exclude(pk=clause.pk)
    return [other for other in others if any(number == clause.number for _, _, number in references(other.body))]
