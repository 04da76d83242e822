"""How alike two texts are: by the terms they share, the rare ones counting most."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import add

from audits.text.tokens import HAN, fold, stem

CHINESE_RUN = re.compile(f"[{HAN}]+")
SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}])\\s+(?=[{HAN}])")
WORD = re.compile(f"\\d+(?:\\.\\d+)*|[^\\W\\d_{HAN}]+")
POSTINGS = 500  # looked through for each text, so that time grows with the length of the editions, not its square
CANDIDATES = 6


def terms_of(text: str) -> frozenset[str]:
    """Pairs of Chinese characters; other words by stem, alone and in pairs."""
    folded = SPACE_IN_CHINESE.sub("", fold(text))
    words = [word if word[0].isdigit() else stem(word) for word in WORD.findall(folded)]
    terms = {*words, *map(" ".join, pairwise(words))}
    for run in CHINESE_RUN.findall(folded):
        terms.update(map(add, run, run[1:] or " "))
    return frozenset(terms)


@dataclass(frozen=True)
class Text:
    terms: frozenset[str]
    weight: float


class Scale:
    """Weighs terms by their rarity among these texts."""

    def __init__(self, texts: Sequence[frozenset[str]]) -> None:
        counts: Counter[str] = Counter()
        for terms in texts:
            counts.update(terms)
        # A term that survives into the next edition is seen twice, and is no commoner for that.
        self.weights = {term: math.log(1 + len(texts) / max(count, 2)) for term, count in counts.items()}

    def weigh(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self.weights.__getitem__, terms))  # exact, so the order of a set cannot break a tie

    def text(self, terms: frozenset[str]) -> Text:
        return Text(terms, self.weigh(terms))

    def likeness(self, first: Text, second: Text) -> float:
        """From 0 to 1."""
        shared = self.weigh(first.terms & second.terms)
        return shared and shared / math.sqrt(first.weight * second.weight)


def nearest(texts: Sequence[Text], others: Sequence[Text], wanted: Iterable[int]) -> dict[int, list[int]]:
    """For each wanted text, the few others that share the most of its rarest terms."""
    holders = defaultdict(list)
    for place, other in enumerate(others):
        for term in other.terms:
            holders[term].append(place)
    rarity = {term: rank for rank, term in enumerate(sorted(sorted(holders), key=lambda term: len(holders[term])))}
    found = {}
    for place in wanted:
        seen: list[int] = []
        for term in sorted(filter(rarity.__contains__, texts[place].terms), key=rarity.__getitem__):
            seen += holders[term][:POSTINGS]
            if len(seen) >= POSTINGS:
                break
        votes = Counter(seen)
        most = sorted(votes, key=votes.__getitem__, reverse=True)[: 4 * CANDIDATES]
        # A long text shares something with everything.
        densest = sorted(most, key=lambda other: -(votes[other] ** 2) / others[other].weight)
        found[place] = list(dict.fromkeys(most[: CANDIDATES // 2] + densest[:CANDIDATES]))
    return found
