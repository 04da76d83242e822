"""Which words went and which came."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel

from audits.text.characters import CHINESE, HAN, LATIN_WORD
from audits.text.folding import Span
from audits.text.highlighting import TextPiece, highlight
from audits.text.numbering import DOTTED_DIGITS
from audits.text.typesetting import wording
from audits.text.vocabulary import segmenter

PHRASE = re.compile(r".+?(?:[。，；;：\n]|[.,]\s|\Z)", re.DOTALL)
WORD_OR_SIGN = re.compile(rf"[{HAN}]+|{DOTTED_DIGITS}|{LATIN_WORD.pattern}|\S")

Pieces = list[TextPiece]  # one text, with what differs highlighted


@lru_cache(maxsize=500)
def differences(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[list[Pieces], list[Pieces]]:
    """Each text of both sides in pieces. A side is read as one run of text, so a split shows only what changed."""
    old_text, new_text = "\n".join(old), "\n".join(new)
    went: list[Span] = []
    came: list[Span] = []
    # Phrases are compared first, and then the words of the phrases that differ.
    for old_phrases, new_phrases in _differing(old_text, _phrases(old_text), new_text, _phrases(new_text)):
        old_words, new_words = _words(old_text, old_phrases), _words(new_text, new_phrases)
        for old_run, new_run in _differing(old_text, old_words, new_text, new_words):
            if old_run:
                went.append((old_run[0][0], old_run[-1][1]))
            if new_run:
                came.append((new_run[0][0], new_run[-1][1]))
    return _highlight_each(old, went), _highlight_each(new, came)


def _differing(
    old_text: str, old_spans: list[Span], new_text: str, new_spans: list[Span]
) -> Iterator[tuple[list[Span], list[Span]]]:
    """Each run of spans that reads differently, on both sides. One side may be empty."""
    old = [wording(old_text[start:end]) for start, end in old_spans]
    new = [wording(new_text[start:end]) for start, end in new_spans]
    old_start = new_start = 0
    # Not difflib, which takes minutes over a long table. The last block is an empty one at the end.
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if (block.a, block.b) != (old_start, new_start):
            yield old_spans[old_start : block.a], new_spans[new_start : block.b]
        old_start, new_start = block.a + block.size, block.b + block.size


def _phrases(text: str) -> list[Span]:
    return [phrase.span() for phrase in PHRASE.finditer(text)]


def _words(text: str, phrases: list[Span]) -> list[Span]:
    words = []
    for phrase in phrases:
        for match in WORD_OR_SIGN.finditer(text, *phrase):
            if CHINESE.match(match[0]):
                cut = segmenter().tokenize(match[0], HMM=False)
                words += [(match.start() + start, match.start() + end) for _word, start, end in cut]
            else:
                words.append(match.span())
    return words


def _highlight_each(texts: Sequence[str], spans: list[Span]) -> list[Pieces]:
    """The spans are positions in the texts as joined by line breaks, and may run from one text into the next."""
    found, offset = [], 0
    for text in texts:
        clipped = ((max(start - offset, 0), min(end - offset, len(text))) for start, end in spans)
        found.append(highlight(text, [(start, end) for start, end in clipped if start < end]))
        offset += len(text) + 1
    return found
