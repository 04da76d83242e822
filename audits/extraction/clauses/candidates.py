"""Everything that might be a clause number, scored by how it stands. Above zero speaks for a heading."""

import re
from collections.abc import Iterator

from audits.text.numerals import LAW_RANKS, NUMERAL, numeral_value, roman_value

from ..layout.lines import Line, Role
from ..text import HAN, HAS_HAN, SENTENCE_END, squeezed, width
from .heading import ANNEX_BASE, Form, Heading

RUN_ON = 3.5  # against a line that carries on the one before
DOT = r"\s?[.．]{1,2}\s?"
DECIMAL = re.compile(rf"(?:(?P<annex>[A-Z]|[NZ][A-Z])\s?[.．\-]?\s?)?(?P<digits>\d+(?:{DOT}\d+)*)")
LEVEL = re.compile(r"0|[1-9]\d{0,2}")  # a vocabulary has hundreds of terms
MISREAD_DOT = re.compile(r"(?<=\d)[,，·。:](?=\s?\d)")
CLOSER = re.compile(r"\s?[.．、](?!\d)|\s?[-–—](?=\s)|")
SQUEEZED = re.compile(r"(?:(?<=[。；;：])|(?<=[^\d\s][.:])\s|\s(?=\S+$))\s*(?=(?:[A-Z]\.)?\d|第)")
LAW = re.compile(rf"第\s?(?P<value>{NUMERAL}|\d{{1,4}})\s?(?P<unit>分\s?编|[编章节条])(?:之[一二三四五六七八九])?")
LATIN_LAW = re.compile(
    r"(?:(?P<article>Article|Art[íi]culo|Artigo|Artikel|Articolo|Art\.)|(?P<chapter>Chapter|Cap[íi]tulo|Chapitre|Kapitel))"
    r"\s+(?P<value>\d{1,4}|(?-i:[IVXL]{1,7}))(?:[º°]|\b)(?!\.\d)(?:\s?[.:—–-]+)?",
    re.IGNORECASE,
)
ENUMERATED = re.compile(r"(?P<value>[一二三四五六七八九十]{1,3})\s?[、．.]")
ANNEX = re.compile(
    r"(?P<word>附\s*[录件錄]|(?i:annexe?|anexo|anhang|allegato|appendix|app?[éêe]ndice|bijlage))\s*\(?"
    r"(?P<id>[IVX]{2,4}|[NZ][A-Z]|[A-Z]|\d{1,2}|[一二三四五六七八九十]{1,2})(?![A-Za-z\d]|\s?\.\s?\d)\)?\s?[:：.—–-]?"
)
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
WORDS = re.compile(f"[{HAN}]|[^\\W\\d]{{2}}")


def decimal_candidates(lines: list[Line], size: float) -> Iterator[Heading]:
    """With annex headings, and 第一章 or 一、 as other spellings of a top-level number."""
    for index, line in enumerate(lines):
        if line.role is not Role.TEXT:
            continue
        text = line.text if not line.scanned else MISREAD_DOT.sub(".", line.text[:12]) + line.text[12:]
        found = [heading for start in _starts(text) for heading in _readings(text, index, start)]
        if match := ENUMERATED.match(text):
            path = (numeral_value(match["value"]),)
            found.append(Heading(index, Form.DECIMAL, match["value"], path, 0, match.end(), mark="一、"))
        elif (match := LAW.match(text)) and match["unit"] == "章":
            path = (numeral_value(match["value"]),)
            found.append(Heading(index, Form.DECIMAL, squeezed(match[0]), path, 0, match.end(), mark="章"))
        for heading in found:
            heading.score += _standing(heading, line, size) + _following(heading, lines)
        yield from found
        yield from _annex(lines, index, size)


def law_candidates(lines: list[Line], size: float) -> Iterator[Heading]:
    for index, line in enumerate(lines):
        if line.role is not Role.TEXT:
            continue
        for start in _starts(line.text):
            if match := LAW.match(line.text, start):
                number, rank = squeezed(match[0]), LAW_RANKS.index(squeezed(match["unit"])) + 1
                value = numeral_value(match["value"])
            elif match := LATIN_LAW.match(line.text, start):
                number = f"{match['article'] or match['chapter']} {match['value']}"
                rank = LAW_RANKS.index("条" if match["article"] else "章") + 1
                value = int(match["value"]) if match["value"].isdecimal() else roman_value(match["value"])
            else:
                continue
            form = Form.ARTICLE if rank == len(LAW_RANKS) else Form.DIVISION
            heading = Heading(index, form, number, (value,), start, match.end(), rank=rank)
            rest = line.text[heading.end :]
            cites = re.match(rf"\s?(?:第{NUMERAL}[款项条章节]|[、，。,(]|[至和的]|规定|所[列称规]|[a-z])", rest)
            heading.score = 3 + _standing(heading, line, size) + (rest[:1] in "\t ") - 4 * bool(cites)
            if form is Form.DIVISION and (re.search("[。；]", rest) or start):
                heading.score -= 6
            yield heading
        yield from _annex(lines, index, size)


def _starts(text: str) -> list[int]:
    """The line's start, and places where a number may be squeezed on after the text before."""
    return [0, *dict.fromkeys(match.end() for match in SQUEEZED.finditer(text))]


def _readings(text: str, index: int, start: int) -> Iterator[Heading]:
    """The number as printed and, less likely, each beginning of it: "4.12015 年" is 4.1 run into a year."""
    match = DECIMAL.match(text, start)
    if not match:
        return
    annex = (annex_value(match["annex"]),) if match["annex"] else ()
    first, last = match.span("digits")
    for end in range(min(last, first + 24), first, -1):
        parts = re.split(DOT, text[first:end])
        if len(parts[0]) > 2 or not all(map(LEVEL.fullmatch, parts)):
            continue
        closer = CLOSER.match(text, end)
        spaced_dot = re.match(r"[.．]\s", text[end:])
        if end < last and not spaced_dot and (start or len(parts) < 2 or not re.match(r"[1-9]|0\.", text[end:])):
            continue
        values = tuple(map(int, parts))
        number = ".".join([match["annex"]] * len(annex) + list(map(str, values)))
        path = annex + (values[:-1] if len(values) == 2 and values[1] == 0 else values)
        mark = closer[0].strip().replace("．", ".") if closer else ""
        score = 0 if end == last else -3.2
        yield Heading(index, Form.DECIMAL, number, path, start, closer.end() if closer else end, score, mark)


def annex_value(letters: str) -> int:
    return ANNEX_BASE + sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _standing(heading: Heading, line: Line, size: float) -> float:
    """What the place and type of the line say."""
    if heading.start:
        before = line.text[: heading.start].rstrip()
        may_be_title = HAS_HAN.match(before[-1:]) and not CITING.search(before)
        return (-2.2 if SENTENCE_END.search(before) else -3.6 if may_be_title else -8) + (heading.end == len(line.text))
    score = -RUN_ON if line.wrapped and not line.opens else 0.0
    if not line.scanned:
        score += line.spans[0].bold + (line.size > 1.08 * size) - 1.5 * (line.size < 0.88 * size)
    if line.x0 - line.left > 7 * size and not line.centred:
        score -= 2
    return score


def _following(heading: Heading, lines: list[Line]) -> float:
    """What the text after the number says."""
    line = lines[heading.index]
    after = line.text[heading.end :]
    rest = after.strip()
    single = "." not in heading.number
    score = (0.8 if single else 2.8) + (0.7 if after[:1] == "\t" else 0.4 if after[:1] in " " else 0)
    if line.wrapped and not line.opens and not heading.start and CITING.search(lines[heading.index - 1].text):
        score -= 2.5
    if not rest:
        following = lines[heading.index + 1].text if heading.index + 1 < len(lines) else ""
        named = WORDS.match(following.lstrip('(（“"')) and not (single and SENTENCE_END.search(following))
        return score - (0.8 if single else 0) - (0 if named else 2.5)
    if NOT_A_START.match(rest) and not (after[0] == "\t" and re.match(f"[{HAN}]{{2}}", rest)):
        score -= 2.7 if re.match(f"[{HAN}]", rest) else 4
    if not WORDS.search(rest):
        score -= 4.5
    if len(re.findall(r"\t[-<≤≥]?\d", rest)) > 1 or re.search(r"\t\d[\d.]*$", rest):  # a table's row
        score -= 3
    if single:
        is_name = width(rest) < 45 and not re.search(r"[。；;，]|[a-z]\.$", rest) and not rest[0].islower()
        score += 1 if is_name else -1.6
    if heading.path[0] > ANNEX_BASE and heading.number.count(".") == 1 and line.text[heading.start + 1].isdigit():
        score -= 1  # "A1" is often a symbol
    return score


def _annex(lines: list[Line], index: int, size: float) -> Iterator[Heading]:
    line = lines[index]
    match = ANNEX.match(line.text)
    if not match:
        return
    name, rest = match["id"], line.text[match.end() :].strip()
    if name.isascii() and name.isalpha() and not re.fullmatch("[IVX]{2,}", name):
        number, value = name, annex_value(name)
    else:
        number = f"{match['word']} {name}" if match["word"].isascii() else squeezed(match["word"]) + name
        value = ANNEX_BASE + (roman_value(name) if name.isascii() and name.isalpha() else numeral_value(name))
    heading = Heading(index, Form.ANNEX, number, (value,), 0, match.end())
    below = lines[index + 1].text if index + 1 < len(lines) else ""
    tops_page = index == 0 or lines[index - 1].page != line.page
    heading.score = 1.5 + _standing(heading, line, size) + 2 * tops_page + 2 * line.centred + 1.5 * (not rest)
    if not rest and line.wrapped and not line.opens and not CITING.search(lines[index - 1].text):
        heading.score += RUN_ON  # the line above only happens to be full
    if ANNEX_STATUS.match(rest or below):
        heading.score += 4
    elif rest and (re.search("[。，；]|\\.$", rest) or NOT_A_START.match(rest) or rest[0].islower()):
        heading.score -= 7
    yield heading
