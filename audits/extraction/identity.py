"""What the document calls itself: code, title and language."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from .layout.lines import Line
from .text import CODE, HAS_HAN, join, tidy_name

LAW_NAME = re.compile(r"[^，。；：]{2,60}(?:法|法典|条例|办法|规定|细则|规则|决定|准则)(?:[(（][^()（）]{1,12}[)）])?")
MASTHEAD = re.compile(
    r"标准$|^ICS|发布|实施$|^(?:international|standard|norma|norme|internacional|internationale|british|iso|iec|\W|\d)+$",
    re.IGNORECASE,
)
ENGLISH = frozenset(("the", "of", "and", "to", "shall", "is", "be", "for", "with"))


def language_of(text: str) -> str:
    words = re.findall(r"[a-zà-ÿ]+", text.lower())
    if len(HAS_HAN.findall(text)) > len(words):
        return "zh"
    return "en" if words and sum(word in ENGLISH for word in words) > 0.07 * len(words) else ""


def code_of(headers: Iterable[str], cover: list[Line]) -> str:
    """The code that the running headers repeat or, failing that, the first that stands alone on the cover."""
    dated = (match for text in headers if (match := CODE.search(text)) and match["year"])
    counts = Counter(map(_spelt, dated))
    alone = (CODE.match(part) for line in cover for part in line.text.split("\t") if len(part) < 45)
    on_cover = [_spelt(match) for match in alone if match and match["year"]]
    confirmed = [code for code in on_cover if code in counts]
    return next(iter(confirmed + [code for code, _ in counts.most_common(1)] + on_cover), "")


def _spelt(match: re.Match[str]) -> str:
    body = re.sub(r"^DB ", "DB", re.sub(r" ?[/／∕] ?", "/", match["body"]))
    space = "" if body.endswith("/") else " "
    return f"{body}{space}{match['serial'].replace(' ', '')}{':' if match['dash'] in ':：' else '-'}{match['year']}"


def title_of(cover: list[Line]) -> str:
    """The largest text that is not the publisher's masthead or the code, with the lines that carry it on."""

    def may_be_title(line: Line) -> bool:
        text = "".join(line.text.split())
        named = len(text) > 2 and not text.endswith(("。", "局", "委员会", "部", "厅"))
        return named and not MASTHEAD.search(text) and not CODE.match(line.text) and text not in ("GB", "HJ", "DB")

    fit = [line for line in cover if may_be_title(line)]
    if not fit:
        return ""
    largest = max(line.size for line in fit)
    first = next(line for line in fit if line.size > 0.93 * largest)
    run = takewhile(
        lambda line: line in fit and line.page == first.page and abs(line.size - first.size) < 0.1 * first.size,
        cover[cover.index(first) :][:4],
    )
    texts = [line.text for line in run]
    chinese = bool(HAS_HAN.search(texts[0]))
    texts = list(takewhile(lambda text: bool(HAS_HAN.search(text)) == chinese and text[0] not in "(（", texts))
    return " ".join(map(tidy_name, texts)) if chinese else tidy_name(join(texts, frozenset()))
