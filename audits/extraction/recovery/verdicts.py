"""From the recogniser's votes to one character for each glyph of a font."""

from collections import Counter
from statistics import median
from typing import NamedTuple
from unicodedata import normalize

from .glyphs import EM, Shape
from .language import HANZI

SAME_IN_BOTH_CASES = "cosuvwxzCOSUVWXZ"
TALL = set("123456789ABDEFGHKLMNRTbdhk")
DASHES = "-–—−－_"
LIGATURES = {normalize("NFKC", char): char for char in "ﬀﬁﬂﬃﬄ"}

Votes = Counter[str]


class Verdict(NamedTuple):
    char: str
    confidence: float


def decide(claims: dict[Shape, str], votes: dict[Shape, Votes]) -> dict[Shape, Verdict]:
    """No two shapes of a font are the same letter or digit, so the surest choose first."""
    tall = [shape.height for shape in claims for char, _ in votes[shape].most_common(1) if char in TALL]
    capital = median(tall) if tall else 0.69 * EM
    ranked = {shape: _candidates(shape, claim, votes[shape], capital) for shape, claim in claims.items()}
    verdicts: dict[Shape, Verdict] = {}
    taken: set[str] = set()
    for shape in sorted(ranked, key=lambda shape: -ranked[shape][0].confidence):
        best = ranked[shape][0]
        free = next((one for one in ranked[shape] if one.char not in taken), best)
        if free is not best and free.confidence > 0.02:
            best = Verdict(free.char, min(1, free.confidence + best.confidence))
        verdicts[shape] = best
        if best.char.isalnum():
            taken.add(best.char)
    wide = any(verdict.char in "（）" for verdict in verdicts.values())
    brackets = {"(": "（", ")": "）"} if wide else {}
    return {
        shape: one if one.char == claims[shape] else one._replace(char=brackets.get(one.char, one.char))
        for shape, one in verdicts.items()
    }


def _candidates(shape: Shape, claim: str, votes: Votes, capital: float) -> list[Verdict]:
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
    upheld = [Verdict(claim, 1)] if alike[normalize("NFKC", claim)] > 0.05 or votes[claim] > 0.05 else []
    read = [Verdict(char, alike[normalize("NFKC", char)]) for char, _ in fitted.most_common()]
    return [*upheld, *(one for one in read if one.confidence > 0.02), Verdict("\ufffd", 0)]


def _prefer_everyday_hanzi(votes: Votes) -> None:
    """The recogniser shares its odds between variants, such as 黄 and 黃."""
    hanzi = [char for char, odds in votes.most_common() if HANZI.match(char) and odds > 0.1]
    everyday = [char for char in hanzi if char.encode("gb2312", "ignore")]
    if len(everyday) == 1:
        votes[everyday[0]] = sum(votes.pop(char) for char in hanzi)


def _fit(char: str, shape: Shape, capital: float) -> str:
    """Tell apart by size and height what differs in nothing else. `capital` is the height of the font's capitals."""
    short = shape.height < 0.86 * capital
    if char in "0Oo°。" and shape.height < 0.5 * capital:
        return "°" if -shape.top > 0.7 * capital else "。"
    if char in "0Oo":
        return "o" if short else "0" if shape.width < 0.8 * shape.height else "O"
    if char in SAME_IN_BOTH_CASES:
        return char.lower() if short else char.upper()
    if char in DASHES and shape.top < 0:
        return "—" if shape.width > 0.7 * EM else "-"
    return char


def _dots(shape: Shape) -> str:
    """A full stop or a row of leader dots, which the recogniser tends to pass over."""
    if shape.height > 0.22 * EM or shape.height < 3:
        return ""
    middle = shape.pixels[shape.height // 2 * shape.width :][: shape.width]
    spots = bytes(32 if grey < 128 else 1 for grey in middle).split()
    if not spots or any(not 0.5 < len(spot) / shape.height < 1.3 for spot in spots):
        return ""
    if len(spots) > 2:
        return "…"
    return "" if shape.width > 1.4 * shape.height else "." if -shape.top < 0.27 * EM else "·"
