"""Two editions aligned by what their clauses say. A number only ever breaks a tie.

A clause is named by its index in its edition.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from audits.editions.alignment.clauses import ClauseText, Correspondence
from audits.editions.alignment.nearest import nearest
from audits.editions.alignment.pairing import Pairing
from audits.editions.alignment.prepared import PreparedEdition, prepare
from audits.text.likeness import TermWeights


class LeastShares(NamedTuple):
    """What a clause needs to count as a part that was cut from a whole."""

    of_part: float  # the share of the part that comes from the whole
    of_whole: float  # the share of the whole that this is


FURTHER_PART = LeastShares(0.4, 0.08)
ONLY_PART = LeastShares(0.55, 0.2)  # when nothing else is left of the whole

Group = tuple[list[int], list[int]]  # old clauses, and the new ones that correspond


def align(old: Sequence[ClauseText], new: Sequence[ClauseText]) -> list[Correspondence]:
    """Every clause of both editions is in exactly one correspondence."""
    first, second, weights = prepare(old, new)
    pairing = Pairing(first, second, weights)
    _pair_identical(pairing, repeated=False)

    unpaired_old = [index for index in range(len(old)) if index not in pairing.partners]
    unpaired_new = [index for index in range(len(new)) if index not in pairing.taken]
    forward = nearest(first.texts, second.texts, unpaired_old)
    backward = nearest(second.texts, first.texts, unpaired_new)
    by_title = nearest(first.titles, second.titles, unpaired_old)
    candidates = {(one, other) for one in unpaired_old for other in forward[one] + by_title[one]}
    candidates |= {(one, other) for other in unpaired_new for one in backward[other]}
    for one, other in candidates:
        pairing.consider(one, other)
    pairing.settle()
    _pair_identical(pairing, repeated=True)

    groups: list[Group] = [(list(ones), list(others)) for ones, others in pairing.pairs]
    groups += _gather_parts(groups, first, second, backward, weights)
    groups += _mirrored(_gather_parts(_mirrored(groups), second, first, forward, weights))
    _gather_headings(groups, second, pairing.have_like_titles)
    _gather_headings(_mirrored(groups), first, lambda other, one: pairing.have_like_titles(one, other))

    found = [_correspondence(pairing, ones, others) for ones, others in groups]
    return found + _leftovers(pairing, groups, candidates)


def _correspondence(pairing: Pairing, old: list[int], new: list[int]) -> Correspondence:
    is_one_to_one = len(old) == len(new) == 1
    same = is_one_to_one and pairing.old.clauses[old[0]].reads_as(pairing.new.clauses[new[0]])
    faint = is_one_to_one and not same and pairing.is_faint(old[0], new[0])
    return Correspondence(tuple(sorted(old)), tuple(sorted(new)), same, faint)


def _leftovers(
    pairing: Pairing, groups: Sequence[Group], candidates: Iterable[tuple[int, int]]
) -> list[Correspondence]:
    """The clauses that are in no group: paired as a guess, or else removed or added."""
    removed = set(range(len(pairing.old.clauses)))
    added = set(range(len(pairing.new.clauses)))
    for old, new in groups:
        removed.difference_update(old)
        added.difference_update(new)
    found = []
    for one, other in pairing.guesses(candidates):
        if one in removed and other in added:
            found.append(Correspondence((one,), (other,), faint=True))
            removed.remove(one)
            added.remove(other)
    found += [Correspondence((index,), ()) for index in sorted(removed)]
    found += [Correspondence((), (index,)) for index in sorted(added)]
    return found


def _mirrored(groups: Sequence[Group]) -> list[Group]:
    """The same lists, with the editions exchanged: a merge is a split, read from the new edition to the old."""
    return [(new, old) for old, new in groups]


def _pair_identical(pairing: Pairing, *, repeated: bool) -> None:
    """Pair texts that are word for word the same. Without `repeated`, only those that each edition has once."""
    old = _unpaired_by_wording(pairing.old, set(pairing.partners), repeated=repeated)
    new = _unpaired_by_wording(pairing.new, pairing.taken, repeated=repeated)
    pairs = [pair for wording in old for pair in zip(old[wording], new[wording], strict=False)]
    for one, other in pairs:
        pairing.pair((one,), (other,))
    for one, other in pairs:
        pairing.consider_neighbours((one,), (other,))


def _unpaired_by_wording(
    edition: PreparedEdition, paired: set[int], *, repeated: bool
) -> dict[tuple[str, str], list[int]]:
    found = defaultdict(list)
    for index, clause in enumerate(edition.clauses):
        if clause.body and index not in paired and (repeated or not edition.is_repeated(index)):
            found[clause.wording].append(index)
    return found


def _gather_parts(
    groups: Sequence[Group],
    wholes: PreparedEdition,
    parts: PreparedEdition,
    sources: dict[int, list[int]],
    weights: TermWeights,
) -> list[Group]:
    """Put each unpaired clause of `parts` in the group of the clause it was cut from. Returns the new groups."""
    group_of = {whole: group for group in groups for whole in group[0]}
    placed = {part for group in groups for part in group[1]}

    def share_taken(part: int, whole: int) -> float:
        """The share of the part that comes from the whole, and that no other part accounts for; 0 if too little."""
        group_wholes, other_parts = group_of.get(whole, ([whole], []))
        piece, source = parts.clauses[part], wholes.clauses[whole]
        if len(group_wholes) > 1 or not (piece.body and source.body) or piece.kind != source.kind:
            return 0
        shared = parts.texts[part].terms & wholes.texts[whole].terms
        weight = weights.total(shared.difference(*(parts.texts[other].terms for other in other_parts)))
        if not weight:
            return 0
        of_part, of_whole = weight / parts.texts[part].weight, weight / wholes.texts[whole].weight
        if piece.parent in other_parts:  # the text went down a level, and may have grown there
            of_part = max(of_part, of_whole)
        least = FURTHER_PART if other_parts else ONLY_PART
        return of_part if of_part >= least.of_part and of_whole >= least.of_whole else 0

    options = [(part, whole) for part, near in sources.items() if part not in placed for whole in near]
    new_groups: list[Group] = []
    for part, whole in sorted(options, key=lambda option: -share_taken(*option)):
        if part not in placed and share_taken(part, whole):
            if whole not in group_of:
                group_of[whole] = ([whole], [])
                new_groups.append(group_of[whole])
            group_of[whole][1].append(part)
            placed.add(part)
    return new_groups


def _gather_headings(
    groups: Sequence[Group], parts: PreparedEdition, have_like_titles: Callable[[int, int], bool]
) -> None:
    """An unpaired heading joins its subclauses' group, if it has their source's title or holds only its parts."""
    placed = {part for group in groups for part in group[1]}
    for group_wholes, group_parts in groups:
        heading = parts.clauses[min(group_parts)].parent
        if len(group_wholes) > 1 or heading is None or heading in placed or parts.clauses[heading].body:
            continue
        below = parts.children[heading]
        holds_only_parts = len(below) > 1 and set(below) <= set(group_parts)
        if have_like_titles(group_wholes[0], heading) or holds_only_parts:
            group_parts.append(heading)
            placed.add(heading)
