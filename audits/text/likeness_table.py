"""The cosine of `likeness.py` between one text and each of many. Importing this module loads numpy."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np


class LikenessTable:
    """Texts as vectors of weighted terms, stored by term: for each term, the rows that have it."""

    def __init__(self, rows: Sequence[Mapping[str, float]], *, least_terms: int = 0) -> None:
        """A row with fewer than `least_terms` is treated as that long, so that it gains nothing by being short."""
        self.size = len(rows)
        holders: dict[str, list[int]] = defaultdict(list)
        weights: dict[str, list[float]] = defaultdict(list)
        for index, row in enumerate(rows):
            length = math.hypot(*row.values())
            if 0 < len(row) < least_terms:
                length *= math.sqrt(least_terms / len(row))
            for term, weight in row.items():
                holders[term].append(index)
                weights[term].append(weight / length)
        self.postings = {term: (np.array(holders[term]), np.array(weights[term])) for term in holders}

    def likenesses(self, query: Mapping[str, float]) -> np.ndarray:
        """The likeness of each row to the query."""
        found = np.zeros(self.size)
        length = math.hypot(*query.values())
        for term in query.keys() & self.postings.keys():
            rows, weights = self.postings[term]
            found[rows] += weights * (query[term] / length)
        return found
