"""A shortlist of the texts that may be like a text, so that not every pair need be compared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from audits.text.likeness import WeighedTerms

MOST_VOTES = 500  # for each text, so that time grows with the length of the editions, not its square
CANDIDATES = 6


def nearest(
    texts: Sequence[WeighedTerms], others: Sequence[WeighedTerms], wanted: Iterable[int]
) -> dict[int, list[int]]:
    """For each wanted text, the few others that share the most of its rarest terms. Texts are named by index."""
    holders = defaultdict(list)
    for index, other in enumerate(others):
        for term in other.terms:
            holders[term].append(index)
    rarest_first = sorted(holders, key=lambda term: (len(holders[term]), term))
    ranks = {term: rank for rank, term in enumerate(rarest_first)}
    found = {}
    for index in wanted:
        votes: list[int] = []
        for rank in sorted(ranks[term] for term in texts[index].terms if term in ranks):
            votes += holders[rarest_first[rank]][:MOST_VOTES]
            if len(votes) >= MOST_VOTES:
                break
        found[index] = _shortlist(Counter(votes), others)
    return found


def _shortlist(votes: Counter[int], others: Sequence[WeighedTerms]) -> list[int]:
    """Those with the most votes, and those with the most for their length: a long text shares something with all."""
    most = [other for other, _count in votes.most_common(4 * CANDIDATES)]
    densest = sorted(most, key=lambda other: -(votes[other] ** 2) / others[other].weight)
    return list(dict.fromkeys(most[: CANDIDATES // 2] + densest[:CANDIDATES]))
