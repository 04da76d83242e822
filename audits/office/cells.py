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


def verbatim(value: Cell | None) -> str:
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def text_of(value: Cell | None) -> str:
    """Without the padding around it, and with one kind of line break."""
    return verbatim(value).strip(BLANK).replace("\r\n", "\n").replace("\r", "\n")


def plain(value: Cell | None) -> str:
    """Half-width and in Simplified Chinese, for parsing."""
    text = unicodedata.normalize("NFKC", text_of(value)).translate(_WITHOUT_INVISIBLE)
    return text if text.isascii() else _simplified(text)


def fold(value: Cell | None) -> str:
    """Letters and digits only, so that 审 核 记 录 and Audit_Record compare as they read."""
    return re.sub(r"[\W_]+", "", plain(value).casefold())


@lru_cache(maxsize=4096)
def _simplified(text: str) -> str:
    return _converter().convert(text.replace("\0", ""))


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
