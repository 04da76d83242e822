"""Clause numbers as values: 6.1.2, A.3, 第十二条."""

import re

DIGITS = "零一二三四五六七八九"
UNITS = {"十": 10, "百": 100, "千": 1000}
NUMERAL = "[〇零一二三四五六七八九十百千两]+"
LAW_RANKS = ("编", "分编", "章", "节", "条")
LAW = re.compile(rf"第({NUMERAL}|\d{{1,4}})({'|'.join(LAW_RANKS)})")


def numeral_value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    total = digit = 0
    for char in numeral.replace("〇", "零").replace("两", "二"):
        if char in UNITS:
            total, digit = total + (digit or 1) * UNITS[char], 0
        else:
            digit = digit * 10 + DIGITS.index(char)
    return total + digit


def chinese_numeral(value: int) -> str:
    places = zip(f"{value:04}"[-4:], ("千", "百", "十", ""), strict=True)
    text = "".join(DIGITS[int(digit)] + unit if digit != "0" else "零" for digit, unit in places)
    return re.sub("^一十", "十", re.sub("零+", "零", text).strip("零"))


def roman_value(numeral: str) -> int:
    values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
