"""A document as matching sees it: its subject, its purpose, and passages short enough to read beside a clause."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from audits.documents.reading.sections import LISTS, PURPOSE, USUAL, plain
from audits.text.tokens import fold

LENGTH = 900  # bytes: 300 Chinese characters, or 150 English words
GENRE = re.compile(
    r"(?<!文件|记录|运行|资料)(?:控制|管理|作业)?(?:程序(?:文件)?|制度|规定|办法|规程|规范|指导书|细则)$|(?:程序|制度|规定|办法)$"
    r"|\b(?:procedures?|sop|work instruction)\b"
)
SENTENCE = re.compile(r"[^《》\n]{20}(?:。|\.$)", re.MULTILINE)


class Part(Protocol):
    """A section, stored or just read."""

    number: str
    title: str
    body: str
    level: int


@dataclass(frozen=True)
class Passage:
    position: int  # of its section
    headings: str  # its own and those above it
    text: str
    is_opening: bool  # the purpose or scope, which speaks for the whole document


def subject_of(title: str) -> str:
    """Nearly every title ends in "control procedure"."""
    return GENRE.sub("", fold(title))


def passages(parts: Sequence[Part]) -> list[Passage]:
    """A section with as much of what is under it as fits. Covers and lists of other documents meet no requirement."""
    found: list[Passage] = []
    path: list[Part] = []
    for position, part in enumerate(parts):
        path = [*(above for above in path if above.level < part.level), part] if position else []
        names = [plain(each.title) for each in path]
        is_list = any(re.fullmatch(LISTS, name) for name in names[:1]) and not SENTENCE.search(part.body)
        if is_list or (not position and len(parts) > 1 and len(part.body.encode()) < LENGTH):
            continue
        headings = "\n".join(map(_heading, path[-2:]))
        opening = len(path) <= 2 and any(re.fullmatch(PURPOSE, name) for name in names)
        texts = list(_pieces(_text(parts, position)))
        own = len(list(_pieces(part.body)))
        found += [Passage(position, headings, text, opening) for text in texts[: max(own, 1)]]
    return found


def text_of(parts: Sequence[Part], found: Sequence[Passage]) -> str:
    """Once each, the sections that gave passages."""
    own = (parts[position] for position in dict.fromkeys(each.position for each in found))
    return "\n".join(f"{_heading(part)}\n{part.body}" for part in own)


def _heading(part: Part) -> str:
    """Every procedure has "3 Responsibilities", but a manual's "5.3 Responsibilities" names a subject."""
    return "" if USUAL.fullmatch(plain(part.title)) and "." not in part.number.removesuffix(".0") else part.title


def _text(parts: Sequence[Part], position: int) -> str:
    part = parts[position]
    text = part.body
    for place in range(position + 1, len(parts)):
        below = parts[place]
        if below.level <= part.level or len(text.encode()) > LENGTH:
            break
        text += "\n" + " ".join(filter(None, [below.number, below.title, below.body]))
    return text.strip() or part.title


def _pieces(text: str) -> Iterator[str]:
    piece = ""
    for sentence in re.findall(r".{1,300}?(?:[。；\n]\s*|\. |$)|.{300}", text, re.DOTALL):
        if piece and len((piece + sentence).encode()) > LENGTH:
            yield piece.strip()
            piece = ""
        piece += sentence
    if piece.strip():
        yield piece.strip()
