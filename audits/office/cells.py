"""A cell's value, as text to show and as text to compare."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache

import opencc

Cell = str | int | float | bool | date | datetime | time | timedelta

_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad"
BLANK = _INVISIBLE + " \t\r\n\u00a0\u202f\u3000"
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, _INVISIBLE))
_NOT_LETTERS = re.compile(r"[\W_]+")


def verbatim(value: Cell | None) -> str:
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def text_of(value: Cell | None) -> str:
    """Without the padding around it, and with one kind of line break."""
    text = (value if isinstance(value, str) else verbatim(value)).strip(BLANK)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def plain(value: Cell | None) -> str:
    """Half-width and in Simplified Chinese, for parsing."""
    return text if (text := text_of(value)).isascii() else _simplified(text)


def fold(value: Cell | None) -> str:
    """Letters and digits only, so that 审 核 记 录 and Audit_Record compare as they read."""
    return _NOT_LETTERS.sub("", plain(value).casefold())


@lru_cache(maxsize=4096)
def _simplified(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_WITHOUT_INVISIBLE)
    return text if text.isascii() else _converter().convert(text.replace("\0", ""))


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
