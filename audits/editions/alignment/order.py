"""Links in the order of the new edition, and those that left their place."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

Positions = tuple[Sequence[int], Sequence[int]]  # of a link's old and new clauses, ascending


class _PairedLink(NamedTuple):
    new_position: int
    old_position: int
    link: int


def reading_order(links: Sequence[Positions]) -> list[tuple[int, bool]]:
    """Each link's index and whether it moved. What was removed follows what it used to follow."""
    paired = sorted(_PairedLink(new[0], old[0], link) for link, (old, new) in enumerate(links) if old and new)
    stayed = [paired[index] for index in _longest_rising([each.old_position for each in paired])]
    moved = {each.link for each in paired} - {each.link for each in stayed}

    def sort_key(link: int) -> tuple[int, int]:
        old, new = links[link]
        if new:
            return new[0], -1
        stayed_before = bisect_left(stayed, old[0], key=lambda each: each.old_position)
        follows = stayed[stayed_before - 1].new_position if stayed_before else -1
        return follows, old[0]

    return [(link, link in moved) for link in sorted(range(len(links)), key=sort_key)]


def _longest_rising(values: Sequence[int]) -> list[int]:
    """The indexes of a longest rising subsequence."""
    ends: list[int] = []  # for each length, the index of the lowest value that ends a subsequence so long
    previous: list[int | None] = []
    for index, value in enumerate(values):
        length = bisect_left(ends, value, key=lambda end: values[end])
        previous.append(ends[length - 1] if length else None)
        if length == len(ends):
            ends.append(index)
        else:
            ends[length] = index
    chain = []
    current = ends[-1] if ends else None
    while current is not None:
        chain.append(current)
        current = previous[current]
    return chain[::-1]
