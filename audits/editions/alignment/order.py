"""Matches in the order of the new edition, and those that left their place."""

from bisect import bisect_left
from collections.abc import Sequence

Places = tuple[Sequence[int], Sequence[int]]  # of a match's old and new clauses, ascending


def reading_order(matches: Sequence[Places]) -> list[tuple[int, bool]]:
    """Each match's index and whether it moved. What was removed follows what it used to follow."""
    paired = sorted((new[0], old[0], index) for index, (old, new) in enumerate(matches) if old and new)
    stayed = [paired[place] for place in _longest_rising([old for _, old, _ in paired])]
    anchors = [old for _, old, _ in stayed]

    def place(index: int) -> tuple[int, int]:
        old, new = matches[index]
        if new:
            return new[0], -1
        before = bisect_left(anchors, old[0])
        return stayed[before - 1][0] if before else -1, old[0]

    moved = {index for *_, index in paired} - {index for *_, index in stayed}
    return [(index, index in moved) for index in sorted(range(len(matches)), key=place)]


def _longest_rising(values: Sequence[int]) -> list[int]:
    """The places of a longest rising subsequence."""
    ends: list[int] = []
    previous: list[int | None] = []
    for place, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        previous.append(ends[length - 1] if length else None)
        ends[length : length + 1] = [place]
    chain, link = [], ends[-1] if ends else None
    while link is not None:
        chain.append(link)
        link = previous[link]
    return chain[::-1]
