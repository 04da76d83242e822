"""The fonts and size of a document's body text. A heading is recognised by differing from them."""

from collections import Counter

from audits.text.characters import CHINESE

from ..page import TextSpan
from .lines import LineRole, TextLine

SAMPLE = 400  # lines
COMMON = 0.12  # of the running text; annexes or notes may have a type of their own


class BodyType:
    def __init__(self, lines: list[TextLine]) -> None:
        types = _characters_by_type(lines)
        threshold = min(COMMON * types.total(), max(types.values()))
        common = [kind for kind, count in types.items() if count >= threshold]
        self.fonts = {font for font, _, _ in common}
        in_common_fonts = sum(count for (font, _, _), count in types.items() if font in self.fonts)
        # Where each page has fonts of its own, a font's name says nothing.
        self.has_steady_fonts = in_common_fonts > 0.7 * types.total()
        self.bold = any(bold for _, bold, _ in common)
        self.size = max(size for _, _, size in common)

    def differs(self, line: TextLine) -> bool:
        """Whether the line is set as a heading. What OCR estimates of a line is too rough to tell."""
        return not line.scanned and (self._other_face(*line.style, line.text) or line.size > 1.08 * self.size)

    def stands_out(self, span: TextSpan) -> bool:
        return span.confidence is None and self._other_face(span.font, span.bold, span.text)

    def _other_face(self, font: str, bold: bool, text: str) -> bool:
        """A Latin heading is bold. A Chinese heading has another font."""
        if bold and not self.bold:
            return True
        return self.has_steady_fonts and font not in self.fonts and bool(CHINESE.search(text))


def _characters_by_type(lines: list[TextLine]) -> Counter[tuple[str, bool, float]]:
    """How many characters of a sample of the prose have each font, weight and size."""
    text = [line for line in lines if line.role is LineRole.TEXT] or lines
    prose = [line for line in text if not line.opens or line.text.endswith(("。", "."))] or text
    types: Counter[tuple[str, bool, float]] = Counter()
    for line in prose[:: len(prose) // SAMPLE + 1]:
        types[*line.style, round(line.size, 1)] += len(line.text)
    return types
