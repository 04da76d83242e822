"""Find the document's code, title and language."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from audits.text.characters import CHINESE, HAN, without_spaces

from .layout.lines import LineRole, TextLine
from .page import DOUBTFUL
from .text import CODE, join, tidy

LAW_NAME = re.compile(r"[^，。；：]{2,60}(?:法|法典|条例|办法|规定|细则|规则|决定|准则)(?:[(（][^()（）]{1,12}[)）])?")
MASTHEAD = re.compile(
    r"(?:国家|行业|地方|团体|企业|环境保护|生态环境)标准$|^ICS|^代替|发布|\d实施$|(?:[局部厅令]|委员会|公告|。)$"
    r"|^(?:international|standard|norm[ae]|internacional|internationale|british|europe\w+|iso|iec|\(.\)|\W|\d)+$",
    re.IGNORECASE,
)
NAME = re.compile(f"[{HAN}]{{2}}|[A-Za-zÀ-ɏ]{{4}}")
ENGLISH = frozenset(("the", "of", "and", "to", "shall", "is", "be", "for", "with"))


def language_of(text: str) -> str:
    words = re.findall(r"[a-zà-ÿ]+", text.lower())
    if len(CHINESE.findall(text)) > len(words):
        return "zh"
    return "en" if words and sum(word in ENGLISH for word in words) > 0.07 * len(words) else ""


def code_of(headers: Iterable[str], cover: list[TextLine]) -> str:
    """The code that the running headers repeat or, failing that, the first that stands alone on the cover."""
    dated = (match for text in headers if (match := CODE.search(text)) and match["year"])
    counts = Counter(map(_spelt, dated))
    alone = (CODE.match(part) for line in cover for part in line.text.split("\t") if len(part) < 45)
    on_cover = [_spelt(match) for match in alone if match and match["year"]]
    if in_both := [code for code in on_cover if code in counts]:
        return in_both[0]
    if counts:
        return counts.most_common(1)[0][0]
    return on_cover[0] if on_cover else ""


def _spelt(match: re.Match[str]) -> str:
    body = re.sub(r"^DB ", "DB", re.sub(r" ?[/／∕] ?", "/", match["body"]))
    space = "" if body.endswith("/") else " "
    serial = match["serial"].replace(" ", "")
    separator = ":" if match["dash"] in ":：" else "-"
    return f"{body}{space}{serial}{separator}{match['year']}"


def title_of(*places: list[TextLine], size: float) -> str:
    """The title in the first of these places that has one set larger than the text, or centred."""
    for place in places:
        lines = title_lines(place)
        if lines and (lines[0].size > 1.15 * size or lines[0].centred):
            return tidy(join([line.text for line in lines], frozenset()))
    return ""


def title_lines(lines: list[TextLine]) -> list[TextLine]:
    """The largest text that is not the publisher's masthead or the code, with the lines that carry it on."""

    def may_be_title(line: TextLine) -> bool:
        text = without_spaces(line.text)
        legible = all(span.confidence is None or span.confidence >= DOUBTFUL for span in line.spans)
        named = len(text) > 3 and NAME.search(text) and not MASTHEAD.search(text) and not CODE.match(line.text)
        return bool(named and legible and line.role is LineRole.TEXT and text[0] not in "(（")

    fit = list(filter(may_be_title, lines))
    if not fit:
        return []
    largest = max(line.size for line in fit)
    first = next(line for line in fit if line.size > 0.93 * largest)

    def carries_on(line: TextLine) -> bool:
        same_script = bool(CHINESE.search(line.text)) == bool(CHINESE.search(first.text))
        placed = line is first or line.centred or line.size > 13 or line.style.bold
        return line in fit and same_script and placed and abs(line.size - first.size) < 0.1 * first.size

    return list(takewhile(carries_on, lines[lines.index(first) :][:4]))
