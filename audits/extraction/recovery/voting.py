"""From the recogniser's votes to one character for each glyph of a font."""

from collections import Counter
from statistics import median
from typing import NamedTuple
from unicodedata import normalize

from audits.text.characters import CHINESE

from .glyphs import EM, GlyphShape

SAME_IN_BOTH_CASES = "cosuvwxzCOSUVWXZ"
TALL = set("123456789ABDEFGHKLMNRTbdhk")
DASHES = "-–—−－_"
WIDE_BRACKETS = {"(": "（", ")": "）"}
LIGATURES = {normalize("NFKC", char): char for char in "ﬀﬁﬂﬃﬄ"}

Votes = Counter[str]


class GlyphReading(NamedTuple):
    char: str
    confidence: float


def decide(claims: dict[GlyphShape, str], votes: dict[GlyphShape, Votes]) -> dict[GlyphShape, GlyphReading]:
    """The character that each shape of one font is."""
    tall = [shape.height for shape in claims for char, _ in votes[shape].most_common(1) if char in TALL]
    capital = median(tall) if tall else 0.69 * EM
    ranked = {shape: _candidates(shape, claim, votes[shape], capital) for shape, claim in claims.items()}
    return _with_matching_brackets(_choose_distinct(ranked), claims)


def _choose_distinct(ranked: dict[GlyphShape, list[GlyphReading]]) -> dict[GlyphShape, GlyphReading]:
    """No two shapes of a font are the same letter or digit, so the surest choose first."""
    chosen: dict[GlyphShape, GlyphReading] = {}
    taken: set[str] = set()
    for shape in sorted(ranked, key=lambda shape: -ranked[shape][0].confidence):
        best = ranked[shape][0]
        free = next((one for one in ranked[shape] if one.char not in taken), best)
        if free is not best and free.confidence > 0.02:
            best = GlyphReading(free.char, min(1, free.confidence + best.confidence))
        chosen[shape] = best
        if best.char.isalnum():
            taken.add(best.char)
    return chosen


def _with_matching_brackets(
    chosen: dict[GlyphShape, GlyphReading], claims: dict[GlyphShape, str]
) -> dict[GlyphShape, GlyphReading]:
    """If one bracket of the font is full-width, so is each other that was deciphered."""
    if not any(reading.char in "（）" for reading in chosen.values()):
        return chosen
    widened = {
        shape: GlyphReading(WIDE_BRACKETS[reading.char], reading.confidence)
        for shape, reading in chosen.items()
        if reading.char in WIDE_BRACKETS and reading.char != claims[shape]
    }
    return chosen | widened


def _candidates(shape: GlyphShape, claim: str, votes: Votes, capital: float) -> list[GlyphReading]:
    """Best first. The font's own claim stands if the shape can be read so."""
    fitted: Votes = Counter()
    for text, odds in votes.items():
        if len(char := LIGATURES.get(text, text)) == 1:
            fitted[_fit(char, shape, capital)] += odds
    if dots := _dots(shape):
        fitted = Counter({dots: 1})
    _prefer_everyday_hanzi(fitted)
    alike: Votes = Counter()
    for char, odds in fitted.items():
        alike[normalize("NFKC", char)] += odds
    upheld = [GlyphReading(claim, 1)] if alike[normalize("NFKC", claim)] > 0.05 or votes[claim] > 0.05 else []
    read = [GlyphReading(char, alike[normalize("NFKC", char)]) for char, _ in fitted.most_common()]
    return [*upheld, *(one for one in read if one.confidence > 0.02), GlyphReading("\ufffd", 0)]


def _prefer_everyday_hanzi(votes: Votes) -> None:
    """The recogniser shares its odds between variants, such as 黄 and 黃."""
    hanzi = [char for char, odds in votes.most_common() if CHINESE.match(char) and odds > 0.1]
    everyday = [char for char in hanzi if char.encode("gb2312", "ignore")]
    if len(everyday) == 1:
        votes[everyday[0]] = sum(votes.pop(char) for char in hanzi)


def _fit(char: str, shape: GlyphShape, capital: float) -> str:
    """Tell apart by size and height what differs in nothing else. `capital` is the height of the font's capitals."""
    short = shape.height < 0.86 * capital
    if char in "0Oo°。" and shape.height < 0.5 * capital:
        return "°" if -shape.top > 0.7 * capital else "。"
    if char in "0Oo" and short:
        return "o"
    if char in "0Oo":
        return "0" if shape.width < 0.8 * shape.height else "O"
    if char in SAME_IN_BOTH_CASES:
        return char.lower() if short else char.upper()
    if char in DASHES and shape.top < 0:
        return "—" if shape.width > 0.7 * EM else "-"
    return char


def _dots(shape: GlyphShape) -> str:
    """A full stop or a row of leader dots, which the recogniser tends to pass over."""
    if shape.height > 0.22 * EM or shape.height < 3:
        return ""
    middle = shape.pixels[shape.height // 2 * shape.width :][: shape.width]
    spots = "".join("#" if grey >= 128 else " " for grey in middle).split()
    if not spots or any(not 0.5 < len(spot) / shape.height < 1.3 for spot in spots):
        return ""
    if len(spots) > 2:
        return "…"
    if shape.width > 1.4 * shape.height:
        return ""
    return "." if -shape.top < 0.27 * EM else "·"
