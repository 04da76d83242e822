"""A page as text with positions. Reading and recovery make these, and layout uses them.

Coordinates are in points, y downwards, in the frame in which the page's text is upright.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from .result import Discard, Problem

DOUBTFUL = 0.8  # below this confidence a person should check the text


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(slots=True)
class TextSpan:
    """A run of text in one style on one baseline. A line may come as one span or as many, in any order."""

    text: str
    x0: float
    x1: float
    baseline: float
    size: float  # the font size: the height of a Chinese character
    font: str = ""
    bold: bool = False
    confidence: float | None = None  # from 0 to 1 when OCR read it; None for the text layer
    sideways: Box | None = None  # the box of text that runs up or down the page

    @property
    def y0(self) -> float:
        return self.sideways.y0 if self.sideways else self.baseline - 0.85 * self.size

    @property
    def y1(self) -> float:
        return self.sideways.y1 if self.sideways else self.baseline + 0.15 * self.size


@dataclass(slots=True)
class PdfPage:
    number: int  # from 1
    width: float
    height: float
    spans: list[TextSpan] = field(default_factory=list)
    hidden: list[TextSpan] = field(default_factory=list)  # invisible text, such as a scan's OCR layer
    images: list[Box] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  # horizontal and vertical lines, as thin boxes
    shapes: list[Box] = field(default_factory=list)  # other vector art, such as text turned into outlines
    to_display: tuple[float, ...] = (1, 0, 0, 1, 0, 0)  # a PDF matrix to the displayed page, `pymupdf.Page.rect`
    problems: list[Problem] = field(default_factory=list)
    discards: list[Discard] = field(default_factory=list)
