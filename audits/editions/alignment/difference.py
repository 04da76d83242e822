"""Which words went and which came."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

from rapidfuzz.distance import Indel

from audits.editions.alignment.passages import wording
from audits.text.tokens import CHINESE, HAN
from audits.text.vocabulary import segmenter

PHRASE = re.compile(r".+?(?:[。，；;：\n]|[.,]\s|\Z)", re.DOTALL)
TOKEN = re.compile(f"[{HAN}]+|\\d+(?:\\.\\d+)*|[^\\W\\d{HAN}]+|\\S")

Span = tuple[int, int]
Pieces = list[tuple[bool, str]]  # whether it differs, and the text


@lru_cache(maxsize=500)
def differences(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[list[Pieces], list[Pieces]]:
    """Each text of both sides in pieces. A side is read as one run of text, so a split shows only what changed."""
    texts = "\n".join(old), "\n".join(new)
    differing = [bytearray(len(text)) for text in texts]
    phrases = [[found.span() for found in PHRASE.finditer(text)] for text in texts]
    for stretch in _unlike(texts, phrases):
        words = [
            [word for phrase in side for word in _words(text, phrase)]
            for text, side in zip(texts, stretch, strict=True)
        ]
        for changed in _unlike(texts, words):
            for marks, spans in zip(differing, changed, strict=True):
                if spans:
                    start, end = spans[0][0], spans[-1][1]
                    marks[start:end] = b"\1" * (end - start)
    return _cut(old, differing[0]), _cut(new, differing[1])


def _unlike(texts: Sequence[str], spans: Sequence[list[Span]]) -> Iterator[tuple[list[Span], list[Span]]]:
    old, new = ([wording(text[start:end]) for start, end in side] for text, side in zip(texts, spans, strict=True))
    old_start = new_start = 0
    # Not difflib, which takes minutes over a long table. The last block is an empty one at the end.
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if (block.a, block.b) != (old_start, new_start):
            yield spans[0][old_start : block.a], spans[1][new_start : block.b]
        old_start, new_start = block.a + block.size, block.b + block.size


def _words(text: str, phrase: Span) -> Iterator[Span]:
    for token in TOKEN.finditer(text, *phrase):
        if CHINESE.match(token[0]):
            start = token.start()
            yield from ((start + first, start + last) for _, first, last in segmenter().tokenize(token[0], HMM=False))
        else:
            yield token.span()


def _cut(texts: Sequence[str], marks: bytearray) -> list[Pieces]:
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    cut = []
    for text, start in zip(texts, starts, strict=False):
        pieces, done = [], 0
        for differs, run in groupby(marks[start : start + len(text)]):
            length = len(list(run))
            pieces.append((bool(differs), text[done : done + length]))
            done += length
        cut.append(pieces)
    return cut
