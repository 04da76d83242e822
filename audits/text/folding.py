"""Folding makes two spellings of one text equal: Ｅ and E, 內審 and 内审.

It goes character by character, so a word folds in the same way whatever stands beside it.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import opencc

from audits.text.characters import CHINESE, RADICALS

Span = tuple[int, int]  # where a stretch of text starts and ends

INVISIBLE = ("Cf", "Cs", "Mn")  # Unicode's categories for format marks, lone surrogates and combining marks
NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def simplify(text: str) -> str:
    """Half-width and in Simplified Chinese, without invisible characters. The case stays."""
    return text.translate(_SIMPLIFIED)


def fold(text: str) -> str:
    """Simplified as by `simplify`, and in lower case."""
    return text.translate(_FOLDED)


def fold_to_letters(text: str) -> str:
    """Folded, with only letters and digits left, so that 审 核 记 录 and Audit_Record compare as they read."""
    return NOT_LETTER_OR_DIGIT.sub("", fold(text))


def simplify_in_place(text: str) -> str:
    """As `simplify`, but every character keeps its position: one that would vanish or grow becomes a space."""
    return text.translate(_SIMPLIFIED_IN_PLACE)


def fold_in_place(text: str) -> str:
    """As `fold`, but every character keeps its position: one that would vanish or grow becomes a space."""
    return text.translate(_FOLDED_IN_PLACE)


def spans_in_original(original: str, folded_spans: Iterable[Span]) -> list[Span]:
    """Where these stretches of `fold(original)` stand in the original text."""
    spans = list(folded_spans)
    if not spans or fold(original) == fold_in_place(original):
        return spans
    origins = [position for position, char in enumerate(original) for _ in fold(char)]
    return [(origins[start], origins[end - 1] + 1) for start, end in spans]


@cache
def _to_simplified() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def _simplify_char(char: str) -> str:
    if unicodedata.category(char) in INVISIBLE:
        return ""
    narrow = unicodedata.normalize("NFKC", char.translate(RADICALS))
    return _to_simplified().convert(narrow) if CHINESE.search(narrow) else narrow


def _one_char_or_space(text: str) -> str:
    return text if len(text) == 1 else " "


class _TranslationTable(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self.convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self.convert(chr(code))
        return self[code]


_SIMPLIFIED = _TranslationTable(_simplify_char)
_FOLDED = _TranslationTable(lambda char: simplify(char).casefold())
_SIMPLIFIED_IN_PLACE = _TranslationTable(lambda char: _one_char_or_space(simplify(char)))
_FOLDED_IN_PLACE = _TranslationTable(lambda char: _one_char_or_space(fold(char)))
