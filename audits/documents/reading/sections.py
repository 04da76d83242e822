"""From paragraphs to sections, by their numbers first: most procedures use no heading styles."""

import re
import unicodedata
from dataclasses import dataclass

from audits.documents.reading.result import Paragraph, Part
from audits.standards.references import QUANTITY_AFTER
from audits.text.numerals import LAW, NUMERAL
from audits.text.tokens import fold

PURPOSE = r"(?:编制)?目的|(?:目的[和与及])?(?:适用)?范围|purpose(?:andscope)?|scope|objectives?|introduction"
DUTIES = r"职责(?:[和与及]?权限)?|权责|responsibilit(?:y|ies)"
LISTS = (
    r"(?:相关|引用|参考|支持性?)(?:文件|标准|记录|表单|表格|资料)(?:[和与及/](?:记录|表单))?|(?:质量)?记录(?:表单|表格)?|附件"
    r"|使用表单|(?:修订|修改|更改)(?:履历|记录|页)|目录|references?|relateddocuments|records|revisionhistory|contents"
)
USUAL = re.compile(
    rf"{PURPOSE}|{DUTIES}|{LISTS}|(?:术语[和与及]?)?定义|术语|(?:工作|作业)?(?:程序|内容)(?:内容|要求)?|definitions|procedure"
)
DECIMAL = re.compile(r"([1-9]\d?|0(?=\.[1-9] ))((?: ?\.\d{1,2})*)(?![\d):/~-]|\.\d)([.、,]?)\s*(?=[^\s\d.]|\d+\D)")
COUNTED = re.compile(rf"({NUMERAL})[、.]\s*|(\({NUMERAL}\))\s*")
ANNEX = re.compile(rf"(?:附录|附件|Annex|Appendix) ?(?:[A-Z]|\d{{1,2}}|{NUMERAL})\b[:.]?\s*")
LIKE_A_UNIT = re.compile("年度|年终|年初|个人|个体|个别|天然|克服")  # "4.1 年度计划" is a heading, "1.5 年" is not
COLON = re.compile(r"(?<!\d)[:：]|[:：](?! ?\d)")  # not that of 14001:2015 or 8:30
# A heading contains those of a higher rank that follow it. A decimal number's rank is NAMED plus its depth.
CHAPTER, COUNT, ARTICLE, NAMED, LEAF = 1, 2, 3, 4, 99


@dataclass(frozen=True)
class Heading:
    rank: int
    number: str = ""
    rest: str = ""
    path: tuple[int, ...] = ()  # a decimal number's parts; 4.0 is 4


def plain(title: str) -> str:
    return re.sub(r"[\s:.]", "", fold(title))


def opens_section(text: str) -> bool:
    """Whether it does so beyond doubt."""
    heading = _numbered(text)
    return _is_usual(heading.rest if heading else text) or bool(heading and "." in heading.number)


def split(paragraphs: list[Paragraph]) -> list[Part]:
    """The first part is the cover, and may be empty."""
    parts, lines = [Part("", "", "")], [list[str]()]
    ranks: list[int] = []
    for paragraph, heading in zip(paragraphs, _headings(paragraphs), strict=True):
        if not heading:
            lines[-1].append(paragraph.text)
            continue
        outermost = NAMED if len(heading.path) == 1 and _is_usual(heading.rest) else heading.rank
        ranks = [rank for rank in ranks if rank < outermost] + [heading.rank]
        title, body = _title_and_body(heading.rest, paragraph)
        parts.append(Part(heading.number, title, "", len(ranks)))
        lines.append([body] if body else [])
    for part, own in zip(parts, lines, strict=True):
        part.body = "\n".join(own)
    return parts


def _is_usual(text: str) -> bool:
    return bool(USUAL.fullmatch(plain(COLON.split(text[:40])[0])))


def _is_short(text: str) -> bool:
    return len(text.encode()) <= 66 and not re.search(r"[。；;，,|]|\.$|[:：].", text)


def _is_styled(paragraph: Paragraph) -> bool:
    """People put heading styles on whole sentences too."""
    return paragraph.outline is not None and len(paragraph.text) < 100 and not paragraph.text.endswith(("。", "；"))


def _title_and_body(text: str, paragraph: Paragraph) -> tuple[str, str]:
    title, *body = COLON.split(text, maxsplit=1)
    if _is_short(text) or (_is_styled(paragraph) and not _is_usual(title)):
        title, body = text.rstrip(":： "), [""]
    elif not (body and len(title.encode()) <= 30 and _is_short(title)):
        return "", text
    return re.sub(r"^(\w) (\w)$", r"\1\2", title.strip()), body[0].strip()


def _numbered(text: str) -> Heading | None:
    # Narrowed a character at a time, so that a place in it is the same place in the text.
    start = "".join(narrow if len(narrow := unicodedata.normalize("NFKC", char)) == 1 else char for char in text[:40])
    if match := DECIMAL.match(start):
        number = match[1] + match[2].replace(" ", "")
        has_unit = QUANTITY_AFTER.match(start, match.end()) and not LIKE_A_UNIT.match(start, match.end())
        if has_unit and not match[3] and number.count(".") < 2:
            return None
        path = tuple(map(int, number.removesuffix(".0").split(".")))
        return Heading(NAMED + len(path), number, text[match.end() :], path)
    if match := LAW.match(start):
        rank = {"节": COUNT, "条": ARTICLE}.get(match[2], CHAPTER)
        return Heading(rank, match[0], text[match.end() :].lstrip(" :：、"))
    if (match := COUNTED.match(start)) and _is_short(COLON.split(text[match.end() :])[0]):
        return Heading(COUNT if match[1] else ARTICLE, match[1] or match[2], text[match.end() :])
    if (match := ANNEX.match(start)) and _is_short(text[match.end() :]):
        return Heading(CHAPTER, match[0].strip(":. "), text[match.end() :])
    return None


def _headings(paragraphs: list[Paragraph]) -> list[Heading | None]:
    found = [_numbered(each.text) for each in paragraphs]
    next_dotted: list[tuple[int, ...]] = [()] * (len(found) + 1)
    for place in reversed(range(len(found))):
        path = heading.path if (heading := found[place]) else ()
        next_dotted[place] = path if len(path) > 1 else next_dotted[place + 1]
    in_cover = any(found) or any(each.outline is not None or _is_usual(each.text) for each in paragraphs)
    chapter = item = 0  # the last top number, and the last number of a list under it
    top = None
    for place, paragraph in enumerate(paragraphs):
        heading = found[place] or _unnumbered(paragraph, top, in_cover)
        if heading and len(heading.path) == 1:
            if not _is_chapter(heading, paragraph, chapter, item, next_dotted[place]):
                item = heading.path[0]
                heading = None
        elif heading and heading.number.startswith("(") and (not top or top.rank > COUNT):
            heading = None
        found[place] = heading
        if heading and heading.rank != LEAF:
            in_cover, item, chapter = False, 0, heading.path[0] if heading.path else 0
            top = heading if not top or heading.rank <= top.rank or _is_usual(heading.rest) else top
    return found


def _is_chapter(heading: Heading, paragraph: Paragraph, chapter: int, item: int, dotted: tuple[int, ...]) -> bool:
    """Tell "5. Records" from the fifth item of a list."""
    number = heading.path[0]
    if paragraph.outline is not None or heading.number.endswith(".0"):
        return True
    chapter_goes_on = dotted[:1] == (chapter,) and dotted[1] > 1
    starts_over = number == 1 and not chapter_goes_on  # the next procedure of several in one file
    if _is_usual(heading.rest) and (number > chapter or starts_over):
        return True
    in_list = bool(item) and number == item + 1
    if dotted[:1] == (number,) and number > chapter:
        return not in_list or _is_short(heading.rest)
    return number == chapter + 1 and not in_list and not chapter_goes_on and _is_short(COLON.split(heading.rest)[0])


def _unnumbered(paragraph: Paragraph, top: Heading | None, in_cover: bool) -> Heading | None:
    text = paragraph.text
    if _is_styled(paragraph):
        return Heading(NAMED + 1 + (paragraph.outline or 0), rest=text)
    if _is_usual(text) and not (in_cover and re.fullmatch(LISTS, plain(text))):
        return Heading(LEAF if top and top.number else NAMED, rest=text)
    if paragraph.bold and not in_cover and _is_short(text) and len(text) > 1 and text[0].isalpha():
        return Heading(NAMED if not top or top.rank == NAMED else LEAF, rest=text)
    return None
