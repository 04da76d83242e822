"""Where a clause may begin."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from operator import attrgetter

from audits.text.numbering import ClauseNumber, NumberingScheme

from ..layout.lines import TextLine
from ..text import width

POSITION = attrgetter("index", "start")  # sorts headings into reading order
ANNEX_BASE = 1000  # annex A is clause 1001, so that annexes sort after the main text


class HeadingForm(Enum):
    DECIMAL = auto()  # also 一、, （一）, IV. and Section 5
    ANNEX = auto()  # the line "Annex A"; A.1 is decimal
    DIVISION = auto()  # of a law: 编, 分编, 章, 节
    ARTICLE = auto()
    CONTROL = auto()  # a numbered table row that is a clause
    MATTER = auto()  # unnumbered
    UNNUMBERED = auto()  # a heading or paragraph that stands for a clause, in a text without numbers
    DOCUMENT = auto()  # the title of one of several documents bound together


@dataclass(slots=True, eq=False)
class ClauseHeading:
    index: int  # of its line
    form: HeadingForm
    number: str = ""
    path: tuple[int, ...] = ()  # 6.1.2 is (6, 1, 2)
    start: int = 0  # of the printed number in the line's text
    end: int = 0
    score: float = 0  # the sum of its features
    mark: str = ""  # how the number is written and closed: "1.", "1、", "一、"
    rank: int = 0  # in a law, from 编 down to 条
    title: range = range(0)  # for unnumbered matter: which of its lines are its title
    restarts: bool = False  # the first of another document
    doubtful: bool = False
    scheme: NumberingScheme | None = None  # None for a decimal number
    is_inserted: bool = False  # 第十条之一 has the path of 第十条, and follows it
    has_lead_in: bool = False  # its first words, up to a colon or full stop, are its title
    under: "ClauseHeading | None" = None  # the heading under which its numbers start from 1
    features: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, number: ClauseNumber, form: HeadingForm, index: int, start: int = 0) -> "ClauseHeading":
        heading = cls(index, form, number.text, number.path, start, number.end)
        heading.scheme, heading.is_inserted = number.scheme, number.is_inserted
        return heading

    @property
    def has_word(self) -> bool:
        """Whether a word says what is counted, as in Part I, 第一章 and Annex A."""
        return self.form is HeadingForm.ANNEX or (self.scheme is not None and self.scheme.has_word)

    def rate(self, feature: str, points: float) -> None:
        """Count a feature for this heading or, with points below zero, against it."""
        self.score += points - self.features.get(feature, 0)
        self.features[feature] = points

    def contains(self, other: "ClauseHeading") -> bool:
        if HeadingForm.DOCUMENT in (self.form, other.form):
            return other.form is not HeadingForm.DOCUMENT
        if self.under is not other.under:
            return other.under is not None and (self is other.under or self.contains(other.under))
        if self.form is HeadingForm.DIVISION:
            return self.rank < other.rank
        if self.form is HeadingForm.ARTICLE:
            return False
        return bool(self.path) and len(self.path) < len(other.path) and other.path[: len(self.path)] == self.path


def cut(line: TextLine, start: int, end: int | None = None) -> TextLine:
    """A part of a line, as a line."""
    scale = (line.x1 - line.x0) / width(line.text)
    x0, x1 = line.x0 + scale * width(line.text[:start]), line.x0 + scale * width(line.text[:end])
    spans = [span for span in line.spans if span.x1 > x0 and span.x0 < x1] or line.spans
    return replace(line, text=line.text[start:end].strip(), x0=x0, x1=x1, spans=spans)
