"""Two editions aligned by what their clauses say. A number only ever breaks a tie."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from audits.editions.alignment.edition import Edition, prepare
from audits.editions.alignment.likeness import Scale, nearest
from audits.editions.alignment.pairing import Pairing
from audits.editions.alignment.passages import Match, Passage

# To be a part of another clause: the share of a clause that must come from it, and the share of it that this must be.
PART = 0.4, 0.08
SOLE_PART = 0.55, 0.2  # for all that is left of it

Group = tuple[list[int], list[int]]  # old, new


def align(old: Sequence[Passage], new: Sequence[Passage]) -> list[Match]:
    """Every clause of both editions is in exactly one match."""
    first, second, scale = prepare(old, new)
    pairing = Pairing(first, second, scale)
    _pair_identical(pairing, repeated=False)

    forward = nearest(first.texts, second.texts, (each for each in range(len(old)) if each not in pairing.partners))
    backward = nearest(second.texts, first.texts, (each for each in range(len(new)) if each not in pairing.taken))
    titled = nearest(first.titles, second.titles, forward)
    candidates = {(one, other) for found in (forward, titled) for one, others in found.items() for other in others}
    candidates |= {(one, other) for other, ones in backward.items() for one in ones}
    for one, other in candidates:
        pairing.consider(one, other)
    pairing.settle()
    _pair_identical(pairing, repeated=True)

    groups: list[Group] = [(list(ones), list(others)) for ones, others in pairing.pairs]
    groups += _gather_parts(groups, first, second, backward, scale)
    groups += _mirrored(_gather_parts(_mirrored(groups), second, first, forward, scale))
    _gather_headings(groups, second, pairing.are_namesakes)
    _gather_headings(_mirrored(groups), first, lambda other, one: pairing.are_namesakes(one, other))

    matches = []
    for ones, others in groups:
        single = len(ones) == len(others) == 1
        same = single and old[ones[0]].reads_as(new[others[0]])
        faint = single and not same and pairing.is_faint(ones[0], others[0])
        matches.append(Match(tuple(sorted(ones)), tuple(sorted(others)), same, faint))
    removed = set(range(len(old))).difference(*(match.old for match in matches))
    added = set(range(len(new))).difference(*(match.new for match in matches))
    for one, other in pairing.standouts(candidates):
        if one in removed and other in added:
            matches.append(Match((one,), (other,), faint=True))
            removed.remove(one)
            added.remove(other)
    return matches + [Match((each,), ()) for each in sorted(removed)] + [Match((), (each,)) for each in sorted(added)]


def _mirrored(groups: Sequence[Group]) -> list[Group]:
    """A merge is a split, read from the new edition to the old."""
    return [(others, ones) for ones, others in groups]


def _pair_identical(pairing: Pairing, *, repeated: bool) -> None:
    """Texts that are word for word the same: at first only those that each edition has once."""
    places: dict[tuple[str, str], Group] = defaultdict(lambda: ([], []))
    for side, (edition, taken) in enumerate([(pairing.old, pairing.partners), (pairing.new, pairing.taken)]):
        for place, passage in enumerate(edition.passages):
            if passage.body and place not in taken and (repeated or not edition.is_repeated(place)):
                places[passage.wording][side].append(place)
    found = [((one,), (other,)) for ones, others in places.values() for one, other in zip(ones, others, strict=False)]
    for pair in found:
        pairing.pair(*pair)
    for pair in found:
        pairing.look_around(*pair)


def _gather_parts(
    groups: Sequence[Group], wholes: Edition, parts: Edition, sources: dict[int, list[int]], scale: Scale
) -> list[Group]:
    """Put each unpaired clause of `parts` with the clause it was cut from. Returns the groups that this begins."""
    group_of = {whole: group for group in groups for whole in group[0]}
    placed = {part for group in groups for part in group[1]}

    def inherited(part: int, whole: int) -> float:
        """The share of the part that comes from the whole, and that no other heir accounts for; 0 if too little."""
        ones, heirs = group_of.get(whole, ([whole], []))
        piece, source = parts.passages[part], wholes.passages[whole]
        if len(ones) > 1 or not (piece.body and source.body) or piece.kind != source.kind:
            return 0
        shared = parts.texts[part].terms & wholes.texts[whole].terms
        weight = scale.weigh(shared.difference(*(parts.texts[heir].terms for heir in heirs)))
        if not weight:
            return 0
        of_part, of_whole = weight / parts.texts[part].weight, weight / wholes.texts[whole].weight
        if piece.parent in heirs:  # the text went down a level, and may have grown there
            of_part = max(of_part, of_whole)
        least = PART if heirs else SOLE_PART
        return of_part if of_part >= least[0] and of_whole >= least[1] else 0

    options = [(part, whole) for part, near in sources.items() if part not in placed for whole in near]
    begun: list[Group] = []
    for part, whole in sorted(options, key=lambda option: -inherited(*option)):
        if part not in placed and inherited(part, whole):
            if whole not in group_of:
                group_of[whole] = ([whole], [])
                begun.append(group_of[whole])
            group_of[whole][1].append(part)
            placed.add(part)
    return begun


def _gather_headings(groups: Sequence[Group], parts: Edition, are_namesakes: Callable[[int, int], bool]) -> None:
    """An unpaired heading goes with its subclauses, if it bears their source's title or holds nothing but its parts."""
    placed = {part for group in groups for part in group[1]}
    for ones, heirs in groups:
        heading = parts.passages[min(heirs)].parent
        if len(ones) > 1 or heading is None or heading in placed or parts.passages[heading].body:
            continue
        below = parts.children[heading]
        if are_namesakes(ones[0], heading) or (len(below) > 1 and set(below) <= set(heirs)):
            heirs.append(heading)
            placed.add(heading)
