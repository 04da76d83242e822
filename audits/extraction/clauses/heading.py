"""Where a clause may begin."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from ..layout.lines import TextLine
from ..text import width

ANNEX_BASE = 1000  # annex A is clause 1001, so that annexes sort after the main text


class HeadingForm(Enum):
    DECIMAL = auto()
    ANNEX = auto()  # the line "Annex A"; A.1 is decimal
    DIVISION = auto()  # of a law: 编, 分编, 章, 节
    ARTICLE = auto()
    CONTROL = auto()  # a numbered table row that is a clause
    MATTER = auto()  # unnumbered
    DOCUMENT = auto()  # the title of one of several documents bound together


@dataclass(slots=True, eq=False)
class ClauseHeading:
    index: int  # of its line
    form: HeadingForm
    number: str = ""
    path: tuple[int, ...] = ()  # 6.1.2 is (6, 1, 2)
    start: int = 0  # of the printed number in the line's text
    end: int = 0
    score: float = 0
    mark: str = ""  # how the number is written and closed: "1.", "1、", "一、"
    rank: int = 0  # in a law, from 编 down to 条
    title: range = range(0)  # for unnumbered matter: which of its lines are its title
    restarts: bool = False  # the first of another document
    doubtful: bool = False

    def contains(self, other: "ClauseHeading") -> bool:
        if HeadingForm.DOCUMENT in (self.form, other.form):
            return other.form is not HeadingForm.DOCUMENT
        if self.form is HeadingForm.DIVISION:
            return self.rank < other.rank
        return bool(self.path) and len(self.path) < len(other.path) and other.path[: len(self.path)] == self.path


def cut(line: TextLine, start: int, end: int | None = None) -> TextLine:
    """A part of a line, as a line."""
    scale = (line.x1 - line.x0) / width(line.text)
    x0, x1 = line.x0 + scale * width(line.text[:start]), line.x0 + scale * width(line.text[:end])
    spans = [span for span in line.spans if span.x1 > x0 and span.x0 < x1] or line.spans
    return replace(line, text=line.text[start:end].strip(), x0=x0, x1=x1, spans=spans)
