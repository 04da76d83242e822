"""The grammar of clause numbers: 6.1.2, A.3, 第十二条, Article 5, 一、, 附录 A.

A reader builds its own patterns from these, and adds only what its source needs, such as the text around a number.
Decimal numbers are patterns. Every other way to number is a `NumberingScheme`: a row in one of the tables below.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from audits.text.characters import without_spaces
from audits.text.numerals import NUMERAL, ROMAN_NUMERAL, SMALL_NUMERAL, letters_value, numeral_value, roman_value

# None of these has a capturing group or a literal space, so each can stand in any pattern, a verbose one too.
LEVEL = r"\d{1,3}"  # a vocabulary has hundreds of terms
SUBLEVEL = rf"(?:\.{LEVEL})"
DECIMAL = rf"{LEVEL}{SUBLEVEL}*"  # 6, 6.1.2
ANNEX_LETTERS = r"(?:[NZ][A-Z]|[A-Z])"  # national annexes are NA, NB, and European ones ZA, ZB
ANNEX_CLAUSE = rf"{ANNEX_LETTERS}{SUBLEVEL}+"  # A.6.1
DOTTED_DIGITS = r"\d+(?:\.\d+)*"  # a decimal clause number, or a quantity that looks like one
PRINTED_DOT = r"\s?[.．]{1,2}\s?"  # as a PDF or a scan may give it
CHINESE_ANNEX_WORD = r"附\s*[录件錄]"
LATIN_ANNEX_WORD = r"(?i:annexe?|anexo|anhang|allegato|appendix|app?[éêe]ndice|bijlage)"
ANNEX_WORD = rf"(?:{CHINESE_ANNEX_WORD}|{LATIN_ANNEX_WORD})"


class Rank(IntEnum):
    """A division of a law contains the divisions of a higher rank that follow it."""

    BOOK = 1
    SUB_BOOK = 2
    CHAPTER = 3
    SECTION = 4
    ARTICLE = 5


class NumberingScheme:
    def __init__(self, pattern: str, spelling: str, rank: Rank, *, counts_in_letters: bool = False) -> None:
        """The pattern has a group `value`. The spelling says how the number is stored, by the pattern's groups."""
        self.regex = re.compile(pattern)
        self.spelling = spelling
        self.rank = rank
        self.counts_in_letters = counts_in_letters  # I is then the ninth, not the first

    def value_of(self, numeral: str) -> int:
        if self.counts_in_letters:
            return letters_value(numeral)
        if re.fullmatch(ROMAN_NUMERAL, numeral):
            return roman_value(numeral)
        return numeral_value(numeral)


@dataclass(frozen=True)
class ClauseNumber:
    """A number that was read from a text."""

    scheme: NumberingScheme
    text: str  # as it is stored: 第十二条
    numeral: str  # 十二
    value: int  # 12
    end: int  # where it ends in the text, with its closing punctuation

    @property
    def rank(self) -> Rank:
        return self.scheme.rank


def _chinese_division(unit: str, rank: Rank) -> NumberingScheme:
    spaced_unit = r"\s?".join(unit)
    inserted = f"(?P<inserted>之{SMALL_NUMERAL})?"  # an amendment puts 第十二条之一 after 第十二条
    pattern = rf"第\s?(?P<value>{NUMERAL}|\d{{1,4}})\s?{spaced_unit}{inserted}"
    return NumberingScheme(pattern, f"第{{value}}{unit}{{inserted}}", rank)


def _latin_division(words: str, rank: Rank) -> NumberingScheme:
    pattern = rf"(?P<word>(?i:{words}))\s+(?P<value>\d{{1,4}}|{ROMAN_NUMERAL})(?:[º°]|\b)(?!\.\d)(?:\s?[.:—–-]+)?"
    return NumberingScheme(pattern, "{word} {value}", rank)


def _annex(word: str, value: str, spelling: str, *, counts_in_letters: bool = False) -> NumberingScheme:
    pattern = rf"(?P<word>{word})\s*\(?(?P<value>{value})(?![A-Za-z\d]|\s?\.\s?\d)\)?\s?[:：.—–-]?"
    return NumberingScheme(pattern, spelling, Rank.BOOK, counts_in_letters=counts_in_letters)


CHINESE_CHAPTER = _chinese_division("章", Rank.CHAPTER)
CHINESE_ARTICLE = _chinese_division("条", Rank.ARTICLE)
CHINESE_LAW = (
    _chinese_division("编", Rank.BOOK),
    _chinese_division("分编", Rank.SUB_BOOK),
    CHINESE_CHAPTER,
    _chinese_division("节", Rank.SECTION),
    CHINESE_ARTICLE,
)
LATIN_LAW = (
    _latin_division(r"Chapter|Cap[íi]tulo|Chapitre|Kapitel", Rank.CHAPTER),
    _latin_division(r"Article|Art[íi]culo|Artigo|Artikel|Articolo|Art\.", Rank.ARTICLE),
)
LAWS = (*CHINESE_LAW, *LATIN_LAW)

COUNTED = NumberingScheme(rf"(?P<value>{SMALL_NUMERAL})\s?[、．.]", "{value}", Rank.CHAPTER)  # 一、
BRACKETED = NumberingScheme(rf"[(（](?P<value>{SMALL_NUMERAL})[)）]", "({value})", Rank.SECTION)  # （一）

_ANNEX_NUMERAL = rf"[IVX]{{2,4}}|\d{{1,2}}|{SMALL_NUMERAL}"
LETTERED_ANNEX = _annex(ANNEX_WORD, ANNEX_LETTERS, "{value}", counts_in_letters=True)
ANNEXES = (
    _annex(CHINESE_ANNEX_WORD, _ANNEX_NUMERAL, "{word}{value}"),
    _annex(LATIN_ANNEX_WORD, _ANNEX_NUMERAL, "{word} {value}"),
    LETTERED_ANNEX,
)


def read_number(text: str, schemes: Iterable[NumberingScheme], start: int = 0) -> ClauseNumber | None:
    """The number that stands at `start`, by the first of the schemes that fits."""
    for scheme in schemes:
        if match := scheme.regex.match(text, start):
            parts = {name: without_spaces(part) for name, part in match.groupdict("").items()}
            numeral = parts["value"]
            return ClauseNumber(scheme, scheme.spelling.format(**parts), numeral, scheme.value_of(numeral), match.end())
    return None


def pattern_of(schemes: Iterable[NumberingScheme]) -> str:
    """A pattern for a number of any of the schemes, with no capturing group, to stand in a larger pattern."""
    alternatives = "|".join(scheme.regex.pattern for scheme in schemes)
    without_names = re.sub(r"\(\?P<\w+>", "(?:", alternatives)
    return f"(?:{without_names})"
