"""Clause numbers: as people type them, and which contains which."""

import re
import unicodedata

from audits.text.numerals import LAW, LAW_RANKS, chinese_numeral

DECIMAL = re.compile(r"(?:\d{1,3}|[A-Z]{1,2})(?:\.\d{1,3})*")
TYPED = re.compile(r"(?:第|条款|附录)?((?:\d{1,4}|[a-z](?=\.\d))(?:\.\d{1,3})*)\.?(分编|[编章节条]|条款)?")


def tidy(typed: str) -> str:
    """A number as it is stored: half-width, and with dots where the input method gave full stops."""
    return "".join(unicodedata.normalize("NFKC", typed).split()).replace("。", ".").strip(".").upper()


def typed_numbers(typed: str) -> list[str]:
    """The clauses that a text such as ８．１, 第8章 or 第12条 may name, in lower case; none for other text."""
    number = tidy(typed).lower()
    if LAW.fullmatch(number) and not re.search(r"\d", number):
        return [number]
    if annex := re.fullmatch(r"(?:附录|annex)([a-z]{1,2})", number):
        return [annex[1]]
    if not (match := TYPED.fullmatch(number)):
        return []
    digits, unit = match.groups()
    return [digits, f"第{chinese_numeral(int(digits))}{unit}"] if unit and digits.isdigit() else [digits]


def prefixes(number: str) -> list[str]:
    """6 and 6.1, for 6.1.2."""
    return [number[: dot.start()] for dot in re.finditer(r"\.", number)]


def contains(outer: str, inner: str) -> bool | None:
    """Whether the first number's clause contains the second's, or None where the numbers alone cannot tell."""
    if DECIMAL.fullmatch(outer) and DECIMAL.fullmatch(inner):
        return inner.startswith(outer + ".")
    if (first := LAW.match(outer)) and (second := LAW.match(inner)):
        return LAW_RANKS.index(first[2]) < LAW_RANKS.index(second[2])
    return None


def code_key(code: str) -> str:
    """A standard's code without the ways people vary it: GB/T 24001—2016, gbt24001-2016, IS014001."""
    folded = unicodedata.normalize("NFKC", code).upper().replace("IS0", "ISO")
    return re.sub(r"(?!(?<=\d)\.\d{1,3}(?!\d))[\W_]", "", folded)  # but GB 1556.2 is not GB 15562
