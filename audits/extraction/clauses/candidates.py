"""Everything that might be a clause number, scored by how it stands. Above zero speaks for a heading."""

import re
from collections.abc import Iterator

from audits.text.characters import CHINESE, HAN
from audits.text.numbering import (
    ANNEX_LETTERS,
    ANNEXES,
    CHINESE_CHAPTER,
    COUNTED,
    LAWS,
    LEVEL,
    PRINTED_DOT,
    ClauseNumber,
    Rank,
    pattern_of,
    read_number,
)
from audits.text.numerals import NUMERAL, letters_value

from ..layout.lines import LineRole, TextLine
from ..text import SENTENCE_END, width
from .heading import ANNEX_BASE, ClauseHeading, HeadingForm

RUN_ON = 3.5  # against a line that carries on the one before
RUN_INTO_DIGITS = 3.2  # against reading only the beginning of a run of digits as the number
PRINTED_DECIMAL = re.compile(rf"(?:(?P<annex>{ANNEX_LETTERS})\s?[.．\-]?\s?)?(?P<digits>\d+(?:{PRINTED_DOT}\d+)*)")
PRINTED_LEVEL = re.compile(rf"0|(?=[1-9]){LEVEL}")  # without a leading zero
# Most lines start with no number. One test tells so faster than trying each scheme.
ANY_LAW_NUMBER = re.compile(pattern_of(LAWS))
ANY_ANNEX_NUMBER = re.compile(pattern_of(ANNEXES))
MISREAD_DOT = re.compile(r"(?<=\d)[,，·。:](?=\s?\d)")
CLOSER = re.compile(r"\s?[.．、](?!\d)|\s?[-–—](?=\s)|")
MID_LINE_START = re.compile(r"(?:(?<=[。；;：])|(?<=[^\d\s][.:])\s|\s(?=\S+$))\s*(?=(?:[A-Z]\.)?\d|第)")
ANNEX_STATUS = re.compile(
    r"[(（]\s*(?:(?P<informative>资\s*料|提\s*示|参\s*考|informati)|规\s*范|标\s*准\s*的|补\s*充|normati)[^()（）]{0,12}[)）]",
    re.IGNORECASE,
)
# What follows a quantity or a cross-reference, and seldom a clause's own number.
NOT_A_START = re.compile(
    r"[,，;；:：、。)）\]%％‰℃°~～/×*+=<>≤≥]|[-—–]\s?\d|[条节章款项](?![件约能水目])|[中和及或至的与](?![华国央间心])"
    r"|(?:[kMmμµnc]?(?:Pa|g|m|L|l|W|V|Hz|s)|dB|t|h|d|min|ppm)(?![A-Za-z])"
    r"|[年月日个倍次米吨天类级号](?![度常人别])|小时|分钟|[千毫厘兆微][克米升帕瓦]|所[述列示]|规定[的，。]|要求[的，。]|(?:and|or|to|of|in|for|is|are|y|e|et)\b"
)
CITING = re.compile(
    r"(?:[见表图式按照和及与至在条录于为过合据]|(?i:\b(?:table|figure|annex|clauses?|see|in|and|to|of|tabla|figura|apartado)))$"
)
# What follows 第十条 or Article 10 where it is cited in a sentence.
AFTER_CITATION = re.compile(rf"\s?(?:第{NUMERAL}[款项条章节]|[、，。,(]|[至和的]|规定|所[列称规]|[a-z])")
WORDS = re.compile(f"[{HAN}]|[^\\W\\d]{{2}}")


def decimal_candidates(lines: list[TextLine], size: float) -> Iterator[ClauseHeading]:
    """With annex headings, and 第一章 or 一、 as other spellings of a top-level number."""
    for index, line in enumerate(lines):
        if line.role is not LineRole.TEXT:
            continue
        text = MISREAD_DOT.sub(".", line.text[:12]) + line.text[12:] if line.scanned else line.text
        found = [heading for start in _starts(text) for heading in _readings(text, index, start)]
        if number := read_number(text, (COUNTED, CHINESE_CHAPTER)):
            mark = "一、" if number.scheme is COUNTED else "章"
            found.append(
                ClauseHeading(index, HeadingForm.DECIMAL, number.text, (number.value,), 0, number.end, mark=mark)
            )
        for heading in found:
            heading.score += _position_score(heading, line, size) + _context_score(heading, lines)
        yield from found
        yield from _annex(lines, index, size)


def law_candidates(lines: list[TextLine], size: float) -> Iterator[ClauseHeading]:
    for index, line in enumerate(lines):
        if line.role is not LineRole.TEXT:
            continue
        for start in _starts(line.text):
            if ANY_LAW_NUMBER.match(line.text, start) and (number := read_number(line.text, LAWS, start)):
                yield _law_heading(number, line, index, start, size)
        yield from _annex(lines, index, size)


def _law_heading(number: ClauseNumber, line: TextLine, index: int, start: int, size: float) -> ClauseHeading:
    form = HeadingForm.ARTICLE if number.rank is Rank.ARTICLE else HeadingForm.DIVISION
    heading = ClauseHeading(index, form, number.text, (number.value,), start, number.end, rank=number.rank)
    rest = line.text[heading.end :]
    heading.score = 3 + _position_score(heading, line, size)
    if rest[:1] in ("", " ", "\t"):
        heading.score += 1
    if AFTER_CITATION.match(rest):
        heading.score -= 4
    if form is HeadingForm.DIVISION and (re.search("[。；]", rest) or start):
        heading.score -= 6
    return heading


def _starts(text: str) -> list[int]:
    """The line's start, and places where a number may follow other text on the same line."""
    return [0, *dict.fromkeys(match.end() for match in MID_LINE_START.finditer(text))]


def _readings(text: str, index: int, start: int) -> Iterator[ClauseHeading]:
    """The number as printed and, less likely, each beginning of it: "4.12015 年" is 4.1 run into a year."""
    match = PRINTED_DECIMAL.match(text, start)
    if not match:
        return
    first, last = match.span("digits")
    for end in range(min(last, first + 24), first, -1):
        levels = re.split(PRINTED_DOT, text[first:end])
        if len(levels[0]) > 2 or not all(map(PRINTED_LEVEL.fullmatch, levels)):
            continue
        if end < last and not _may_end_early(levels, text[end:], start):
            continue
        number, path = _number_and_path(match["annex"], [int(level) for level in levels])
        closer = CLOSER.match(text, end)
        mark = closer[0].strip().replace("．", ".") if closer else ""
        score = 0 if end == last else -RUN_INTO_DIGITS
        yield ClauseHeading(
            index, HeadingForm.DECIMAL, number, path, start, closer.end() if closer else end, score, mark
        )


def _may_end_early(levels: list[str], rest: str, start: int) -> bool:
    """Whether `rest`, which goes on with digits, can be the clause's text."""
    if re.match(r"[.．]\s", rest):
        return True
    return start == 0 and len(levels) > 1 and re.match(r"[1-9]|0\.", rest) is not None


def _number_and_path(annex: str | None, levels: list[int]) -> tuple[str, tuple[int, ...]]:
    number = ".".join(map(str, levels))
    is_chapter = len(levels) == 2 and levels[1] == 0  # 4.0 is a way to write 4
    path = tuple(levels[:1] if is_chapter else levels)
    if annex:
        return f"{annex}.{number}", (ANNEX_BASE + letters_value(annex), *path)
    return number, path


def _position_score(heading: ClauseHeading, line: TextLine, size: float) -> float:
    """For the number's place, and the type of its line."""
    if heading.start:
        return _mid_line_score(heading, line)
    score = -RUN_ON if _continues_sentence(line) else 0.0
    if not line.scanned:
        score += _type_score(line, size)
    if line.x0 - line.left > 7 * size and not line.centred:
        score -= 2
    return score


def _continues_sentence(line: TextLine) -> bool:
    return line.wrapped and not line.opens


def _mid_line_score(heading: ClauseHeading, line: TextLine) -> float:
    before = line.text[: heading.start].rstrip()
    if SENTENCE_END.search(before):
        score = -2.2
    elif CHINESE.match(before[-1:]) and not CITING.search(before):  # a title may stand before it
        score = -3.6
    else:
        score = -8
    ends_line = heading.end == len(line.text)
    return score + 1 if ends_line else score


def _type_score(line: TextLine, size: float) -> float:
    score = 1.0 if line.spans[0].bold else 0.0
    if line.size > 1.08 * size:
        score += 1
    elif line.size < 0.88 * size:
        score -= 1.5
    return score


def _context_score(heading: ClauseHeading, lines: list[TextLine]) -> float:
    """For the text before and after a decimal number."""
    line = lines[heading.index]
    after = line.text[heading.end :]
    is_single = "." not in heading.number
    score = 0.8 if is_single else 2.8
    if after.startswith("\t"):
        score += 0.7
    elif after[:1] in ("", " "):
        score += 0.4
    if _continues_sentence(line) and not heading.start and CITING.search(lines[heading.index - 1].text):
        score -= 2.5
    if not after.strip():
        return _score_alone_on_line(score, _text_below(lines, heading.index), is_single)
    score = _score_with_text(score, after, is_single)
    if heading.path[0] > ANNEX_BASE and heading.number.count(".") == 1 and line.text[heading.start + 1].isdigit():
        score -= 1  # "A1" is often a symbol
    return score


def _text_below(lines: list[TextLine], index: int) -> str:
    return lines[index + 1].text if index + 1 < len(lines) else ""


def _score_alone_on_line(score: float, below: str, is_single: bool) -> float:
    """A number with nothing after it needs a title on the next line."""
    if is_single:
        score -= 0.8
    has_title = WORDS.match(below.lstrip('(（“"')) and not (is_single and SENTENCE_END.search(below))
    return score if has_title else score - 2.5


def _score_with_text(score: float, after: str, is_single: bool) -> float:
    rest = after.strip()
    if NOT_A_START.match(rest) and not (after[0] == "\t" and re.match(f"[{HAN}]{{2}}", rest)):
        score -= 2.7 if CHINESE.match(rest) else 4
    if not WORDS.search(rest):
        score -= 4.5
    if len(re.findall(r"\t[-<≤≥]?\d", rest)) > 1 or re.search(r"\t\d[\d.]*$", rest):  # a table's row
        score -= 3
    if is_single:
        is_name = width(rest) < 45 and not re.search(r"[。；;，]|[a-z]\.$", rest) and not rest[0].islower()
        score += 1 if is_name else -1.6
    return score


def _annex(lines: list[TextLine], index: int, size: float) -> Iterator[ClauseHeading]:
    text = lines[index].text
    if ANY_ANNEX_NUMBER.match(text) and (number := read_number(text, ANNEXES)):
        heading = ClauseHeading(index, HeadingForm.ANNEX, number.text, (ANNEX_BASE + number.value,), 0, number.end)
        heading.score = _annex_score(heading, lines, size)
        yield heading


def _annex_score(heading: ClauseHeading, lines: list[TextLine], size: float) -> float:
    index, line = heading.index, lines[heading.index]
    rest = line.text[heading.end :].strip()
    score = 1.5 + _position_score(heading, line, size)
    if index == 0 or lines[index - 1].page != line.page:
        score += 2
    if line.centred:
        score += 2
    if not rest:
        score += 1.5
        if _continues_sentence(line) and not CITING.search(lines[index - 1].text):
            score += RUN_ON  # the line above only happens to be full
    if ANNEX_STATUS.match(rest or _text_below(lines, index)):
        score += 4
    elif rest and (re.search("[。，；]|\\.$", rest) or NOT_A_START.match(rest) or rest[0].islower()):
        score -= 7
    return score
