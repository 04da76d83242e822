"""Clause numbers as people type them, and which clause contains which."""

import re
import unicodedata

from audits.text.characters import without_spaces
from audits.text.numbering import (
    ANNEX_LETTERS,
    ANNEX_WORD,
    ANNEXES,
    BRACKETED,
    DECIMAL,
    LAWS,
    LETTERED_ANNEX,
    ONLY_ANNEX,
    PARTS,
    SCHEDULES,
    SECTIONS,
    SUBLEVEL,
    read_number,
)
from audits.text.numerals import chinese_numeral

STORED_DECIMAL = re.compile(rf"{DECIMAL}|[A-Z]{{1,2}}{SUBLEVEL}*")
TYPED_ANNEX = re.compile(rf"{ANNEX_WORD}(?P<letters>{ANNEX_LETTERS})")
TYPED_DECIMAL = re.compile(
    rf"(?:第|条款|附录)?(?P<number>\d{{1,4}}{SUBLEVEL}*|{ANNEX_LETTERS}{SUBLEVEL}+)\.?(?P<unit>分编|[编章节条]|条款)?"
)
# Numbers that are stored with their word or brackets: § 11.1, Annex II, （一）
SPELT_OUT = (
    *LAWS,
    *PARTS,
    *SECTIONS,
    *SCHEDULES,
    *(each for each in ANNEXES if each is not LETTERED_ANNEX),
    ONLY_ANNEX,
    BRACKETED,
)


def tidy(typed: str) -> str:
    """A number as it is stored: half-width, and with dots where the input method gave full stops."""
    return _spelt_out(typed) or _compact(typed)


def _compact(typed: str) -> str:
    return without_spaces(unicodedata.normalize("NFKC", typed)).replace("。", ".").strip(".").upper()


def _spelt_out(typed: str) -> str:
    for text in (" ".join(typed.split()), _compact(typed)):
        number = read_number(text, SPELT_OUT)
        if number and number.end == len(text):
            return number.text
    return ""


def typed_numbers(typed: str) -> list[str]:
    """The clauses that a text such as ８．１, 第8章 or 第12条 may name, in lower case; none for other text."""
    number = _compact(typed)
    if match := TYPED_ANNEX.fullmatch(number):
        return [match["letters"].lower()]
    as_printed = [spelt.lower()] if (spelt := _spelt_out(typed)) and not read_number(spelt, [ONLY_ANNEX]) else []
    if match := TYPED_DECIMAL.fullmatch(number):
        digits, unit = match["number"].lower(), match["unit"]
        if unit and digits.isdecimal():
            return [digits, f"第{chinese_numeral(int(digits))}{unit}", *as_printed]
        return [digits, *as_printed]
    return as_printed


def prefixes(number: str) -> list[str]:
    """6 and 6.1, for 6.1.2."""
    return [number[: dot.start()] for dot in re.finditer(r"\.", number)]


def contains(outer: str, inner: str) -> bool | None:
    """Whether the first number's clause contains the second's, or None where the numbers alone cannot tell."""
    if STORED_DECIMAL.fullmatch(outer) and STORED_DECIMAL.fullmatch(inner):
        return inner.startswith(outer + ".")
    first, second = read_number(outer, LAWS), read_number(inner, LAWS)
    if first and second:
        return first.rank < second.rank
    return None


def code_key(code: str) -> str:
    """A standard's code without the ways people vary it: GB/T 24001—2016, gbt24001-2016, IS014001."""
    folded = unicodedata.normalize("NFKC", code).upper().replace("IS0", "ISO")
    dot_of_a_part = r"(?<=\d)\.\d{1,3}(?!\d)"  # it stays: GB 1556.2 is not GB 15562
    return re.sub(rf"(?!{dot_of_a_part})[\W_]", "", folded)
