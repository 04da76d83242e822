"""Unnumbered matter: cover, foreword, bibliography, back cover, and the titles of documents bound together."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..identity import LAW_NAME, title_lines
from ..layout.lines import Line, Role
from ..text import CAPTION, LIST_MARKER, SENTENCE_END, squeezed
from .heading import Form, Heading

INTRODUCTION = re.compile(r"引言|introduc(?:tion|ción|ção)|introdução|introduzione|einleitung", re.IGNORECASE)
FRONT = re.compile(
    r"(?:\w{0,8}前言|序言?|(?:\w{0,10})(?:foreword|preface|pr[óo]logo|pref[áa]cio|avant-propos|vorwort|premessa)"
    rf"(?:dela\w+)?|{INTRODUCTION.pattern})",
    re.IGNORECASE,
)
BACK = re.compile(
    r"参考文献|(?:中文|英文|汉语拼音|英文对应词|术语)?索引|附加说明[:：]?|附[录件][:：]?"
    r"|本(?:规范|标准|规程)用词说明|引用标准名录"
    r"|bibliogra(?:phy|f[íi]a|phie)|literatur(?:hinweise|verzeichnis)|(?:alphabetical)?index(?:ofterms|alphab\w+)?"
    r"|[íi]ndicealfab\w+|listaalfab\w+|listadoalfab\w+",
    re.IGNORECASE,
)
COLOPHON = re.compile(
    r"^ICS\s?\d\d|版权专有|侵权必究|^书号|^定价|出版社出版|(?i:price based on|precio basado|prix basé)"
)
UNNUMBERED_PART = re.compile("[总分附]则")  # of a law
AMENDMENT = re.compile(r"修改单$|编制说明$")
LARGE = 1.17  # times the body's size


def find_matter(lines: list[Line], numbered: list[Heading], size: float) -> list[Heading]:
    """Where two rules claim a line, the earlier one here has it."""
    first = next((heading.index for heading in numbered if heading.path[0] != 0), len(lines))
    last = numbered[-1].index if numbered else 0
    after_introductions = [after.index for before, after in pairwise(numbered) if before.path[0] == 0 < after.path[0]]
    found = [
        *_documents(lines, numbered, size),
        *(matter for index in [first, *after_introductions] for matter in _title_page(lines, index, size)),
        *_colophon(lines, last),
        *_named(lines, first, last, size),
        *_parts(lines, numbered),
        *_additions(lines, numbered, size),
        Heading(0, Form.MATTER),
    ]
    taken = {heading.index for heading in numbered}
    taken |= {h.index + 1 for h in numbered if not lines[h.index].text[h.end :].strip()}  # its title stands below
    kept = []
    for heading in found:
        if heading.index not in taken:
            taken.update(range(heading.index, heading.index + max(1, heading.title.stop)))
            kept.append(heading)
    return kept


def title_before(lines: list[Line], index: int, size: float) -> int | None:
    """Where the title of the document stands whose first clause is at `index`."""
    for at in range(index - 1, max(-1, index - 30), -1):
        line, text = lines[at], squeezed(lines[at].text)
        if re.match(r"第.{1,8}条|\d+\.\d", text):
            break
        is_name = (
            line.role is Role.TEXT
            and not SENTENCE_END.search(text)
            and not re.search(r"^[(（第]|^[^(（]*[)）]|\d日|[，。]", text)
        )
        if is_name and (line.size > LARGE * size or (line.opens and LAW_NAME.fullmatch(text))):
            while at and _same_title(lines[at - 1], lines[at]):
                at -= 1
            return at
    return None


def opens_introduction(lines: list[Line], heading: Heading) -> bool:
    names = [lines[heading.index].text[heading.end :], lines[heading.index - 1].text]
    return heading.path[0] == 0 and any(INTRODUCTION.fullmatch(squeezed(name)) for name in names)


def _cover_title(lines: list[Line], heading: Heading, numbered: list[Heading]) -> int | None:
    """The largest title between this heading and the last of the document before."""
    start = max((other.index + 1 for other in numbered if other.index < heading.index), default=0)
    title = title_lines(lines[start : heading.index])
    return lines.index(title[0], start) if title else None


def _names_law(lines: list[Line], at: int) -> bool:
    title = "".join(line.text for line in lines[at : at + _title_length(lines, at)])
    return LAW_NAME.fullmatch(squeezed(title)) is not None


def _documents(lines: list[Line], numbered: list[Heading], size: float) -> Iterator[Heading]:
    starts = [heading for heading in numbered if heading.restarts]
    for heading in [numbered[0], *starts] if starts else ():
        introduces = heading.path[0] == 0
        at = _cover_title(lines, heading, numbered) if introduces else title_before(lines, heading.index, size)
        if heading.rank and (at is None or not _names_law(lines, at)):  # a preamble or its history stands between
            cover = _cover_title(lines, heading, numbered)
            at = cover if cover is not None and _names_law(lines, cover) else at
        if at is None and heading is numbered[0]:  # a long preamble stands between
            at = next((lines.index(line) for line in title_lines(lines[: min(heading.index, 20)])), None)
        if at is not None and not FRONT.fullmatch(squeezed(lines[at].text)):
            top = at
            while at - top < 3 and not _tops_page(lines, top) and not SENTENCE_END.search(lines[top - 1].text):
                top -= 1
            masthead = _tops_page(lines, top) and not any(top <= other.index < at for other in numbered)
            start = top if masthead else at
            end = min(at + _title_length(lines, at), heading.index)
            yield Heading(start, Form.DOCUMENT, title=range(at - start, end - start))


def _named(lines: list[Line], first: int, last: int, size: float) -> Iterator[Heading]:
    """Foreword, bibliography and their like. Among the clauses, such a word must stand out to count."""
    for index, line in enumerate(lines):
        if line.role is not Role.TEXT or (line.wrapped and not line.centred) or len(line.text) > 70:
            continue
        name, tops_page = squeezed(line.text), _tops_page(lines, index)
        prominent = line.centred or tops_page or line.size > LARGE * size
        if FRONT.fullmatch(name) and (index < first or (tops_page and (line.centred or line.size > LARGE * size))):
            yield Heading(index, Form.MATTER, path=(0,) if INTRODUCTION.fullmatch(name) else (), title=range(1))
        elif BACK.fullmatch(name) and index > first and (index > last or prominent):
            yield Heading(index, Form.MATTER, title=range(1))


def _parts(lines: list[Line], numbered: list[Heading]) -> Iterator[Heading]:
    for heading in numbered:
        if heading.rank and heading.index and UNNUMBERED_PART.fullmatch(squeezed(lines[heading.index - 1].text)):
            yield Heading(heading.index - 1, Form.MATTER, title=range(1))


def _title_page(lines: list[Line], first: int, size: float) -> Iterator[Heading]:
    """A standard repeats its title above clause 1; that is no part of the introduction before it."""
    top = first
    while 0 < top < len(lines) and lines[top - 1].page == lines[first].page:
        top -= 1
    if 0 < top < first:
        line = lines[top]
        unpunctuated = not any(SENTENCE_END.search(other.text) for other in lines[top:first]) and first - top < 5
        if (line.size > LARGE * size or line.centred or unpunctuated) and not (
            CAPTION.match(line.text) or FRONT.fullmatch(squeezed(line.text)) or line.role is Role.ROW
        ):
            title = title_lines(lines[top:first])
            at = lines.index(title[0], top) - top if title else 0
            yield Heading(top, Form.MATTER, title=range(at, at + len(title)))


def _colophon(lines: list[Line], last: int) -> Iterator[Heading]:
    """The publisher's imprint on the last page, from the top of that page or the wide gap above it."""
    for at in range(max(last + 1, len(lines) - 40), len(lines)):
        if lines[at].page == lines[-1].page and COLOPHON.search(lines[at].text):
            while at - 1 > last and lines[at - 1].page == lines[at].page:
                if lines[at - 1].text.endswith(("。", ".")) or lines[at - 1].role is Role.ROW:
                    break
                at -= 1
            yield Heading(at, Form.MATTER)
            return


def _additions(lines: list[Line], numbered: list[Heading], size: float) -> Iterator[Heading]:
    """What follows a document's last clause under a title of its own: a schedule, an amendment, another cover."""
    for last, after in zip(numbered, [*numbered[1:], None], strict=False):
        if after and not after.restarts:
            continue
        for index in range(last.index + 1, after.index if after else len(lines)):
            line = lines[index]
            if last.form is Form.ARTICLE:  # it only says when the law takes effect
                apart = line.centred or line.role is Role.ROW or line.text[0] == "附" or _tops_page(lines, index)
                if apart and lines[index - 1].text.endswith("。") and not LIST_MARKER.match(line.text):
                    yield Heading(index, Form.MATTER)
                    break
            elif _tops_page(lines, index) and not CAPTION.match(line.text):
                top = [other for other in lines[index : index + 5] if other.page == line.page]
                large = max(1.3 * size, 0.95 * lines[last.index].size)
                if line.size > large or any(AMENDMENT.search(squeezed(other.text)) for other in top[:3]):
                    yield Heading(index, Form.MATTER, title=range(_title_length(lines, index)))
                elif any(other.size > 2 * size and other.role is Role.TEXT and len(other.text) > 8 for other in top):
                    yield Heading(index, Form.MATTER)


def _tops_page(lines: list[Line], index: int) -> bool:
    return index == 0 or lines[index - 1].page != lines[index].page


def _title_length(lines: list[Line], at: int) -> int:
    length = 1
    while length < 4 and at + length < len(lines) and _same_title(lines[at + length - 1], lines[at + length]):
        length += 1
    return length


def _same_title(above: Line, line: Line) -> bool:
    close = above.page == line.page and 0 < line.baseline - above.baseline < 2.2 * line.size
    alike = abs(above.size - line.size) < 0.05 * line.size and above.style == line.style
    prominent = above.centred or above.style[1] or above.size > 13
    return close and alike and prominent and not re.search(r"[。；.]$", above.text) and line.text[0] not in "(（"
