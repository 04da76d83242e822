"""Dates and numbers as people type them. What could mean two things is an error that names the value."""

import math
import re
from datetime import date, datetime, timedelta
from decimal import Decimal

from django.utils.translation import gettext as _

from audits.office.cells import Cell, plain
from audits.office.errors import OfficeError, quoted

_NOTHING = re.compile(r"[-—–/\\]*|无|n/?a", re.IGNORECASE)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_SERIALS = range(18_264, 73_051)  # 1950 to 2099; a smaller number is more likely a year or a count
_TIME = re.compile(r"[ t]\s*\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?$|\s*\(?(星期|周)[一二三四五六日天]\)?$")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-./年 ]\s*(\d{1,2})\s*[-./月 ]\s*(\d{1,2})\s*[日号.]?")
_RANGE_END = re.compile(r"\s*(?:[-~—–至到]+|to)\s*(?:(?:(\d{4})[-./年])?(\d{1,2})[-./月])?(\d{1,2})[日号]?")
_CHINESE_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_NUMBER = re.compile(r"[¥$€]?\s*([-+]?)[¥$€]?(\d[\d,.' ]*|\.\d+)(e[-+]?\d{1,2})?\s*(万|亿)?\s*[%元分]?")
_DECIMAL_COMMA = re.compile(r"\D{0,12}(0,\d+|\d[\d.]*,(\d{1,2}|\d{4,})|\d+(\.\d{3})+,\d+)(?![\d,])[^,]{0,12}")
# Where commas are decimal marks, 1.400 and 1,400 may each be 1400 or 1.4.
TWO_WAY_NUMBER = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?![.,]?\d)")


def parse_date(value: Cell | None, *, end: bool = False) -> date | None:
    """None for an empty cell. A range such as 2026.05.15-16 gives its first day, or with `end` its last."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    text = _TIME.sub("", plain(value).casefold())
    if _NOTHING.fullmatch(text):
        return None
    try:
        return _read_date(text, end)
    except ValueError as error:
        message = _("“%(value)s” is not a full date. Write it like 2026-02-05.")
        raise OfficeError(message % {"value": quoted(value)}) from error


def _read_date(text: str, end: bool) -> date:
    text = re.sub(r"(\d?)十(\d?)", lambda m: (m[1] or "1") + (m[2] or "0"), text.translate(_CHINESE_DIGITS))
    if re.fullmatch(r"\d{5}(\.\d+)?", text) and int(text[:5]) in _SERIALS:
        return date(1899, 12, 30) + timedelta(days=int(text[:5]))
    if re.fullmatch(r"(19|20)\d{6}", text):
        return date.fromisoformat(text)
    if match := _YEAR_FIRST.match(text):
        first = last = date(*map(int, match.groups()))
        if until := _RANGE_END.fullmatch(text, match.end()):
            last = date(int(until[1] or first.year), int(until[2] or first.month), int(until[3]))
        if last < first or (match.end() < len(text) and not until):
            raise ValueError(text)
        return last if end else first
    if match := re.fullmatch(r"(\d{1,2})[-./](\d{1,2})[-./](\d{4})", text):
        month, day = sorted((int(match[1]), int(match[2])))
        if month != day <= 12:
            message = _("In “%(value)s” the day and the month could be either way round. Write it like 2026-02-05.")
            raise OfficeError(message % {"value": text})
        return date(int(match[3]), month, day)
    words = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    day_text, year, name = sorted(words, key=lambda word: (word.isalpha(), len(word)))
    (month,) = (number for number, full in enumerate(_MONTHS, 1) if len(name) >= 3 and full.startswith(name))
    if len(year) != 4 or len(day_text) > 2:
        raise ValueError(text)
    return date(int(year), month, int(day_text))


def parse_number(value: Cell | None) -> Decimal | None:
    """None for an empty cell. A comma before three digits groups thousands, as it does in China. 95% is 95."""
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return Decimal(f"{value:.15g}")
    text = plain(value).casefold().replace("−", "-")
    if _NOTHING.fullmatch(text):
        return None
    match = _NUMBER.fullmatch(text) if len(text) <= 40 else None
    if not match or (digits := _ungrouped(match[2].strip())) is None:
        raise OfficeError(_("“%(value)s” is not a number. Write it like 1234.5.") % {"value": quoted(value)})
    return Decimal(match[1] + digits + (match[3] or "")) * {"万": 10**4, "亿": 10**8, None: 1}[match[4]]


def has_decimal_comma(value: Cell) -> bool:
    return isinstance(value, str) and bool(_DECIMAL_COMMA.fullmatch(value))


def _ungrouped(digits: str) -> str | None:
    if re.fullmatch(r"\d*\.?\d*|[1-9]\d{0,2}([,' ])\d{3}(\1\d{3})*(\.\d+)?", digits):
        return re.sub(r"[,' ]", "", digits)
    if re.fullmatch(r"(\d+|[1-9]\d{0,2}([.' ]\d{3})+),\d+", digits):
        return re.sub(r"[.' ]", "", digits).replace(",", ".")
    return None
