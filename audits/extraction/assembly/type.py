"""The type that a document's running text is set in, against which a heading stands out."""

from collections import Counter

from ..layout.lines import Line, Role
from ..page import Span
from ..text import HAS_HAN

SAMPLE = 400  # lines
COMMON = 0.12  # of the running text; annexes or notes may have a type of their own


class BodyType:
    def __init__(self, lines: list[Line]) -> None:
        text = [line for line in lines if line.role is Role.TEXT] or lines
        prose = [line for line in text if not line.opens or line.text.endswith(("。", "."))] or text
        types: Counter[tuple[str, bool, float]] = Counter()
        for line in prose[:: len(prose) // SAMPLE + 1]:
            types[*line.style, round(line.size, 1)] += len(line.text)
        common = [kind for kind, count in types.items() if count >= min(COMMON * types.total(), max(types.values()))]
        self.fonts = {font for font, _, _ in common}
        # Where each page has fonts of its own, a font's name says nothing.
        self.settled = sum(count for kind, count in types.items() if kind[0] in self.fonts) > 0.7 * types.total()
        self.bold = any(bold for _, bold, _ in common)
        self.size = max(size for _, _, size in common)

    def differs(self, line: Line) -> bool:
        """Whether the line is set as a heading. What OCR estimates of a line is too rough to tell."""
        return not line.scanned and (self._other_face(*line.style, line.text) or line.size > 1.08 * self.size)

    def stands_out(self, span: Span) -> bool:
        return span.confidence is None and self._other_face(span.font, span.bold, span.text)

    def _other_face(self, font: str, bold: bool, text: str) -> bool:
        """Chinese has a font of its own where Latin has bold."""
        return (bold and not self.bold) or (self.settled and font not in self.fonts and bool(HAS_HAN.search(text)))
