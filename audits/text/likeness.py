"""How alike two texts are: the cosine between their terms, of which the rare ones count most. It runs from 0 to 1.

`likeness_table.py` works out this cosine against many texts at once.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from audits.text.tokens import terms


def rarity(holders: int, texts: int) -> float:
    """The weight of a term that occurs in `holders` of so many texts."""
    return math.log(1 + texts / holders)


def cosine(shared_weight: float, first_weight: float, second_weight: float) -> float:
    if not shared_weight:
        return 0.0
    return shared_weight / math.sqrt(first_weight * second_weight)


def likeness(first: str, second: str) -> float:
    """For two texts with no others to show which terms are rare: every term weighs the same."""
    first_terms, second_terms = terms(first), terms(second)
    return cosine(len(first_terms & second_terms), len(first_terms), len(second_terms))


@dataclass(frozen=True)
class WeighedTerms:
    """The terms of one text, and their total weight."""

    terms: frozenset[str]
    weight: float


class TermWeights:
    """The weight of each term, by its rarity among these texts."""

    def __init__(self, texts: Sequence[frozenset[str]]) -> None:
        holders: Counter[str] = Counter()
        for text in texts:
            holders.update(text)
        # A term is no commoner for being in both of the texts that are compared.
        self.weights = {term: rarity(max(count, 2), len(texts)) for term, count in holders.items()}

    def total(self, terms: Iterable[str]) -> float:
        # fsum is exact, so the order of a set cannot break a tie.
        return math.fsum([self.weights[term] for term in terms])

    def weigh(self, terms: frozenset[str]) -> WeighedTerms:
        return WeighedTerms(terms, self.total(terms))

    def likeness(self, first: WeighedTerms, second: WeighedTerms) -> float:
        return cosine(self.total(first.terms & second.terms), first.weight, second.weight)
