"""Targets, values and periods as people type them."""

import re
from datetime import date

from django.utils.translation import gettext as _

from audits.office.cells import Cell, plain, text_of
from audits.office.errors import OfficeError, quoted
from audits.office.values import parse_date, parse_number
from audits.registers.models.objectives import Direction
from audits.registers.periods import MONTHS, Frequency, period_end

NUMBER = r"[-−]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?"
UNIT = r"(?:[^\d,;。]|(?<=m)[23]|(?<=co)2|(?<=/)\d+)*?"  # digits only as in m3, CO2 and kWh/100件
SCALES = {"万": 10**4, "亿": 10**8}
SIGNS = {
    Direction.AT_MOST: r"≤|≦|<=|不(?:得|能)?(?:超过|大于|高于|多于)|小于等于|at most|no more than|max(?:imum|\.)?",
    Direction.AT_LEAST: r"≥|≧|>=|不(?:得|能)?(?:低于|小于|少于)|大于等于|至少|at least|no less than|min(?:imum|\.)?",
    Direction.BELOW: r"<|小于|低于|少于|below|under|less than",
    Direction.ABOVE: r">|大于|高于|超过|above|over|more than",
}
ENDINGS = {Direction.AT_MOST: r"及?以[下内]|or less", Direction.AT_LEAST: r"及?以上|or more"}
_TARGET = re.compile(
    rf"(?P<sign>{'|'.join(SIGNS.values())})?\s*(?:(?P<lowest>{NUMBER})\s*%?\s*[-~—–至]\s*)?(?P<value>{NUMBER})\s*"
    rf"(?P<unit>{UNIT})\s*(?P<ending>{'|'.join(ENDINGS.values())})?[.。;]?$",
    re.IGNORECASE,
)
_NOT_DETECTED = re.compile(r"未检出|n\.?d\.?|not detected", re.IGNORECASE)
_VALUE = re.compile(r"(?P<less><)?\s*(?P<value>[-−]?[\d.,' ]*\d(?:e[-+]?\d+)?)\s*(?P<unit>[^\d\s~].*)?", re.IGNORECASE)

YEAR = re.compile(r"(?<![\d-])((?:19|20)\d\d)(?:\s*年度?|(?![\d:]))")
_NUMERALS = {numeral: n for n, numeral in enumerate([*"一二三四五六七八九十", "十一", "十二"], 1)}
_MONTH_NAMES = "january february march april may june july august september october november december"
_PERIODS = [
    (Frequency.MONTH, re.compile(r"(\d{1,2}|[一二三四五六七八九十]{1,2})(?:月份?)?")),
    (Frequency.QUARTER, re.compile(r"q([1-4])|第?([1-4一二三四])季度?|([1-4])q")),
    (Frequency.HALF, re.compile(r"h([12])|([上下])半年")),
]


def split_target(text: str) -> tuple[str, str, str]:
    """The direction, number or range, and unit with which a text ends: 电耗≤120 kWh/t. Each may be empty."""
    match = _TARGET.search(plain(text)[-100:])
    if not match:
        return "", "", ""
    if len(re.findall(rf"(?i)(?:{'|'.join(SIGNS.values())})\s*\d", plain(text))) > 1:
        message = _("“%(value)s” holds more than one target. Type the one that this row’s values are held to.")
        raise OfficeError(message % {"value": quoted(text)})
    words = match["sign"] or match["ending"] or ""
    signs = (sign for table in (SIGNS, ENDINGS) for sign, names in table.items() if re.fullmatch(names, words, re.I))
    as_typed = text[len(text) - len(match["unit"]) :]  # m³, which `plain` has made m3
    unit = as_typed if plain(as_typed) == match["unit"] and as_typed != "％" else match["unit"]
    numbers = "~".join(str(parse_number(each)) for each in (match["lowest"], match["value"]) if each)
    return Direction.BETWEEN if match["lowest"] else next(signs, ""), numbers, unit


def parse_value(cell: Cell | None, unit: str) -> tuple[float, str] | None:
    """A number, and what was typed if that says more: 未检出 is 0, and <0.05 is 0.05."""
    text = plain(cell)
    if _NOT_DETECTED.fullmatch(text):
        return 0, text_of(cell)
    match = _VALUE.fullmatch(text) if isinstance(cell, str) and len(text) <= 60 else None
    if match and match["unit"] and match["unit"].casefold() != plain(unit).casefold():
        if unit:
            message = _("“%(value)s” is not a number of %(unit)s.")
            raise OfficeError(message % {"value": quoted(cell), "unit": unit})
        match = None if match["unit"][0] not in "起次件" else match
    number = parse_number(match["value"] if match else cell)
    return None if number is None else (float(number), text_of(cell) if match and match["less"] else "")


def parse_period(titles: tuple[str, ...]) -> tuple[str, int | None, date] | None:
    """A column's frequency, its year if it gives one, and its last day in that year or in 2000."""
    text = re.sub(r"\(.*\)|实际值?|实绩|完成值?|actual", "", plain("".join(titles[-1:])).casefold()).strip()
    try:
        if day := parse_date(text):
            return Frequency.DAY, day.year, day
    except OfficeError:
        pass
    years = [match[1] for title in titles for match in YEAR.finditer(plain(title))]
    year, rest = int(years[-1]) if years else None, re.sub(r"[\s./-]", "", YEAR.sub("", text))
    if year and text and not rest:
        return Frequency.YEAR, year, date(year, 12, 31)
    group = plain(" ".join(titles[:-1])).casefold()
    if text.isdecimal() and not re.search("月|month", group):  # the title above says what a bare number counts
        if re.search("季|quarter", group):
            rest = f"q{rest}"
        elif re.search(r"[周日天次]|\b(week|day)", group):
            return None
    months = [n for n, name in enumerate(_MONTH_NAMES.split(), 1) if len(rest) >= 3 and name.startswith(rest)]
    for frequency, pattern in _PERIODS:
        if match := pattern.fullmatch(str(months[0]) if months else rest):
            word = match[match.lastindex or 0]
            count = int(word) if word.isdecimal() else (_NUMERALS | {"上": 1, "下": 2}).get(word, 0)
            if 1 <= (month := count * MONTHS[frequency]) <= 12:
                return frequency, year, period_end(date(year or 2000, month, 1), frequency)
    return None
