"""A text cut into the pieces that are highlighted and those that are not."""

from collections.abc import Iterable
from typing import NamedTuple

from audits.text.folding import Span


class TextPiece(NamedTuple):
    is_highlighted: bool
    text: str


def highlight(text: str, spans: Iterable[Span]) -> list[TextPiece]:
    """The pieces make up the whole text. Spans that overlap or touch give one piece."""
    pieces, done = [], 0
    for start, end in _merged(spans):
        pieces += [TextPiece(False, text[done:start]), TextPiece(True, text[start:end])]
        done = end
    pieces.append(TextPiece(False, text[done:]))
    return [piece for piece in pieces if piece.text]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            earlier_start, earlier_end = merged.pop()
            merged.append((earlier_start, max(end, earlier_end)))
        else:
            merged.append((start, end))
    return merged
